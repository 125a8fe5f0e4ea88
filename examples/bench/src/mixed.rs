//! Messages of 16 bytes to 1 MB, each of a known size, that live for a random time.

use std::hint::black_box;

use laya_pool::recycle::Recycled;
use poolshark::global::GPooled;
use poolshark::local::LPooled;

use crate::lists::{LARGEST, List, Mimalloc, Opool};
use crate::measure::nanos_per;
use crate::process::{medians, resident};

const LIVE: usize = 128;
const FRAMES: usize = 200;
const MESSAGES_PER_FRAME: usize = 100;

/// Microseconds for a message, and the most megabytes that the process has grown by.
fn play<L: List<u8>>() -> [f64; 2] {
    let (mut rng, text) = (fastrand::Rng::with_seed(1), vec![1; LARGEST]);
    let mut live: Vec<Option<L>> = (0..LIVE).map(|_| None).collect();
    let (before, mut peak, mut micros) = (resident(), 0.0_f64, 0.0);
    for _ in 0..FRAMES {
        micros += nanos_per(1_000 * FRAMES * MESSAGES_PER_FRAME, || {
            for _ in 0..MESSAGES_PER_FRAME {
                // Each doubling of the size is as likely as any other.
                let size = (16.0 * (LARGEST as f64 / 16.0).powf(rng.f64())) as usize;
                let mut message = L::take(size);
                message.add(&text[..size]);
                live[rng.usize(..LIVE)] = Some(black_box(message));
            }
        });
        peak = peak.max(resident() - before);
    }
    [micros, peak / 1e6]
}

type Way = (&'static str, fn() -> [f64; 2]);

const WAYS: [Way; 6] = [
    ("`Recycled`", play::<Recycled<Vec<_>>>),
    ("`Vec`", play::<Vec<_>>),
    ("`Vec`, mimalloc", play::<Mimalloc<_>>),
    ("opool", play::<Opool<_>>),
    ("poolshark", play::<GPooled<Vec<_>>>),
    ("poolshark, local", play::<LPooled<Vec<_>>>),
];

pub fn sample(case: usize) -> Vec<f64> {
    WAYS[case].1().into()
}

pub fn run() {
    let figures = medians("mixed", WAYS.len());
    println!("| 16 bytes to 1 MB | µs for a message | peak memory, MB |\n|---|--:|--:|");
    for ((name, _), [micros, peak]) in WAYS.into_iter().zip(&figures) {
        println!("| {name} | {micros:.2} ({:.2}) | {peak:.0} |", figures[0][0] / micros);
    }
}
