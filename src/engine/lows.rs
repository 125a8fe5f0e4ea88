//! The fewest items in use over time. A healthy game returns to a level, and a leak does not.
//!
//! The thresholds were chosen on seeded games like those of `tests/games.rs`.

/// How many stretches are remembered.
const KEPT: usize = 6;
/// Keeps the stretches of a small pool from being a few takes long.
const SHORTEST_STRETCH: u64 = 16;
/// A rise over fewer stretches than this, or by fewer items, is more likely play than a leak.
const FEWEST_STRETCHES: usize = 3;
const SMALLEST_RISE: usize = 16;
/// A rise by one item in this many takes is a leak as soon as it shows.
const STEEP: u64 = 16;
/// A gentler one may be a build-up, until this many stretches have each set a record.
const RECORDS_OF_A_SLOW_LEAK: usize = 24;

#[derive(Clone, Copy, Default)]
struct Stretch {
    end: u64,
    /// The fewest in use.
    low: usize,
}

/// Time is counted in takes, and cut into stretches that grow with the pool. It is fed only by
/// misses, which a leak keeps causing, so warm calls pay nothing for it.
#[derive(Clone, Default)]
pub struct Lows {
    /// Oldest first.
    past: [Stretch; KEPT],
    /// The low of the present stretch.
    low: Option<usize>,
    highest_low: usize,
    records: usize,
}

impl Lows {
    /// At a miss: `fewest` were in use at some time since the last call, and all `total` are now.
    #[cold]
    pub fn sample(&mut self, now: u64, fewest: usize, total: usize) {
        let low = self.low.map_or(fewest, |low| low.min(fewest));
        let length = now.saturating_sub(self.past[KEPT - 1].end);
        self.low = (length < SHORTEST_STRETCH.max(total as u64 * 2 / 3)).then_some(low);
        if self.low.is_none() {
            self.past.rotate_left(1);
            self.past[KEPT - 1] = Stretch { end: now, low };
            self.records += usize::from(low > self.highest_low);
            self.highest_low = self.highest_low.max(low);
        }
    }

    /// Whether the lows have been rising until lately, by items that are still in use `now`.
    pub fn keep_rising(&self, now: u64, in_use: usize) -> bool {
        let last = self.past[KEPT - 1];
        let rise_since = |start: Stretch| last.low.saturating_sub(start.low);
        let time_since = |start: Stretch| now.saturating_sub(start.end);
        let is_steep_since = |start: Stretch| rise_since(start) as u64 * STEEP >= time_since(start);
        let is_long = self.records >= RECORDS_OF_A_SLOW_LEAK && in_use >= self.highest_low / 2;
        let shows_a_leak = |stretches: &[Stretch]| {
            let (first, second) = (stretches[0], stretches[1]);
            // One stretch can be low by chance, and the first can be the game's start.
            let keeps_rising = stretches.windows(3).all(|three| three[0].low < three[2].low);
            let is_steep = is_steep_since(first) && is_steep_since(second);
            first.end > 0
                && keeps_rising
                && rise_since(self.past[KEPT - 2]) > 0
                && time_since(last) * 2 <= time_since(first)
                && (is_long || is_steep && (SMALLEST_RISE..=in_use).contains(&rise_since(first)))
        };
        (FEWEST_STRETCHES..=KEPT).any(|count| shows_a_leak(&self.past[KEPT - count..]))
    }
}
