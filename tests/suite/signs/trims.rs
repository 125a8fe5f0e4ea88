//! From one level to the next: resetting counts, trimming and resizing.

use laya_pool::{Recovered, Stats, clear_by_sign, get_pool_by_sign, recover, stats};

use crate::support::*;

for_both_kinds! {
    fn wave(pool: &Pool<usize>, count: usize) {
        let mut items = Vec::new();
        pool.get_many(count, &mut items);
        pool.recover_many(&mut items);
    }

    #[test]
    fn a_reset_leaves_items_and_settings_and_starts_the_peak_at_what_is_in_use() {
        let (sign, hooks) = (sign(), Counter::default());
        let pool = numbered(&sign).max_size(5).on_recover(hooks.hook()).build();
        wave(&pool, 9);
        drop(pool.get());
        let held = pool.get();
        get_pool_by_sign(&sign).reset_stats();
        let mut expected = Stats::default();
        (expected.idle, expected.in_use, expected.total, expected.peak_in_use) = (3, 1, 4, 1);
        assert_eq!((stats(&sign), report_on(&[&sign]).remarks), (expected, vec![]));
        pool.recover(held);
        wave(&pool, 6);
        assert_eq!((stats(&sign).peak_in_use, stats(&sign).idle, hooks.get()), (6, 5, 16));
    }

    #[test]
    fn a_trim_destroys_the_oldest_of_what_no_take_needed() {
        let (sign, log) = (sign(), Log::default());
        let (pool, view) = (numbered(&sign).on_destroy(log.hook("destroy")).build(), get_pool_by_sign(&sign));
        pool.prewarm(6);
        assert_eq!(view.trim_unused(), 0);
        wave(&pool, 4);
        wave(&pool, 1);
        assert_eq!((view.trim_unused(), log.take()), (2, vec!["destroy 0".into(), "destroy 1".into()]));
        pool.prewarm(7);
        assert_eq!((view.trim_unused(), view.trim_unused(), stats(&sign).peak_in_use), (0, 7, 4));
    }

    #[test]
    fn a_trim_keeps_the_initial_size_and_does_not_spare_items_for_those_that_were_dropped() {
        let pool = numbered(&sign()).initial_size(3).build();
        let view = get_pool_by_sign(pool.sign());
        pool.prewarm(10);
        view.trim_unused();
        (0..2).for_each(|_| drop(pool.get()));
        assert_eq!((view.trim_unused(), view.trim_unused(), view.len()), (5, 0, 3));
    }

    #[test]
    fn a_new_cap_keeps_the_hooks_and_binds_every_way_in_also_after_a_removal() {
        let (sign, log) = (sign(), Log::default());
        let pool = numbered(&sign).on_recover(log.hook("recover")).on_destroy(log.hook("destroy")).initial_size(3).build();
        let clone = pool.clone();
        pool.set_max_size(2);
        assert_eq!((recover(&sign, Item::new(9_usize)), clone.prewarm(5)), (Recovered::Discarded, 0));
        assert_eq!(log.take(), ["destroy 2", "recover 9", "destroy 9"]);
        laya_pool::remove_by_sign(&sign);
        assert_eq!(clone.prewarm(5), 2);
        clone.set_max_size(0);
        assert_eq!(pool.prewarm(5), 3);
    }

    #[test]
    fn an_older_handle_changes_the_cap_and_leaves_the_newer_hooks() {
        let (sign, hooks) = (sign(), Counter::default());
        let older = numbered(&sign).build();
        numbered(&sign).on_recover(hooks.hook()).build();
        older.set_max_size(1);
        wave(&older, 3);
        assert_eq!((counts(&sign), hooks.get()), ((1, 0), 3));
    }

    #[test]
    fn a_pool_clears_its_own_type_and_kind_alone() {
        let sign = sign();
        laya_pool::prewarm(&sign, 2, || 0_usize);
        laya_pool::shared::prewarm(&sign, 2, || laya_pool::Shared::new(0_usize));
        prewarm(&sign, 1, || made(0_u8));
        assert_eq!((numbered(&sign).build().clear(), clear_by_sign(&sign)), (2, 3));
    }

    #[test]
    fn a_fixed_pool_refuses_and_a_growing_one_grows_within_its_cap() {
        let fixed = numbered(&sign()).initial_size(1).grow_by(5).on_take(|number| *number += 10).build();
        let only = fixed.get_idle().unwrap();
        assert_eq!((value(&only), fixed.get_idle().is_none(), fixed.stats().total), (10, true, 1));
        for (grow_by, idle) in [(0, 0), (3, 2), (usize::MAX, 4)] {
            let pool = numbered(&sign()).grow_by(grow_by).max_size(4).build();
            let _item = pool.get_with(|_| ());
            assert_eq!((counts(pool.sign()), pool.stats().misses, pool.stats().hits), ((idle, 1), 1, 0));
        }
    }

    #[test]
    fn growth_that_panics_keeps_what_it_made() {
        let calls = Counter::default();
        let pool = Pool::builder(sign(), move || if calls.bump() == 3 { fail("fourth") } else { made(0) }).grow_by(8).build();
        panic_of(|| pool.get());
        assert_eq!(counts(pool.sign()), (3, 0));
    }
}
