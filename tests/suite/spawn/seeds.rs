//! What a seed gives, and changing the odds and the limit during play.

use laya_pool::spawn::{MultiPool, Random, Selector, SpawnError, Spawner, Weighted};

use crate::support::*;

/// Replays depend on these. The changelog's example has the sequences of version 0.2.
#[test]
fn seeded_selectors_keep_their_sequences() {
    let (mut random, mut weighted) =
        (Random::new().seeded(7), Weighted::new([1, 2, 7]).unwrap().seeded(7));
    assert_eq!(
        [(); 12].map(|()| random.select(100)),
        [72, 51, 27, 25, 47, 34, 93, 60, 29, 31, 98, 79]
    );
    assert_eq!(
        [(); 24].map(|()| weighted.select(3)),
        [2, 2, 1, 1, 2, 2, 2, 2, 2, 2, 0, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 0, 2, 2]
    );
}

/// Pearson's measure of how far two selectors of four even choices are from being independent.
fn dependence(mut first: impl Selector, mut second: impl Selector) -> f64 {
    let mut pairs = [0.0_f64; 16];
    (0..1_600).for_each(|_| pairs[4 * first.select(4) + second.select(4)] += 1.0);
    pairs.iter().map(|count| (count - 100.0).powi(2) / 100.0).sum()
}

#[test]
fn near_seeds_and_the_two_types_of_selector_choose_independently() {
    let random = |seed| Random::new().seeded(seed);
    let weighted = |seed| Weighted::new([1; 4]).unwrap().seeded(seed);
    let mut all = Vec::new();
    for seed in (0..20).chain([1 << 32, 1 << 63, u64::MAX - 256]) {
        all.push(dependence(random(seed), weighted(seed)));
        for other in [seed + 1, seed + 2, seed + 256, seed ^ 1 << 40, !seed] {
            all.push(dependence(random(seed), random(other)));
            all.push(dependence(weighted(seed), weighted(other)));
            all.push(dependence(random(seed), weighted(other)));
        }
    }
    // By chance the mean is 15, and about one pair in a million is over 56.
    let mean = all.iter().sum::<f64>() / all.len() as f64;
    assert!((13.5..16.5).contains(&mean) && all.iter().all(|it| *it < 56.0), "{all:?}");
    assert!(dependence(random(1), random(1)) > 1_000.0);
}

for_both_kinds! {
    fn two_kinds(odds: Weighted) -> MultiPool<Pool<usize>> {
        let pool = |kind: usize| Pool::builder(sign(), move || made(kind)).build();
        MultiPool::builder().with(pool(0)).with(pool(1)).build(odds).unwrap()
    }

    #[test]
    fn new_weights_keep_the_generator_and_bad_ones_change_nothing() {
        let mut untouched = Weighted::new([1, 1]).unwrap().seeded(7);
        let mut all = two_kinds(untouched.clone());
        for scale in 1..60 {
            let odds = all.selector_mut::<Weighted>().unwrap();
            odds.set_weights([scale; 2]).unwrap();
            assert_eq!(odds.set_weights([0, 0]), Err(SpawnError::AllWeightsZero));
            assert_eq!(value(&all.get().unwrap()), untouched.select(2));
        }
        assert!(all.selector_mut::<Random>().is_none());
    }

    #[test]
    fn weights_that_do_not_suit_the_members_fail_each_spawn_and_despawn_nothing() {
        let mut spawner = Spawner::new(two_kinds(Weighted::new([1, 0]).unwrap())).max_live(1);
        let first = spawner.spawn();
        for weights in [1, 3] {
            let odds = spawner.source_mut().selector_mut::<Weighted>().unwrap();
            odds.set_weights(vec![1; weights]).unwrap();
            let error = Err(SpawnError::WeightCount { weights, choices: 2 });
            assert_eq!([spawner.try_spawn(), spawner.try_spawn()], [error; 2]);
        }
        assert!(spawner.get(first).is_some());
        spawner.source_mut().selector_mut::<Weighted>().unwrap().set_weights([0, 1]).unwrap();
        let id = spawner.spawn();
        assert_eq!(value(spawner.get(id).unwrap()), 1);
    }

    #[test]
    fn a_lower_max_live_despawns_the_oldest_with_their_timers() {
        let (pool, log) = (numbered(&sign()).build(), Log::default());
        let heard = log.clone();
        let mut spawner = Spawner::new(pool.clone()).on_despawn(move |_, it| heard.push(value(it.unwrap())));
        let ids = spawner.spawn_many(5);
        spawner.despawn_after(ids[0], std::time::Duration::MAX);
        spawner.set_max_live(3);
        assert_eq!((log.take().join(" "), spawner.len(), pool.stats().scheduled), ("0 1".into(), 3, 0));
        spawner.spawn();
        spawner.set_max_live(0);
        spawner.spawn();
        assert_eq!((log.take().join(" "), spawner.len()), ("2".into(), 4));
    }
}
