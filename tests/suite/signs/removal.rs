//! Removal is final and skips no clean-up, and a private pool ends with its last handle.

use std::time::Duration;

use laya_pool::{Prewarm, Recovered, Shared, recover, remove_by_sign, report, signs};

use crate::support::*;

fn is_known(sign: &str) -> bool {
    signs().iter().any(|other| other == sign)
}

for_both_kinds! {
    fn logged(sign: &str, log: &Log) -> PoolBuilder<usize> {
        let numbers = Counter::default();
        Pool::builder(sign, move || made(numbers.bump()))
            .on_recover(log.hook("recover")).on_destroy(log.hook("destroy"))
    }

    #[test]
    fn an_item_that_outlives_its_sign_gets_that_signs_hooks_and_not_its_heirs() {
        let (sign, log, heirs) = (sign(), Log::default(), Log::default());
        let pool = logged(&sign, &log).build();
        let (released, adopted) = (pool.get(), pool.get());
        drop(pool);
        remove_by_sign(&sign);
        logged(&sign, &heirs).build();
        assert_eq!((release(released), recover(&sign, adopted)), (Recovered::Discarded, Recovered::Kept));
        assert_eq!((log.take(), heirs.take()), (vec!["recover 0".into(), "destroy 0".into()], vec!["recover 1".into()]));
        assert_eq!(counts(&sign), (1, 0));
    }

    #[test]
    fn a_removed_signs_hooks_are_dropped_with_its_last_item() {
        let (sign, drops) = (sign(), Counter::default());
        let token = drops.token();
        let pool = Pool::builder(&sign, || made(0)).on_recover(move |_| _ = &token).build();
        let (first, last) = (pool.get(), pool.get());
        drop(pool);
        remove_by_sign(&sign);
        release(first);
        assert_eq!(drops.get(), 0);
        drop(last);
        assert_eq!(drops.get(), 1);
    }

    #[test]
    fn a_hook_that_panics_after_a_removal_is_still_followed_by_the_destroy_hook() {
        let (sign, log) = (sign(), Log::default());
        let item = logged(&sign, &log).on_recover(|_| fail("hook")).build().get();
        remove_by_sign(&sign);
        assert_eq!((panic_of(|| release(item)), log.take().join(", ")), ("hook".into(), "recover 0, destroy 0".into()));
    }

    #[cfg(feature = "spawn")]
    #[test]
    fn a_spawner_cleans_up_after_its_sign_is_gone() {
        let (sign, log) = (sign(), Log::default());
        let mut spawner = laya_pool::spawn::Spawner::new(logged(&sign, &log).build());
        let ids = spawner.spawn_many(3);
        spawner.despawn_after(ids[0], Duration::ZERO);
        remove_by_sign(&sign);
        spawner.tick(Duration::ZERO);
        spawner.despawn_all();
        assert_eq!(log.take().join(", "), "recover 0, destroy 0, recover 1, destroy 1, recover 2, destroy 2");
        assert!(!is_known(&sign));
    }

    #[test]
    fn a_prewarm_ends_when_its_sign_is_removed() {
        let (sign, log, calls) = (sign(), Log::default(), Counter::default());
        logged(&sign, &log).build();
        let added = prewarm(&sign, 10, || {
            if calls.get() == 2 {
                remove_by_sign(&sign);
            }
            made(calls.bump())
        });
        assert_eq!((added, is_known(&sign), log.take().join(", ")), (2, false, "destroy 0, destroy 1, destroy 2".into()));
    }

    #[test]
    fn private_pools_of_one_name_share_nothing() {
        let (label, log) = (sign(), Log::default());
        let public = Pool::builder(&label, || made(7_usize)).build();
        let (ours, theirs) = (logged(&label, &log).private().build(), Pool::builder(&label, || made(8_usize)).private().build());
        ours.recover(ours.get());
        assert_eq!([&public, &theirs].map(|pool| value(&pool.get())), [7, 8]);
        assert_eq!((log.take(), counts(ours.sign())), (vec!["recover 0".to_string()], (1, 0)));
        assert_eq!(theirs.recover(ours.get()), Recovered::Foreign);
        assert!(ours.sign().starts_with(&label) && report().signs.iter().any(|row| row.sign == ours.sign()));
    }

    #[test]
    fn a_private_pool_goes_with_its_last_handle_and_cleans_up_after_its_items() {
        let log = Log::default();
        let pool = logged(&sign(), &log).private().initial_size(2).build();
        let (clone, sign, item) = (pool.clone(), pool.sign().to_string(), pool.get());
        drop(pool);
        assert_eq!(counts(&sign), (1, 1));
        drop(clone);
        assert_eq!((is_known(&sign), release(item)), (false, Recovered::Discarded));
        assert_eq!(log.take(), ["destroy 0", "recover 1", "destroy 1"]);
    }

    #[test]
    fn a_plan_does_not_keep_a_private_pool_open() {
        for (slice, is_cancelled) in [(None, false), (Some(1), false), (Some(1), true)] {
            let log = Log::default();
            let pool = logged(&sign(), &log).private().initial_size(2).build();
            let (sign, mut plan) = (pool.sign().to_string(), Prewarm::new().pool(&pool, 9));
            let made = 2 + slice.inspect(|count| _ = plan.step(*count)).unwrap_or(0);
            if is_cancelled {
                plan.cancel();
            }
            drop(pool);
            assert_eq!((log.take().len(), is_known(&sign)), (made, false));
            assert!(plan.run().is_finished());
            assert_eq!((log.take().len(), is_known(&sign)), (0, false));
        }
    }

    #[test]
    fn a_plan_fills_a_public_pool_whose_handles_are_gone() {
        let sign = sign();
        let mut plan = Prewarm::new().pool(&Pool::builder(&sign, || made(0)).build(), 3);
        plan.run();
        assert_eq!(counts(&sign), (3, 0));
    }

    #[test]
    fn a_closed_private_pools_item_does_not_go_to_its_class() {
        struct Secret;
        let (class, hooks) = (sign(), Counter::default());
        laya_pool::register_class::<Secret>(&class);
        let pool = Pool::builder(sign(), || made(Secret)).private().on_recover(hooks.hook()).on_destroy(hooks.hook());
        let item = pool.build().get();
        assert_eq!((laya_pool::recover_by_class(item), hooks.get(), is_known(&class)), (Recovered::Discarded, 2, false));
    }

    #[test]
    fn a_private_pool_whose_item_holds_a_handle_lasts_until_it_is_cleared() {
        struct Boomerang(Option<Pool<Boomerang>>);
        let pool = Pool::builder(sign(), || made(Boomerang(None))).private().build();
        let sign = pool.sign().to_string();
        pool.recover(pool.get_with(|item| item.0 = Some(pool.clone())));
        drop(pool);
        assert_eq!((laya_pool::clear_by_sign(&sign), is_known(&sign)), (1, false));
    }

    #[test]
    fn a_private_pool_avoids_a_sign_that_is_taken() {
        let label = sign();
        let first = Pool::builder(&label, || made(0)).private().build();
        let number: u64 = first.sign().rsplit(' ').next().unwrap().trim_end_matches(')').parse().unwrap();
        let taken: Vec<_> = (1..200).map(|more| format!("{label} (private {})", number + more)).collect();
        taken.iter().for_each(|sign| _ = recover(sign, Item::new(0)));
        assert_eq!(Pool::builder(&label, || made(0)).private().build().stats().idle, 0);
        taken.iter().for_each(|sign| _ = remove_by_sign(sign));
    }
}

