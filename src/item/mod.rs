//! The handles that users hold, and what the pools need of them.

mod borrow;
pub mod cast;
mod class;
mod forward;
mod guard;
mod pool_sign;
mod pooled;
mod recoverable;
mod shared;
pub mod upcast;
mod weak;

pub use borrow::{BorrowError, Ref, RefMut};
pub use class::Class;
pub use guard::Guard;
pub use pool_sign::{POOLSIGN, PoolSign};
pub use pooled::Pooled;
pub use recoverable::Recoverable;
pub use shared::{Construct, Shared};
pub use weak::{Lease, WeakShared};

use crate::engine::{ItemType, Kind, Live, Ticket, To};
use crate::stats::Recovered;

/// A handle that can be recovered. Its value may be a trait object.
///
/// Public traits have this and its like as private bounds. That seals them, and users' code sees no
/// method of theirs. It does see associated types, so those have names that nobody else will use.
pub(crate) trait Item: Sized {
    type LayaPoolKind: Kind;

    fn recover_to(self, to: &To<'_, Self::LayaPoolKind>) -> Recovered;
}

pub(crate) type KindOf<I> = <I as Item>::LayaPoolKind;

/// A handle that can be taken, since the type of its value is known.
pub(crate) trait Handle: Item {
    type Value: 'static;

    const TYPE: ItemType = ItemType::of::<Self::Value>();

    /// As `Kind::is_ready`, without its virtual call.
    fn is_ready(item: &<KindOf<Self> as Kind>::Item) -> bool;

    /// Puts an idle item in use, as `Kind::begin` and `from_live` do.
    fn begin(item: <KindOf<Self> as Kind>::Item, ticket: Ticket<KindOf<Self>>) -> Self;

    fn from_live(live: Live<KindOf<Self>>) -> Self;

    fn into_live(self) -> Live<KindOf<Self>>;

    fn edit(&mut self, edit: impl FnOnce(&mut Self::Value));
}
