//! The handles that users hold, and what the pools need of them.

mod borrow;
pub mod cast;
mod class;
pub mod forward;
mod guard;
mod pool_sign;
mod pooled;
mod recoverable;
mod shared;
mod shared_type;
pub mod upcast;
mod weak;

pub use borrow::{BorrowError, Ref, RefMut};
pub use class::Class;
pub use guard::Guard;
pub use pool_sign::{POOLSIGN, PoolSign};
pub use pooled::Pooled;
pub use recoverable::Recoverable;
pub use shared::{Construct, Shared};
pub use shared_type::{Casts, SharedType};
pub use weak::{Lease, WeakShared};

use crate::engine::{ItemType, Kind, Live, To};
use crate::stats::Recovered;

/// A handle that can be recovered. Its value may be a trait object.
///
/// Public traits have this and its like as private bounds. That seals them, and users' code sees no
/// method of theirs. It does see associated types, so those have names that nobody else will use.
pub(crate) trait Item: Sized {
    type LayaPoolKind: Kind;

    fn recover_to(self, to: &To<'_, Self::LayaPoolKind>) -> Recovered;

    /// Lets the item go with the destroy hook, since a panic may have left it half edited.
    fn abandon(self);
}

pub(crate) type KindOf<I> = <I as Item>::LayaPoolKind;

pub(crate) type Erased<I> = <KindOf<I> as Kind>::Item;

/// A handle that can be taken, since the type of its value is known.
pub(crate) trait Handle: Item {
    type Value: ?Sized + 'static;

    const TYPE: ItemType = ItemType::of::<Self::Value>();

    /// As `Kind::is_ready`, without its virtual call.
    fn is_ready(item: &Erased<Self>) -> bool;

    fn from_live(live: Live<KindOf<Self>>) -> Self;

    fn into_live(self) -> Live<KindOf<Self>>;

    fn edit(&mut self, edit: impl FnOnce(&mut Self::Value));

    /// Edits an erased item of this type, unless it is borrowed.
    fn edit_erased(item: &mut Erased<Self>, edit: impl FnOnce(&mut Self::Value));

    /// Looks at an erased item of this type, unless it is being edited.
    fn look<R>(item: &Erased<Self>, look: impl FnOnce(&Self::Value) -> R) -> Option<R>;
}
