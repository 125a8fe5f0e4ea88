//! The one copy of the crate that the host and the plugin share.

pub use laya_pool;
