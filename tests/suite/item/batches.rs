//! `get_many` and `recover_many`.

use crate::support::*;

for_both_kinds! {
    fn values(items: &[Item<usize>]) -> Vec<usize> {
        items.iter().map(value).collect()
    }

    #[test]
    fn a_batch_is_like_its_items_one_by_one() {
        let sign = sign();
        let pool = numbered(&sign).initial_size(3).build();
        let mut items = vec![Item::new(9)];
        pool.get_many(0, &mut items);
        pool.get_many(5, &mut items);
        assert_eq!(values(&items), [9, 2, 1, 0, 3, 4]);
        assert_eq!((pool.stats().hits, pool.stats().misses, pool.stats().peak_in_use), (3, 2, 5));
        assert_eq!((pool.recover_many(&mut items), pool.recover_many(&mut items), counts(&sign)), (6, 0, (6, 0)));
        pool.get_many(6, &mut items);
        assert_eq!(values(&items), [4, 3, 0, 1, 2, 9]);
        assert_eq!((pool.recover_many(&mut items), counts(&sign)), (6, (6, 0)));
    }

    #[test]
    fn a_batch_obeys_hooks_the_cap_and_keep_if() {
        let (sign, log) = (sign(), Log::default());
        prewarm(&sign, 1, || made(7_usize));
        let pool = numbered(&sign).max_size(2).keep_if(|number| ![1, 7].contains(number))
            .on_take(log.hook("take")).on_recover(log.hook("recover")).on_destroy(log.hook("destroy"))
            .initial_size(2).build();
        let mut items = Vec::new();
        pool.get_many(4, &mut items);
        assert_eq!(log.take(), ["take 0", "destroy 7", "take 1", "take 2", "take 3"]);
        assert_eq!(pool.recover_many(&mut items), 2);
        assert_eq!(log.take(), ["recover 0", "recover 1", "destroy 1", "recover 2", "recover 3", "destroy 3"]);
        assert_eq!((items.len(), counts(&sign), pool.stats().discarded, pool.stats().dropped), (0, (2, 0), 3, 0));
    }

    #[test]
    fn a_panic_in_a_batch_costs_only_its_own_item() {
        let sign = sign();
        let pool = numbered(&sign).initial_size(4)
            .on_take(|number| if *number == 2 { fail("take") })
            .on_recover(|number| if *number == 1 { fail("recover") })
            .build();
        let mut items = Vec::new();
        assert_eq!(panic_of(|| pool.get_many(4, &mut items)), "take");
        assert_eq!((values(&items), counts(&sign)), (vec![3], (2, 1)));
        pool.get_many(2, &mut items);
        assert_eq!(panic_of(|| pool.recover_many(&mut items)), "recover");
        assert_eq!((items.len(), counts(&sign)), (0, (2, 0)));
    }
}

#[test]
fn foreign_owned_items_in_a_batch_go_home() {
    let (own, other) = (sign(), sign());
    let pool = laya_pool::Pool::builder(&own, || 0).build();
    let mut items = vec![pool.get(), laya_pool::get_item_by_class(&other), pool.get()];
    assert_eq!(warnings_of(|| assert_eq!(pool.recover_many(&mut items), 2)).len(), 1);
    assert_eq!((items.len(), counts(&own), counts(&other)), (0, (2, 0), (1, 0)));
}

#[test]
fn foreign_shared_items_stay_in_the_batch_and_doubles_count_once() {
    use laya_pool::shared::*;
    let (own, other) = (sign(), sign());
    let pool = Pool::builder(&own, || Shared::new(0)).build();
    let (twice, foreign) = (pool.get(), get_item_by_class::<i32>(&other));
    let mut items = vec![twice.clone(), twice, foreign.clone(), pool.get()];
    assert_eq!(warnings_of(|| assert_eq!(pool.recover_many(&mut items), 2)).len(), 2);
    assert_eq!((items, counts(&own), counts(&other)), (vec![foreign.clone()], (2, 0), (0, 1)));
}
