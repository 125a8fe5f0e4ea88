//! A global object pool for games.

#![forbid(unsafe_code)]

mod extract;
mod item;
mod kind;
mod lifecycle;
mod owned;
mod panics;
mod poolable;
mod prewarm;
mod registry;
mod report;
mod settings;
pub mod shared;
mod sign_pool;
mod signs;
#[cfg(feature = "spawn")]
pub mod spawn;
mod stats;
mod timers;

pub use item::{
    Class, Construct, Lease, POOLSIGN, PoolSign, Pooled, Recoverable, Shared, WeakShared,
};
pub use owned::{
    Guard, Pool, PoolBuilder, create_by_class, get_item, get_item_by_class, get_item_by_create_fn,
    prewarm, recover_if, try_get_item_by_create_fn,
};
pub use poolable::Poolable;
pub use prewarm::{Loader, Prewarm, Progress};
pub use report::{Remark, RemarkKind, Report, SignReport, report};
pub use sign_pool::{SignPool, get_pool_by_sign};
pub use signs::{
    clear_all, clear_by_sign, recover, recover_by_class, register_class, remove_by_sign, signs,
    stats,
};
pub use stats::{Recovered, Stats};

/// What the macros expand to. It is not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::item::upcast::Upcast;
}
