//! Times whole jobs against code by hand, and against using no pool.

use laya_pool_jobs::{CHORES, Contest, FRAMES, Job, OBJECTS, Row, SCENES};

use crate::measure::{median, nanos_per};

const TURNS: usize = 61;
const LIVE: [usize; 2] = [1_000, 20_000];

#[cfg(feature = "global-mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The contenders take turns, and each ratio is the median over the turns.
fn cells(Contest { mut ours, mut by_hand, mut no_pool }: Contest) -> String {
    let time = |job: &mut Job| nanos_per(OBJECTS, job);
    let turn = |_| (time(&mut ours), time(&mut by_hand), no_pool.as_mut().map(time));
    let turns: Vec<_> = (0..TURNS).map(turn).collect();
    let of_hand = median(turns.iter().map(|turn| turn.0 / turn.1).collect());
    let of_none: Option<_> = turns.iter().map(|turn| Some(turn.0 / turn.2?)).collect();
    format!("{of_hand:.2} | {}", of_none.map_or(String::new(), |it| format!("{:.2}", median(it))))
}

fn print(rows: &[Row]) {
    println!(
        "| time as a share of | by hand, 1,000 | no pool | by hand, 20,000 | no pool |\n|---|--:|--:|--:|--:|"
    );
    for (name, set_up) in rows {
        let cells = LIVE.map(|live| {
            let cells = cells(set_up(live));
            laya_pool::shared::tick(std::time::Duration::MAX);
            laya_pool::signs().iter().for_each(|sign| _ = laya_pool::remove_by_sign(sign));
            cells
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
}

pub fn run() {
    print(&[SCENES, FRAMES].concat());
}

pub fn run_chores() {
    print(CHORES);
}
