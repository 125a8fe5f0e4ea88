//! What no answer shows: which calls need the table, and that a wrong hint is harmless.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{Caller, ItemType, Key, Kind, OwnedKind, SharedKind, To, recover_run, take};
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

/// The table of shared items is in a `RefCell`, so a call that needs it panics here.
#[test]
fn warm_calls_on_shared_items_do_not_borrow_the_table() {
    use crate::shared::*;
    trait Node {}
    impl SharedType for dyn Node {}
    impl Node for u8 {}
    let class = Pool::builder("node", Shared::<u8>::default).build();
    let node = || upcast!(Shared::new(0_u8) => dyn Node);
    let nodes = Pool::builder("node", node).max_size(9).on_take(|_| ()).build();
    let trips: [&dyn Fn() -> Recovered; 5] = [
        &|| nodes.recover(nodes.get()),
        &|| class.recover(class.get()),
        &|| class.get().release(),
        &|| recover("node", get_item_by_create_fn("node", node)),
        &|| recover("node", get_item_by_class::<u8>("node")),
    ];
    for trip in trips {
        (0..2).for_each(|_| _ = trip());
        assert_eq!(SharedKind::write(|_| trip()), Some(Recovered::Kept));
    }
}

#[test]
fn a_pool_with_hooks_and_a_batch_get_their_shortcuts() {
    let builder = || Pool::builder("shortcuts", Item::default).private().initial_size(3);
    let pool = builder().on_take(|_| ()).on_recover(|_| ()).build();
    pool.recover(pool.get());
    let key = Key::of_pool(&pool.config);
    assert!(key.own_hooks(key.hint().unwrap()).is_some());
    assert!(OwnedKind::take_warm(&key.to, key.item_type, |_| true, None, Caller::here()).is_ok());

    let (pool, mut items) = (builder().build(), Vec::new());
    pool.get_many(3, &mut items);
    pool.recover_many(&mut items);
    let mut run = Vec::new();
    take::take_run(&pool.config, 2, |_| true, Caller::here(), &mut |live| run.push(live));
    assert_eq!(recover_run(&pool.config, &mut run, |live| &live.ticket, |live| live), 2);
}

#[test]
fn a_key_that_has_lost_its_place_among_the_hints_is_guessed_right() {
    recover("guessed", Box::new(0_i8));
    let pool = Pool::builder("guessed", Item::default).build();
    for to in [To::Sign("guessed"), To::Pool(&pool.config)] {
        let key = Key::new(to, ItemType::of::<Item>());
        // A new thread has no hints.
        let guess = thread::scope(|scope| scope.spawn(|| key.hint()).join().unwrap());
        assert!(guess.is_some_and(|lane| lane.tag() == key.tag));
    }
}

/// Growing is the only work under the table's lock that depends on its size.
#[test]
fn the_table_has_grown_before_a_writer_shuts_the_readers_out() {
    let mut has_been_full = false;
    for number in 0..5_000 {
        let sign = format!("stranger {number}");
        OwnedKind::write(|table| {
            assert!(table.grown().is_none());
            table.open(&sign, ItemType::of::<Item>(), ItemType::of::<Item>().tag());
            has_been_full |= table.grown().is_some();
        });
        if number % 3 == 0 {
            crate::remove_by_sign(&sign);
        }
    }
    assert!(has_been_full);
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
