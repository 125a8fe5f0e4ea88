//! The benchmark. It prints the tables of the manual's performance page.

mod chart;
mod contenders;
mod first_wave;
mod frames;
mod jobs;
mod measure;
mod plans;
mod process;
mod round_trips;
mod scale;
mod spawners;
mod waits;
mod watching;
mod workloads;

use std::error::Error;
use std::process::Command;

const USAGE: &str = "usage: [--chart FILE.svg] [round-trips] [jobs] [chores] [first-wave] [frames] [watching] [plans] [spawners] [scale] [waits]";
const ROUND_TRIPS: &str = "round-trips";
const OTHER_PARTS: [(&str, fn()); 9] = [
    ("jobs", jobs::run),
    ("chores", jobs::run_chores),
    ("first-wave", first_wave::run),
    ("frames", frames::run),
    ("watching", watching::run),
    ("plans", plans::run),
    ("spawners", spawners::run),
    ("scale", scale::run),
    ("waits", waits::run),
];

fn main() -> Result<(), Box<dyn Error>> {
    let (mut chart, mut chosen) = (None, Vec::new());
    let mut args = std::env::args().skip(1);
    while let Some(arg) = args.next() {
        match arg.as_str() {
            process::SAMPLE => {
                // The first reading of the memory itself takes some.
                process::resident();
                scale::sample(args.next().ok_or(USAGE)?.parse()?)
                    .iter()
                    .for_each(|it| println!("{it}"));
                return Ok(());
            }
            "--chart" => chart = Some(args.next().ok_or(USAGE)?),
            part if part == ROUND_TRIPS || OTHER_PARTS.iter().any(|(name, _)| *name == part) => {
                chosen.push(arg)
            }
            _ => return Err(USAGE.into()),
        }
    }
    let wanted = |part: &str| chosen.is_empty() || chosen.iter().any(|name| name == part);

    if wanted(ROUND_TRIPS) || chart.is_some() {
        let rows = round_trips::run();
        round_trips::print(&rows);
        if let Some(path) = chart {
            std::fs::write(path, chart::draw(&rows)?)?;
        }
    }
    // Each part gets a process, since what one leaves in the heap or in a peer's pools slows that peer.
    for (name, run) in OTHER_PARTS.into_iter().filter(|(name, _)| wanted(name)) {
        if chosen == [name] {
            println!();
            run();
        } else if !Command::new(std::env::current_exe()?).arg(name).status()?.success() {
            return Err(format!("the part {name} failed").into());
        }
    }
    Ok(())
}
