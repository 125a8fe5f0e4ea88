//! Mistakes whose symptom is a pool that is too small, or a leak. The report must name the cause.

use std::time::Duration;

use laya_pool::RemarkKind::{self, *};
use laya_pool::{recover, remove_by_sign, report};

use crate::support::*;
use crate::turns::alone;

fn kinds() -> Vec<RemarkKind> {
    report().remarks.iter().map(|remark| remark.kind).collect()
}

/// Checks that there is just one remark, of this kind and with these words.
#[track_caller]
fn assert_remark(kind: RemarkKind, words: &[&str]) {
    let report = report();
    assert_eq!(kinds(), [kind], "{report}");
    assert!(words.iter().all(|word| report.remarks[0].to_string().contains(word)), "{report}");
}

for_kinds_and_traits! {
    fn wave(take: impl Fn() -> Item<u32>) {
        let live: Vec<_> = (0..30).map(|_| take()).collect();
        live.into_iter().for_each(|item| _ = release(item));
    }

    #[test]
    fn a_sign_that_is_spelled_in_two_ways() {
        for (filled, taken) in [("spark", "Spark"), ("fx/sparks", "fx_spark")] {
            let _turn = alone();
            prewarm("boss", 40, || made(0_u32));
            prewarm(filled, 40, || made(0_u32));
            wave(|| get_item_by_class(taken));
            let remarks = report_on(&[filled, taken]).remarks;
            assert!(remarks.len() == 1 && remarks[0].kind == WrongSign, "{remarks:?}");
            assert!(remarks[0].sign == taken && remarks[0].to_string().contains(filled));
        }
    }

    #[test]
    fn a_sign_for_the_load_and_the_class_for_play_or_the_other_way_round() {
        let turn = alone();
        prewarm("spark", 40, || made(0_u32));
        wave(create_by_class);
        assert_remark(WrongSign, &["\"spark\"", "\"u32\""]);
        drop(turn);
        let _turn = alone();
        prewarm("u32", 40, || made(0_u32));
        wave(|| get_item_by_class("spark"));
        assert_remark(WrongSign, &["\"spark\"", "\"u32\""]);
    }

    #[test]
    fn unrelated_prefabs_of_one_type_are_not_mixed_up() {
        let _turn = alone();
        ["boss", "coin"].iter().for_each(|sign| _ = prewarm(sign, 2, || made(0_u32)));
        wave(|| get_item_by_class("spark"));
        assert_remark(TooSmall, &["spark"]);
    }

    #[test]
    fn a_keep_if_that_refuses_everything() {
        for size in [0, 40] {
            let _turn = alone();
            let pool = Pool::builder("spark", || made(0_u32)).keep_if(|_| false).initial_size(size).build();
            (0..3).for_each(|_| wave(|| pool.get()));
            assert_remark(Refused, &["keep_if"]);
        }
    }

    #[test]
    fn a_new_sign_for_each_recover() {
        let _turn = alone();
        for id in 0..300 {
            recover(format!("bullet {id}"), get_item_by_class::<u32>("bullet.lh"));
        }
        assert_remark(ManySigns, &["301 signs"]);
    }

    #[test]
    fn a_new_sign_for_each_object() {
        let _turn = alone();
        for id in 0..3_000 {
            release(get_item_by_class::<u32>(format!("bullet {id}")));
        }
        assert_remark(ManySigns, &["3000 signs"]);
        let report = report();
        assert_eq!([report.to_string(), format!("{report:#}")].map(|it| it.lines().count()), [44, 3_003]);
    }
}

#[test]
fn shared_items_that_a_loader_thread_pre_warmed() {
    let (_turn, sign) = (alone(), sign());
    let load = || laya_pool::shared::prewarm(&sign, 40, laya_pool::Shared::<u32>::default);
    elsewhere(load);
    recover(&sign, laya_pool::shared::get_item_by_class::<u32>(&sign));
    assert_remark(WrongThread, &["thread"]);
    remove_by_sign(&sign);
    load();
    let live = [(); 20].map(|()| laya_pool::shared::get_item_by_class::<u32>(&sign));
    live.iter().for_each(|item| _ = recover(&sign, item));
    assert_eq!(kinds(), []);
}

#[test]
fn a_loader_thread_that_pre_warmed_no_shared_item_is_not_blamed() {
    let (_turn, sign) = (alone(), sign());
    elsewhere(|| {
        laya_pool::prewarm(&sign, 1, u8::default);
        laya_pool::Prewarm::new().shared(&sign, 0, laya_pool::Shared::<u32>::default).run();
    });
    recover(&sign, laya_pool::shared::get_item_by_class::<u32>(&sign));
    assert!(!kinds().contains(&WrongThread));
}

#[test]
fn timers_without_a_tick() {
    use laya_pool::shared::{get_item_by_class, recover_after, tick};
    let _turn = alone();
    let spark = || _ = recover_after("spark", get_item_by_class::<u32>("spark"), Duration::ZERO);
    // A thread of its own has a clock that no other test has moved.
    elsewhere(|| {
        (0..10).for_each(|_| spark());
        assert_remark(NoTick, &["10 items", "tick"]);
        tick(Duration::ZERO);
        spark();
        assert_eq!(kinds(), [TooSmall]);
        remove_by_sign("spark");
        (0..500).for_each(|_| spark());
        assert_remark(NoTick, &["500 items", "tick"]);
    });
}
