//! The other ways to fill a `Recycled` value, each against the plain type, on small and large inputs.

use std::collections::HashMap;
use std::hint::black_box;
use std::io::Write;
use std::sync::mpsc;

use laya_pool::recycle::Recycled;

use crate::measure::{Trial, interleave, nanos_per};

const LENGTHS: [usize; 3] = [12, 1_000, 100_000];

/// Nanoseconds for one value of each length. `job` gets a length, and how many values to make of it.
fn trial(job: impl Fn(usize, usize) + 'static) -> Trial<'static, { LENGTHS.len() }> {
    Box::new(move || {
        LENGTHS.map(|len| {
            let count = 2_000_000 / (len + 50);
            nanos_per(count, || job(black_box(len), count))
        })
    })
}

fn repeat<R>(count: usize, mut make: impl FnMut() -> R) {
    (0..count).for_each(|_| _ = black_box(&mut make()));
}

/// One thread makes the values, and another drops them.
fn cross<V: Send>(count: usize, make: impl Fn() -> V) {
    let (outbox, inbox) = mpsc::sync_channel::<Vec<V>>(2);
    let batch = count.div_ceil(20);
    std::thread::scope(|scope| {
        scope.spawn(move || inbox.into_iter().for_each(drop));
        (0..20).for_each(|_| _ = outbox.send((0..batch).map(|_| make()).collect()));
        drop(outbox);
    });
}

/// Gives the trials of each way, with the collections wrapped in `$wrap`.
macro_rules! ways {
    ($wrap:ident) => {{
        type Numbers = $wrap<Vec<u32>>;
        let numbers = |len: usize| (0..len as u32).collect::<Numbers>();
        let extend = |len: usize| {
            let mut list = Numbers::default();
            (0..len as u32 / 4).for_each(|at| list.extend([at; 4]));
            list
        };
        let write = |len: usize| {
            let mut bytes = $wrap::<Vec<u8>>::default();
            (0..len / 4).for_each(|at| _ = bytes.write_all(&(at as u32).to_le_bytes()));
            bytes
        };
        let map = |len: usize| (0..len).map(|at| (at, at)).collect::<$wrap<HashMap<_, _>>>();
        [
            ("`collect`", trial(move |len, count| repeat(count, || numbers(len)))),
            (
                "`clone`",
                trial(move |len, count| {
                    let source = numbers(len);
                    repeat(count, || source.clone());
                }),
            ),
            ("`extend` from empty", trial(move |len, count| repeat(count, || extend(len)))),
            ("`Write` from empty", trial(move |len, count| repeat(count, || write(len)))),
            (
                "`into_iter`, `filter`, `collect`",
                trial(move |len, count| {
                    let thin =
                        || numbers(len).into_iter().filter(|it| it % 3 > 0).collect::<Numbers>();
                    repeat(count, thin);
                }),
            ),
            ("`collect` a map", trial(move |len, count| repeat(count, || map(len)))),
            ("dropped on another thread", trial(move |len, count| cross(count, || numbers(len)))),
        ]
    }};
}

type Plain<T> = T;

pub fn run() {
    println!(
        "| `Recycled` against the plain type | 12 elements | 1,000 | 100,000 |\n|---|--:|--:|--:|"
    );
    for ((name, ours), (_, plain)) in ways!(Recycled).into_iter().zip(ways!(Plain)) {
        let times = interleave(11, &mut [ours, plain]);
        let ratios =
            times[0].iter().zip(times[1]).map(|(ours, plain)| format!("{:.2}", ours / plain));
        println!("| {name} | {} |", ratios.collect::<Vec<_>>().join(" | "));
    }
}
