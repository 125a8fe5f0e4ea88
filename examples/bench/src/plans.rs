//! What a plan of many signs costs, and how well its slices keep to their budget.

use std::collections::BTreeMap;
use std::time::Duration;

use laya_pool::{Prewarm, remove_by_sign};

use crate::contenders::Item;
use crate::measure::{Trial, interleave, nanos_per};

const SLICE: Duration = Duration::from_millis(1);
const NANOS_PER_MS: usize = 1_000_000;

fn trial(signs: usize) -> Trial<'static, 5> {
    let sizes: BTreeMap<_, _> = (0..signs).map(|at| (format!("prefabs/{at}.lh"), 4)).collect();
    Box::new(move || {
        let mut plan = Prewarm::new();
        let mut edit = |edit: &dyn Fn(Prewarm) -> Prewarm| {
            nanos_per(NANOS_PER_MS, || plan = edit(std::mem::take(&mut plan)))
        };
        let build =
            edit(&|new| sizes.keys().fold(new, |plan, it| plan.owned(it, 1, Item::default)));
        let resize = edit(&|plan| plan.sizes(&sizes));
        let (mut all, mut longest) = (0.0, 0.0);
        while !plan.progress().is_finished() {
            let slice = nanos_per(NANOS_PER_MS, || _ = plan.run_for(SLICE));
            (all, longest) = (all + slice, slice.max(longest));
        }
        sizes.keys().for_each(|sign| _ = remove_by_sign(sign));
        let growing = nanos_per(NANOS_PER_MS, || {
            // Each slice makes less than the plan gains, so the entries pile up.
            let add = |plan: Prewarm, sign| {
                let mut plan = plan.owned(sign, 4, Item::default);
                plan.step(1);
                plan
            };
            sizes.keys().fold(Prewarm::new(), add).step(usize::MAX);
        });
        sizes.keys().for_each(|sign| _ = remove_by_sign(sign));
        [build, resize, all, longest, growing]
    })
}

pub fn run() {
    const SIGNS: [usize; 2] = [1_000, 10_000];
    println!(
        "| ms | build | `sizes` | all slices | longest slice of 1 ms | an entry added before each slice |\n|---|--:|--:|--:|--:|--:|"
    );
    for (signs, times) in SIGNS.into_iter().zip(interleave(9, &mut SIGNS.map(trial))) {
        println!("| {signs} signs | {} |", times.map(|ms| format!("{ms:.2}")).join(" | "));
    }
}
