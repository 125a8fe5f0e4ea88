//! What the report needs to know of a pool, besides its counts, since those were last reset.

use std::sync::Arc;

use super::lows::Lows;

/// The entry of the plan that last filled a pool.
#[derive(Clone, Copy)]
pub struct Load {
    pub count: usize,
    /// Whether the count came from a report.
    pub is_learned: bool,
    pub keeps_through_trims: bool,
}

#[derive(Clone, Default)]
pub struct History {
    /// The discarded items that `keep_if` or a panic in a hook turned away.
    pub refused: u64,
    /// Whether `keep_if` has undone a take. That shows that play has begun, as a hit or a miss does.
    pub has_undone_take: bool,
    /// Items that came into use without a hit, or were in use at the reset.
    pub entered: u64,
    /// The further items that `grow_by` made.
    pub grown: u64,
    /// Items that the pool lost for any reason but being full.
    pub lost: u64,
    /// Idle items that a clear, a truncation, a lower cap or a `retain` destroyed, and the pre-warmed
    /// ones that a trim did.
    pub cleared: u64,
    /// The most items that pre-warming has left idle.
    pub prewarmed: usize,
    /// The most items that the pool has had after pre-warming, including those in use.
    pub supply: usize,
    pub load: Option<Load>,
    /// Items that were recovered here, but came from elsewhere.
    pub adopted: u64,
    /// The sign that the last adopted item came from, if it had one.
    pub source: Option<Arc<str>>,
    /// The most items that the pool has had when one that was made by hand arrived after a miss. It
    /// stands in for the peak, which misses such items since they are not counted while in use.
    pub demand: usize,
    /// How often the thread's clock had ticked when the pool got its first timer.
    pub first_timer: Option<u64>,
    pub lows: Lows,
}

impl History {
    pub fn starting_with(idle: usize, in_use: usize, load: Option<Load>) -> Self {
        Self {
            prewarmed: idle,
            supply: idle + in_use,
            entered: in_use as u64,
            load,
            ..Self::default()
        }
    }

    /// Adds the history of one more class that is taken as the same trait.
    pub fn add(&mut self, other: &Self) {
        self.refused += other.refused;
        self.entered += other.entered;
        self.grown += other.grown;
        self.lost += other.lost;
        self.cleared += other.cleared;
        self.prewarmed += other.prewarmed;
        self.supply += other.supply;
        self.adopted += other.adopted;
        self.demand += other.demand;
        self.load = self.load.or(other.load);
        self.first_timer = self.first_timer.or(other.first_timer);
        self.source = self.source.take().or(other.source.clone());
    }

    /// Counts the items that a trim destroyed, which left the pool with `total`.
    pub fn trim(&mut self, count: usize, total: usize) {
        let prewarmed = count.min(self.supply.saturating_sub(total)).min(self.prewarmed);
        self.cleared += prewarmed as u64;
        self.lost += (count - prewarmed) as u64;
    }
}
