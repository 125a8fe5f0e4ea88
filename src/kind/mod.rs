//! The two kinds of item, with their types erased, and how hooks run on either.

pub mod cast;
pub mod clock;
mod debts;
mod global;
pub mod hooks;
mod local;
mod node;

pub use debts::Settle;
pub use global::Global;
pub use local::Local;
#[cfg(feature = "spawn")]
pub use node::Watch;
pub use node::{AnyNode, Marker, Node};

use crate::registry::{Stamp, Store};
use crate::settings::Step;

pub trait Kind: Store + Copy {
    /// What a hook is given.
    type View<'a>: Subject<Self>;

    /// Whether an item can have other handles.
    const IS_SHARED: bool;

    fn view(idle: &mut Self::Idle) -> Self::View<'_>;

    /// A hook that runs `first`, and then `second` unless `first` refused the item.
    fn chain(first: Self::Hook, second: Self::Hook) -> Self::Hook;
}

/// An item as hooks see it. The defaults are those of an item with one owner.
pub trait Subject<K: Store> {
    /// Returns a predicate's answer, and `true` for other hooks.
    fn call(&mut self, hook: &K::Hook) -> bool;

    /// Asks a predicate about the value, unless it is being edited or of another type.
    fn ask<T: 'static>(&self, predicate: impl FnOnce(&T) -> bool) -> Option<bool>;

    /// Whether someone is using the item, so that no hook can run now.
    fn is_borrowed(&self) -> bool {
        false
    }

    /// As `Store::is_ready`, but free of virtual calls where the item's type is known.
    #[inline(always)]
    fn is_ready(&self, _will_edit: bool) -> bool {
        true
    }

    /// Has the hooks of `step` run when the last borrow ends.
    fn owe(&self, _hooks: &K::Hooks, _step: Step) {}

    /// Changes when a callback brings the item back into use through another handle.
    fn life(&self) -> u64 {
        0
    }

    /// Notes the lane that the item waits in.
    fn file(&self, _stamp: Stamp) {}
}
