//! What the hooks and the lifecycle ask of an item's marker.

use crate::engine::registry::{Home, Ticket};

/// Changes at each take and recover of a shared item. Whoever noted it earlier can tell whether the item
/// has been recovered or reused since.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Life(u64);

impl Life {
    /// A new item has this life, and is in use.
    pub const FIRST: Self = Self(0);

    /// The life after a take. An item that is in use already keeps its own.
    #[inline]
    pub fn begun(self) -> Self {
        Self((self.0 + 1) & !1)
    }

    /// The life after a recover, which is later than this one and than the thread's `last`.
    #[inline]
    pub fn ended_after(self, last: Self) -> Self {
        Self((self.0.max(last.0) + 1) | 1)
    }

    /// Of two idle items, the one with the larger stamp entered its pool later.
    #[inline]
    pub fn stamp(self) -> u64 {
        self.0
    }

    /// Tells whether the item is in use. That is false from a recover until the next take.
    #[inline]
    pub fn is_live(self) -> bool {
        self.0 & 1 == 0
    }
}

/// An item whose life has begun, with all that its handle keeps.
pub struct InUse<H: Marked> {
    pub receipt: H::Receipt,
    pub item: H::Item,
    pub loan: Option<H::Rules>,
}

/// A shared item has many handles, so user code can reach it at any time, and a marker must tell what
/// state it is in. An owned item is wherever its one handle is. It needs only the first three of these,
/// and the bodies here are what it does for the rest.
pub trait Marked: Home {
    /// What a handle keeps of its item's ticket: all of it, or nothing if the marker has it.
    type Receipt;

    /// Puts an item in use.
    fn begin(item: &Self::Item, ticket: Ticket<Self>) -> Self::Receipt;

    /// Ends the use of an item, and returns its ticket. It gives `None` if the item is not in use.
    fn end(item: &Self::Item, receipt: Self::Receipt) -> Option<Ticket<Self>>;

    /// Tells whether a take may hand the item out, which it may not during a borrow.
    #[inline]
    fn is_ready(_item: &Self::Item) -> bool {
        true
    }

    /// The engine compares this before and after it runs user code.
    #[inline]
    fn life(_item: &Self::Item) -> Life {
        Life::FIRST
    }

    /// Runs the hooks that fell due while user code had the item, and returns its life after that.
    #[inline]
    fn settle(_item: &Self::Item) -> Life {
        Life::FIRST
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
}
