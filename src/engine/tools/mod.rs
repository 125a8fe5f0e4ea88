//! Small parts that know nothing of pools.

pub mod chain;
pub mod item_type;
pub mod ledger;
pub mod notice;
pub mod seat;
pub mod serial;
pub mod share;
pub mod site;
pub mod span;
#[cfg_attr(laya_pool_loom, path = "sync_loom.rs")]
pub mod sync;
pub mod text;
pub mod warning;
