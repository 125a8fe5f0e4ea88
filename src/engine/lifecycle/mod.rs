//! The life of an item: how it is taken, recovered and destroyed. It is written once for both kinds.

pub mod addresses;
mod calls;
pub mod class_names;
pub mod destroy;
mod erased_pool;
pub mod file;
pub mod hand_out;
pub mod judge;
mod kind;
mod kinds;
pub mod recover;
pub mod signs;
pub mod take;
pub mod traits;
mod upcasts;

pub use addresses::{ByClass, ByKnownSign, BySign};
pub use destroy::{Evicted, destroy};
pub use erased_pool::ErasedPool;
pub use kind::{Calls, Destination, ItemKind, Make, Popped};
pub use kinds::{Visitor, each_pool, kinds, knows};
pub use traits::is_trait;
pub use upcasts::Upcasts;
