//! What the rest of the engine asks of the place where one kind of item has its pools.

use std::ops::DerefMut;
use std::sync::Arc;

use super::table::Table;
use crate::engine::storage::{Departure, Kind, Label, Pool, Stack};
use crate::engine::util::{Caller, LastingType, Ledger, TypeTag};

/// For each sign that had no pool when it was asked for, the types with their numbers of misses.
pub type EarlyMisses = Ledger<(LastingType, u64)>;

pub type EditMisses<'a> = &'a mut dyn FnMut(&mut EarlyMisses);

/// What a call needs of the stack that it enters.
#[derive(Clone, Copy)]
pub enum Want<'a> {
    /// An item, if the pool's label passes this test. A hint may have led to a pool that the thread does
    /// not use, and dealing it items there would spoil the order for the one thread that does.
    Item(&'a dyn Fn(&Label) -> bool),
    Room,
}

impl Want<'_> {
    #[inline]
    pub fn is_met_by<K: Kind>(self, stack: &Stack<K>) -> bool {
        match self {
            Self::Item(_) => !stack.items.is_empty(),
            Self::Room => stack.items.len() < stack.limit as usize,
        }
    }
}

/// A lock on the calling thread's part of a pool.
pub trait Entered<K: Kind> {
    fn stack(&mut self) -> &mut Stack<K>;

    /// The pool, if this part is all of it.
    fn whole(&mut self) -> Option<&mut Pool<K>>;

    /// As [`Pool::has_set_peak`], for a pool with `keep_if`.
    fn has_set_peak(&self) -> bool;
}

/// Finds and locks pools. The table is locked before any pool, and no user code runs under either.
pub trait Home: Kind {
    /// Locks the calling thread's part of a pool, unless that means waiting.
    fn try_enter(pool: &Self::Ptr) -> Option<impl Entered<Self>>;

    /// Locks a part that has what is wanted, or else the whole pool.
    fn enter(pool: &Self::Ptr, want: Want<'_>) -> impl Entered<Self>;

    fn lock(pool: &Self::Ptr) -> impl DerefMut<Target = Pool<Self>>;

    /// It is `None` once the pool's sign is removed. Asking recalls no other thread's items, if the
    /// calling thread has a hand.
    fn sign(pool: &Self::Ptr) -> Option<Arc<str>> {
        Self::enter(pool, Want::Room).stack().label.sign()
    }

    /// Returns a pool that serves no sign.
    fn allocate() -> Self::Ptr;

    /// Takes back a removed pool that nothing counts on any more.
    fn free(pool: &Self::Ptr);

    /// Shows `look` the table. Like all access to a thread's own storage, this gives `None` late in
    /// the thread's exit.
    fn read<R>(look: impl FnOnce(&Table<Self::Ptr>) -> R) -> Option<R>;

    fn write<R>(edit: impl FnOnce(&mut Table<Self::Ptr>) -> R) -> Option<R>;

    fn early_misses(edit: EditMisses<'_>);

    /// Returns the pool that the calling thread last found for this hash of a sign and a type.
    fn hint(hash: u64) -> Option<Self::Ptr>;

    fn set_hint(hash: u64, pool: &Self::Ptr);

    /// Calls `hints::refresh`. Rust compiles a generic function again in each crate that calls it, and
    /// one that a plain function wraps only here. That keeps a game's build quick.
    fn refresh_hint(hash: u64, sign: &str, tag: TypeTag) -> Option<Self::Ptr>;

    /// Calls `ticket::depart`, for the same reason.
    fn depart(pool: Self::Ptr, caller: Caller, why: Departure);
}

pub fn is_same<K: Kind>(pool: &K::Ptr, other: &K::Ptr) -> bool {
    std::ptr::addr_eq(&raw const **pool, &raw const **other)
}
