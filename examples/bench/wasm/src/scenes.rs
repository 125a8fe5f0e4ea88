//! The benchmark's scenes, for `bench.mjs` to time.

use std::cell::RefCell;

use laya_pool_jobs::{Contest, SCENES};

thread_local! {
    static CONTEST: RefCell<Option<Contest>> = const { RefCell::new(None) };
}

#[unsafe(no_mangle)]
pub extern "C" fn set_up_scene(row: usize, live: usize) {
    CONTEST.set(Some(SCENES[row].1(live)));
}

/// Runs the scene with the crate, with the port, or with no pool.
#[unsafe(no_mangle)]
pub extern "C" fn play_scene(way: usize) {
    CONTEST.with_borrow_mut(|contest| {
        let Contest { ours, by_hand, no_pool } = contest.as_mut().expect("a scene is set up");
        [ours, by_hand, no_pool.as_mut().expect("a scene can do without a pool")][way]();
    });
}
