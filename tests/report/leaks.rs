//! The report on seeded games, with and without one mistake. The thresholds for leaks rest on these.

use std::collections::VecDeque;

use laya_pool::RemarkKind::{self, *};
use laya_pool::{Pool, recover, remove_by_sign, report};

use crate::turns::alone;

const FRAMES: usize = 600;

/// How many items a frame takes, given the game's scale.
type Pace = fn(usize, usize, &mut fastrand::Rng) -> usize;

/// Waves, steady fire, a slow build-up, a boss and a quiet start.
const PACES: [Pace; 5] = [
    |frame, scale, rng| if frame % 60 == 0 { scale * rng.usize(20..40) } else { 0 },
    |_, scale, rng| rng.usize(..=2 * scale),
    |frame, scale, rng| rng.usize(..=1 + 2 * scale * frame.min(400) / 400),
    |frame, scale, rng| rng.usize(..=scale * if (300..380).contains(&frame) { 4 } else { 2 }),
    |frame, scale, rng| if frame < 250 { 0 } else { rng.usize(..=2 * scale) },
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    Leak,
    Drop,
    Typo,
}

/// Plays one seeded game from a cold or small pool, and returns the remarks at its last frame.
fn simulate(seed: u64, pace: Pace, mistake: Option<Mistake>) -> Vec<RemarkKind> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (scale, life, one_in) = (rng.usize(3..10), rng.usize(5..50), rng.u8(2..=10));
    let builder = Pool::builder("Bullet", || 0_u8).initial_size(rng.usize(..50));
    let pool = builder.grow_by(if rng.u8(..4) == 0 { 16 } else { 1 }).build();
    let (mut due, mut leaked) = (VecDeque::from_iter((0..life).map(|_| Vec::new())), Vec::new());
    for frame in 0..FRAMES {
        for _ in 0..pace(frame, scale, &mut rng) {
            due[rng.usize(life / 2..life)].push(pool.get());
        }
        due.rotate_left(1);
        for item in due[life - 1].drain(..) {
            match mistake.filter(|_| rng.u8(..one_in) == 0) {
                Some(Mistake::Leak) => leaked.push(item),
                Some(Mistake::Drop) => drop(item),
                Some(Mistake::Typo) => _ = recover("bullet", item),
                None => _ = pool.recover(item),
            }
        }
    }
    let kinds = report().remarks.iter().map(|remark| remark.kind).collect();
    remove_by_sign(pool.sign());
    remove_by_sign("bullet");
    kinds
}

/// The manual's rates come from `cargo test --test report leaks -- --nocapture`.
#[test]
fn seeded_games_get_the_remark_for_their_mistake_and_no_leak_without_one() {
    let _alone = alone();
    const SEEDS: usize = 200;
    for (mistake, kind) in [
        (None, NeverRecovered),
        (Some(Mistake::Leak), NeverRecovered),
        (Some(Mistake::Drop), Dropped),
        (Some(Mistake::Typo), NeverTaken),
    ] {
        let right = PACES.map(|pace| {
            let is_right =
                |&seed: &u64| simulate(seed, pace, mistake).contains(&kind) == mistake.is_some();
            (1_000..).take(SEEDS).filter(is_right).count()
        });
        println!("{mistake:?}: {right:?} of {SEEDS} each");
        let percent = if mistake.is_some() { 95 } else { 99 };
        assert!(right.iter().sum::<usize>() * 100 >= percent * SEEDS * PACES.len());
    }
}
