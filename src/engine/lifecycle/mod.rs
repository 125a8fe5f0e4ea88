//! The life of an item: how it is taken, recovered and destroyed. It is written once for both kinds.

pub mod addresses;
pub mod class_names;
mod cycle;
pub mod destroy;
mod erased_pool;
pub mod recover;
pub mod signs;
pub mod take;
pub mod traits;

pub use addresses::{ByClass, ByKnownSign, BySign};
pub use cycle::{Destination, Item, ItemKind, Life, Make, Rules, SetUp, Step, Unfiled, Verdict};
pub use destroy::{Evicted, abandon, destroy, discard};
pub use erased_pool::ErasedPool;
pub use signs::{Visitor, each_pool, kinds};
pub use traits::is_trait;
