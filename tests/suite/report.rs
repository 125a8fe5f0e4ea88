//! The report's rows, remarks and table.

use laya_pool::{RemarkKind, recover};

use crate::support::*;

#[track_caller]
fn only_remark(sign: &str, kind: RemarkKind) -> String {
    let remarks = report_on(&[sign]).remarks;
    assert_eq!(remarks.iter().map(|remark| remark.kind).collect::<Vec<_>>(), [kind]);
    remarks[0].to_string()
}

for_both_kinds! {
    /// Pre-warms, then has `peak` items in use at once, twice.
    fn play(sign: &str, prewarmed: usize, peak: usize) {
        prewarm(sign, prewarmed, || made(0_u32));
        for _wave in 0..2 {
            let items: Vec<_> = (0..peak).map(|_| get_item_by_class::<u32>(sign)).collect();
            items.into_iter().for_each(|item| _ = recover(sign, item));
        }
    }

    #[test]
    fn a_healthy_game_gets_no_remarks_and_nor_does_one_that_follows_the_advice() {
        for (prewarmed, peak) in [(40, 40), (100, 40), (16, 1)] {
            let (sign, next_time) = (sign(), sign());
            play(&sign, prewarmed, peak);
            play(&next_time, report_on(&[&sign]).signs[0].suggested_prewarm, peak);
            assert_eq!(report_on(&[&sign, &next_time]).remarks, []);
        }
    }

    #[test]
    fn a_pool_that_is_too_small_or_too_large_is_given_a_size() {
        let (small, large, capped) = (sign(), sign(), sign());
        play(&small, 10, 40);
        let remark = only_remark(&small, RemarkKind::TooSmall);
        assert!(remark.contains("30 items") && remark.ends_with("Pre-warm 50."), "{remark}");
        play(&large, 500, 8);
        assert!(only_remark(&large, RemarkKind::TooLarge).contains("Pre-warm 10 "));
        Pool::builder(&capped, || made(0_u32)).max_size(4).build();
        play(&capped, 40, 40);
        assert!(only_remark(&capped, RemarkKind::TooSmall).contains("Raise max_size from 4"));
    }

    #[test]
    fn an_item_made_by_hand_after_a_miss_counts_as_created() {
        let sign = sign();
        prewarm(&sign, 1, || made(0));
        let items = [(); 3].map(|()| get_item::<i32>(&sign).unwrap_or_else(|| Item::new(0)));
        items.into_iter().for_each(|item| _ = recover(&sign, item));
        assert!(only_remark(&sign, RemarkKind::TooSmall).contains("2 items"));
    }

    #[test]
    fn a_typo_is_named_and_the_pool_that_it_drains_is_not_blamed() {
        let (sign, typo) = (sign(), sign());
        prewarm(&sign, 2, || made(0));
        (0..9).for_each(|_| _ = recover(&typo, get_item_by_class::<i32>(&sign)));
        assert!(only_remark(&typo, RemarkKind::NeverTaken).contains("typo"));
        assert_eq!(report_on(&[&sign]).remarks, []);
    }

    #[test]
    fn items_that_replace_refused_ones_are_no_matter_of_size() {
        let pool = Pool::builder(sign(), || made(0)).keep_if(|n| *n == 0).initial_size(1).build();
        (0..3).for_each(|_| _ = pool.recover(pool.get_with(|n| *n = 1)));
        assert_eq!((pool.stats().misses, report_on(&[pool.sign()]).remarks), (2, vec![]));
    }

    #[test]
    fn a_mismatch_names_both_types() {
        let sign = sign();
        recover(&sign, Item::new(Box::new(0_u8)));
        drop(get_item::<u8>(&sign));
        assert!(only_remark(&sign, RemarkKind::TypeMismatch).contains("Box<u8>"));
        assert_eq!(report_on(&[&sign]).signs[0].types.len(), 1);
    }

    #[test]
    fn dropped_items_are_named_as_the_cause() {
        let sign = sign();
        prewarm(&sign, 2, || made(0));
        (0..5).for_each(|_| drop(get_item_by_class::<i32>(&sign)));
        assert!(only_remark(&sign, RemarkKind::Dropped).contains("5 items"));
    }
}

#[test]
fn the_table_is_aligned_whatever_the_signs_hold() {
    let long = format!("table {}", "x".repeat(1 << 20));
    let signs = ["table \n\x1b[2J", "table 子弹", &long];
    laya_pool::prewarm(signs[0], 3, Vec::<String>::new);
    laya_pool::prewarm(signs[1], 1, || 0_u8);
    recover(signs[1], laya_pool::get_item_by_class::<u8>(signs[1]));
    recover(signs[2], laya_pool::Shared::new(0_u8));
    let long = format!("table {}...{}", "x".repeat(26), "x".repeat(32));
    let expected = [
        format!("{:67}  types        idle  in use  peak  hit rate  pre-warm", "sign"),
        format!("{:67}  Vec<String>     3       0     0         -         0", r"table \n\u{1b}[2J"),
        format!("{long}  Shared<u8>      1       0     0         -         0"),
        format!("{:65}  u8              1       0     1    100.0%         1", signs[1]),
        String::new(),
        format!(
            "- \"{long}\": items are recovered under this sign, but nobody takes from it. Check it for a typo."
        ),
    ];
    assert_eq!(report_on(&signs).to_string().lines().collect::<Vec<_>>(), expected);
}
