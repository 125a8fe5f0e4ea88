//! Built pools: their settings, their hooks, and their handles. Only a builder leads here.

mod compiled;
pub mod config;
pub mod install;
mod kinds;
mod rules;
pub mod settings;

pub use compiled::Hooked;
