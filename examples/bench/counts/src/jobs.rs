//! Whole frames with 1,000 live objects. Their instructions are counted for each object that is made.

use laya_pool_jobs::{CHORES, FRAMES, OBJECTS, SCENES};

use crate::paths::{TIMES, counted};

const _: () = assert!(OBJECTS == TIMES, "a count is divided by `TIMES`");

/// Counts a warm run of the job of this name.
pub fn whole(name: &str) {
    let row = [SCENES, FRAMES, CHORES].into_iter().flatten().find(|row| row.0 == name);
    let mut job = row.expect("the benchmark has this job").1(1_000).ours;
    job();
    counted(&mut job);
}
