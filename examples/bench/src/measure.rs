//! Timing on a noisy machine: interleave the contenders, and take medians.

use std::time::Instant;

#[inline(always)]
pub fn nanos_per(count: usize, job: impl FnOnce()) -> f64 {
    let start = Instant::now();
    job();
    start.elapsed().as_secs_f64() * 1e9 / count as f64
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub type Trial<'a, const N: usize> = Box<dyn FnMut() -> [f64; N] + 'a>;

/// Runs the trials in turn, once to warm up and then `rounds` times, and gives each one's medians.
pub fn interleave<const N: usize>(rounds: usize, trials: &mut [Trial<'_, N>]) -> Vec<[f64; N]> {
    let mut samples = vec![Vec::new(); trials.len()];
    for _ in 0..=rounds {
        for (trial, samples) in trials.iter_mut().zip(&mut samples) {
            samples.push(trial());
        }
    }
    let medians = |samples: &Vec<[f64; N]>| {
        std::array::from_fn(|at| median(samples[1..].iter().map(|sample| sample[at]).collect()))
    };
    samples.iter().map(medians).collect()
}
