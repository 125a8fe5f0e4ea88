//! Threads that share capped scratch buffers by sign: `cargo run --release --example workers`

use std::fmt::Write;
use std::thread;

use laya_pool::{Pool, Pooled, get_item_by_class, stats};

const WORKERS: usize = 4;
const JOBS: usize = 10_000;
const LARGEST_KEPT: usize = 64 * 1024;

/// Needs no handle: the sign finds the pool, and its settings apply.
fn render(job: usize) -> usize {
    let mut text = Pooled::guard(get_item_by_class::<String>("scratch"));
    let lines = if job.is_multiple_of(2_500) { 20_000 } else { 20 };
    for line in 0..lines {
        writeln!(text, "job {job}, line {line}").expect("a String takes any text");
    }
    text.len()
}

fn main() {
    Pool::builder("scratch", String::new)
        .initial_size(WORKERS)
        .max_size(WORKERS)
        .on_recover(String::clear)
        // One huge job must not pin its buffer for good.
        .keep_if(|text| text.capacity() <= LARGEST_KEPT)
        .build();

    let workers = [(); WORKERS].map(|()| thread::spawn(|| (0..JOBS).map(render).sum::<usize>()));
    let bytes: usize =
        workers.into_iter().map(|worker| worker.join().expect("no job panics")).sum();

    let counts = stats("scratch");
    println!("{WORKERS} workers wrote {bytes} bytes in {} jobs", WORKERS * JOBS);
    println!(
        "buffers reused: {}, created: {}, discarded: {}",
        counts.hits, counts.misses, counts.discarded
    );
    println!("most in use at once: {}, idle now: {}", counts.peak_in_use, counts.idle);
}
