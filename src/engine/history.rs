//! What has happened in a lane, for its counts and the report.

use std::panic::Location;
use std::sync::Arc;

use super::load::Load;
use super::lows::Lows;

/// The events since the counts were last reset.
#[derive(Clone, Default)]
pub struct History {
    pub hits: u64,
    /// Hits whose item `keep_if` then refused.
    pub false_hits: u64,
    pub misses: u64,
    /// Misses from before the sign was registered, which its counts leave out.
    pub early_misses: u64,
    pub mismatches: u64,
    pub discarded: u64,
    pub dropped: u64,
    pub ignored: u64,
    /// Recovers through a weak handle that was never set.
    pub unset_handles: u64,
    /// Items that came into use in another way than by a hit, or were in use at the reset.
    pub entered: u64,
    /// Misses that an item was then made for.
    pub created: u64,
    /// Further items that `grow_by` made.
    pub grown: u64,
    /// Items lost for another reason than the pool's size.
    pub lost: u64,
    /// Idle items that a clear, a truncation or a `retain` destroyed, and pre-warmed ones that a
    /// trim did.
    pub cleared: u64,
    /// The most items that pre-warming has left waiting.
    pub prewarmed: usize,
    /// The most items that the lane has had after pre-warming, with those in use.
    pub supply: usize,
    pub load: Option<Load>,
    /// Items that were recovered here, but did not come from here.
    pub adopted: u64,
    /// The sign that most of those came from, or `None` for items without one.
    pub source: Option<Arc<str>>,
    source_lead: u64,
    next_sample: u64,
    /// The most items that the lane has had just after one that was made by hand answered a miss.
    pub demand: usize,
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

    /// Counts the `hits` that a miss has ended. Meanwhile, at most `height` of `total` were idle.
    pub fn run_dry(&mut self, hits: u64, height: usize, total: usize) {
        self.hits += hits;
        self.lows.sample(self.hits + self.misses, total.saturating_sub(height), total);
    }

    /// Counts a factory's item that a take hands out.
    #[inline]
    pub fn admit(&mut self) {
        self.entered += 1;
        self.answer_miss();
    }

    /// A new item answers a miss, whether a factory made it or the caller did and recovers it.
    #[inline]
    fn answer_miss(&mut self) -> bool {
        let is_answer = self.created < self.misses + self.early_misses;
        self.created += u64::from(is_answer);
        is_answer
    }

    /// Counts a recover of an item from elsewhere. Returns `true` for the few whose source should be
    /// looked up for `note_source`, which costs as much as the recover.
    #[inline]
    pub fn adopt(&mut self, has_sign: bool, total: usize) -> bool {
        self.adopted += 1;
        if !has_sign && self.answer_miss() {
            self.demand = self.demand.max(total + 1);
        }
        self.adopted >= self.next_sample
    }

    pub fn note_source(&mut self, source: Option<Arc<str>>) {
        // A prime, so that sources which take turns are all seen.
        self.next_sample = self.adopted + 31;
        // A majority vote: a source that sends more than half of the items ends up in the lead.
        if self.source.as_ref().map(Arc::as_ptr) == source.as_ref().map(Arc::as_ptr) {
            self.source_lead += 1;
        } else if self.source_lead > 0 {
            self.source_lead -= 1;
        } else {
            (self.source, self.source_lead) = (source, 1);
        }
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

/// What became of the items that one place in the user's code took. Only `track-sites` makes these.
#[derive(Clone, Copy)]
pub struct SiteCount {
    pub at: &'static Location<'static>,
    pub in_use: u64,
    pub dropped: u64,
}
