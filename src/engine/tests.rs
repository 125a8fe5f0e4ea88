//! That warm calls stay on their own shard. No answer shows this, since the slow paths are right too.

use std::any::TypeId;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{Kind, OwnedKind};
use crate::{
    Pool, Pooled, create_by_class, get_item, get_item_by_class, recover, recover_by_class,
    register_class,
};

/// Runs `job` on a new thread until it is warm, then while this thread holds the table and the lane's
/// state.
fn assert_needs_only_shards(sign: &'static str, job: impl Fn() + Send + 'static) {
    let ((done, is_done), (go, may_go)) = (mpsc::channel(), mpsc::channel());
    let worker = thread::spawn(move || {
        for _ in 0..2 {
            (0..3).for_each(|_| job());
            done.send(()).unwrap();
            may_go.recv().unwrap();
        }
    });
    is_done.recv().unwrap();
    let mut outcome = None;
    OwnedKind::write(|table| {
        let _state = table.find(sign, TypeId::of::<Item>()).unwrap().state();
        go.send(()).unwrap();
        // The limit only turns a deadlock into a failure.
        outcome = Some(is_done.recv_timeout(Duration::from_secs(30)));
    });
    go.send(()).unwrap();
    worker.join().unwrap();
    assert_eq!(outcome, Some(Ok(())), "{sign}");
}

#[derive(Default)]
struct Item;

#[test]
fn warm_calls_lock_neither_the_table_nor_the_lane() {
    for sign in
        ["", "a", "abcde", "twelve bytes", "prefabs/enemies/level 3/a sign of any length.lh"]
    {
        assert_needs_only_shards(sign, move || _ = recover(sign, get_item_by_class::<Item>(sign)));
    }
    register_class::<Item>("class");
    assert_needs_only_shards("class", || _ = recover_by_class(create_by_class::<Item>()));

    let plain = Pool::builder("plain", Item::default).max_size(4).build();
    assert_needs_only_shards("plain", move || {
        let mut items = Vec::new();
        plain.get_many(4, &mut items);
        plain.recover_many(&mut items);
        plain.recover(plain.get());
    });
    let hooked = Pool::builder("hooked", Item::default).on_take(|_| ()).on_recover(|_| ()).build();
    assert_needs_only_shards("hooked", move || {
        hooked.recover(hooked.get());
        Pooled::release(get_item::<Item>("hooked").unwrap());
    });
}

#[test]
fn a_thread_borrows_from_another_without_locking_the_lane() {
    fn round(count: usize) {
        let items: Vec<_> = (0..count).map(|_| get_item_by_class::<Item>("lent")).collect();
        items.into_iter().for_each(|item| _ = recover("lent", item));
    }
    let calls = std::cell::Cell::new(0);
    assert_needs_only_shards("lent", move || match calls.replace(calls.get() + 1) {
        0 | 1 => round(1),
        // The last call of the warm-up leaves all items with another thread.
        2 => thread::spawn(|| round(40)).join().unwrap(),
        _ => round(10),
    });
    assert_eq!((crate::stats("lent").total, crate::stats("lent").peak_in_use), (40, 40));
}

#[test]
fn a_lone_thread_sets_peaks_misses_drops_and_overflows_without_locking_the_lane() {
    let pool = Pool::builder("alone", Item::default).max_size(2).build();
    let calls = std::cell::Cell::new(0);
    assert_needs_only_shards("alone", move || {
        let count = 5 * calls.replace(calls.get() + 1);
        (0..10).for_each(|_| drop(pool.get()));
        let items: Vec<_> = (0..count).map(|_| pool.get()).collect();
        items.into_iter().for_each(|item| _ = pool.recover(item));
    });
    assert_eq!(crate::stats("alone").peak_in_use, 25);
}
