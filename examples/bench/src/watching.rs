//! What an overlay pays to look at the pools in each frame.

use std::hint::black_box;

use laya_pool::{Pool, for_each_sign, remove_by_sign, report, signs};

use crate::contenders::Item;
use crate::measure::{Trial, interleave, nanos_per};

const SIGNS: usize = 100;
const LOOKS: usize = 100;
const MICROS_PER_FRAME: f64 = 1e6 / 60.0;

fn trial(look: fn()) -> Trial<'static, 1> {
    Box::new(move || [nanos_per(1_000 * LOOKS, || (0..LOOKS).for_each(|_| look()))])
}

pub fn run() {
    let forget_all = || signs().iter().for_each(|sign| _ = remove_by_sign(sign));
    println!(
        "| {SIGNS} weighed signs, µs | `for_each_sign` | share of a frame at 60 Hz | `report` |\n|---|--:|--:|--:|"
    );
    for items in [100, 10_000] {
        forget_all();
        for at in 0..SIGNS {
            let pool = Pool::builder(format!("resources/prefabs/enemy_{at:02}.lh"), Item::default);
            pool.weigh(|_| 100).initial_size(items).build();
        }
        let looks: [fn(); 2] = [
            || for_each_sign(|sign, stats| _ = black_box((sign, stats))),
            || _ = black_box(report()),
        ];
        let times = interleave(21, &mut looks.map(trial));
        let ([visit], [report]) = (times[0], times[1]);
        let share = 100.0 * visit / MICROS_PER_FRAME;
        println!("| {items} idle items each | {visit:.0} | {share:.2}% | {report:.0} |");
    }
    forget_all();
}
