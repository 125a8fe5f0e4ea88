//! Where idle items wait, and how they are counted.
//!
//! Locks are taken in the order table, book, shards. Only the holder of a lane's book waits for
//! one shard while it holds another. Nothing here runs user code: items and hooks that a pool lets
//! go are returned to the caller, never dropped.

mod book;
mod cache;
pub mod class_names;
mod item_type;
mod lane;
mod lock;
mod locked;
mod route;
pub mod seat;
mod shard;
mod stamp;
#[cfg_attr(laya_pool_loom, path = "sync_loom.rs")]
pub mod sync;
mod table;

use std::ops::Deref;

pub use book::{Book, Departure, History};
pub use cache::{Cache, Key, Probe};
pub use item_type::ItemType;
pub use lane::{Lane, ShardCell};
pub use lock::{Lock, SpinLock};
pub use locked::{Evicted, Locked};
pub use route::{LanePtr, Route};
pub use shard::Credit;
pub use stamp::{Stamp, Ticket};
pub use table::Table;

use crate::settings::HookSet;

/// What differs between the global registry of owned items and a thread's own of shared items.
///
/// The accessors return `None` once the thread's registry is gone, as the thread exits.
pub trait Store: Sized + 'static {
    /// An item with its type erased.
    type Idle;
    type Hook: Clone;
    /// A thin, counted pointer.
    type Hooks: Clone + Deref<Target = HookSet<Self::Hook>> + From<HookSet<Self::Hook>>;
    type Lock<T: 'static>: Lock<T>;
    type Shards: AsRef<[ShardCell<Self>]> + Default;
    type LanePtr: LanePtr<Self>;

    /// The index of the calling thread's shard.
    fn seat() -> usize;

    /// Whether a take may have this item. `will_edit` says that a callback is about to get it.
    fn is_ready(idle: &Self::Idle, will_edit: bool) -> bool;

    fn read<R>(look: impl FnOnce(&Table<Self>) -> R) -> Option<R>;

    fn write<R>(edit: impl FnOnce(&mut Table<Self>) -> R) -> Option<R>;

    /// The calling thread's cache.
    fn cache<R>(look: impl FnOnce(&Cache<Self>) -> Option<R>) -> Option<R>;
}
