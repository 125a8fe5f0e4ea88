//! The tests that can share a process. Each uses signs of its own, since the registry is global.

#[macro_use]
mod support;

mod batches;
mod callbacks;
mod classes;
mod configured;
mod delays;
mod games;
mod laya;
mod levels;
mod load_screens;
#[cfg(feature = "spawn")]
mod model;
#[cfg(feature = "spawn")]
mod multi_pools;
mod owned;
mod registry;
mod removal;
mod report;
mod scenes;
mod shared_items;
mod sites;
#[cfg(feature = "spawn")]
mod spawners;
#[cfg(feature = "spawn")]
mod steering;
mod stress;
mod threads;
