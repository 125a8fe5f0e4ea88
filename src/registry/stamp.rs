//! How an item remembers its lane without keeping it alive.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Departure, Route, Store, Table};

/// A lane's index and generation. Removing the sign raises the generation, which voids the stamp.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(u64);

impl Stamp {
    /// Of an item without a sign. No lane has generation 0.
    pub const NONE: Self = Self(0);

    pub fn new(index: u32, generation: u32) -> Self {
        Self(u64::from(index) << 32 | u64::from(generation))
    }

    #[inline(always)]
    pub fn index(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn generation(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// The sign that this stamp stands for, unless it was removed.
    pub fn sign<K: Store>(self) -> Option<Arc<str>> {
        self.look_up(|table: &Table<K>| table.sign_of(self).cloned())
    }

    /// The way to this stamp's lane, unless its sign was removed.
    pub fn route<K: Store>(self) -> Option<Route<K>> {
        self.look_up(|table| table.route(self))
    }

    fn look_up<K: Store, R>(self, look: impl FnOnce(&Table<K>) -> Option<R>) -> Option<R> {
        if self == Self::NONE { None } else { K::read(look)? }
    }
}

/// One item's place in its lane's count of items in use. Dropping it counts the item as dropped.
pub struct Ticket<K: Store>(Stamp, PhantomData<fn() -> K>);

impl<K: Store> Ticket<K> {
    #[inline(always)]
    pub fn new(stamp: Stamp) -> Self {
        Self(stamp, PhantomData)
    }

    #[inline(always)]
    pub fn stamp(&self) -> Stamp {
        self.0
    }

    /// Ends the ticket after the lane has accounted for the item in another way.
    #[inline(always)]
    pub fn redeem(self) {
        std::mem::forget(self);
    }

    /// Takes the item off the count, because it went elsewhere on purpose.
    pub fn leave(self) {
        depart::<K>(self.0, Departure::Moved);
        self.redeem();
    }
}

impl<K: Store> Drop for Ticket<K> {
    #[inline]
    fn drop(&mut self) {
        depart::<K>(self.0, Departure::Dropped);
    }
}

#[inline(never)]
fn depart<K: Store>(stamp: Stamp, why: Departure) {
    if let Some(route) = stamp.route::<K>() {
        route.note(|book| book.depart(why));
    }
}
