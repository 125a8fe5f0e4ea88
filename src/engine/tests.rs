//! What no answer shows: which calls need the table, and that a wrong hint is harmless.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{ItemType, Key, Kind, OwnedKind, SharedKind, To};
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
            table.open(&sign, ItemType::of::<Item>(), ItemType::of::<Item>().tag());
        });
        if number % 3 == 0 {
            crate::remove_by_sign(&sign);
        }
    }
}

/// Points the hint of `to` at each lane that the table has under `signs`, and calls `check` each time.
fn mislead<K: Kind>(to: To<'_, K>, item_type: ItemType, signs: &[&str], check: impl Fn()) {
    let lanes = |sign: &&str| {
        K::read(|it| it.entries_of(sign).map(|it| it.lane.clone()).collect::<Vec<_>>())
    };
    let lanes: Vec<_> = signs.iter().filter_map(lanes).flatten().collect();
    assert!(lanes.len() > 2);
    for lane in lanes {
        Key::new(to, item_type).set_hint(&lane);
        check();
    }
}

#[test]
fn a_wrong_hint_gives_no_owned_item_of_another_sign_or_type() {
    let signs @ [own, other] =
        ["hints/prefabs/of/one/length/a.lh", "hints/prefabs/of/two/length/a.lh"];
    recover(other, Box::new(1_u8));
    recover(own, Box::new(2_i8));
    recover(own, Box::new(3_u8));
    register_class::<u8>(own);
    let pool = Pool::builder(own, || 0_u8).build();
    let ways: [(_, &dyn Fn() -> Pooled<u8>); 3] = [
        (To::Sign(own), &|| get_item_by_class(own)),
        (To::Class, &create_by_class),
        (To::Pool(&pool.config), &|| pool.get()),
    ];
    for (to, take) in ways {
        mislead(to, ItemType::of::<u8>(), &signs, || assert_eq!(*Pooled::guard(take()), 3));
    }
    pool.clear();
    mislead::<OwnedKind>(To::Sign(own), ItemType::of::<u8>(), &signs, || {
        assert!(get_item::<u8>(own).is_none())
    });
}

#[test]
fn a_wrong_hint_gives_no_shared_item_of_another_sign_or_trait() {
    use crate::shared::*;
    trait Node: std::fmt::Debug {}
    impl SharedType for dyn Node {}
    impl Node for u8 {}
    let (signs, node) = (["a", "b", ""], |number: u8| upcast!(Shared::new(number) => dyn Node));
    let nodes = signs.map(|sign| Pool::builder(sign, move || node(0)).build());
    [("a", 1), ("b", 2), ("", 3)]
        .into_iter()
        .for_each(|(sign, number)| _ = recover(sign, node(number)));
    recover("b", Shared::new(4_i8));
    for ((sign, pool), number) in signs.into_iter().zip(&nodes).zip(["1", "2", "3"]) {
        let check = |node: Shared<dyn Node>| {
            assert_eq!((format!("{:?}", node.borrow()), node.release()).0, number)
        };
        let item_type = ItemType::of::<dyn Node>();
        mislead::<SharedKind>(To::Sign(sign), item_type, &signs, || check(get_item(sign).unwrap()));
        mislead(To::Pool(&pool.config), item_type, &signs, || check(pool.get()));
    }
}

/// An owned lane serves another sign after a removal, while hints still lead to it.
#[test]
fn the_hint_of_a_pool_that_was_removed_or_rebuilt_leads_to_no_other_sign() {
    for round in 0..2_000 {
        let build = || Pool::builder("rebuilt", move || round).initial_size(1).build();
        let old = build();
        old.recover(old.get());
        crate::remove_by_sign("rebuilt");
        let stranger = Pool::builder("stranger", || -1).private().initial_size(2).build();
        assert_eq!(
            [old.get(), build().get(), stranger.get()].map(|item| *item),
            [round, round, -1]
        );
    }
}
