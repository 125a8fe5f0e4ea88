//! Telling a leak from a busy game, by the fewest items in use over time. A healthy game keeps
//! returning to the same low, and in a leak each low is higher than the last.
//!
//! The thresholds were chosen on seeded games like those of `tests/report/leaks.rs`.

/// So many stretches are remembered.
const KEPT: usize = 6;
/// A rise over fewer stretches than this, or by fewer items, is more likely play than a leak.
const FEWEST_STRETCHES: usize = 3;
const SMALLEST_RISE: usize = 16;
/// A rise by one item in this many takes is a leak as soon as it shows.
const STEEP: u64 = 16;
/// A gentler rise may be the game building up, until this many stretches have each had the highest
/// low so far.
const RECORDS_OF_A_SLOW_LEAK: usize = 24;

#[derive(Clone, Copy, Default)]
struct Stretch {
    end: u64,
    /// The fewest items that were in use during the stretch.
    low: usize,
}

/// Time is counted in takes, and cut into stretches whose length grows with the pool. Only a miss
/// takes a sample. A leak keeps causing misses, and warm calls pay nothing.
#[derive(Clone, Default)]
pub struct Lows {
    /// The oldest stretch comes first.
    past: [Stretch; KEPT],
    /// The low of the present stretch.
    low: Option<usize>,
    highest_low: usize,
    records: usize,
}

impl Lows {
    /// Takes a sample at a miss. Only `fewest` items were in use at some time since the last
    /// sample, and all `total` are in use now.
    #[cold]
    pub fn sample(&mut self, now: u64, fewest: usize, total: usize) {
        let low = self.low.map_or(fewest, |low| low.min(fewest));
        let length = now.saturating_sub(self.past[KEPT - 1].end);
        self.low = (length < total as u64 * 2 / 3).then_some(low);
        if self.low.is_none() {
            self.past.rotate_left(1);
            self.past[KEPT - 1] = Stretch { end: now, low };
            self.records += usize::from(low > self.highest_low);
            self.highest_low = self.highest_low.max(low);
        }
    }

    /// Tells whether the lows have kept rising until lately, and the items that made them rise are
    /// still in use.
    pub fn keep_rising(&self, now: u64, in_use: usize) -> bool {
        let last = self.past[KEPT - 1];
        let rise_since = |start: Stretch| last.low.saturating_sub(start.low);
        let time_since = |start: Stretch| now.saturating_sub(start.end);
        let is_steep_since = |start: Stretch| rise_since(start) as u64 * STEEP >= time_since(start);
        let is_long = self.records >= RECORDS_OF_A_SLOW_LEAK && in_use >= self.highest_low / 2;
        let shows_a_leak = |stretches: &[Stretch]| {
            let (first, second) = (stretches[0], stretches[1]);
            // One stretch can be low by chance, and the first can be the game's start.
            let is_steep = is_steep_since(first) && is_steep_since(second);
            first.end > 0
                && time_since(last) * 2 <= time_since(first)
                && (is_long || is_steep && (SMALLEST_RISE..=in_use).contains(&rise_since(first)))
        };
        (FEWEST_STRETCHES..=KEPT).any(|count| shows_a_leak(&self.past[KEPT - count..]))
    }
}
