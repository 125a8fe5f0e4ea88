//! A game's frames, with and without a pool.

use std::hint::black_box;
use std::ops::DerefMut;

use crate::measure::{Trial, interleave, median, nanos_per};

const LIVE: usize = 10_000;
const FRAMES: usize = 300;
const TRAIL: usize = 64;

struct Particle {
    trail: Vec<f32>,
}

impl Particle {
    fn new() -> Self {
        Self { trail: Vec::with_capacity(TRAIL) }
    }
}

/// The median and the worst frame, in microseconds.
fn play<P: DerefMut<Target = Particle>>(take: impl Fn() -> P, give: impl Fn(P)) -> [f64; 2] {
    let spawn = || {
        let mut particle = take();
        particle.trail.clear();
        particle.trail.resize(TRAIL, 0.0);
        particle
    };
    let mut live: Vec<P> = (0..LIVE).map(|_| spawn()).collect();
    let frame = |number: usize| {
        nanos_per(1_000, || {
            for dead in 0..LIVE / 10 {
                // A large prime scatters the deaths, the same way in every run.
                give(live.swap_remove((number * LIVE + dead) * 7_919 % live.len()));
            }
            live.resize_with(LIVE, spawn);
            live.iter_mut().for_each(|particle| particle.trail[0] += 1.0);
            black_box(&live);
        })
    };
    let times: Vec<f64> = (0..FRAMES).map(frame).collect();
    live.into_iter().for_each(give);
    let worst = times.iter().copied().fold(0.0, f64::max);
    [median(times), worst]
}

pub fn run() {
    let take = || laya_pool::get_item_by_create_fn("Particle", Particle::new);
    let mut trials: [Trial<'_, 2>; 2] = [
        Box::new(|| play(take, |particle| _ = laya_pool::recover("Particle", particle))),
        Box::new(|| play(|| Box::new(Particle::new()), drop)),
    ];
    println!("| µs per frame | median | worst |\n|---|--:|--:|");
    for (name, [median, worst]) in
        ["laya-pool", "no pool"].into_iter().zip(interleave(11, &mut trials))
    {
        println!("| {name} | {median:.0} | {worst:.0} |");
    }
}
