//! What the life of an item needs of its kind, and of its pool's hooks.

use downcast_rs::{Downcast, impl_downcast};

use crate::engine::registry::{Home, Key, Ticket, Ticketed};
use crate::engine::storage::{Kind, Label};
use crate::engine::util::{Caller, ItemType, TypeTag};
use crate::panics::Panics;
use crate::stats::Recovered;

/// A shared item's count of takes and recovers. Whoever noted it earlier can tell whether the item has
/// been recovered or reused since.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Life(u64);

impl Life {
    /// A new item has this life, and is in use.
    pub const FIRST: Self = Self(0);

    #[inline]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// Tells whether the item is in use. That is false from a recover until the next take.
    #[inline]
    pub fn is_live(self) -> bool {
        self.0 & 1 == 0
    }
}

/// Where a free function or a guard recovers an item to.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Sign(&'a str),
    /// The pool that the item came from.
    Origin,
    /// The same, or else its class's own.
    OriginOrClass,
}

impl Destination<'_> {
    /// Tells whether that is the pool which the item came from, and which has this label.
    #[inline]
    pub fn is_origin(self, label: &Label) -> bool {
        match self {
            Self::Sign(sign) => label.name.is(sign),
            Self::Origin | Self::OriginOrClass => label.is_open(),
        }
    }
}

/// Makes the item for a miss, or fails.
pub type Make<'a, H> = Option<&'a mut dyn FnMut() -> Option<Item<H>>>;

/// Prepares an item before its take hook. If there is no such hook, the caller runs it afterwards.
pub type SetUp<'a, H> = &'a mut dyn FnMut(&mut Item<H>);

pub type Item<H> = <H as Kind>::Item;

/// A recovered item that is not in a pool yet.
pub struct Unfiled<H: Home> {
    pub live: Ticketed<H>,
    /// The rules of the pool that it is meant for, if they must run on it first.
    pub rules: Option<H::Rules>,
}

/// A moment at which a pool runs a hook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Take,
    Recover,
    Destroy,
}

/// What the hooks decided about an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The item may wait in the pool, and owns this many bytes on the heap.
    Accept(usize),
    /// `keep_if` refused the item, or a hook panicked.
    Refuse,
    /// The item is fit to wait, but the cap of one of its traits is reached.
    Full,
    /// A hook discarded the item, or called a factory that returned it. The pool must leave it alone.
    Gone,
}

/// A pool's hooks. Only a builder names the one implementation, so a program that builds no pool links
/// none of it. They are user code, so the caller must hold no lock.
pub trait Rules<H: Home>: Downcast {
    /// Asks `keep_if` about an item that has left its pool, and undoes the take if it refuses.
    fn screen(&self, live: Ticketed<H>, had_set_peak: bool) -> Option<Ticketed<H>>;

