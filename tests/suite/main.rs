//! The tests that can share a process. Each uses signs of its own, since the registry is global.

#[path = "../support/mod.rs"]
#[macro_use]
#[allow(dead_code, unused_imports, reason = "each test program uses a part of it")]
mod support;

mod hooks {
    mod callbacks;
    mod chains;
    mod discards;
    mod fixed_sets;
    mod settings;
}
mod item {
    mod batches;
    mod casts;
    mod pooled;
    mod shared;
}
mod laya;
mod ported_code;
mod prewarm {
    mod counts;
    mod slices;
}
mod signs {
    mod classes;
    mod removal;
    mod stats;
    mod takes;
    mod trims;
}
#[cfg(feature = "spawn")]
mod spawn {
    mod control;
    mod multi_pool;
    mod seeds;
    mod spawner;
}
mod threads {
    mod exactness;
    mod races;
    mod stress;
}
mod timers;
