//! The life of an item: how it is taken, recovered and destroyed. It is written once for both kinds.

pub mod addresses;
pub mod class_names;
pub mod destroy;
mod erased_pool;
pub mod file;
mod hooks;
pub mod judge;
mod kind;
mod kinds;
mod marked;
pub mod recover;
pub mod signs;
pub mod take;
pub mod traits;
mod upcasts;

pub use addresses::{ByClass, ByKnownSign, BySign};
pub use destroy::{Evicted, destroy};
pub use erased_pool::ErasedPool;
pub use hooks::{Hooks, Judge, Runs, SetUp, Step, Verdict};
pub(crate) use kind::precompile;
pub use kind::{Destination, Found, ItemKind, Make, Popped, Precompiled};
pub use kinds::{Visitor, each_pool, kinds, knows};
pub use marked::{InUse, Life, Marked};
pub use traits::is_trait;
pub use upcasts::Upcasts;
