//! What no answer shows: which calls need the table, and that a wrong hint is harmless.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::global::Global;
use super::lifecycle::{BySign, Popped, take};
use super::local::Local;
use super::registry::{Entry, Home};
use super::util::{ItemType, text};
use crate::{
    Pool, Pooled, Recovered, Shared, SharedType, create_by_class, get_item, get_item_by_class,
    recover, recover_by_class, register_class, shared, upcast,
};

#[derive(Default)]
struct Item;

trait Node: std::fmt::Debug {}
impl SharedType for dyn Node {}
impl Node for u8 {}

fn node(number: u8) -> Shared<dyn Node> {
    upcast!(Shared::new(number) => dyn Node)
}

/// Runs `job` on a new thread until it is warm, and then while this thread holds the table.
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
    let outcome = Global::write(|_| {
        go.send(()).unwrap();
        // The limit only turns a deadlock into a failure.
        is_done.recv_timeout(Duration::from_secs(30))
    });
    go.send(()).unwrap();
    worker.join().unwrap();
    assert_eq!(outcome, Some(Ok(())), "{sign}");
}

#[test]
fn warm_calls_do_not_lock_the_table() {
    for sign in
        ["", "a", "abcde", "twelve bytes", "prefabs/enemies/level 3/a sign of any length.lh"]
    {
        assert_needs_no_table(sign, move || _ = recover(sign, get_item_by_class::<Item>(sign)));
    }
    let plain = Pool::builder("plain", Item::default).max_size(4).build();
    assert_needs_no_table("plain", move || _ = plain.recover(plain.get()));
    let hooked = Pool::builder("hooked", Item::default).on_take(|_| ()).on_recover(|_| ()).build();
    assert_needs_no_table("hooked", move || {
        hooked.recover(hooked.get());
        Pooled::release(get_item::<Item>("hooked").unwrap());
    });

    // Naming any class has every class look its pool up again, so no other test here names one.
    register_class::<Item>("class");
    assert_needs_no_table("class", || _ = recover_by_class(create_by_class::<Item>()));
}

/// The table of shared items is in a `RefCell`, so a call that needs it panics here.
#[test]
fn warm_calls_on_shared_items_do_not_borrow_the_table() {
    let class = shared::Pool::builder("node", Shared::<u8>::default).build();
    let nodes = shared::Pool::builder("node", || node(0)).max_size(9).on_take(|_| ()).build();
    let trips: [&dyn Fn() -> Recovered; 5] = [
        &|| nodes.recover(nodes.get()),
        &|| class.recover(class.get()),
        &|| class.get().release(),
        &|| recover("node", shared::get_item_by_create_fn("node", || node(0))),
        &|| recover("node", shared::get_item_by_class::<u8>("node")),
    ];
    for trip in trips {
        (0..2).for_each(|_| _ = trip());
        assert_eq!(Local::write(|_| trip()), Some(Recovered::Kept));
    }
}

#[test]
fn a_thread_without_hints_gets_the_shortcut_at_once() {
    recover("unhinted", Box::new(Item));
    let pop = || {
        matches!(
            take::pop::<Global>(&BySign("unhinted"), ItemType::of::<Item>(), None),
            Popped::Plain(..)
        )
    };
    assert_eq!(thread::spawn(pop).join().unwrap(), !cfg!(feature = "track-sites"));
}

/// Growing is the only work under the table's lock that depends on its size.
#[test]
fn the_table_has_grown_before_a_writer_shuts_the_readers_out() {
    let (mut has_been_full, tag) = (false, ItemType::of::<Item>().tag());
    for number in 0..5_000 {
        let sign = format!("stranger {number}");
        Global::write(|table| {
            assert!(table.grown().is_none());
            table.insert(sign.as_str().into(), Entry { tag, pool: Global::allocate() });
            has_been_full |= table.grown().is_some();
        });
        if number % 3 == 0 {
            crate::remove_by_sign(&sign);
        }
    }
    assert!(has_been_full);
}

/// Points the hints for a `T` of `sign` at each pool under `signs`, and calls `check` each time.
fn mislead<H: Home, T: ?Sized + 'static>(sign: &str, signs: &[&str], check: impl Fn()) {
    let entries = |sign: &&str| H::read(|table| table.of(sign).to_vec());
    let entries: Vec<_> = signs.iter().filter_map(entries).flatten().collect();
    assert!(entries.len() > 2);
    let tag = ItemType::of::<T>().tag();
    for entry in entries {
        H::set_hint(text::hash(sign) ^ tag.bits(), &entry.pool);
        H::set_hint(tag.bits(), &entry.pool);
        check();
    }
}

#[test]
fn a_wrong_hint_gives_no_owned_item_of_another_sign_or_type() {
    #[derive(Default)]
    struct Number(u8);
    let own = std::any::type_name::<Number>();
    let signs = [own, &own.replace("wrong", "right")];
    recover(signs[1], Box::new(Number(1)));
    recover(own, Box::new(2_i8));
    recover(own, Box::new(Number(3)));
    let pool = Pool::builder(own, Number::default).build();
    let takes: [&dyn Fn() -> Pooled<Number>; 3] =
        [&|| get_item_by_class(own), &create_by_class, &|| pool.get()];
    for take in takes {
        mislead::<Global, Number>(own, &signs, || assert_eq!(Pooled::guard(take()).0, 3));
    }
    pool.clear();
    mislead::<Global, Number>(own, &signs, || assert!(get_item::<Number>(own).is_none()));
}

#[test]
fn a_wrong_hint_gives_no_shared_item_of_another_sign_or_trait() {
    let signs = ["a", "b", ""];
    let pools = signs.map(|sign| shared::Pool::builder(sign, || node(9)).build());
    (0..).zip(signs).for_each(|(number, sign)| _ = recover(sign, node(number)));
    recover("b", Shared::new(4_i8));
    for (number, pool) in pools.iter().enumerate() {
        let check = |node: Shared<dyn Node>| {
            assert_eq!(format!("{:?}", node.borrow()), number.to_string());
            node.release();
        };
        let sign = pool.sign();
        mislead::<Local, dyn Node>(sign, &signs, || check(shared::get_item(sign).unwrap()));
        mislead::<Local, dyn Node>(sign, &signs, || check(pool.get()));
    }
}

/// An owned pool serves another sign after a removal, while hints still lead to it.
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
