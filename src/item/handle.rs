//! What the typed shell needs of a handle, for both kinds of item.

use crate::engine::config::{Buildable, Config};
use crate::engine::lifecycle::Destination;
use crate::engine::marked::InUse;
use crate::engine::registry::Ticket;
use crate::engine::storage::Kind;
use crate::engine::util::ItemType;
use crate::stats::Recovered;

/// A handle that can be recovered. Its value may be a trait object.
///
/// Public traits have this and its like as private bounds. That seals them, and users' code sees no
/// method of theirs. It does see associated types, so those have names that nobody else will use.
pub(crate) trait Item: Sized {
    type LayaPoolKind: Buildable;

    fn recover_to(self, to: Destination<'_>) -> Recovered;

    /// Recovers the item through a typed pool, which refuses another sign's item.
    fn recover_in(self, pool: &Config<Self::LayaPoolKind>) -> Recovered;

    /// Lets the item go with the destroy hook, since a panic may have left it half edited.
    fn abandon(self);
}

pub(crate) type KindOf<I> = <I as Item>::LayaPoolKind;

pub(crate) type Erased<I> = <KindOf<I> as Kind>::Item;

/// A handle that can be taken, since the type of its value is known.
pub(crate) trait Handle: Item {
    type Value: ?Sized + 'static;

    const TYPE: ItemType = ItemType::of::<Self::Value>();

    /// Puts in use an item that needs no hook, without a virtual call. One that is borrowed goes back.
    fn begin(
        item: Erased<Self>,
        ticket: Ticket<KindOf<Self>>,
        loan: Option<<KindOf<Self> as Kind>::Rules>,
    ) -> Option<Self>;

    fn from_in_use(item: InUse<KindOf<Self>>) -> Self;

    fn edit(&mut self, edit: impl FnOnce(&mut Self::Value));

    /// Edits an erased item of this type, unless it is borrowed, and tells whether it did. The caller runs
    /// any hooks that fall due meanwhile.
    fn edit_erased(item: &mut Erased<Self>, edit: impl FnOnce(&mut Self::Value)) -> bool;

    /// The same, to look at an item that is not being edited.
    fn look<R>(item: &Erased<Self>, look: impl FnOnce(&Self::Value) -> R) -> Option<R>;
}
