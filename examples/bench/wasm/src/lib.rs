//! The loops that `bench.mjs` times, and the calls that `check.mjs` makes.

mod scenes;

use std::convert::identity;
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

/// Makes something of each of 64 paths, and uses those in turn.
#[inline(always)]
fn over_paths<T>(times: u32, make: impl Fn(String) -> T, mut step: impl FnMut(&T)) {
    let all: [T; 64] =
        std::array::from_fn(|at| make(format!("resources/prefabs/enemy_{at:02}.lh")));
    for at in 0..times {
        step(&all[at as usize % 64]);
    }
}

fn prefab() -> Shared<dyn Node> {
    upcast!(Shared::<Item>::default() => dyn Node)
}

#[inline(always)]
fn over_pools<T: ?Sized + Node + laya_pool::SharedType>(times: u32, create: fn() -> Shared<T>) {
    over_paths(
        times,
        |path| shared::Pool::builder(path, create).build(),
        |pool| {
            let item = pool.get();
            item.borrow_mut().touch();
            pool.recover(item);
        },
    );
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
    over_paths(times, identity, |path| {
        let item = shared::get_item_by_class::<Item>(path);
        item.borrow_mut().touch();
        recover(path, item);
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn trait_objects(times: u32) {
    over_paths(times, identity, |path| {
        let item = shared::get_item_by_create_fn(path, prefab);
        item.borrow_mut().touch();
        recover(path, item);
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn pools(times: u32) {
    over_pools(times, Shared::<Item>::default);
}

#[unsafe(no_mangle)]
pub extern "C" fn pools_of_trait(times: u32) {
    over_pools(times, prefab);
}

#[unsafe(no_mangle)]
pub extern "C" fn trap() {
    panic!("on purpose");
}

#[unsafe(no_mangle)]
pub extern "C" fn trap_in_a_visit() {
    laya_pool::prewarm("visited", 100, Item::default);
    laya_pool::get_pool_by_sign("visited").for_each(|_: &mut Item| trap());
}

#[unsafe(no_mangle)]
pub extern "C" fn idle_after_the_visit() -> usize {
    stats("visited").idle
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
