//! Which calls need the table. No answer shows this, since the slow paths are right too.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{Kind, OwnedKind};
use crate::{
    Pool, Pooled, create_by_class, get_item, get_item_by_class, recover, recover_by_class,
    register_class,
};

/// Runs `job` on a new thread until it is warm, then while this thread holds the table.
fn assert_needs_no_table(sign: &'static str, job: impl Fn() + Send + 'static) {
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
    OwnedKind::write(|_| {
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
fn warm_calls_do_not_lock_the_table() {
    for sign in
        ["", "a", "abcde", "twelve bytes", "prefabs/enemies/level 3/a sign of any length.lh"]
    {
        assert_needs_no_table(sign, move || _ = recover(sign, get_item_by_class::<Item>(sign)));
    }
    register_class::<Item>("class");
    assert_needs_no_table("class", || _ = recover_by_class(create_by_class::<Item>()));

    let plain = Pool::builder("plain", Item::default).max_size(4).build();
    assert_needs_no_table("plain", move || {
        let mut items = Vec::new();
        plain.get_many(4, &mut items);
        plain.recover_many(&mut items);
        plain.recover(plain.get());
    });
    let hooked = Pool::builder("hooked", Item::default).on_take(|_| ()).on_recover(|_| ()).build();
    assert_needs_no_table("hooked", move || {
        hooked.recover(hooked.get());
        Pooled::release(get_item::<Item>("hooked").unwrap());
    });
}

/// Growing is the only work under the table's lock that depends on its size.
#[test]
fn the_table_has_grown_before_a_writer_shuts_the_readers_out() {
    for number in 0..5_000 {
        let sign = format!("stranger {number}");
        OwnedKind::write(|table| {
            assert!(table.grown().is_none());
            table.open(&sign, super::ItemType::of::<Item>());
        });
        if number % 3 == 0 {
            crate::remove_by_sign(&sign);
        }
    }
}
