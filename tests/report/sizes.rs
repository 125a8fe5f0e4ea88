//! Rounds of load, play and learn, and the leaks that must not be learned from.

use std::collections::BTreeMap;

use laya_pool::RemarkKind::{self, *};
use laya_pool::{Prewarm, clear_by_sign, get_pool_by_sign, recover};

use crate::support::*;
use crate::turns::alone;

type Sizes = BTreeMap<String, usize>;

/// Plays four rounds of one level, and returns what each learned and remarked.
fn rounds(
    sign: &str,
    plan: impl Fn() -> Prewarm,
    mut play: impl FnMut(usize),
) -> Vec<(usize, Vec<RemarkKind>)> {
    let mut sizes = Sizes::new();
    let round = |round| {
        plan().sizes(&sizes).run();
        get_pool_by_sign(sign).reset_stats();
        play(round);
        sizes = report_on(&[sign]).sizes();
        let outcome = (sizes[sign], kinds_of(&[sign]));
        clear_by_sign(sign);
        outcome
    };
    (0..4).map(round).collect()
}

for_kinds_and_traits! {
    fn pool() -> Pool<u8> {
        Pool::builder(sign(), || made(0)).build()
    }

    fn wave<T: Default + Send + 'static>(sign: &str, count: usize) {
        recover_if(&mut (0..count).map(|_| get_item_by_class::<T>(sign)).collect(), |_| true);
    }

    #[test]
    fn a_partial_leak_is_named_and_teaches_no_size() {
        let _alone = alone();
        for (healthy_frames, grow_by, trims) in [(0, 1, false), (500, 1, false), (500, 1, true), (0, 32, false)] {
            let pool = Pool::builder(sign(), || made(0)).grow_by(grow_by).build();
            pool.prewarm(if trims { 300 } else { 0 });
            let mut leaked = Vec::new();
            for frame in 0..healthy_frames + 200 {
                let mut items = Vec::new();
                pool.get_many(10, &mut items);
                leaked.extend(items.pop_if(|_| frame >= healthy_frames));
                pool.recover_many(&mut items);
                if trims && frame % 50 == 0 {
                    get_pool_by_sign(pool.sign()).trim_unused();
                }
            }
            assert_eq!(kinds_of(&[pool.sign()]), [NeverRecovered], "{healthy_frames} {grow_by} {trims}");
            assert_eq!(report_on(&[pool.sign()]).sizes()[pool.sign()], if trims { 300 } else { 0 });
        }
    }

    #[test]
    fn a_slow_leak_is_named_once_it_has_gone_on_for_long() {
        let _alone = alone();
        let (pool, mut leaked) = (pool(), Vec::new());
        for _ in 0..100 {
            wave::<u8>(pool.sign(), 100);
            leaked.push(pool.get());
        }
        assert_eq!(kinds_of(&[pool.sign()]), [NeverRecovered]);
    }

    #[test]
    fn a_learned_size_falls_by_at_most_a_quarter_in_a_round() {
        let _alone = alone();
        for (peaks, sizes) in [([45, 1, 45, 45], [57, 43, 57, 57]), ([45, 1, 1, 1], [57, 43, 33, 25])] {
            let pool = pool();
            let play = |round: usize| wave::<u8>(pool.sign(), peaks[round]);
            let learned = rounds(pool.sign(), || Prewarm::new().pool(&pool, 900), play);
            assert_eq!(learned.iter().map(|(size, _)| *size).collect::<Vec<_>>(), sizes);
        }
    }

    #[test]
    fn a_lone_item_teaches_a_size_of_one() {
        let _alone = alone();
        let pool = pool();
        let learned = rounds(pool.sign(), || Prewarm::new().pool(&pool, 0), |_| wave::<u8>(pool.sign(), 1));
        assert_eq!(learned, [(1, vec![TooSmall]), (1, vec![]), (1, vec![]), (1, vec![])]);
    }

    #[test]
    fn a_saved_size_of_zero_needs_no_entry() {
        let _alone = alone();
        let sizes = report_on(&[pool().sign()]).sizes();
        assert_eq!(Vec::from_iter(sizes.values()), [&0]);
        assert!(warnings_of(|| _ = Prewarm::new().sizes(&sizes)).is_empty());
    }

    #[test]
    fn a_pool_that_a_round_does_not_use_keeps_its_size() {
        let _alone = alone();
        let pool = pool();
        let play = |round| wave::<u8>(pool.sign(), round % 2 * 64);
        let learned = rounds(pool.sign(), || Prewarm::new().pool(&pool, 64), play);
        assert_eq!(learned, vec![(64, vec![]); 4]);
    }

    #[test]
    fn a_game_that_takes_whatever_there_is_does_not_grow_its_pool() {
        let _alone = alone();
        let pool = pool();
        let play = |_| _ = recover_if(&mut std::iter::from_fn(|| get_item::<u8>(pool.sign())).collect(), |_| true);
        assert_eq!(rounds(pool.sign(), || Prewarm::new().pool(&pool, 32), play), vec![(32, vec![]); 4]);
        let play = |_| wave::<u8>(pool.sign(), pool.stats().idle);
        assert_eq!(rounds(pool.sign(), || Prewarm::new().pool(&pool, 32), play), vec![(40, vec![]); 4]);
    }

    #[test]
    fn items_that_are_made_by_hand_after_a_miss_teach_a_size() {
        let _alone = alone();
        for (waves, prewarmed) in [(1, 0), (3, 0), (1, 10)] {
            let sign = sign();
            prewarm(&sign, prewarmed, || made(0_u8));
            for _ in 0..waves {
                let items = [(); 40].map(|()| get_item::<u8>(&sign).unwrap_or_else(|| Item::new(0)));
                items.into_iter().for_each(|item| _ = recover(&sign, item));
            }
            assert_eq!((report_on(&[&sign]).sizes()[&sign], kinds_of(&[&sign])), (50, vec![TooSmall]));
        }
    }

    #[test]
    fn two_types_under_a_sign_settle() {
        let _alone = alone();
        let few = pool();
        let many = Pool::builder(few.sign(), || made(0_u16)).build();
        let play = |_| (wave::<u8>(few.sign(), 10), wave::<u16>(few.sign(), 200)).1;
        let learned = rounds(few.sign(), || Prewarm::new().pool(&few, 4).pool(&many, 4), play);
        assert_eq!(learned[1..], vec![(250, vec![]); 3]);
    }

    #[test]
    fn a_small_leak_in_each_round_does_not_grow_the_size() {
        let _alone = alone();
        let (pool, mut leaked) = (pool(), Vec::new());
        let learned = rounds(pool.sign(), || Prewarm::new().pool(&pool, 4), |_| pool.get_many(40, &mut leaked));
        assert!(learned.iter().all(|(size, _)| *size == 50), "{learned:?}");
    }

    #[test]
    fn a_private_pool_s_row_has_its_label() {
        let _alone = alone();
        let private = Pool::builder("label", || made(0)).private().build();
        let labels = [private.sign(), pool().sign()].map(|sign| report_on(&[sign]).signs[0].label.clone());
        assert_eq!(labels, [Some("label".into()), None]);
    }

    #[test]
    fn only_the_items_that_answer_a_miss_count_towards_a_size() {
        let _alone = alone();
        let sign = sign();
        assert!(get_item::<u32>(&sign).is_none());
        (0..2).for_each(|_| _ = recover(&sign, Item::new(0_u32)));
        assert_eq!(report_on(&[&sign]).signs[0].suggested_prewarm, 1);
    }

    #[test]
    fn each_level_is_sized_by_itself_and_a_second_run_creates_nothing() {
        let _alone = alone();
        let pool = numbered(&sign()).private().build();
        let play = |sizes: &std::collections::BTreeMap<String, usize>, peak| {
            pool.clear();
            Prewarm::new().pool(&pool, 4).sizes(sizes).run();
            get_pool_by_sign(pool.sign()).reset_stats();
            wave::<usize>(pool.sign(), peak);
            (report_on(&[pool.sign()]).sizes(), laya_pool::stats(pool.sign()).misses)
        };
        let [(large, cold), (small, _)] = [400, 8].map(|peak| play(&Default::default(), peak));
        assert_eq!((large.values().collect::<Vec<_>>(), small.values().collect::<Vec<_>>()), (vec![&500], vec![&10]));
        assert_eq!((cold, play(&large, 400).1, play(&small, 8).1), (396, 0, 0));
    }

    #[test]
    fn a_size_is_the_largest_of_a_signs_types_and_of_a_labels_pools() {
        let _alone = alone();
        let (sign, label) = (sign(), sign());
        wave::<usize>(&sign, 8);
        drop([(); 4].map(|()| get_item_by_class::<u8>(&sign)));
        let pools = [16, 4].map(|peak| {
            let pool = numbered(&label).private().build();
            wave::<usize>(pool.sign(), peak);
            pool
        });
        let report = report_on(&[&sign, pools[0].sign(), pools[1].sign()]);
        assert_eq!(report.sizes(), [(sign, 10), (label, 20)].into());
    }
}
