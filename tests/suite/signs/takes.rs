//! Order, types, signs, counts, removal and pre-warming, through the free functions.

use laya_pool::{
    Recovered, clear_by_sign, get_pool_by_sign, recover, remove_by_sign, signs, stats,
};

use crate::support::*;

for_both_kinds! {
    #[test]
    fn a_take_gives_the_last_recovered_allocation_untouched() {
        let sign = sign();
        let address = |item: &mut Item<u32>| edit(item, std::ptr::from_mut);
        let mut items = [1_u32, 2, 3].map(|number| get_item_by_create_fn(&sign, || made(number)));
        let addresses = items.each_mut().map(address);
        assert_eq!(items.map(|item| recover(&sign, item)), [Recovered::Kept; 3]);
        for at in [2, 1, 0] {
            let mut item = get_item::<u32>(&sign).unwrap();
            assert_eq!((value(&item), address(&mut item)), (at as u32 + 1, addresses[at]));
        }
        assert!(get_item::<u32>(&sign).is_none());
    }

    #[test]
    fn the_first_use_of_a_sign_works_like_any_other() {
        let sign = sign();
        let mut item = get_item_by_class::<u32>(&sign);
        edit(&mut item, |value| *value = 7);
        recover(&sign, item);
        assert_eq!(value(&get_item_by_class::<u32>(&sign)), 7);
        assert_eq!(recover(&sign, Item::new(8_u32)), Recovered::Kept);
        assert_eq!(value(&get_item_by_class::<u32>(&sign)), 8);
    }

    #[test]
    fn a_take_passes_over_other_types_and_counts_a_mismatch() {
        let sign = sign();
        recover(&sign, Item::new(1_u8));
        recover(&sign, Item::new(2_u16));
        assert!(get_item::<u32>(&sign).is_none());
        assert_eq!(stats(&sign).mismatches, 1);
        let (byte, word) = (get_item::<u8>(&sign).unwrap(), get_item::<u16>(&sign).unwrap());
        assert_eq!((value(&byte), value(&word)), (1, 2));
        assert!(get_item::<u32>(&sign).is_none());
        assert_eq!((stats(&sign).hits, stats(&sign).misses, stats(&sign).mismatches), (2, 2, 0));
    }

    #[test]
    fn misses_from_before_the_first_recover_count_and_so_do_the_items_made_for_them() {
        let sign = sign();
        let take = || get_item(&sign).unwrap_or_else(|| Item::new(0_u8));
        [(); 25].map(|()| take()).into_iter().for_each(|item| _ = recover(&sign, item));
        let _reused = take();
        assert_eq!((stats(&sign).hit_rate(), stats(&sign).created), (Some(1.0 / 26.0), 25));
    }

    #[test]
    fn created_counts_what_play_makes_and_not_what_is_loaded() {
        let sign = sign();
        recover(&sign, Item::new(0_u8));
        let pool = Pool::builder(&sign, || made(0_u8)).initial_size(2).grow_by(4).build();
        let _loaded = [(); 2].map(|()| pool.get());
        assert_eq!(stats(&sign).created, 0);
        let _grown = pool.get();
        recover(&sign, Item::new(0_u8));
        assert_eq!(stats(&sign).created, 5);
    }

    #[test]
    fn any_string_is_a_sign_and_one_byte_makes_another() {
        struct Mine(usize);
        let mut all = vec![String::new(), "\0".into(), "\0\0".into(), "子弹 ✨".into(), "m".repeat(1 << 20)];
        for len in 1..=40 {
            all.push("~".repeat(len));
            all.extend((0..len).map(|at| "~".repeat(at) + "!" + &"~".repeat(len - at - 1)));
        }
        for _round in 0..2 {
            for (number, sign) in all.iter().enumerate() {
                let mut item = get_item_by_create_fn(sign, || made(Mine(number)));
                assert_eq!(edit(&mut item, |mine| mine.0), number);
                recover(sign, item);
            }
        }
    }

    #[test]
    fn zero_sized_items_are_counted_like_others() {
        let sign = sign();
        assert_eq!(prewarm(&sign, 3, || made(())), 3);
        let _taken = get_item::<()>(&sign).unwrap();
        assert_eq!(counts(&sign), (2, 1));
    }

    #[test]
    fn an_items_count_moves_with_it_to_another_sign() {
        let (from, to) = (sign(), sign());
        recover(&to, get_item_by_class::<u32>(&from));
        assert_eq!((counts(&from), counts(&to), stats(&from).dropped), ((0, 0), (1, 0), 0));
        let item = get_item::<u32>(&to).unwrap();
        assert_eq!(Item::pool_sign(&item).sign(), Some(&*to));
        assert!(!Item::pool_sign(&item).in_pool());
    }

    #[test]
    fn dropping_an_item_destroys_it_and_ends_its_count() {
        let (sign, drops) = (sign(), Counter::default());
        let item = get_item_by_create_fn(&sign, || made(drops.token()));
        assert_eq!(counts(&sign), (0, 1));
        drop(item);
        assert_eq!((counts(&sign), drops.get(), stats(&sign).dropped, stats(&sign).peak_in_use), ((0, 0), 1, 1, 1));
    }

    #[test]
    fn a_failed_factory_counts_a_miss_and_no_item() {
        let sign = sign();
        assert_eq!(try_get_item_by_create_fn::<u8, _>(&sign, || Err("no")).err(), Some("no"));
        assert_eq!((counts(&sign), stats(&sign).misses), ((0, 0), 1));
        assert_eq!(value(&try_get_item_by_create_fn::<u8, ()>(&sign, || Ok(made(4))).unwrap()), 4);
    }

    #[test]
    fn reading_an_unknown_sign_registers_nothing() {
        let sign = sign();
        assert!(get_item::<u32>(&sign).is_none() && get_pool_by_sign(&sign).is_empty());
        assert_eq!((clear_by_sign(&sign), remove_by_sign(&sign), prewarm(&sign, 0, || made(0))), (0, 0, 0));
        assert_eq!(get_pool_by_sign(&sign).retain(|_: &u32| false), 0);
        assert_eq!(stats(&sign), laya_pool::Stats::default());
        assert!(!signs().contains(&sign));
    }

    #[test]
    fn items_that_are_out_at_a_removal_lose_their_sign() {
        let (sign, next) = (sign(), sign());
        let [released, adopted, dropped, idle] = [(); 4].map(|()| get_item_by_class::<u32>(&sign));
        recover(&sign, idle);
        assert!(signs().contains(&sign));
        assert_eq!(remove_by_sign(&sign), 1);
        let _heir_of_the_pool = get_item_by_class::<u32>(&next);

        assert_eq!(Item::pool_sign(&released).sign(), None);
        assert_eq!(release(released), Recovered::Discarded);
        drop(dropped);
        assert!(!signs().contains(&sign));
        assert_eq!(recover(&sign, adopted), Recovered::Kept);
        assert_eq!((counts(&sign), counts(&next), stats(&sign).misses), ((1, 0), (0, 1), 0));
    }

    #[test]
    fn the_view_is_live_and_truncates_over_all_types() {
        let sign = sign();
        let pool = get_pool_by_sign(&sign).clone();
        let numbers = Counter::default();
        prewarm(&sign, 4, || made(numbers.bump()));
        pool.push(Item::new("text"));
        assert_eq!((pool.len(), pool.len_of::<usize>(), pool.len_of::<u8>()), (5, 4, 0));
        assert_eq!((pool.truncate(9), pool.truncate(2), pool.len()), (0, 3, 2));
        assert_eq!(value(&get_item::<usize>(&sign).unwrap()), 1);
        assert_eq!((pool.clear(), pool.is_empty()), (1, true));
    }

    #[test]
    fn retain_keeps_order_other_types_and_what_a_panic_left_unasked() {
        let (sign, numbers) = (sign(), Counter::default());
        let pool = get_pool_by_sign(&sign);
        prewarm(&sign, 6, || made(numbers.bump()));
        pool.push(Item::new("text"));
        assert_eq!(pool.retain(|number: &usize| *number != 4), 1);
        panic_of(|| pool.retain(|number: &usize| *number == 1 || (*number > 1 && fail("no"))));
        let left: Vec<_> = std::iter::from_fn(|| get_item::<usize>(&sign)).map(|item| value(&item)).collect();
        assert_eq!((left, pool.len()), (vec![5, 3, 2, 1], 1));
    }

    #[test]
    fn a_walk_edits_one_type_and_changes_no_count_and_no_order_even_if_it_panics() {
        let (sign, numbers) = (sign(), Counter::default());
        let pool = get_pool_by_sign(&sign);
        prewarm(&sign, 4, || made(numbers.bump()));
        pool.trim_unused();
        release(get_item::<usize>(&sign).unwrap());
        pool.push(Item::new(7_u8));
        let before = stats(&sign);
        pool.for_each::<usize>(|number| *number += 10);
        panic_of(|| pool.for_each(|number: &mut usize| if *number == 10 { *number = 20 } else { fail("no") }));
        assert_eq!(stats(&sign), before);
        let mut seen = Vec::new();
        pool.for_each::<usize>(|number| seen.push(*number));
        assert_eq!((seen, pool.trim_unused(), value(&get_item::<usize>(&sign).unwrap())), (vec![20, 11, 12, 13], 3, 13));
    }

    #[test]
    fn prewarming_makes_only_what_is_missing() {
        let (sign, calls) = (sign(), Counter::default());
        prewarm(&sign, 3, || made(0_usize));
        prewarm(&sign, 2, || made("another type"));
        assert_eq!((prewarm(&sign, 10, || made(calls.bump())), calls.get()), (7, 7));
        assert_eq!((prewarm(&sign, 5, || made(calls.bump())), calls.get()), (0, 7));
        assert_eq!((counts(&sign), stats(&sign).peak_in_use, stats(&sign).misses), ((12, 0), 0, 0));
    }

    #[test]
    fn prewarming_ends_while_the_factory_takes_and_stops_while_it_adds() {
        let (drained, filled) = (sign(), sign());
        let made_while_taking = prewarm(&drained, 5, || {
            drop(get_item::<u8>(&drained));
            made(0_u8)
        });
        assert_eq!((made_while_taking, counts(&drained)), (5, (1, 0)));
        let made_while_adding = prewarm(&filled, 5, || {
            recover(&filled, Item::new(0_u8));
            made(0_u8)
        });
        assert_eq!((made_while_adding, counts(&filled)), (2, (5, 0)));
    }
}

#[test]
fn owned_and_shared_items_of_one_type_are_two_types() {
    let sign = sign();
    recover(&sign, laya_pool::Shared::new(1_u8));
    assert!(laya_pool::get_item::<u8>(&sign).is_none());
    recover(&sign, Box::new(2_u8));
    assert_eq!(get_pool_by_sign(&sign).len_of::<u8>(), 2);
    assert_eq!(*laya_pool::shared::get_item::<u8>(&sign).unwrap().borrow(), 1);
    assert!(laya_pool::shared::get_item::<u8>(&sign).is_none());
    assert_eq!((stats(&sign).mismatches, stats(&sign).idle), (1, 1));
}
