//! The loops that `bench.mjs` times, and the calls that `check.mjs` makes.

use std::hint::black_box;
use std::time::Duration;

use laya_pool::{Pooled, Prewarm, Shared, get_item_by_class, recover, shared, stats, upcast};

struct Item([u64; 8]);

impl Default for Item {
    fn default() -> Self {
        Self([1; 8])
    }
}

trait Node {
    fn touch(&mut self);
}

impl laya_pool::SharedType for dyn Node {}

impl Node for Item {
    #[inline]
    fn touch(&mut self) {
        black_box(self).0[0] = 1;
    }
}

#[inline(always)]
fn over_paths(times: u32, mut step: impl FnMut(&str)) {
    let paths: Vec<_> = (0..64).map(|at| format!("resources/prefabs/enemy_{at:02}.lh")).collect();
    let paths: &[String; 64] = paths[..].try_into().expect("there are 64");
    for at in 0..times {
        step(&paths[at as usize % 64]);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn boxed(times: u32) {
    for _ in 0..times {
        Box::<Item>::default().touch();
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn literal(times: u32) {
    for _ in 0..times {
        let mut item = get_item_by_class::<Item>("Bullet");
        item.touch();
        recover("Bullet", item);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn literal_shared(times: u32) {
    for _ in 0..times {
        let item = shared::get_item_by_class::<Item>("Node");
        item.borrow_mut().touch();
        recover("Node", item);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn paths(times: u32) {
    over_paths(times, |path| {
        let item = shared::get_item_by_class::<Item>(path);
        item.borrow_mut().touch();
        recover(path, item);
    });
}

/// It needs an instance of its own, where no other type is under these signs.
#[unsafe(no_mangle)]
pub extern "C" fn trait_objects(times: u32) {
    over_paths(times, |path| {
        let create = || upcast!(Shared::<Item>::default() => dyn Node);
        let item = shared::get_item_by_create_fn(path, create);
        item.borrow_mut().touch();
        recover(path, item);
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn trap() {
    panic!("on purpose");
}

#[unsafe(no_mangle)]
pub extern "C" fn idle_after_a_guard() -> usize {
    drop(Pooled::guard(get_item_by_class::<Item>("guarded")));
    stats("guarded").idle
}

#[unsafe(no_mangle)]
pub extern "C" fn made_in_one_slice(planned: usize) -> usize {
    Prewarm::new().owned("planned", planned, Item::default).run_for(Duration::MAX).done
}
