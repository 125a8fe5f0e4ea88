//! Built pools: their settings, their hooks, and their handles. Only a builder leads here.

mod compiled;
mod config;
mod install;
mod judging;
mod kinds;
mod settings;

pub use compiled::Hooked;
pub use config::{Config, Draft};
pub use settings::Rule;