#[test]
fn a_guard_cleans_up_after_its_sign_is_gone() {
    let log = Log::default();
    let pool = laya_pool::Pool::builder(sign(), || 0).private().on_recover(log.hook("recover"));
    drop(pool.on_destroy(log.hook("destroy")).build().get_guard());
    assert_eq!(log.take(), ["recover 0", "destroy 0"]);
}

#[test]
fn a_timer_from_before_a_removal_does_not_bring_the_sign_back() {
    use laya_pool::shared::*;
    let (sign, unknown, log) = (sign(), sign(), Log::default());
    let pool = Pool::builder(&sign, || Shared::new(0)).on_recover(log.hook("recover"));
    let pool = pool.on_destroy(log.hook("destroy")).build();
    recover_after(&sign, pool.get(), Duration::ZERO);
    pool.recover_after(Shared::new(1), Duration::ZERO);
    recover_after(&unknown, Shared::new(2_usize), Duration::ZERO);
    let late = pool.get();
    remove_by_sign(&sign);
    remove_by_sign(&unknown);
    tick(Duration::ZERO);
    assert_eq!(log.take(), ["recover 0", "destroy 0", "recover 1", "destroy 1"]);
    assert!(!is_known(&sign) && !is_known(&unknown));

    recover_after(&sign, late, Duration::ZERO);
    tick(Duration::ZERO);
    assert_eq!(counts(&sign), (1, 0));
}

