//! Built pools: their handles, and putting their settings into effect. Only a builder leads here.

mod handle;
mod install;
mod kinds;

pub use handle::{Config, Draft};
pub use kinds::Buildable;
