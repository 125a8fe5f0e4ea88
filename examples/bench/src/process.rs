//! Taking a sample in a fresh process, whose memory can be read.

use std::process::Command;

use crate::measure::{Trial, interleave};

/// The first argument of a process that takes one sample. The number of a case follows.
pub const SAMPLE: &str = "--sample";

pub fn resident() -> f64 {
    memory_stats::memory_stats().expect("this system reports memory use").physical_mem as f64
}

fn sample<const N: usize>(case: usize) -> [f64; N] {
    let program = std::env::current_exe().expect("the benchmark can find itself");
    let output = Command::new(program).args([SAMPLE, &case.to_string()]).output();
    let text = String::from_utf8(output.expect("it starts").stdout).expect("it prints numbers");
    let mut figures = text.lines().filter_map(|line| line.parse().ok());
    std::array::from_fn(|_| figures.next().expect("a sample has all of its numbers"))
}

/// The medians of each case.
pub fn medians<const N: usize>(cases: usize) -> Vec<[f64; N]> {
    let trial = |case| Box::new(move || sample(case)) as Trial<'_, N>;
    interleave(7, &mut (0..cases).map(trial).collect::<Vec<_>>())
}
