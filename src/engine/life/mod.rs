//! The life of an item: how it is taken, recovered and destroyed. It is written once for both kinds.

pub mod addresses;
pub mod any_pool;
pub mod class_names;
pub mod cycle;
pub mod destroy;
pub mod recover;
pub mod registry;
pub mod take;
pub mod traits;
