//! Take, recover and top-up with their hooks, written once for both kinds of item.
//!
//! A take or recover that its own shard can serve without hooks is inlined into the caller.
//! Everything else is out of line, and starts over from a `Target`.

mod address;
mod batch;
pub mod bulk;
mod config;
mod draw;
mod recover;
mod take;
#[cfg(all(test, not(laya_pool_loom)))]
mod tests;
mod top_up;

pub use address::{Address, ByClass, KnownSign, Locate, OriginOrClass, Target};
pub use batch::{recover_many, take_many};
pub use config::{Config, Draft};
pub use recover::{recover, recover_erased, release};
pub use take::{take, take_or_make, take_with, try_take_or_make};
pub use top_up::{TopUp, top_up};
