//! A global object pool for games. Each pool is named by a string, its *sign*, so any code on any
//! thread can take an item from it, and *recover* the item to give it back.
//!
//! ```
//! use laya_pool::{get_item_by_class, get_pool_by_sign, recover};
//!
//! #[derive(Default)]
//! struct Bullet { trail: Vec<f32> }
//!
//! // The pool is empty, so this makes one.
//! let mut bullet = get_item_by_class::<Bullet>("Bullet");
//! bullet.trail.push(1.0);
//! recover("Bullet", bullet);
//! assert_eq!(get_pool_by_sign("Bullet").len(), 1);
//!
//! // The same one comes back, as it was left.
//! let bullet = get_item_by_class::<Bullet>("Bullet");
//! assert_eq!(bullet.trail, [1.0]);
//! ```
//!
//! # Seven functions
//!
//! These come from LayaAir's `Laya.Pool`, and are all that most games need. An item is *idle* while
//! it waits in a pool.
//!
//! | function | does |
//! |---|---|
//! | [`get_item`] | takes an idle item, if there is one |
//! | [`get_item_by_create_fn`] | takes one, or makes it with a closure |
//! | [`get_item_by_class`] | takes one, or makes the default |
//! | [`recover`] | gives an item back under a sign |
//! | [`recover_by_class`] | gives it back to where it came from |
//! | [`get_pool_by_sign`] | looks at a pool, or pushes into it |
//! | [`clear_by_sign`] | destroys a pool's idle items |
//!
//! An item comes as a [`Pooled<T>`], which works like a `Box<T>`. Any `'static + Send` type will do.
//! Dropping it destroys it, so recover what you want reused.
//!
//! # What most games add
//!
//! | if you want | see |
//! |---|---|
//! | items with many handles, that recover themselves or are not `Send` | [`shared`] |
//! | a limit on idle items, code that resets them, or a pool of your own | [`Pool`] |
//! | an item that goes back by itself when it is dropped | [`Guard`] |
//! | pools filled during a load screen | [`prewarm()`], [`Prewarm`] |
//! | memory back from quiet pools, or at once | [`trim_unused`], [`trim_to_bytes`] |
//! | counts, and sizes learned from play | [`stats()`], [`for_each_sign`], [`report()`] |
#![cfg_attr(
    feature = "spawn",
    doc = "| random enemies, spawn points and timed despawns | [`spawn`] |"
)]
//! | help with a port, recipes, the guarantees or the figures | the [`guide`] |
//!
//! # Names that you rarely write
//!
//! | they are | names |
//! |---|---|
//! | what calls return | [`PoolBuilder`], [`SignPool`], [`PoolSign`], [`Recovered`], [`Stats`], [`Progress`], [`Loader`], [`Report`], [`SignReport`], [`Remark`] |
//! | bounds that the crate implements for you | [`Recoverable`], [`AnyPool`] |
//! | for trait objects only | [`Class`], [`SharedType`], [`upcast!`] |

#![forbid(unsafe_code)]
// On docs.rs, this marks each item that needs a feature.
#![cfg_attr(docsrs, feature(doc_cfg))]

mod engine;
pub mod guide;
mod item;
mod panics;
mod poolable;
mod prewarm;
mod report;
pub mod shared;
mod sign_pool;
mod signs;
#[cfg(feature = "spawn")]
pub mod spawn;
mod stats;
mod timers;
mod typed;

pub use item::{
    Class, Construct, Guard, Lease, POOLSIGN, PoolSign, Pooled, Recoverable, Shared, SharedType,
    WeakShared,
};
pub use poolable::Poolable;
pub use prewarm::{AnyPool, Loader, Prewarm, Progress};
pub use report::{Remark, RemarkKind, Report, SignReport, report};
pub use sign_pool::{SignPool, get_pool_by_sign};
pub use signs::{
    clear_all, clear_by_sign, for_each_sign, recover, recover_by_class, register_class,
    remove_by_sign, reset_stats, signs, stats, trim_to_bytes, trim_unused,
};
pub use stats::{Recovered, Stats};
pub use typed::owned::{
    Pool, PoolBuilder, create_by_class, get_item, get_item_by_class, get_item_by_create_fn,
    prewarm, recover_if, try_get_item_by_create_fn,
};

/// What the macros expand to. It is not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::engine::hooks::Runs;
    pub use crate::engine::local::Node;
    pub use crate::item::Casts;
    pub use crate::item::upcast::{Upcast, UpcastFrom};
    #[cfg(feature = "spawn")]
    pub use crate::spawn::selector::AnySelector;
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
