//! What only shared items have: the marker, borrows, leases, and hooks that wait for a borrow.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use laya_pool::shared::*;

use crate::support::*;

fn logged(sign: &str, log: &Log) -> PoolBuilder<usize> {
    let numbers = Counter::default();
    Pool::builder(sign, move || Shared::new(numbers.bump()))
        .on_recover(log.hook("recover"))
        .on_destroy(log.hook("destroy"))
}

#[test]
fn a_second_recover_is_ignored_under_any_sign() {
    let (a, b, log) = (sign(), sign(), Log::default());
    let item = logged(&a, &log).build().get();
    let outcomes = [
        recover(&a, &item),
        recover(&a, item.clone()),
        recover(&b, &item),
        item.release(),
        recover_by_class(&item),
    ];
    assert_eq!(outcomes[0], Recovered::Kept);
    assert_eq!(outcomes[1..], [Recovered::Ignored; 4]);
    assert_eq!((counts(&a), counts(&b), stats(&a).ignored), ((1, 0), (0, 0), 3));
    assert_eq!(log.take(), ["recover 0"]);
    assert!(!signs().contains(&b));
}

#[test]
fn an_item_that_the_pool_let_go_is_finished_and_a_removed_one_is_live() {
    let (sign, other) = (sign(), sign());
    let pool = Pool::builder(&sign, || Shared::new(Rc::new(0))).max_size(1).build();
    let view = get_pool_by_sign(&sign);
    let (first, second) = (pool.get(), pool.get());
    assert!(!view.remove(&first));
    assert_eq!(
        [&first, &second, &second].map(|item| view.push(item)),
        [Recovered::Kept, Recovered::Discarded, Recovered::Ignored]
    );

    assert!(!view.remove(&second) && !get_pool_by_sign(&other).remove(&first));
    assert!(view.remove(&first) && !first.in_pool());
    assert_eq!((counts(&sign), view.push(&first)), ((0, 1), Recovered::Kept));
    view.clear();
    assert_eq!((view.push(&first), counts(&sign)), (Recovered::Ignored, (0, 0)));
    drop((first, second));
    assert_eq!(stats(&sign).dropped, 0);
}

#[test]
fn an_ignored_recover_by_class_registers_no_sign() {
    struct Orphan;
    let item = Shared::new(Orphan);
    assert_eq!(
        [item.release(), recover_by_class(&item)],
        [Recovered::Discarded, Recovered::Ignored]
    );
    assert!(!signs().iter().any(|sign| sign.ends_with("Orphan")));
}

#[test]
fn a_lease_names_one_life_and_a_weak_handle_all_of_them() {
    let sign = sign();
    let item = get_item_by_class::<u8>(&sign);
    let (lease, weak) = (item.lease(), item.downgrade());
    assert_eq!((lease.get(), recover(&sign, &lease)), (Some(item.clone()), Recovered::Kept));
    let taken_in_the_pool = item.lease();
    assert_eq!(taken_in_the_pool.get(), None);

    assert_eq!(get_item::<u8>(&sign), Some(item.clone()));
    assert_eq!((lease.get(), taken_in_the_pool.get()), (None, None));
    assert_eq!((recover(&sign, &lease), item.in_pool()), (Recovered::Ignored, false));
    assert_eq!(recover(&sign, &weak), Recovered::Kept);
}

#[test]
fn handles_compare_and_hash_by_identity() {
    let (one, twin) = (Shared::new(1), Shared::new(1));
    #[allow(clippy::mutable_key_type)]
    let set = HashSet::from([one.clone(), one.clone(), twin.clone()]);
    assert!(set.len() == 2 && one != twin);
}

#[test]
fn a_conflicting_borrow_names_the_type() {
    let item = Shared::new(1_u8);
    let reading = item.borrow();
    assert!(panic_of(|| item.borrow_mut()).starts_with("Shared<u8> is already borrowed"));
    drop(reading);
    let _editing = item.borrow_mut();
    assert!(panic_of(|| item.borrow()).starts_with("Shared<u8> is already mutably borrowed"));
    assert_eq!(format!("{item:?}"), "Shared { __InPool: false, sign: None, value: <borrowed> }");
}

#[test]
fn a_conflicting_borrow_panics_at_the_callers_line() {
    thread_local!(static LINE: Cell<Option<u32>> = const { Cell::new(None) });
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        LINE.set(panic.location().filter(|at| at.file() == file!()).map(|at| at.line()));
        report(panic);
    }));
    let item = Shared::new(0);
    let _editing = item.borrow_mut();
    let (_, line) = (panic_of(|| item.borrow_mut()), line!());
    assert_eq!(LINE.get(), Some(line));
}

