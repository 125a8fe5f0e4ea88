//! Takes that each set a new peak, as in the first wave after a load screen.

use std::sync::{Barrier, Mutex};
use std::thread;

use laya_pool::{get_item_by_class, prewarm, remove_by_sign};

use crate::contenders::{Item, touch};
use crate::measure::{Trial, interleave, nanos_per};

const TAKES: usize = 50_000;

/// The mean nanoseconds of a take, when each of `threads` makes `TAKES` and keeps the items.
fn wave<H: AsMut<Item>>(threads: usize, take: impl Fn() -> H + Sync) -> f64 {
    let (start, end) = (Barrier::new(threads), Barrier::new(threads));
    let run = || {
        // Filled once, so that its pages are there.
        let mut held: Vec<Option<H>> = (0..TAKES).map(|_| None).collect();
        start.wait();
        let nanos =
            nanos_per(TAKES, || held.iter_mut().for_each(|at| touch(at.insert(take()).as_mut())));
        end.wait();
        nanos
    };
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(run)).collect();
        let own = run();
        let others = others.into_iter().map(|other| other.join().expect("a take does not panic"));
        (own + others.sum::<f64>()) / threads as f64
    })
}

fn pooled(threads: usize) -> f64 {
    prewarm("Wave", threads * TAKES, Item::default);
    let nanos = wave(threads, || get_item_by_class::<Item>("Wave"));
    remove_by_sign("Wave");
    nanos
}

fn mutex(threads: usize) -> f64 {
    let items =
        Mutex::new((0..threads * TAKES).map(|_| Box::<Item>::default()).collect::<Vec<_>>());
    wave(threads, || items.lock().expect("no holder panics").pop().unwrap_or_default())
}

fn boxes(threads: usize) -> f64 {
    wave(threads, Box::<Item>::default)
}

pub fn run() {
    let mut trials =
        [pooled, mutex, boxes].map(|way| Box::new(move || [1, 2].map(way)) as Trial<'_, 2>);
    println!("| ns per take | one thread | two threads |\n|---|--:|--:|");
    let names = ["laya-pool", "one mutex around a `Vec`", "`Box::new`"];
    for (name, [one, two]) in names.into_iter().zip(interleave(31, &mut trials)) {
        println!("| {name} | {one:.1} | {two:.1} |");
    }
}
