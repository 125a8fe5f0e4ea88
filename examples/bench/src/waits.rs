//! The longest that one take and recover holds up a game thread, beside busy threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::contenders::{BoxNew, BySign, Contender, MutexMap};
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

pub fn run() {
    let mutex = MutexMap::new();
    let mut trials: [Trial<'_, 1>; 3] = [
        Box::new(|| worst_wait(&BySign)),
        Box::new(|| worst_wait(&mutex)),
        Box::new(|| worst_wait(&BoxNew)),
    ];
    println!("| beside {BUSY_THREADS} busy threads | worst wait, ms |\n|---|--:|");
    let names = ["laya-pool", "std `Mutex`", "`Box::new`, which shares no lock"];
    for (name, [worst]) in names.into_iter().zip(interleave(9, &mut trials)) {
        println!("| {name} | {worst:.2} |");
    }
}
