//! The handles that users hold, and what the pools need of them.

mod borrow;
mod class;
mod pool_sign;
mod pooled;
mod recoverable;
mod shared;
pub mod upcast;
mod weak;

pub use borrow::{BorrowError, Ref, RefMut};
pub use class::Class;
pub use pool_sign::{POOLSIGN, PoolSign};
pub use pooled::Pooled;
pub use recoverable::{IntoItem, Recoverable};
pub use shared::{Construct, Shared};
pub use weak::{Lease, WeakShared};

use crate::kind::Kind;
use crate::registry::{ItemType, Stamp, Store, Ticket};

pub type Idle<I> = <<I as Item>::Kind as Store>::Idle;

/// A handle that can be recovered. Its value may be a trait object.
pub trait Item: Sized {
    type Kind: Kind;

    /// The value's type at run time.
    fn item_type(&self) -> ItemType;

    fn stamp(&self) -> Stamp;

    /// Whether it has not been recovered yet.
    fn is_live(&self) -> bool;

    /// Marks a live item as recovered, and hands over its place in the count.
    fn end(&mut self) -> Ticket<Self::Kind>;

    /// Erases an item that has ended.
    fn into_idle(self) -> Idle<Self>;
}

/// A handle that can be taken, since the type of its value is known.
pub trait Handle: Item {
    type Value: 'static;

    /// The item is not live before `begin`.
    fn from_idle(idle: Idle<Self>) -> Self;

    /// Makes an item from `from_idle` live, and in use in the lane of `stamp`.
    fn begin(&mut self, stamp: Stamp);

    /// Makes a factory's item live, and frees it from wherever it waits or counts.
    fn reclaim(&mut self);

    /// Makes a reclaimed item one in use in the lane of `stamp`.
    fn enrol(&mut self, stamp: Stamp) {
        self.begin(stamp);
    }

    fn view(&mut self) -> <Self::Kind as Kind>::View<'_>;

    fn edit(&mut self, edit: impl FnOnce(&mut Self::Value));
}