    /// Runs the take hook on an item that is in use. Gives `None` if that discarded it.
    fn hand_out(&self, live: Ticketed<H>, set_up: SetUp<'_, H>) -> Option<Ticketed<H>>;

    /// Runs the recover hook and the checks, and then files the item. Without a key, its pool was
    /// removed.
    fn recover(&self, key: Option<&Key<'_, H>>, live: Ticketed<H>) -> Recovered;

    /// Runs the checks on a new item that is to wait in the pool.
    fn check(&self, item: &mut H::Item, panics: &mut Panics) -> Verdict;

    /// Gives an item that weighed `bytes` what these rules have and the `earlier` ones lacked: a weight,
    /// and a recover hook unless the item was never used.
    fn catch_up(
        &self,
        earlier: Option<&dyn Rules<H>>,
        item: &mut H::Item,
        bytes: usize,
        is_used: bool,
        panics: &mut Panics,
    ) -> Verdict;

    /// Returns the heap bytes of an item.
    fn weigh(&self, item: &H::Item) -> usize;

    fn on_destroy(&self, item: &mut H::Item);

    /// Destroys the newest idle items of each of the class's traits, as far as they are over its cap.
    fn apply_caps_of_traits(&self, panics: &mut Panics);

    /// Given the pool of a trait that has these rules, makes them apply to all of that trait's classes.
    fn spread(&self, of_trait: &H::Ptr, panics: &mut Panics);

    /// Returns the same rules with a reference count of their own.
    fn fork(&self) -> H::Rules;
}

impl_downcast!(Rules<H> where H: Home);

/// A function that has a body here matters only to shared items, which have a marker. The body is what
/// an owned item does, which is usually nothing.
pub trait ItemKind: Home {
    fn rules(rules: &Self::Rules) -> &dyn Rules<Self>;

    /// Returns the size of the item's own value, in bytes.
    fn size(item: &Self::Item) -> usize;

    /// Tells whether a take may hand the item out, which it may not during a borrow.
    #[inline]
    fn is_ready(_item: &Self::Item) -> bool {
        true
    }

    /// The engine compares this before and after it runs user code, which can get hold of any shared
    /// item.
    #[inline]
    fn life(_item: &Self::Item) -> Life {
        Life::FIRST
    }

    /// Runs the hooks that fell due while user code had the item.
    #[inline]
    fn settle(_item: &Self::Item) {}

    /// Puts an item in use. A marker keeps the ticket.
    #[inline]
    fn begin(live: Ticketed<Self>) -> Ticketed<Self> {
        live
    }

    /// Ends the use of an item, and returns its ticket. It gives `None` if the item is not in use.
    #[inline]
    fn end(_item: &Self::Item, ticket: Ticket<Self>) -> Option<Ticket<Self>> {
        Some(ticket)
    }

    /// Takes a factory's item out of any pool that it waits in, and off any pool's count.
    #[inline]
    fn reclaim(_item: &Self::Item) {}

    /// Marks an item as recovered to `pool`.
    #[inline]
    fn file(_item: &Self::Item, _pool: &Self::Ptr) {}

    /// Marks a recovered item as one that is owed the destroy hook, and will not be used again.
    #[inline]
    fn let_go(_item: &Self::Item) {}

    /// It is `None` for an item that has no marker to tell.
    #[inline]
    fn is_let_go(_item: &Self::Item) -> Option<bool> {
        None
    }

    /// A *stamp* is larger the later an item entered a pool. It orders the items of different classes.
    fn stamp(_item: &Self::Item) -> u64 {
        0
    }

    /// Gives an item that is about to enter a pool the newest stamp.
    #[inline]
    fn restamp(_item: &Self::Item) {}

    /// Returns the class of an item that may have been made as a trait.
    fn class(_item: &Self::Item) -> Option<ItemType> {
        None
    }

    /// Tells whether this thread has upcast an item of the class to the trait.
    fn has_cast(_class: TypeTag, _of_trait: TypeTag) -> bool {
        false
    }

    /// Given a trait's pool, finds the class that has the last recovered item which `is_ready` accepts.
    #[inline]
    fn newest_class(
        _of_trait: &Self::Ptr,
        _is_ready: impl Fn(&Self::Item) -> bool,
    ) -> Option<Self::Ptr> {
        None
    }

    // The rest only call the generic functions of this layer, as `Home::depart` does. A release
    // build inlines the last two. A debug build calls this crate's copy, which can be optimised even
    // when the user's crate is not.

    fn open(sign: &str, item_type: ItemType, may_open: &dyn Fn(bool) -> bool) -> Option<Self::Ptr>;

    fn take(
        key: &Key<'_, Self>,
        make: Make<'_, Self>,
        set_up: SetUp<'_, Self>,
        caller: Caller,
    ) -> Option<Ticketed<Self>>;

    fn recover_slowly(to: Destination<'_>, item_type: ItemType, item: Unfiled<Self>) -> Recovered;

    fn pop_by_sign(
        sign: &str,
        item_type: ItemType,
        is_ready: fn(&Self::Item) -> bool,
    ) -> Option<Ticketed<Self>>;

    fn recover(to: Destination<'_>, item_type: ItemType, live: Ticketed<Self>) -> Recovered;
}
