//! A `Recycled<T>` is a `T`: it gives the same results, and the memory that it adds is bounded.

mod bound;
#[path = "../counting/mod.rs"]
mod counting;
mod oracle;
mod sizes;
#[path = "../support/mod.rs"]
#[macro_use]
#[allow(dead_code, unused_imports, unused_macros, reason = "each test program uses a part of it")]
mod support;
#[path = "../turns/mod.rs"]
mod turns;
mod value;

const BOUND: isize = 32 << 20;
const SMALL: usize = 4 << 10;

/// Runs `job` on so many threads. The end of a scope would not wait until they have handed over their lists.
fn on_threads(count: usize, job: impl Fn(usize) + Sync) {
    std::thread::scope(|scope| {
        let job = &job;
        let threads: Vec<_> = (0..count).map(|at| scope.spawn(move || job(at))).collect();
        threads.into_iter().for_each(|thread| thread.join().unwrap());
    });
}
