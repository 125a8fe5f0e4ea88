//! A lane's history is what has happened in it. The counts and the report are made from that.

use std::panic::Location;
use std::sync::Arc;

use super::load::Load;
use super::lows::Lows;

/// These are the events since the counts were last reset.
#[derive(Clone, Default)]
pub struct History {
    pub hits: u64,
    /// This counts the hits whose item `keep_if` then refused.
    pub false_hits: u64,
    pub misses: u64,
    pub discarded: u64,
    /// This is the part of `discarded` that `keep_if` or a panic in a hook turned away.
    pub refused: u64,
    pub dropped: u64,
    pub ignored: u64,
    /// This counts the items that came into use without a hit, or were in use at the reset.
    pub entered: u64,
    /// This counts the items that a factory made for a miss, or that the user made by hand during
    /// play.
    pub made: u64,
    /// This counts the further items that `grow_by` made.
    pub grown: u64,
    /// This counts the items that the lane lost for any reason but being full.
    pub lost: u64,
    /// This counts the idle items that a clear, a truncation, a lower cap or a `retain` destroyed,
    /// and the pre-warmed ones that a trim did.
    pub cleared: u64,
    /// This is the most items that pre-warming has left idle.
    pub prewarmed: usize,
    /// This is the most items that the lane has had after pre-warming, including those in use.
    pub supply: usize,
    pub load: Option<Load>,
    /// This counts the items that were recovered here, but came from elsewhere.
    pub adopted: u64,
    /// This is the sign that the last adopted item came from, or `None` if it had no sign.
    pub source: Option<Arc<str>>,
    /// Items made by hand are not counted while in use, so the peak misses them. This stands in for
    /// it: the most items that the lane has had when such an item arrived after a miss.
    pub demand: usize,
    /// This is how often the thread's clock had ticked when the lane got its first timer.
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
        self.made += other.made;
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

    /// Counts the `hits` that came before a miss. During those, at most `height` of the lane's
    /// `total` items were idle at once.
    pub fn run_dry(&mut self, hits: u64, height: usize, total: usize) {
        self.hits += hits;
        self.lows.sample(self.hits + self.made, total.saturating_sub(height), total);
    }

    /// Counts a factory's item that a take hands out.
    #[inline]
    pub fn admit(&mut self) {
        self.entered += 1;
        self.made += 1;
    }

    /// Counts the recover of an item that came from the sign `source`.
    pub fn adopt(&mut self, source: Option<Arc<str>>) {
        (self.adopted, self.source) = (self.adopted + 1, source);
    }

    /// Counts an item that the user made by hand during play, and now recovers. The sign has had
    /// so many `misses`, and the lane has `total` items without this one.
    pub fn make_by_hand(&mut self, misses: u64, total: usize) {
        if self.made < misses {
            self.demand = self.demand.max(total + 1);
        }
        self.made += 1;
    }

    /// Counts an item that was dropped while in use.
    #[inline]
    pub fn count_drop(&mut self) {
        self.dropped += 1;
        self.lost += 1;
    }

    /// Counts an item that did not fit.
    pub fn overflow(&mut self) {
        self.discarded += 1;
    }

    /// Counts an item that `keep_if` or a panic in a hook turned away.
    pub fn refuse(&mut self) {
        self.refused += 1;
        self.discard();
    }

    /// Counts an item that was let go although there was room for it.
    pub fn discard(&mut self) {
        self.discarded += 1;
        self.lost += 1;
    }

    /// Counts the items that a trim destroyed, which left the lane with `total`.
    pub fn trim(&mut self, count: usize, total: usize) {
        let prewarmed = count.min(self.supply.saturating_sub(total)).min(self.prewarmed);
        self.cleared += prewarmed as u64;
        self.lost += (count - prewarmed) as u64;
    }

    /// Counts a pre-warmed item, which brought the lane to these sizes.
    #[inline]
    pub fn prewarm(&mut self, idle: usize, total: usize) {
        self.prewarmed = self.prewarmed.max(idle);
        self.supply = self.supply.max(total);
    }
}

/// This says what became of the items that one place in the user's code took. Only the feature
/// `track-sites` makes these.
#[derive(Clone, Copy)]
pub struct SiteCount {
    pub at: &'static Location<'static>,
    pub in_use: u64,
    pub dropped: u64,
}