#[test]
fn without_hooks_a_borrowed_item_is_idle_at_once_but_no_take_gets_it() {
    let sign = sign();
    let pool = Pool::builder(&sign, || Shared::new(0)).build();
    let item = pool.get();
    let editing = item.borrow_mut();
    recover(&sign, &item);
    assert_eq!(counts(&sign), (1, 0));
    let mut others = vec![pool.get_with(|value| *value = 1), pool.get(), get_item_by_class(&sign)];
    pool.get_many(2, &mut others);
    assert!(!others.contains(&item) && pool.get_idle().or(get_item(&sign)).is_none());
    drop(editing);
    let reading = item.borrow();
    assert!(pool.get_idle().is_none());
    drop(reading);
    assert!(pool.get() == item);
}

#[test]
fn a_take_passes_over_any_number_of_borrowed_items_and_keeps_their_order() {
    let sign = sign();
    let items: Vec<_> = (0..1_000).map(Shared::new).collect();
    let borrows: Vec<_> = items[1..].iter().map(Shared::borrow).collect();
    items.iter().for_each(|item| _ = recover(&sign, item));
    assert_eq!([(); 2].map(|()| get_item::<i32>(&sign)), [Some(items[0].clone()), None]);
    drop(borrows);
    assert!(std::iter::from_fn(|| get_item(&sign)).eq(items[1..].iter().rev().cloned()));
}

#[test]
fn owed_hooks_run_after_the_last_borrow_and_the_item_keeps_its_place() {
    let (sign, log) = (sign(), Log::default());
    let pool = logged(&sign, &log).build();
    let [below, borrowed, above] = [(); 3].map(|()| pool.get());
    let (first, second) = (borrowed.borrow(), borrowed.borrow());
    assert_eq!([&below, &borrowed].map(|item| pool.recover(item)), [Recovered::Kept; 2]);
    assert_eq!((get_item::<usize>(&sign), get_item::<usize>(&sign)), (Some(below), None));
    pool.recover(&above);
    drop(first);
    assert_eq!(log.take(), ["recover 0", "recover 2"]);
    drop(second);
    assert_eq!(log.take(), ["recover 1"]);
    assert_eq!((pool.get(), pool.get()), (above, borrowed.clone()));
}

#[test]
fn a_take_hook_makes_takes_pass_over_a_borrowed_item() {
    let sign = sign();
    let pool = Pool::builder(&sign, || Shared::new(0)).on_take(|takes| *takes += 1).build();
    let item = pool.get();
    pool.recover(&item);
    let reading = item.borrow();
    assert!(pool.get() != item && get_item::<i32>(&sign).is_none());
    drop(reading);
    assert_eq!((pool.get(), *item.borrow()), (item.clone(), 2));
}

#[test]
fn a_borrowed_item_that_is_let_go_gets_all_its_hooks_in_order() {
    let ways: [fn(&str) -> usize; 2] = [|sign| clear_by_sign(sign), |sign| remove_by_sign(sign)];
    for let_go in ways {
        let (sign, log) = (sign(), Log::default());
        let item = logged(&sign, &log).build().get();
        let editing = item.borrow_mut();
        recover(&sign, &item);
        assert_eq!((let_go(&sign), log.take().len()), (1, 0));
        drop(editing);
        assert_eq!(log.take(), ["recover 0", "destroy 0"]);
        assert_eq!(counts(&sign), (0, 0));
    }
}

#[test]
fn a_borrowed_item_that_a_factory_revives_is_neither_destroyed_nor_judged_by_its_old_life() {
    for is_cleared in [true, false] {
        let (sign, log, recovers) = (sign(), Log::default(), Counter::default());
        let builder = logged(&sign, &log).on_recover(recovers.hook());
        let item = builder.keep_if(move |_| recovers.get() == 2).build().get();
        let editing = item.borrow_mut();
        recover(&sign, &item);
        if is_cleared {
            clear_by_sign(&sign);
        }
        get_item_by_create_fn(&sign, || item.clone()).release();
        drop(editing);
        assert_eq!((log.take(), counts(&sign)), (vec!["recover 0".into(); 2], (1, 0)));
    }
}

#[test]
fn keep_if_is_not_asked_about_a_borrowed_item_whose_sign_was_removed() {
    let (sign, log) = (sign(), Log::default());
    let item = logged(&sign, &log).keep_if(|_| fail("asked")).build().get();
    let editing = item.borrow_mut();
    recover(&sign, &item);
    remove_by_sign(&sign);
    drop(editing);
    assert_eq!(log.take(), ["recover 0", "destroy 0"]);
}

