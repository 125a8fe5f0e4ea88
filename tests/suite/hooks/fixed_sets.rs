//! `initial_size` is a number of items that exist, idle or in use.

use laya_pool::{clear_by_sign, get_pool_by_sign, recover};

use crate::support::*;

for_both_kinds! {
    fn take_all(pool: &Pool<usize>) -> Vec<Item<usize>> {
        std::iter::from_fn(|| pool.get_idle()).take(99).collect()
    }

    #[test]
    fn a_fixed_set_is_whole_again_after_any_loss() {
        type Loss = fn(&Pool<usize>);
        let losses: [Loss; 6] = [
            |pool| _ = pool.recover(pool.get_with(|number| *number = usize::MAX)),
            |pool| drop(pool.get()),
            |pool| _ = recover(sign(), pool.get()),
            |pool| _ = clear_by_sign(pool.sign()),
            |pool| _ = get_pool_by_sign(pool.sign()).truncate(1),
            |pool| _ = laya_pool::remove_by_sign(pool.sign()),
        ];
        for lose in losses {
            let pool = numbered(&sign()).initial_size(4).keep_if(|it| *it < usize::MAX).build();
            for _ in 0..2 {
                lose(&pool);
                assert_eq!(pool.recover_many(&mut take_all(&pool)), 4);
            }
        }
    }

    #[test]
    fn a_build_makes_only_what_is_missing_from_the_set() {
        let sign = sign();
        let build = || numbered(&sign).initial_size(4).build();
        let mut live = take_all(&build());
        assert!(build().get_idle().is_none() && counts(&sign) == (0, 4));
        drop(live.pop());
        build();
        assert_eq!(counts(&sign), (1, 3));
    }

    #[test]
    fn an_item_that_is_being_visited_or_made_still_belongs_to_the_set() {
        let pool = numbered(&sign()).initial_size(1).build();
        get_pool_by_sign(pool.sign()).for_each::<usize>(|_| assert!(pool.get_idle().is_none()));
        assert_eq!(counts(pool.sign()), (1, 0));

        let (sign, calls) = (sign(), Counter::default());
        let (own, counter) = (sign.clone(), calls.clone());
        let make = move || {
            numbered(&own).initial_size(1).build();
            made(counter.bump())
        };
        Pool::builder(&sign, make).initial_size(1).build();
        assert_eq!((counts(&sign), calls.get()), ((1, 0), 1));
    }

    #[test]
    fn an_item_that_meets_newer_settings_on_its_way_in_still_belongs_to_the_set() {
        let (sign, extras) = (sign(), Counter::default());
        let (own, counter) = (sign.clone(), extras.clone());
        let set_weigh = move |_: &usize| {
            let (inner, counter) = (own.clone(), counter.clone());
            let top_up = move |_: &usize| {
                if counter.get() == 0 {
                    let counter = counter.clone();
                    Pool::builder(&inner, move || made(counter.bump())).initial_size(1).build();
                }
                0
            };
            numbered(&own).weigh(top_up).build();
            true
        };
        numbered(&sign).keep_if(set_weigh).initial_size(1).build();
        assert_eq!((counts(&sign), extras.get()), ((1, 0), 0));
    }
}

#[test]
fn a_fixed_set_replaces_a_node_that_was_discarded() {
    let pool = as_shared::numbered(&sign()).initial_size(1).build();
    let broken = pool.get_idle().unwrap();
    broken.discard();
    let new = pool.get_idle().unwrap();
    assert!(new != broken && pool.get_idle().is_none());
}

#[test]
fn threads_that_build_and_draw_one_set_make_its_size_and_run_no_recover_hook() {
    for _ in 0..50 {
        let (sign, made, hooks) = (sign(), Counter::default(), Counter::default());
        let taken = on_all_threads(|| {
            let made = made.clone();
            let builder = laya_pool::Pool::builder(&sign, move || made.bump()).initial_size(8);
            builder.on_recover(hooks.hook()).build().get_idle()
        });
        let (idle, in_use) = counts(&sign);
        assert_eq!((idle + in_use, made.get(), hooks.get()), (8, 8, 0));
        assert_eq!(taken.iter().flatten().count(), in_use);
    }
}
