//! Caps, hooks and strictness, through typed pools and free functions alike.

use laya_pool::Recovered::{Discarded, Foreign, Ignored, Kept};
use laya_pool::{Poolable, clear_by_sign, get_pool_by_sign, recover, remove_by_sign, stats};

use crate::support::*;

for_both_kinds! {
    #[test]
    fn an_item_that_was_out_during_a_build_gets_the_new_hook_and_lets_go_of_the_old() {
        let (sign, log, drops) = (sign(), Log::default(), Counter::default());
        let (token, old) = (drops.token(), log.hook("old"));
        numbered(&sign).on_recover(move |it| (&token, old(it)).1).initial_size(3).build();
        let [first, second, third] = [(); 3].map(|()| get_item::<usize>(&sign).unwrap());
        let pool = numbered(&sign).on_recover(log.hook("new")).build();
        laya_pool::recover(&sign, first);
        release(second);
        pool.recover(third);
        assert_eq!(log.take(), ["new 2", "new 1", "new 0"]);
        assert_eq!((drops.get(), counts(&sign)), (1, (3, 0)));
    }

    #[test]
    fn an_item_gets_only_the_hook_of_the_sign_that_it_goes_to() {
        let (own, other, log) = (sign(), sign(), Log::default());
        let pool = numbered(&own).on_recover(log.hook("own")).initial_size(2).build();
        numbered(&other).on_recover(log.hook("other")).build();
        let (moved, adopted) = (pool.get(), pool.get());
        laya_pool::recover(&other, moved);
        laya_pool::remove_by_sign(&own);
        laya_pool::recover(&own, adopted);
        assert_eq!((log.take(), counts(&own)), (vec!["other 1".into()], (1, 0)));
    }

    /// Makes 0, 1, 2 and so on, and logs every hook.
    fn logged(sign: &str, log: &Log) -> PoolBuilder<usize> {
        numbered(sign).on_take(log.hook("take")).on_recover(log.hook("recover")).on_destroy(log.hook("destroy"))
    }

    #[test]
    fn the_take_hook_runs_once_for_a_prewarmed_a_new_and_a_reused_item() {
        let (sign, log) = (sign(), Log::default());
        let pool = logged(&sign, &log).initial_size(1).build();
        assert_eq!((log.take().len(), counts(&sign)), (0, (1, 0)));
        let (prewarmed, _new) = (pool.get(), pool.get());
        pool.recover(prewarmed);
        recover(&sign, get_item::<usize>(&sign).unwrap());
        release(pool.get());
        let _by_sign = [8_usize, 9].map(|number| get_item_by_create_fn(&sign, || made(number)));
        assert_eq!(log.take().join(", "), "take 0, take 1, recover 0, take 0, recover 0, take 0, recover 0, take 0, take 9");
    }

    #[test]
    fn get_with_places_before_the_take_hook() {
        let (sign, log) = (sign(), Log::default());
        let pool = logged(&sign, &log).build();
        for number in [5, 6] {
            pool.recover(pool.get_with(|value| *value = number));
        }
        assert_eq!(log.take(), ["take 5", "recover 5", "take 6", "recover 6"]);
    }

    #[test]
    fn overflow_runs_the_recover_hook_and_then_the_destroy_hook() {
        let (sign, log) = (sign(), Log::default());
        let pool = logged(&sign, &log).max_size(1).build();
        let [a, b, c] = [(); 3].map(|()| pool.get());
        log.take();
        assert_eq!([pool.recover(a), pool.recover(b), recover(&sign, c)], [Kept, Discarded, Discarded]);
        assert_eq!(log.take(), ["recover 0", "recover 1", "destroy 1", "recover 2", "destroy 2"]);
        assert_eq!((counts(&sign), pool.stats().discarded, pool.stats().dropped), ((1, 0), 2, 0));
    }

    #[test]
    fn the_destroy_hook_runs_whenever_the_pool_lets_go_and_not_on_a_drop() {
        let (sign, destroyed) = (sign(), Counter::default());
        let pool = Pool::builder(&sign, || made(0)).on_destroy(destroyed.hook()).max_size(6).initial_size(6).build();
        recover(&sign, Item::new(0));
        drop(pool.get());
        get_pool_by_sign(&sign).truncate(4);
        assert_eq!(destroyed.get(), 2);
        clear_by_sign(&sign);
        pool.prewarm(2);
        get_pool_by_sign(&sign).retain(|_: &i32| false);
        pool.prewarm(1);
        remove_by_sign(&sign);
        assert_eq!(destroyed.get(), 9);
    }

    #[test]
    fn dead_items_do_not_come_out() {
        let (sign, log, limit) = (sign(), Log::default(), Counter::default());
        let strict = limit.clone();
        let pool = logged(&sign, &log).keep_if(move |number| strict.get() == 0 || *number == 0).initial_size(3).build();
        limit.bump();
        let live = pool.get();
        assert_eq!(log.take(), ["destroy 2", "destroy 1", "take 0"]);
        let stats = pool.stats();
        assert_eq!((value(&live), stats.total, stats.hits, stats.discarded, stats.peak_in_use), (0, 1, 1, 2, 1));
    }

    #[test]
    fn a_take_that_finds_only_dead_items_is_a_miss_and_no_peak() {
        let sign = sign();
        prewarm(&sign, 2, || made(0));
        Pool::builder(&sign, || made(0)).keep_if(|_| false).build();
        assert!(get_item::<i32>(&sign).is_none());
        assert_eq!((stats(&sign).hits, stats(&sign).misses, stats(&sign).peak_in_use), (0, 1, 0));
    }

    #[test]
    fn a_huge_buffer_is_not_kept() {
        let sign = sign();
        Pool::builder(&sign, || made(Vec::<u8>::new())).keep_if(|buffer| buffer.capacity() <= 64 << 10).build();
        let outcomes = [1 << 10, 16 << 20].map(|size| recover(&sign, Item::new(Vec::<u8>::with_capacity(size))));
        assert_eq!((outcomes, counts(&sign)), ([Kept, Discarded], (1, 0)));
    }

    #[test]
    fn prewarming_stops_at_the_cap_and_at_the_first_refusal() {
        for goal in [10, usize::MAX] {
            let (sign, calls) = (sign(), Counter::default());
            Pool::builder(&sign, || made(0_usize)).max_size(4).build();
            assert_eq!((prewarm(&sign, goal, || made(calls.bump())), calls.get()), (4, 4));
        }
        let (sign, log) = (sign(), Log::default());
        let pool = logged(&sign, &log).keep_if(|number| *number != 2).build();
        assert_eq!((pool.prewarm(1_000), pool.stats().discarded, log.take()), (2, 1, vec!["destroy 2".into()]));
        assert!(panic_of(|| pool.prewarm(usize::MAX)).starts_with("cannot make"));
    }

    #[test]
    fn building_again_changes_only_what_it_sets_for_every_handle() {
        let (sign, old_log, new_log) = (sign(), Log::default(), Log::default());
        let old = logged(&sign, &old_log).initial_size(10).build();
        drop(logged(&sign, &new_log).max_size(3).build());
        assert_eq!((counts(&sign), new_log.take().len()), ((3, 0), 7));

        let builder = || Pool::builder(&sign, || made(0_usize));
        let other = builder().initial_size(8).build();
        old.recover(other.get());
        other.recover(old.get());
        assert_eq!((counts(&sign), old_log.take().len(), new_log.take().len()), ((3, 0), 0, 4));

        builder().max_size(0).build().prewarm(20);
        let view = laya_pool::get_pool_by_sign(&sign);
        assert_eq!((view.trim_unused(), view.trim_unused()), (0, 12));
        remove_by_sign(&sign);
        new_log.take();
        other.recover(other.get());
        assert_eq!(new_log.take().len(), 0);
    }

    #[test]
    fn a_handle_obeys_the_check_and_the_lifted_cap_of_a_later_build() {
        let first = Pool::builder(sign(), || made(0)).on_recover(|_| ()).max_size(9).build();
        first.recover(first.get());
        let item = first.get();
        Pool::builder(first.sign(), || made(0)).keep_if(|_| false).max_size(0).build();
        assert_eq!(first.recover(item), Discarded);
        assert!(panic_of(|| first.prewarm(usize::MAX)).contains("without a max_size"));
    }

    #[test]
    fn items_that_were_idle_get_a_new_recover_hook_once_and_keep_their_order() {
        let sign = sign();
        ["first", "bad", "last"].into_iter().for_each(|text| _ = recover(&sign, Item::new(String::from(text))));
        let wipe = |text: &mut String| if text == "bad" { fail("bad") } else { text.truncate(text.len() - 1) };
        panic_of(|| Pool::builder(&sign, || made(String::new())).on_recover(wipe).build());
        let pool = Pool::builder(&sign, || made(String::new())).max_size(9).build();
        assert_eq!([(); 3].map(|()| value(&pool.get())), ["las", "firs", ""]);
    }

    #[test]
    fn items_that_were_pre_warmed_before_or_during_a_visit_get_no_late_recover_hook() {
        let (pool, calls) = (numbered(&sign()).initial_size(1).build(), Counter::default());
        laya_pool::get_pool_by_sign(pool.sign()).for_each(|_: &mut usize| _ = pool.prewarm(3));
        numbered(pool.sign()).on_recover(calls.hook()).build();
        assert!(calls.get() == 0 && pool.stats().idle >= 3);
    }

    #[test]
    fn an_item_on_its_way_in_gets_a_recover_hook_that_is_added_meanwhile() {
        let (sign, calls) = (sign(), Counter::default());
        let own = sign.clone();
        let pool = Pool::builder(&sign, || made(1)).keep_if(move |_| {
            if calls.bump() == 0 {
                Pool::builder(&own, || made(1)).on_recover(|number| *number -= 1).build();
            }
            true
        }).build();
        pool.recover(pool.get());
        assert_eq!(value(&pool.get()), 0);
    }

    #[test]
    fn an_item_on_its_way_in_meets_the_check_that_its_hook_sets() {
        for (old, new, outcome) in [(true, false, Discarded), (false, true, Kept)] {
            let sign = sign();
            let own = sign.clone();
            let rebuild = move |_: &mut usize| _ = numbered(&own).keep_if(move |_| new).build();
            let pool = numbered(&sign).keep_if(move |_| old).on_recover(rebuild).build();
            assert_eq!(pool.recover(pool.get()), outcome);
        }
    }

    #[test]
    fn a_check_that_changes_the_settings_each_time_comes_to_an_end() {
        let sign = sign();
        let own = sign.clone();
        let pool = numbered(&sign).keep_if(move |_| (numbered(&own).max_size(9).build(), true).1).build();
        assert_eq!((pool.prewarm(2), pool.recover(pool.get()), counts(&sign)), (2, Kept, (2, 0)));
    }

    #[test]
    fn an_item_that_is_being_pre_warmed_gets_a_weight_that_is_set_meanwhile() {
        let sign = sign();
        let own = sign.clone();
        let pool = numbered(&sign).keep_if(move |_| (numbered(&own).weigh(|_| 1000).build(), true).1).build();
        pool.prewarm(1);
        let row = laya_pool::report().signs.into_iter().find(|row| row.sign == sign);
        assert_eq!(row.unwrap().idle_bytes, 1000 + size_of::<usize>());
    }

    #[test]
    fn an_item_on_its_way_out_gets_the_take_hook_that_its_check_sets() {
        let (sign, log) = (sign(), Log::default());
        let (own, inner) = (sign.clone(), log.clone());
        numbered(&sign).initial_size(1).build();
        let rebuild = move |_: &usize| (numbered(&own).on_take(inner.hook("take")).build(), true).1;
        let _item = numbered(&sign).keep_if(rebuild).build().get();
        assert_eq!(log.take(), ["take 0"]);
    }

    #[test]
    fn an_item_whose_take_hook_panics_gets_the_destroy_hook() {
        let (sign, destroyed) = (sign(), Counter::default());
        let pool = Pool::builder(&sign, || made(0)).on_take(|_| fail("take")).on_destroy(destroyed.hook()).build();
        panic_of(|| pool.get());
        pool.prewarm(2);
        panic_of(|| pool.get_many(2, &mut Vec::new()));
        assert_eq!((destroyed.get(), counts(&sign)), (2, (1, 0)));
    }

    #[test]
    fn settings_bind_one_type_and_the_factory_one_handle() {
        let sign = sign();
        let ones = Pool::builder(&sign, || made(1_u8)).build();
        let twos = Pool::builder(&sign, || made(2_u8)).max_size(1).build();
        assert_eq!((value(&ones.get()), value(&twos.clone().get()), twos.sign()), (1, 2, &*sign));
        assert_eq!((ones.prewarm(5), prewarm(&sign, 5, || made(0_u16)), ones.stats().idle), (1, 5, 1));
    }

    #[test]
    fn a_handle_reinstalls_its_settings_after_a_removal_unless_newer_ones_exist() {
        let sign = sign();
        let capped = |size| Pool::builder(&sign, || made(0)).max_size(size).build();
        let (older, newer) = (capped(5), capped(2));
        remove_by_sign(&sign);
        assert_eq!(prewarm(&sign, 9, || made(0)), 9);
        older.recover(older.get());
        assert_eq!(counts(&sign), (5, 0));
        newer.recover(newer.get());
        assert_eq!((older.prewarm(9), counts(&sign)), (0, (2, 0)));
    }

    #[test]
    fn replaced_settings_are_dropped_at_once() {
        let (sign, drops) = (sign(), Counter::default());
        for replaced in 0..2 {
            let token = drops.token();
            let pool = Pool::builder(&sign, || made(0)).on_recover(move |_| _ = &token).build();
            recover(&sign, pool.get());
            assert_eq!(drops.get(), replaced);
        }
        remove_by_sign(&sign);
        assert_eq!(drops.get(), 2);
    }

    #[test]
    fn a_typed_pool_adopts_an_item_without_a_sign() {
        let (sign, removed) = (sign(), sign());
        let pool = Pool::builder(&sign, || made(0)).build();
        let orphan = get_item_by_class::<i32>(&removed);
        remove_by_sign(&removed);
        let warnings = warnings_of(|| assert_eq!([pool.recover(orphan), pool.recover(Item::new(0))], [Kept; 2]));
        assert!(warnings.is_empty());
    }

    #[test]
    fn poolable_hooks_reach_the_parts_and_join_the_builders() {
        struct Part(Log);
        impl Poolable for Part {
            fn on_take(&mut self) { self.0.push("take") }
            fn on_recover(&mut self) { self.0.push("recover") }
            fn on_destroy(&mut self) { self.0.push("destroy") }
        }
        let (sign, log) = (sign(), Log::default());
        let (parts, own) = (log.clone(), log.clone());
        let pool = Pool::builder(&sign, move || made(vec![None, Some(Box::new([Part(parts.clone())]))]))
            .poolable().on_take(move |_| own.push("own")).build();
        pool.recover(pool.get());
        clear_by_sign(&sign);
        assert_eq!(log.take(), ["take", "own", "recover", "destroy"]);
    }

    #[test]
    fn an_item_must_pass_every_keep_if() {
        let pool = Pool::builder(sign(), || made(0)).keep_if(|n| *n != 1).keep_if(|n| *n != 2).build();
        assert_eq!([0, 1, 2].map(|n| pool.recover(Item::new(n))), [Kept, Discarded, Discarded]);
    }

    #[test]
    fn building_again_and_again_runs_no_recover_hook_again_and_none_on_an_unused_item() {
        let (sign, log) = (sign(), Log::default());
        let plain = numbered(&sign).initial_size(5).build();
        plain.recover(plain.get());
        for _ in 0..3 {
            numbered(&sign).on_recover(log.hook("recover")).build();
        }
        assert_eq!(log.take(), ["recover 4"]);
    }

    #[test]
    fn an_item_that_is_being_visited_gets_the_first_recover_hook() {
        let (sign, log) = (sign(), Log::default());
        recover(&sign, numbered(&sign).build().get());
        let build = |_: &mut usize| _ = numbered(&sign).on_recover(log.hook("recover")).build();
        get_pool_by_sign(&sign).for_each(build);
        assert_eq!((log.take(), counts(&sign)), (vec!["recover 0".into()], (1, 0)));
    }
}

