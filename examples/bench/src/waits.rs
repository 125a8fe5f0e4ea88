//! The longest that one take and recover holds up a game thread, beside busy threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::contenders::{BoxNew, BySign, Contender, Item, MutexMap};
use crate::measure::{Trial, interleave};

const BUSY_THREADS: usize = 8;
const FRAMES: usize = 200;
const CALLS_PER_FRAME: usize = 1_000;

/// In milliseconds. It includes any time for which the scheduler keeps the game thread off a core.
fn worst_wait(pool: &(impl Contender + Sync)) -> [f64; 1] {
    let stop = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..BUSY_THREADS {
            scope.spawn(|| {
                while !stop.load(Ordering::Relaxed) {
                    pool.give(pool.take());
                }
            });
        }
        let mut worst = Duration::ZERO;
        for _ in 0..FRAMES {
            thread::sleep(Duration::from_millis(1));
            for _ in 0..CALLS_PER_FRAME {
                let start = Instant::now();
                pool.give(pool.take());
                worst = worst.max(start.elapsed());
            }
        }
        stop.store(true, Ordering::Relaxed);
        [worst.as_secs_f64() * 1e3]
    })
}

/// Starts the pool anew, with `peak` items that have been in use at once.
fn from_peak(peak: usize) -> [f64; 1] {
    laya_pool::remove_by_sign("Bullet");
    let held: Vec<_> = (0..peak).map(|_| BySign.take()).collect();
    held.into_iter().for_each(|item| BySign.give(item));
    worst_wait(&BySign)
}

/// Starts the pool anew as a level does, with pre-warmed items that have never been in use.
fn from_load() -> [f64; 1] {
    laya_pool::remove_by_sign("Bullet");
    laya_pool::prewarm("Bullet", 4 * BUSY_THREADS, Item::default);
    laya_pool::reset_stats();
    laya_pool::trim_unused();
    worst_wait(&BySign)
}

pub fn run() {
    let mutex = MutexMap::new();
    let (names, mut trials): (Vec<_>, Vec<Trial<'_, 1>>) = [
        (
            "laya-pool, below an earlier peak",
            Box::new(|| from_peak(4 * BUSY_THREADS)) as Trial<'_, 1>,
        ),
        ("laya-pool, after a load, a reset and a trim", Box::new(from_load)),
        ("laya-pool, from empty", Box::new(|| from_peak(0))),
        ("std `Mutex`", Box::new(|| worst_wait(&mutex))),
        ("`Box::new`, which shares no lock", Box::new(|| worst_wait(&BoxNew))),
    ]
    .into_iter()
    .unzip();
    println!("| beside {BUSY_THREADS} busy threads | worst wait, ms |\n|---|--:|");
    for (name, [worst]) in names.into_iter().zip(interleave(9, &mut trials)) {
        println!("| {name} | {worst:.2} |");
    }
}
