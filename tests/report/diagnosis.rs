//! Each remark, on the smallest use that earns it.

use laya_pool::{RemarkKind, recover};

use crate::support::*;
use crate::turns::alone;

#[track_caller]
fn only_remark(sign: &str, kind: RemarkKind) -> String {
    let remarks = report_on(&[sign]).remarks;
    assert_eq!(remarks.iter().map(|remark| remark.kind).collect::<Vec<_>>(), [kind]);
    remarks[0].to_string()
}

for_kinds_and_traits! {
    /// Pre-warms, then has `peak` items in use at once, twice.
    fn play(sign: &str, prewarmed: usize, peak: usize) {
        prewarm(sign, prewarmed, || made(0_u32));
        for _wave in 0..2 {
            let items: Vec<_> = (0..peak).map(|_| get_item_by_class::<u32>(sign)).collect();
            items.into_iter().for_each(|item| _ = recover(sign, item));
        }
    }

    #[test]
    fn a_pool_that_is_too_small_or_too_large_is_given_a_size() {
        let _alone = alone();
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
    fn a_typo_is_named_and_the_pool_that_it_drains_is_not_blamed() {
        let _alone = alone();
        let (sign, typo) = (sign(), sign());
        prewarm(&sign, 2, || made(0));
        (0..9).for_each(|_| _ = recover(&typo, get_item_by_class::<i32>(&sign)));
        assert!(only_remark(&typo, RemarkKind::NeverTaken).contains("typo"));
        assert_eq!(report_on(&[&sign]).remarks, []);
    }

    #[test]
    fn items_that_replace_refused_ones_are_no_matter_of_size() {
        let _alone = alone();
        let pool = Pool::builder(sign(), || made(0)).keep_if(|n| *n == 0).initial_size(1).build();
        (0..3).for_each(|_| _ = pool.recover(pool.get_with(|n| *n = 1)));
        assert_eq!((pool.stats().misses, report_on(&[pool.sign()]).remarks), (2, vec![]));
    }

    #[test]
    fn a_mismatch_names_both_types() {
        let _alone = alone();
        let sign = sign();
        recover(&sign, Item::new(Box::new(0_u8)));
        drop(get_item::<u8>(&sign));
        assert!(only_remark(&sign, RemarkKind::TypeMismatch).contains("Box<u8>"));
        assert_eq!(report_on(&[&sign]).signs[0].types.len(), 1);
    }
}