#[test]
fn keep_if_sees_what_the_borrower_left() {
    let (sign, log) = (sign(), Log::default());
    let pool = logged(&sign, &log).keep_if(|value| *value < 5).build();
    let item = pool.get();
    let mut editing = item.borrow_mut();
    recover(&sign, &item);
    let _other = pool.get();
    *editing = 9;
    drop(editing);
    assert_eq!(log.take(), ["recover 9", "destroy 9"]);
    assert_eq!((counts(&sign), stats(&sign).discarded, stats(&sign).peak_in_use), ((0, 1), 1, 1));
}

#[test]
fn an_owed_hook_that_panics_lets_the_item_go_and_never_aborts() {
    let sign = sign();
    let pool = Pool::builder(&sign, || Shared::new(0)).on_recover(|_| fail("hook")).build();
    for first in ["hook", "borrower"] {
        let item = pool.get();
        let message = panic_of(|| {
            let _editing = item.borrow_mut();
            pool.recover(&item);
            (first == "borrower").then(|| fail("borrower"))
        });
        assert_eq!((&*message, counts(&sign)), (first, (0, 0)));
    }
}

#[test]
fn a_factorys_item_is_withdrawn_from_wherever_it_waits_or_counts() {
    let (sign, other) = (sign(), sign());
    let pooled_first = || {
        let item = Shared::new(0);
        recover(&other, &item);
        item
    };
    let waited = get_item_by_create_fn(&sign, pooled_first);
    let _counted = get_item_by_create_fn(&sign, || get_item_by_class::<i32>(&other));
    assert_eq!(prewarm(&sign, 2, pooled_first), 2);
    assert_eq!((counts(&sign), counts(&other), waited.in_pool()), ((2, 2), (0, 0), false));
}

#[test]
fn an_item_that_a_factory_revives_under_a_predicate_has_one_owner() {
    let (sign, other) = (sign(), sign());
    let item = Shared::new(0);
    recover(&sign, &item);
    get_pool_by_sign(&sign)
        .retain(|_: &i32| get_item_by_create_fn(&other, || item.clone()) == item);
    assert_eq!((get_item::<i32>(&sign), counts(&sign), counts(&other)), (None, (0, 0), (0, 1)));
}

