//! The life of an item: how it is taken, recovered and destroyed. It is written once for both kinds.

pub mod addresses;
mod any_pool;
pub mod class_names;
mod cycle;
pub mod destroy;
pub mod recover;
pub mod registry;
pub mod take;
pub mod traits;

pub use addresses::{ByClass, ByKnownSign, BySign};
pub use any_pool::AnyPool;
pub use cycle::{Destination, Item, Life, Lifecycle, Make, Rules, SetUp, Step, Unfiled, Verdict};
pub use destroy::{Evicted, abandon, destroy, discard};
pub use registry::{Visitor, each_pool, kinds};
pub use traits::is_trait;
