//! The tests that can share a process. Each uses signs of its own, since the registry is global.

#[macro_use]
mod support;

mod batches;
mod callbacks;
mod chains;
mod classes;
mod configured;
mod delays;
mod families;
mod laya;
mod load_screens;
mod loads_and_trims;
mod losses;
#[cfg(feature = "spawn")]
mod multi_pools;
mod owned;
mod ported_code;
mod races;
mod recycled;
mod registry;
mod remarks;
mod removal;
mod report;
mod resizing;
mod rounds;
mod shared_items;
mod sites;
#[cfg(feature = "spawn")]
mod spawner_control;
#[cfg(feature = "spawn")]
mod spawners;
mod stress;
mod threads;
mod trait_objects;
mod watching;
