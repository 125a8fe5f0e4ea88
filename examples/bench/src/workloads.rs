//! The loops that are timed. Each returns nanoseconds per take and recover.

use std::sync::{Barrier, mpsc};
use std::thread;

use crate::contenders::Contender;
use crate::measure::nanos_per;

const ROUND_TRIPS: usize = 200_000;
const BATCH: usize = 1_000;
/// Enough that neither thread of a hand-off has to sleep for long.
const MESSAGES_IN_FLIGHT: usize = 4;

#[inline(never)]
pub fn one_at_a_time<C: Contender>(pool: &C) -> f64 {
    nanos_per(ROUND_TRIPS, || {
        for _ in 0..ROUND_TRIPS {
            pool.give(pool.take());
        }
    })
}

#[inline(always)]
fn fill<'a, C: Contender>(pool: &'a C, held: &mut Vec<C::Held<'a>>) {
    for _ in 0..BATCH {
        held.push(pool.take());
    }
}

#[inline(always)]
fn empty<'a, C: Contender>(pool: &'a C, held: &mut Vec<C::Held<'a>>) {
    for item in held.drain(..) {
        pool.give(item);
    }
}

#[inline(never)]
pub fn many_at_a_time<C: Contender>(pool: &C) -> f64 {
    let mut held = Vec::with_capacity(BATCH);
    nanos_per(ROUND_TRIPS, || {
        for _ in 0..ROUND_TRIPS / BATCH {
            fill(pool, &mut held);
            empty(pool, &mut held);
        }
    })
}

/// The mean of what the two threads see.
pub fn two_threads<C: Contender + Sync>(pool: &C) -> f64 {
    let start = Barrier::new(2);
    let run = || {
        start.wait();
        // Several passes, so that the threads overlap although one wakes later.
        (0..3).map(|_| one_at_a_time(pool)).sum::<f64>() / 3.0
    };
    thread::scope(|scope| {
        let other = scope.spawn(run);
        (run() + other.join().expect("the workload does not panic")) / 2.0
    })
}

pub fn hand_off<'a, C: Contender<Held<'a>: Send> + Sync>(pool: &'a C) -> f64 {
    let items = 3 * ROUND_TRIPS;
    let (send_full, full) = mpsc::channel::<Vec<C::Held<'a>>>();
    let (send_empty, emptied) = mpsc::channel();
    for _ in 0..MESSAGES_IN_FLIGHT {
        send_empty.send(Vec::with_capacity(BATCH)).expect("the receiver is alive");
    }
    nanos_per(items, || {
        thread::scope(|scope| {
            scope.spawn(move || {
                for mut message in full {
                    empty(pool, &mut message);
                    send_empty.send(message).expect("the receiver outlives this thread");
                }
            });
            for mut message in emptied.iter().take(items / BATCH) {
                fill(pool, &mut message);
                send_full.send(message).expect("the consumer is running");
            }
            drop(send_full);
        });
    })
}

/// Goes round `signs`, which the compiler cannot see.
#[inline(never)]
pub fn run_time_signs(signs: &[String]) -> f64 {
    let laps = ROUND_TRIPS / signs.len();
    nanos_per(laps * signs.len(), || {
        for _ in 0..laps {
            for sign in signs {
                let mut item = laya_pool::get_item_by_class(sign);
                crate::contenders::touch(&mut item);
                laya_pool::recover(sign, item);
            }
        }
    })
}
