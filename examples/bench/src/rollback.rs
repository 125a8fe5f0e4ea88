//! Frames shaped like rollback netcode's: short vectors and strings that grow by pushing, of which
//! some are cloned into a history.

use std::collections::VecDeque;
use std::hint::black_box;

use laya_pool::recycle::Recycled;
use poolshark::global::GPooled;
use poolshark::local::LPooled;

use crate::lists::{List, Mimalloc, Opool};
use crate::measure::{Trial, interleave, nanos_per};

const FRAMES: usize = 500;
const STRUCTS: usize = 36;
const HISTORY: usize = 8;

fn copy<T, L: List<T>>(list: &L) -> L {
    let mut copy = L::take(list.items().len());
    copy.add(list.items());
    copy
}

fn build<I: List<u64>, L: List<u8>>(seed: usize) -> (I, L) {
    let (mut inputs, mut log) = (I::new(), L::new());
    (0..2 + seed % 23).for_each(|input| inputs.add(&[input as u64]));
    (0..1 + seed % 7).for_each(|_| log.add(black_box(b"moved; ")));
    (inputs, log)
}

/// Nanoseconds for a frame, and for one small vector of known capacity.
fn trial<I: List<u64> + 'static, L: List<u8> + 'static>() -> Trial<'static, 2> {
    let (mut history, mut now) =
        (VecDeque::from_iter((0..HISTORY).map(|_| Vec::new())), Vec::new());
    Box::new(move || {
        let frame = |frame: usize| {
            now.extend((0..STRUCTS).map(|at| build::<I, L>(frame + at)));
            history.rotate_left(1);
            let saved = &mut history[HISTORY - 1];
            saved.clear();
            saved.extend(now.iter().step_by(3).map(|(inputs, log)| (copy(inputs), copy(log))));
            black_box(&mut now).clear();
        };
        let small = |_| black_box(&mut I::take(4)).add(&[1, 2, 3, 4]);
        [
            nanos_per(FRAMES, || (0..FRAMES).for_each(frame)),
            nanos_per(100 * FRAMES, || (0..100 * FRAMES).for_each(small)),
        ]
    })
}

pub fn run() {
    let (names, mut trials): (Vec<_>, Vec<_>) = [
        ("`Recycled`", trial::<Recycled<Vec<_>>, Recycled<Vec<_>>>()),
        ("`Vec`", trial::<Vec<_>, Vec<_>>()),
        ("`Vec`, mimalloc", trial::<Mimalloc<_>, Mimalloc<_>>()),
        ("opool", trial::<Opool<_>, Opool<_>>()),
        ("poolshark", trial::<GPooled<Vec<_>>, GPooled<Vec<_>>>()),
        ("poolshark, local", trial::<LPooled<Vec<_>>, LPooled<Vec<_>>>()),
    ]
    .into_iter()
    .unzip();
    let times = interleave(21, &mut trials);
    println!("| ns | a frame | one small vector of known capacity |\n|---|--:|--:|");
    for (name, [frame, small]) in names.into_iter().zip(&times) {
        let [ours, our_small] = times[0];
        println!(
            "| {name} | {frame:.0} ({:.2}) | {small:.1} ({:.2}) |",
            ours / frame,
            our_small / small
        );
    }
}
