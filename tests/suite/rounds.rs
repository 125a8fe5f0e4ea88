//! Rounds of load, play and learn, and the leaks that must not be learned from.

use std::collections::BTreeMap;

use laya_pool::RemarkKind::{self, *};
use laya_pool::{Prewarm, clear_by_sign, get_pool_by_sign, recover};

use crate::support::*;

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

for_both_kinds! {
    fn pool() -> Pool<u8> {
        Pool::builder(sign(), || made(0)).build()
    }

    fn wave<T: Default + Send + 'static>(sign: &str, count: usize) {
        recover_if(&mut (0..count).map(|_| get_item_by_class::<T>(sign)).collect(), |_| true);
    }

    #[test]
    fn a_partial_leak_is_named_and_teaches_no_size() {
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
        let (pool, mut leaked) = (pool(), Vec::new());
        for _ in 0..100 {
            wave::<u8>(pool.sign(), 100);
            leaked.push(pool.get());
        }
        assert_eq!(kinds_of(&[pool.sign()]), [NeverRecovered]);
    }

    #[test]
    fn a_learned_size_falls_by_at_most_a_quarter_in_a_round() {
        for (peaks, sizes) in [([45, 1, 45, 45], [57, 43, 57, 57]), ([45, 1, 1, 1], [57, 43, 33, 25])] {
            let pool = pool();
            let play = |round: usize| wave::<u8>(pool.sign(), peaks[round]);
            let learned = rounds(pool.sign(), || Prewarm::new().pool(&pool, 900), play);
            assert_eq!(learned.iter().map(|(size, _)| *size).collect::<Vec<_>>(), sizes);
        }
    }

    #[test]
    fn a_lone_item_teaches_a_size_of_one() {
        let pool = pool();
        let learned = rounds(pool.sign(), || Prewarm::new().pool(&pool, 0), |_| wave::<u8>(pool.sign(), 1));
        assert_eq!(learned, [(1, vec![TooSmall]), (1, vec![]), (1, vec![]), (1, vec![])]);
    }

    #[test]
    fn a_saved_size_of_zero_needs_no_entry() {
        let sizes = report_on(&[pool().sign()]).sizes();
        assert_eq!(Vec::from_iter(sizes.values()), [&0]);
        assert!(warnings_of(|| _ = Prewarm::new().sizes(&sizes)).is_empty());
    }

    #[test]
    fn a_pool_that_a_round_does_not_use_keeps_its_size() {
        let pool = pool();
        let play = |round| wave::<u8>(pool.sign(), round % 2 * 64);
        let learned = rounds(pool.sign(), || Prewarm::new().pool(&pool, 64), play);
        assert_eq!(learned, vec![(64, vec![]); 4]);
    }

    #[test]
    fn a_game_that_takes_whatever_there_is_does_not_grow_its_pool() {
        let pool = pool();
        let play = |_| _ = recover_if(&mut std::iter::from_fn(|| get_item::<u8>(pool.sign())).collect(), |_| true);
        assert_eq!(rounds(pool.sign(), || Prewarm::new().pool(&pool, 32), play), vec![(32, vec![]); 4]);
        let play = |_| wave::<u8>(pool.sign(), pool.stats().idle);
        assert_eq!(rounds(pool.sign(), || Prewarm::new().pool(&pool, 32), play), vec![(40, vec![]); 4]);
    }

    #[test]
    fn items_that_are_made_by_hand_after_a_miss_teach_a_size() {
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
        let few = pool();
        let many = Pool::builder(few.sign(), || made(0_u16)).build();
        let play = |_| (wave::<u8>(few.sign(), 10), wave::<u16>(few.sign(), 200)).1;
        let learned = rounds(few.sign(), || Prewarm::new().pool(&few, 4).pool(&many, 4), play);
        assert_eq!(learned[1..], vec![(250, vec![]); 3]);
    }

    #[test]
    fn a_small_leak_in_each_round_does_not_grow_the_size() {
        let (pool, mut leaked) = (pool(), Vec::new());
        let learned = rounds(pool.sign(), || Prewarm::new().pool(&pool, 4), |_| pool.get_many(40, &mut leaked));
        assert!(learned.iter().all(|(size, _)| *size == 50), "{learned:?}");
    }

    #[test]
    fn a_private_pool_s_row_has_its_label() {
        let private = Pool::builder("label", || made(0)).private().build();
        let labels = [private.sign(), pool().sign()].map(|sign| report_on(&[sign]).signs[0].label.clone());
        assert_eq!(labels, [Some("label".into()), None]);
    }

    #[cfg(feature = "spawn")]
    #[test]
    fn a_spawn_that_fails_at_the_limit_despawns_nothing() {
        use laya_pool::spawn::{MultiPool, Selector, Source, SpawnError, Spawner};
        /// Works once, as a selector and as a source.
        struct Once(usize);
        impl Selector for Once {
            fn select(&mut self, _: usize) -> usize {
                std::mem::replace(&mut self.0, 99)
            }
        }
        impl Source for Once {
            type Item = Item<u8>;
            fn take_with(&mut self, _: impl FnOnce(&mut u8)) -> Result<Item<u8>, SpawnError> {
                if self.select(1) == 0 { Ok(pool().get()) } else { Err(SpawnError::NoPools) }
            }
            fn may_fail(&mut self, _: &Item<u8>) -> bool {
                true
            }
        }
        fn check(source: impl Source) {
            let mut spawner = Spawner::new(source).max_live(1);
            let oldest = spawner.spawn();
            assert!(spawner.try_spawn().is_err() && spawner.get(oldest).is_some());
        }
        check(Once(0));
        check(MultiPool::builder().with(pool()).build(Once(0)).unwrap());
    }
}
