//! From one level to the next: resetting counts, learning sizes, trimming and resizing.

use laya_pool::{Prewarm, Recovered, Stats, clear_by_sign, get_pool_by_sign, recover, stats};

use crate::support::*;

for_both_kinds! {
    fn wave(pool: &Pool<usize>, count: usize) {
        let mut items = Vec::new();
        pool.get_many(count, &mut items);
        pool.recover_many(&mut items);
    }

    fn numbered(sign: &str) -> PoolBuilder<usize> {
        let numbers = Counter::default();
        Pool::builder(sign, move || made(numbers.bump()))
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
    fn each_level_is_sized_by_itself_and_a_second_run_creates_nothing() {
        let pool = numbered(&sign()).private().build();
        let play = |sizes: &std::collections::BTreeMap<String, usize>, peak| {
            pool.clear();
            Prewarm::new().pool(&pool, 4).sizes(sizes).run();
            get_pool_by_sign(pool.sign()).reset_stats();
            wave(&pool, peak);
            (report_on(&[pool.sign()]).sizes(), pool.stats().misses)
        };
        let [(large, cold), (small, _)] = [400, 8].map(|peak| play(&Default::default(), peak));
        assert_eq!((large.values().collect::<Vec<_>>(), small.values().collect::<Vec<_>>()), (vec![&500], vec![&10]));
        assert_eq!((cold, play(&large, 400).1, play(&small, 8).1), (396, 0, 0));
    }

    #[test]
    fn a_size_is_the_largest_of_a_signs_types_and_of_a_labels_pools() {
        let (sign, label) = (sign(), sign());
        wave(&numbered(&sign).build(), 8);
        drop([(); 4].map(|()| get_item_by_class::<u8>(&sign)));
        let pools = [16, 4].map(|peak| {
            let pool = numbered(&label).private().build();
            wave(&pool, peak);
            pool
        });
        let report = report_on(&[&sign, pools[0].sign(), pools[1].sign()]);
        assert_eq!(report.sizes(), [(sign, 10), (label, 20)].into());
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

    #[test]
    fn the_bar_goes_by_the_items_that_are_really_made() {
        for count in [usize::MAX, 1_000_000] {
            let (capped, other) = (numbered(&sign()).max_size(1_000).build(), numbered(&sign()).build());
            let mut plan = Prewarm::new().pool(&capped, count).pool(&other, 1_000);
            let progress = plan.step(1);
            assert_eq!([progress, plan.step(999)].map(|it| (it.fraction() * 1e4).round()), [5.0, 5000.0]);
            assert!(count < usize::MAX || (progress.done, progress.total) == (1, 2_000));
        }
    }
}

#[test]
fn sizes_replace_the_counts_so_far_and_warn_of_a_sign_that_the_plan_lacks() {
    let [named, unnamed, later, missing] = [(); 4].map(|()| sign());
    let plan = Prewarm::new().owned(&named, 1, || 0).owned(&unnamed, 2, || 0);
    let mut plan = plan.shared(&named, 9, || laya_pool::Shared::new(0));
    let warnings =
        warnings_of(|| plan = std::mem::take(&mut plan).sizes([(&named, 5), (&missing, 5)]));
    assert!(warnings.len() == 1 && warnings[0].contains(&missing), "{warnings:?}");
    let progress = plan.owned(&later, 3, || 0).run();
    assert_eq!(
        ([named, unnamed, later].map(|sign| counts(&sign).0), progress.total),
        ([10, 2, 3], 15)
    );
}

#[test]
fn sizes_can_change_while_a_plan_runs() {
    let sign = sign();
    let mut plan = Prewarm::new().owned(&sign, 4, || 0);
    plan.step(2);
    let mut plan = plan.sizes([(&sign, 8)]);
    assert_eq!(plan.step(2).fraction(), 0.5);
    assert_eq!((plan.run().is_finished(), counts(&sign)), (true, (8, 0)));
}

#[test]
fn a_cancel_stops_a_loader_after_the_item_in_hand() {
    let (sign, other) = (sign(), sign());
    let meet = std::sync::Arc::new(std::sync::Barrier::new(2));
    let in_hand = meet.clone();
    let plan = Prewarm::new().owned(&sign, 10, move || _ = [in_hand.wait(), in_hand.wait()]);
    let mut plan = plan.shared(&other, 10, || laya_pool::Shared::new(0));
    let loader = plan.split_off_owned();
    let thread = std::thread::spawn(move || loader.run());
    meet.wait();
    plan.cancel();
    meet.wait();
    assert!(thread.join().unwrap().is_finished() && plan.run().is_finished());
    assert_eq!((counts(&sign), counts(&other)), ((1, 0), (0, 0)));
}

#[test]
fn a_loader_is_a_resource_that_works_in_slices() {
    fn resource<T: Send + Sync + 'static>(resource: T) -> T {
        resource
    }
    let (sign, not_sync) = (sign(), std::cell::Cell::new(0));
    let mut plan = Prewarm::new().owned(&sign, 10, move || not_sync.get());
    let mut loader = resource(plan.split_off_owned());
    assert_eq!([loader.step(2).done, loader.run_for(std::time::Duration::ZERO).done], [2, 3]);
    assert_eq!(loader.run_while(|| counts(&sign).0 < 7), plan.progress());
    assert_eq!(loader.progress().done, 7);
}