#[test]
fn unlinking_on_recover_frees_a_cycle() {
    struct Link(Option<Shared<Link>>, #[allow(dead_code)] OnDrop);
    let (sign, drops) = (sign(), Counter::default());
    let tokens = drops.clone();
    let pool = Pool::builder(&sign, move || Shared::new(Link(None, tokens.token())))
        .on_recover(|link| _ = link.0.take().map(|next| next.release()))
        .build();
    let (a, b) = (pool.get(), pool.get());
    a.borrow_mut().0 = Some(b.clone());
    b.borrow_mut().0 = Some(a.clone());
    pool.recover(a);
    drop(b);
    assert_eq!((clear_by_sign(&sign), drops.get()), (2, 2));
}

#[test]
fn a_second_way_in_does_not_file_an_item_that_a_factory_revived() {
    type Way = fn(&Pool<usize>, &Shared<usize>);
    let recovers: [Way; 3] = [
        |pool, item| _ = pool.recover_many(&mut vec![item.clone()]),
        |pool, item| _ = pool.recover(item),
        |pool, item| _ = recover(pool.sign(), item),
    ];
    let asks: [Way; 3] = [
        |pool, item| _ = prewarm(pool.sign(), 1, || item.clone()),
        |pool, _| assert!(pool.get_idle().is_none()),
        |pool, _| pool.get_many(1, &mut Vec::new()),
    ];
    for (at, way) in recovers.into_iter().chain(asks).enumerate() {
        let (sign, other, log, item) = (sign(), sign(), Log::default(), Shared::new(0));
        if at > 3 {
            recover(&sign, &item);
        }
        let (own, revived) = (other.clone(), item.clone());
        let revive = move || get_item_by_create_fn(&own, || revived.clone()) == revived;
        let pool = Pool::builder(&sign, || Shared::new(1)).on_destroy(log.hook("destroy"));
        let pool = if at < 3 {
            pool.on_recover(move |_| _ = revive())
        } else {
            pool.keep_if(move |_| revive())
        };
        way(&pool.build(), &item);
        assert_eq!(
            (item.in_pool(), counts(&sign), counts(&other), log.take().len()),
            (false, (0, 0), (0, 1), 0),
            "way {at}"
        );
    }
}

#[test]
fn weak_handles_compare_and_hash_by_identity_even_when_dead() {
    let (one, twin) = (Shared::new(1), Shared::new(1));
    let handles = [
        one.downgrade(),
        one.downgrade(),
        twin.downgrade(),
        WeakShared::default(),
        WeakShared::default(),
    ];
    drop(twin);
    #[allow(clippy::mutable_key_type)]
    let set = HashSet::from(handles);
    assert!(set.len() == 3 && set.contains(&one.downgrade()));
}

#[test]
fn a_narrowed_borrow_still_holds_the_hooks_back() {
    let (sign, log) = (sign(), Log::default());
    let item = logged(&sign, &log).build().get();
    let mut part = RefMut::map(item.borrow_mut(), |number| number);
    item.release();
    *part = 7;
    assert_eq!((format!("{part:02}"), log.take().len()), ("07".into(), 0));
    drop(part);
    assert_eq!(log.take(), ["recover 7"]);
}

#[test]
fn recover_if_sifts_out_items_that_are_done_and_those_that_already_went() {
    let (sign, log) = (sign(), Log::default());
    let pool = logged(&sign, &log).build();
    let all = [(); 6].map(|()| pool.get());
    all[0].release();
    let mut items = all.to_vec();
    let left = recover_if(&mut items, |number| {
        *number == 2 && all[2].release() != Recovered::Kept || *number == 3
    });
    assert_eq!((left, log.take().join(", ")), (3, "recover 0, recover 2, recover 3".into()));
    panic_of(|| recover_if(&mut items, |number| *number == 1 || fail("no")));
    assert_eq!((&items[..], stats(&sign).ignored), (&all[4..], 0));
}

#[test]
fn a_node_is_told_by_a_weak_handle_of_any_type_and_by_no_dead_one() {
    let (parent, other) = (Shared::new(1_u8), Shared::new(1_u8));
    let link = upcast!(parent.downgrade() => dyn std::fmt::Debug);
    let dead = Shared::new(1_u8).downgrade();
    assert!(parent.is(&link) && !other.is(&link));
    assert!(!Shared::new(1_u8).is(&dead) && !parent.is(&WeakShared::<u8>::default()));
    let list = [other, parent.clone()];
    assert_eq!(list.iter().filter(|node| parent.is(node)).count(), 1);
    assert!(parent.is(&Shared::new(link).borrow()));
}

#[test]
fn a_debug_build_says_where_the_borrow_that_is_in_the_way_began() {
    let (sign, node) = (sign(), Shared::new(0_u8));
    let expect = |message: String, place: &str| {
        let place = if cfg!(debug_assertions) { place } else { "" };
        assert!(
            message.starts_with("Shared<u8> is already") && message.contains(place),
            "{message}"
        );
    };
    let at = |line: u32| format!("since {}:{line}:", file!());
    drop(node.borrow_mut());
    let (first, line) = (node.try_borrow(), line!());
    let second = node.borrow();
    expect(panic_of(|| node.borrow_mut()), &at(line));
    drop((first, second));
    let (editing, line) = (node.borrow_mut(), line!());
    expect(panic_of(|| node.borrow()), &at(line));
    drop(editing);
    recover(&sign, &node);
    expect(panic_of(|| get_pool_by_sign(&sign).for_each::<u8>(|_| _ = node.borrow())), "visits");
}

#[test]
fn a_node_whose_handle_to_itself_was_never_set_panics_by_every_way_in() {
    use laya_pool::shared::*;
    #[derive(Default)]
    struct Node {
        me: WeakShared<Node>,
    }
    type Way = fn(&Pool<Node>, &WeakShared<Node>);
    let ways: [Way; 5] = [
        |pool, me| _ = recover(pool.sign(), me),
        |_, me| _ = recover_by_class(me),
        |pool, me| _ = pool.recover(me),
        |pool, me| _ = recover_after(pool.sign(), me, std::time::Duration::ZERO),
        |pool, me| _ = pool.recover_after(me, std::time::Duration::ZERO),
    ];
    for way in ways {
        let pool = Pool::builder(sign(), Shared::<Node>::default).private().build();
        let node = pool.get();
        assert!(panic_of(|| way(&pool, &node.borrow().me)).contains("implement Construct"));
        assert!(!cancel_recover(&node.borrow().me) && node.release() == Recovered::Kept);
    }
    let dropped = Shared::new(0).downgrade();
    assert_eq!(recover(sign(), &dropped), Recovered::Ignored);
}
