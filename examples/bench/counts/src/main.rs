//! Counts instructions with callgrind, and measures code. It prints its tables, and fails if a figure is
//! over its limit. It needs Linux, valgrind and binutils.

mod footprint;
mod jobs;
mod paths;
mod prefabs;
mod targets;
mod tools;

use std::process::{Command, ExitCode};

use targets::CASES;
use tools::{Result, build, holds, output_of};

/// Another compiler or C library moves the counts a little, and that is no failure.
const MARGIN_PERCENT: u64 = 5;

/// The first argument of a process that runs one case.
const CASE: &str = "--case";

fn instructions(index: usize) -> Result<u64> {
    let program = build(env!("CARGO_PKG_NAME"), CASES[index].profile, &[])?;
    let report = program.with_extension(format!("{index}.callgrind"));
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=callgrind", &format!("--toggle-collect={}", paths::COUNTED)]);
    valgrind.arg(format!("--callgrind-out-file={}", report.display()));
    output_of(valgrind.arg(&program).args([CASE, &index.to_string()]))?;
    let report = std::fs::read_to_string(report)?;
    let total = report.lines().find_map(|line| line.strip_prefix("totals: "));
    match total.ok_or("callgrind gave no total")?.parse::<u64>()? {
        0 => Err(format!("callgrind did not see {} run", paths::COUNTED).into()),
        total => Ok((total as f64 / paths::TIMES as f64).round() as u64),
    }
}

/// Prints the table, and tells whether every count is within the margin of its limit.
fn check_instructions(filter: &str) -> Result<bool> {
    println!("| path | instructions |\n|---|--:|");
    let mut all_hold = true;
    for (index, case) in CASES.iter().enumerate().filter(|(_, case)| case.name.contains(filter)) {
        let count = instructions(index)?;
        println!("| {} | {count} |", case.name);
        let limit = case.limit.map(|limit| limit * (100 + MARGIN_PERCENT) / 100);
        all_hold &= limit.is_none_or(|limit| holds(case.name, count as f64, limit as f64));
    }
    Ok(all_hold)
}

fn check_sizes() -> Result<bool> {
    Ok(footprint::check_seven_functions()? & footprint::check_many_types()?)
}

fn run() -> Result<bool> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => Ok(check_instructions("")? & check_sizes()?),
        [flag] if flag == "--sizes" => check_sizes(),
        [filter] => check_instructions(filter),
        [flag, index] if flag == CASE => {
            (CASES.get(index.parse::<usize>()?).ok_or("no such case")?.run)();
            Ok(true)
        }
        _ => Err("it takes at most `--sizes`, or a part of the names of the paths to count".into()),
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => eprintln!("error: a figure is over its limit"),
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}
