//! Time and memory at large sizes. Each sample is a fresh process, whose memory can be read.

use std::thread;

use laya_pool::{get_item_by_class, prewarm, recover, shared};

use crate::contenders::Item;
use crate::measure::nanos_per;
use crate::process::{medians, resident};

/// Nanoseconds to set up, nanoseconds to use, and bytes: each per unit.
fn measure(count: usize, set_up: impl FnOnce(), mut exercise: impl FnMut()) -> [f64; 3] {
    let before = resident();
    let first = nanos_per(count, set_up);
    let bytes = (resident() - before) / count as f64;
    exercise();
    [first, nanos_per(count, exercise), bytes]
}

fn round_trip(sign: &str) {
    recover(sign, get_item_by_class::<Item>(sign));
}

fn items(count: usize) -> [f64; 3] {
    let mut held = Vec::with_capacity(count);
    let cycle = || {
        held.extend((0..count).map(|_| get_item_by_class::<Item>("Bullet")));
        held.drain(..).for_each(|item| _ = recover("Bullet", item));
    };
    measure(count, || _ = prewarm("Bullet", count, Item::default), cycle)
}

fn signs(count: usize) -> [f64; 3] {
    let signs: Vec<String> = (0..count).map(|number| format!("sign {number}")).collect();
    let visit = || signs.iter().for_each(|sign| round_trip(sign));
    measure(count, visit, visit)
}

fn threads(count: usize) -> [f64; 3] {
    let live_and_die = |count: usize| {
        for _ in 0..count {
            let life = thread::spawn(|| {
                round_trip("Bullet");
                shared::get_item_by_class::<Item>("Node").release();
            });
            life.join().expect("the thread does not panic");
        }
    };
    live_and_die(100);
    measure(count, || live_and_die(count), || ())
}

type Case = (&'static str, usize, fn(usize) -> [f64; 3]);

const CASES: [Case; 5] = [
    ("items", 100_000, items),
    ("items", 1_000_000, items),
    ("signs", 10_000, signs),
    ("signs", 100_000, signs),
    ("short-lived threads", 10_000, threads),
];

pub fn sample(case: usize) -> Vec<f64> {
    let (_, count, run) = CASES[case];
    run(count).into()
}

pub fn run() {
    println!(
        "| per unit | ns to create | ns per take and recover | bytes kept |\n|---|--:|--:|--:|"
    );
    for ((unit, count, _), [first, warm, bytes]) in CASES.into_iter().zip(medians(CASES.len())) {
        let warm = if unit.ends_with("threads") { String::new() } else { format!("{warm:.1}") };
        println!("| {count} {unit} | {first:.0} | {warm} | {bytes:.1} |");
    }
}
