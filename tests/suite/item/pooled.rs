//! What only owned items have: guards, `recover_if`, and their auto traits.

use std::cell::Cell;

use laya_pool::*;

use crate::support::*;

#[test]
fn a_guard_returns_its_item_but_not_during_a_panic() {
    let (sign, drops) = (sign(), Counter::default());
    let guard = || Pooled::guard(get_item_by_create_fn(&sign, || drops.token()));
    drop(guard());
    assert_eq!((counts(&sign), drops.get()), ((1, 0), 0));
    panic_of(|| {
        let _half_edited = guard();
        fail("mid-edit")
    });
    assert_eq!((counts(&sign), drops.get()), ((0, 0), 1));

    let outlives_its_sign = guard();
    remove_by_sign(&sign);
    drop(outlives_its_sign);
    assert_eq!((counts(&sign), drops.get()), ((0, 0), 2));
}

#[test]
fn recover_if_keeps_the_order_of_both_sides_also_after_a_panic() {
    let sign = sign();
    let mut items: Vec<_> = (0..7).map(|number| get_item_by_create_fn(&sign, || number)).collect();
    assert_eq!(recover_if(&mut items, |number| *number % 3 == 0), 3);
    panic_of(|| recover_if(&mut items, |number| *number == 2 || (*number == 4 && fail("no"))));
    assert_eq!(items.iter().map(|item| **item).collect::<Vec<i32>>(), [1, 4, 5]);
    assert_eq!([(); 4].map(|()| *get_item::<i32>(&sign).unwrap()), [2, 6, 3, 0]);
}

#[test]
fn into_inner_ends_the_count_without_a_drop() {
    let sign = sign();
    assert_eq!(Pooled::into_inner(get_item_by_create_fn(&sign, || 4)), 4);
    assert_eq!((counts(&sign), stats(&sign).dropped), ((0, 0), 0));
}

#[test]
fn an_item_whose_type_was_coerced_is_filed_under_its_new_type() {
    type General = for<'a> fn(&'a u8);
    type Special = fn(&'static u8);
    let ways: [fn(&str, Pooled<Special>) -> Recovered; 2] =
        [|_, item| Pooled::release(item), |sign, item| recover(sign, item)];
    for way in ways {
        let sign = sign();
        let take = || get_item_by_create_fn::<General>(&sign, || |_| ());
        Pooled::release(take());
        assert_eq!((way(&sign, take()), counts(&sign)), (Recovered::Kept, (1, 0)));
        assert!(get_item::<General>(&sign).is_none() && get_item::<Special>(&sign).is_some());
    }
}

#[test]
fn an_item_need_be_send_but_not_sync() {
    let sign = sign();
    recover(&sign, Box::new(Cell::new(3)));
    assert_eq!(get_item::<Cell<i32>>(&sign).unwrap().get(), 3);
}

#[test]
fn debug_prints_the_marker_under_its_laya_name() {
    let item = get_item_by_create_fn("debug", || 3);
    assert_eq!(format!("{item:?}"), r#"Pooled { __InPool: false, sign: Some("debug"), value: 3 }"#);
}

#[test]
fn handles_are_small_and_cross_threads() {
    fn crosses<T: Send + Sync>() {}
    crosses::<(Pooled<u8>, Guard<u8>, Pool<Cell<u8>>, SignPool, PoolSign, Report)>();
    let words = if cfg!(feature = "track-sites") { 4 } else { 3 };
    assert_eq!(size_of::<Option<Pooled<[u8; 64]>>>(), words * size_of::<usize>());
    assert_eq!(size_of::<Option<Shared<[u8; 64]>>>(), size_of::<usize>());
}

#[test]
fn every_recover_accepts_a_guard_and_files_its_item_once() {
    let (sign, other) = (sign(), sign());
    let pool = Pool::builder(&sign, || 0).build();
    let guards = [pool.get_guard(), pool.get().into(), pool.get_guard(), pool.get_guard()];
    let [by_pool, by_class, by_view, by_sign] = guards;
    let outcomes = [
        pool.recover(by_pool),
        recover_by_class(by_class),
        get_pool_by_sign(&sign).push(by_view),
        recover(&other, by_sign),
    ];
    assert_eq!((outcomes, counts(&sign), counts(&other)), ([Recovered::Kept; 4], (3, 0), (1, 0)));
}

#[test]
fn items_and_guards_read_write_and_print_as_their_values_do() {
    use std::{fmt, io};
    fn bytes_of(owner: impl AsRef<[u8]> + Send + 'static) -> Vec<u8> {
        owner.as_ref().to_vec()
    }
    let sign = sign();
    let (mut text, mut bytes) =
        (Pooled::<String>::default(), Pooled::guard(get_item_by_class::<Vec<u8>>(&sign)));
    fmt::write(&mut text, format_args!("{}", 42)).unwrap();
    io::copy(&mut Pooled::new(&b"abc"[..]), &mut bytes).unwrap();
    AsMut::<[u8]>::as_mut(&mut bytes).reverse();
    assert_eq!(format!("{text:p}"), format!("{:p}", &*text));
    assert_eq!(format!("{text:>3} {:03}", Pooled::guard(Pooled::new(7))), " 42 007");
    assert_eq!((bytes_of(bytes), counts(&sign)), (b"cba".to_vec(), (1, 0)));
}

#[test]
fn methods_that_a_box_would_shadow_still_reach_the_value() {
    let text = Pooled::new(String::from("a"));
    let (copy, larger): (String, u8) = (text.clone(), Pooled::new(2_u8).max(3));
    assert!(copy == "a" && larger == 3 && text.eq("a"));
    assert_eq!(Pooled::guard(Pooled::new(Some(1))).as_ref(), Some(&1));
}

#[test]
fn handles_may_cross_a_catch_unwind() {
    fn is_safe<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe + Unpin>() {}
    is_safe::<(Pooled<u8>, Guard<u8>, SignPool, Report, Progress)>();
}
