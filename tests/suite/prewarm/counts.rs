//! Trims that respect a load, plans of any size, and the limit on counts.

use std::time::Duration;

use laya_pool::{
    Prewarm, RemarkKind, clear_by_sign, get_pool_by_sign, remove_by_sign, signs, stats,
};

use crate::support::*;

const PAST_THE_LIMIT: [usize; 2] = [100_000_001, usize::MAX];

fn trim_twice(sign: &str) -> usize {
    (0..2).map(|_| get_pool_by_sign(sign).trim_unused()).sum()
}

for_both_kinds! {
    fn pool() -> Pool<u8> {
        Pool::builder(sign(), || made(0)).build()
    }

    #[test]
    fn a_quiet_start_keeps_the_load_if_asked_and_is_named_otherwise() {
        for (keeps, misses, kinds) in [(true, 0, &[][..]), (false, 300, &[RemarkKind::Cleared])] {
            let (pool, mut items) = (pool(), Vec::new());
            let plan = Prewarm::new().pool(&pool, 300);
            if keeps { plan.keep_through_trims() } else { plan }.run();
            get_pool_by_sign(pool.sign()).reset_stats();
            trim_twice(pool.sign());
            pool.get_many(300, &mut items);
            pool.recover_many(&mut items);
            assert_eq!((pool.stats().misses, &*kinds_of(&[pool.sign()])), (misses, kinds));
        }
    }

    #[test]
    fn a_kept_count_lasts_until_a_clear_a_removal_or_another_plan() {
        let ends: [fn(&Pool<u8>); 7] = [
            |_| (),
            |pool| _ = get_pool_by_sign(pool.sign()).truncate(1),
            |pool| _ = Prewarm::new().pool(pool, 2).keep_through_trims().run(),
            |pool| _ = Prewarm::new().pool(pool, 0).keep_through_trims().run(),
            |pool| _ = pool.clear(),
            |pool| _ = clear_by_sign(pool.sign()),
            |pool| _ = remove_by_sign(pool.sign()),
        ];
        let left = ends.map(|end| {
            let pool = pool();
            Prewarm::new().keep_through_trims().pool(&pool, 5).run();
            end(&pool);
            pool.prewarm(9);
            9 - trim_twice(pool.sign())
        });
        assert_eq!(left, [5, 5, 2, 0, 0, 0, 0]);
    }

    #[test]
    fn a_load_uses_the_items_that_it_finds() {
        let loads: [fn(&Pool<u8>, usize); 2] = [|pool, count| _ = Prewarm::new().pool(pool, count).run(), |pool, count| _ = pool.prewarm(count)];
        for (load, idle, trimmed) in [(0, 50, 0), (0, 49, 0), (0, 60, 10), (1, 50, 0)] {
            let pool = pool();
            pool.prewarm(idle);
            get_pool_by_sign(pool.sign()).trim_unused();
            loads[load](&pool, 50);
            assert_eq!((get_pool_by_sign(pool.sign()).trim_unused(), pool.stats().idle), (trimmed, 50));
        }
    }

    #[test]
    fn entries_that_end_early_do_not_fill_the_bar() {
        let choosy = Pool::builder(sign(), || made(0_u8)).keep_if(|_| false).build();
        let twice = pool();
        let plan = Prewarm::new().pool(&choosy, 1_000_000).pool(&twice, 99).pool(&twice, 99);
        let mut plan = plan.pool(&pool(), 900);
        assert_eq!([100, 400].map(|count| (plan.step(count).fraction() * 1e4).round()), [1000.0, 5000.0]);
        assert!(plan.step(499).fraction() < 1.0 && plan.step(1).fraction() == 1.0);
    }

    #[test]
    fn a_count_past_the_limit_panics_at_once_and_makes_nothing() {
        for count in PAST_THE_LIMIT {
            let (sign, fine) = (sign(), pool());
            let builder = || Pool::<u8>::builder(&sign, || unreachable!());
            let mut messages = vec![
                panic_of(|| prewarm::<u8>(&sign, count, || unreachable!())),
                panic_of(|| builder().initial_size(count).build()),
                panic_of(|| builder().grow_by(count).build()),
            ];
            assert!(!signs().contains(&sign));
            messages.push(panic_of(|| builder().build().prewarm(count)));
            messages.push(panic_of(|| Prewarm::new().pool(&fine, 1).pool(&builder().build(), count).run()));
            assert!(messages.iter().all(|text| text.contains(&format!("{count} items for {sign:?}"))), "{messages:?}");
            assert_eq!(fine.stats().total, 0);
        }
    }

    #[test]
    fn a_size_past_the_limit_is_a_warning_unless_a_cap_lowers_it() {
        for count in PAST_THE_LIMIT {
            let (open, capped) = (pool(), Pool::builder(sign(), || made(0)).max_size(7).build());
            let plan = Prewarm::new().pool(&open, 3).pool(&capped, 3);
            let warnings = warnings_of(|| _ = plan.sizes([(open.sign(), count), (capped.sign(), count)]).run());
            assert!(warnings.len() == 1 && warnings[0].contains(open.sign()), "{warnings:?}");
            assert_eq!((open.stats().idle, capped.stats().idle), (3, 7));
        }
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
#[cfg_attr(target_family = "wasm", ignore = "it has no clock, so a slice starts every entry")]
fn a_short_slice_starts_only_a_part_of_a_large_plan_and_a_removal_still_ends_the_rest() {
    let all: Vec<_> = (0..1_000).map(|_| sign()).collect();
    let add = |plan: Prewarm, sign| {
        plan.owned(sign, 1, || 0).shared(sign, 1, || laya_pool::Shared::new(0))
    };
    let mut plan = all.iter().fold(Prewarm::new(), add);
    let mut fractions = vec![plan.run_for(Duration::ZERO).fraction()];
    assert_eq!((counts(&all[0]), signs().contains(&all[999])), ((1, 0), false));
    // Another plan that starts must not make this one miss the removal.
    add(Prewarm::new(), &all[0]).run();
    remove_by_sign(&all[999]);
    while !plan.progress().is_finished() {
        fractions.push(plan.run_for(Duration::ZERO).fraction());
    }
    assert!(fractions.is_sorted() && !signs().contains(&all[999]));
    assert_eq!(all.iter().map(|sign| stats(sign).idle).sum::<usize>(), 1_998);
    all.iter().for_each(|sign| _ = remove_by_sign(sign));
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