#[test]
fn a_load_that_has_started_does_not_bring_a_sign_back() {
    let [begun, waiting, shared, pooled, spared] = [(); 5].map(|()| sign());
    let pool = laya_pool::Pool::builder(&pooled, || 0).build();
    let plan = Prewarm::new().owned(&begun, 3, || 0).owned(&waiting, 3, || 0).pool(&pool, 3);
    let mut plan = plan.shared(&shared, 3, || Shared::new(0)).owned(&spared, 3, || 0);
    let mut loader = plan.split_off_owned();
    loader.step(1);
    let removed = [begun, waiting, shared, pooled];
    removed.iter().for_each(|sign| _ = remove_by_sign(sign));
    plan.run();
    assert!(loader.run().is_finished());
    assert_eq!((removed.map(|sign| is_known(&sign)), counts(&spared)), ([false; 4], (3, 0)));
}

#[test]
fn a_plan_that_has_not_started_is_for_the_next_level() {
    let sign = sign();
    laya_pool::prewarm(&sign, 1, || 0);
    let mut plan = Prewarm::new().owned(&sign, 3, || 0);
    remove_by_sign(&sign);
    plan.run();
    assert_eq!(counts(&sign), (3, 0));
}

#[test]
fn a_removal_forgets_the_upcasts_of_a_class_only_once_it_has_no_item_and_no_pool() {
    use laya_pool::shared::*;
    trait Node {}
    impl SharedType for dyn Node {}
    impl Node for u8 {}
    type Keep = fn(&str) -> Option<Shared<u8>>;
    let keepers: [(Keep, bool); 4] = [
        (|_| None, false),
        (|_| Some(Shared::new(0)), true),
        (|sign| (drop(get_item_by_class::<u8>(sign)), None).1, true),
        // The pool that has the class is removed while its item is in use.
        (|sign| (get_item_by_class::<u8>(sign), remove_by_sign(sign), None).2, false),
    ];
    for (keep, is_remembered) in keepers {
        elsewhere(|| {
            upcast!(Shared::new(0_u8) => dyn Node);
            let (_item, later) = (keep(&sign()), sign());
            remove_by_sign(sign());
            recover(&later, Shared::new(1_u8));
            assert_eq!(get_item::<dyn Node>(&later).is_some(), is_remembered);
        });
    }
    elsewhere(|| {
        upcast!(Shared::new(0_u8) => dyn Node);
        drop(Pool::builder("of another class", Shared::<i8>::default).private().build());
        let later = sign();
        recover(&later, Shared::new(1_u8));
        assert!(get_item::<dyn Node>(&later).is_some());
    });
}
