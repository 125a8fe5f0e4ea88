//! The counts and the report of a trait, whose items wait in the pools of their classes.

use laya_pool::shared::*;
use laya_pool::{RemarkKind, get_pool_by_sign, stats};

use crate::support::*;
use crate::turns::alone;

trait Node {}
impl SharedType for dyn Node {}
impl Node for u8 {}
impl Node for i8 {}

fn node(value: impl Node + 'static) -> Shared<dyn Node> {
    upcast!(Shared::new(value) => dyn Node)
}

/// Plays one game, and returns what the report says of it, in words that name no sign or type.
fn play<T: ?Sized + SharedType>(game: usize, make: fn() -> Shared<T>) -> Vec<(RemarkKind, String)> {
    let sign = sign();
    let builder = || Pool::builder(&sign, make);
    let pool = builder().build();
    let take = |count| (0..count).map(|_| pool.get()).collect::<Vec<_>>();
    let wave = || _ = pool.recover_many(&mut take(40));
    let mut leaked = Vec::new();
    match game {
        0 => _ = builder().grow_by(64).build().get().release(),
        1 => (builder().keep_if(|_| false).build(), wave()).1,
        2 => (pool.prewarm(40), drop(take(40)), wave()).2,
        3 => (pool.prewarm(40), pool.clear(), wave()).2,
        4 => (leaked = take(100), leaked.pop().map(|item| item.release())).0,
        5 => (wave(), (0..200).for_each(|_| _ = recover(&sign, make()))).1,
        6 => {
            (0..9).for_each(|_| assert!(pool.get_idle().is_none()));
            (0..9).for_each(|_| _ = recover(&sign, make()));
        }
        7 => (0..200).for_each(|_| (leaked.extend(take(10)), wave()).1),
        _ => {
            let weights = Counter::default();
            let weigh = move |_: &T| if weights.bump() == 0 { 1 << 20 } else { 9 };
            builder().weigh(weigh).initial_size(15).build();
        }
    }
    let report = report_on(&[&sign]);
    assert_eq!(report.to_string().contains("idle bytes"), game == 8);
    let name = &report.signs[0].types[0];
    let words = |it: &laya_pool::Remark| it.to_string().replace(&sign, "").replace(name, "");
    report.remarks.iter().map(|remark| (remark.kind, words(remark))).collect()
}

#[test]
fn the_report_says_of_a_trait_what_it_would_say_of_its_class() {
    let _alone = alone();
    for game in 0..9 {
        let of_class = play(game, || Shared::new(0_u8));
        assert!(!of_class.is_empty(), "game {game}");
        assert_eq!(play(game, || node(0_u8)), of_class, "game {game}");
    }
}

#[test]
fn a_trait_counts_only_the_classes_that_were_upcast_to_it() {
    let _alone = alone();
    let pool = Pool::builder(sign(), || node(0_u8)).build();
    recover(pool.sign(), Shared::new(1_i8));
    recover(pool.sign(), node(2_u8));
    let _live = (pool.get(), pool.prewarm(1));
    assert_eq!((pool.stats().idle, pool.stats().total), (1, 2));
    node(3_i8);
    assert_eq!(get_pool_by_sign(pool.sign()).len_of::<dyn Node>(), 2);
}

#[test]
fn the_misses_of_a_trait_are_mismatches_while_only_other_types_wait() {
    let _alone = alone();
    let sign = sign();
    let live = get_item_by_create_fn(&sign, || node(0_i8));
    recover(&sign, Shared::new("no node"));
    assert_eq!(stats(&sign).mismatches, 1);
    live.release();
    assert_eq!(stats(&sign).mismatches, 0);
}

#[test]
fn the_report_of_a_trait_knows_the_settings_of_its_class() {
    let _alone = alone();
    let class =
        Pool::builder(sign(), Shared::<u8>::default).keep_if(|_| false).weigh(|_| 1).build();
    (0..3).for_each(|_| _ = get_item_by_create_fn(class.sign(), || node(0_u8)).release());
    assert_eq!(kinds_of(&[class.sign()]), [RemarkKind::Refused]);
    assert!(report_on(&[class.sign()]).to_string().contains("idle bytes"));
}

#[test]
fn the_report_lists_a_class_without_the_trait_beside_that_trait() {
    let _alone = alone();
    let sign = sign();
    get_item_by_create_fn(&sign, || node(0_u8)).release();
    recover(&sign, Shared::new(0_u64));
    let types = report_on(&[&sign]).signs.remove(0).types;
    assert_eq!(types, ["Shared<dyn report::traits::Node>", "Shared<u64>"]);
}