#[test]
fn a_foreign_owned_item_goes_home_with_a_warning() {
    let (own, other) = (sign(), sign());
    let pool = laya_pool::Pool::builder(&own, || 0).build();
    let warnings =
        warnings_of(|| assert_eq!(pool.recover(laya_pool::get_item_by_class(&other)), Foreign));
    assert_eq!(warnings, [format!("pool {own:?} refused a i32 that belongs to {other:?}")]);
    assert_eq!((counts(&own), counts(&other)), ((0, 0), (1, 0)));
}

#[test]
fn a_foreign_shared_item_stays_and_only_typed_pools_warn() {
    let (own, other) = (sign(), sign());
    let pool = laya_pool::shared::Pool::builder(&own, || laya_pool::Shared::new(0)).build();
    let item = laya_pool::shared::get_item_by_class::<i32>(&other);
    assert_eq!(warnings_of(|| assert_eq!(pool.recover(&item), Foreign)).len(), 1);
    assert_eq!((item.in_pool(), counts(&other)), (false, (0, 1)));
    assert!(
        warnings_of(|| assert_eq!([(); 2].map(|()| recover(&own, &item)), [Kept, Ignored]))
            .is_empty()
    );
    assert!(
        warnings_of(|| assert_eq!(pool.recover(&item), Ignored))[0].contains("already recovered")
    );
    assert_eq!(pool.stats().ignored, 2);
}
