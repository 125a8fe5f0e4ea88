//! Small parts that know nothing of pools.

pub mod chain;
mod item_type;
mod lasting_type;
mod ledger;
pub mod seat;
mod serial;
mod site;
pub mod span;
#[cfg_attr(laya_pool_loom, path = "sync_loom.rs")]
mod sync;
pub mod text;
mod warning;

pub use item_type::{ItemType, TypeTag};
pub use lasting_type::LastingType;
pub use ledger::Ledger;
pub use seat::SEATS;
pub use serial::{AtomicSerial, Serial};
pub use site::{Caller, IS_TRACKING, Site, count_at};
pub(crate) use span::span;
pub(crate) use sync::{Mutex, MutexGuard, OnceBox, RwLock, global, per_thread};
pub use text::Name;
pub use warning::warn;
