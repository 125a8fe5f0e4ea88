//! What a seed gives.

use laya_pool::spawn::{Random, Selector, Weighted};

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
