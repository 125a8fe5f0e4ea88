//! The size that a pool should have next time.

use crate::engine::bulk::Survey;

/// A pool is too large from this many times its peak, plus `OVERSIZE_MARGIN`.
const OVERSIZE_FACTOR: usize = 3;
/// Keeps small pools, where a few spare items cost nothing, out of the remarks.
const OVERSIZE_MARGIN: usize = 16;

impl Survey {
    /// The peak, with the items that were made by hand and so counted only once recovered.
    pub(super) fn demand(&self) -> usize {
        self.stats.peak_in_use.max(self.history.demand)
    }

    /// The most idle items that are of any use.
    pub(super) fn plenty(&self) -> usize {
        self.demand().saturating_mul(OVERSIZE_FACTOR).saturating_add(OVERSIZE_MARGIN)
    }

    /// The size that this round began with.
    fn loaded(&self) -> usize {
        self.history.load.map_or(self.history.prewarmed, |load| load.count.min(self.max_idle))
    }

    pub(super) fn was_learned(&self) -> bool {
        self.history.load.is_some_and(|load| load.is_learned)
    }

    /// The quarter is for a play-through that is busier than this one. A lone item, such as a boss, is
    /// likely to stay alone.
    pub(super) fn wanted(&self) -> usize {
        let demand = self.demand();
        if demand == 1 { 1 } else { demand + demand.div_ceil(4) }
    }

    /// Whether the items of an earlier round are still out, and none of this one came back either.
    pub(super) fn piles_up(&self) -> bool {
        self.history.supply > self.history.prewarmed && self.none_came_back()
    }

    /// Whether the round gives no reason to change the size that it began with.
    pub(super) fn keeps_its_size(&self) -> bool {
        let is_enough = self.created() == 0 && self.loaded() <= self.plenty();
        // A game that takes items until there are none would use any number.
        let takes_all = self.stats.misses > 0 && self.loaded() >= self.demand();
        let is_settled = is_enough && (self.was_learned() || takes_all);
        // The peak of a leak only tells how long the game ran.
        let tells_nothing =
            self.leaks() || self.piles_up() || !self.is_taken() && self.history.load.is_some();
        is_settled || tells_nothing
    }

    pub(super) fn suggested_prewarm(&self) -> usize {
        let loaded = self.loaded();
        // One quiet round must not undo what the busy ones have taught.
        let least = if self.was_learned() { loaded - loaded / 4 } else { 0 };
        if self.keeps_its_size() { loaded } else { self.wanted().max(least) }
    }

    /// A pool that this round did not use keeps its size, however the user filled it.
    pub(super) fn size_to_save(&self) -> usize {
        if self.is_taken() { self.suggested_prewarm() } else { self.loaded() }
    }
}
