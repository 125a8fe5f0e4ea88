//! What the counts of one type say about a game, for the remarks and the sizes alike.

use crate::engine::bulk::Survey;

/// Fewer new items than this, all still in use, are more likely a small pool than a leak.
pub(super) const SMALLEST_LEAK: u64 = 64;

impl Survey {
    pub(super) fn type_name(&self) -> String {
        let name = self.item_type.name();
        if self.is_shared { format!("Shared<{name}>") } else { name.into() }
    }

    /// False for a type that was only asked for.
    pub(super) fn held_items(&self) -> bool {
        self.stats.total + self.stats.peak_in_use + self.history.prewarmed > 0
            || self.history.adopted > 0
    }

    pub(super) fn is_taken(&self) -> bool {
        self.stats.hits + self.stats.misses > 0
    }

    /// The items that were made during play because a take had missed.
    pub(super) fn created(&self) -> u64 {
        let grown = self.history.grown;
        (self.stats.created - grown).min(self.stats.misses) + grown
    }

    pub(super) fn none_came_back(&self) -> bool {
        self.stats.in_use as u64 >= self.stats.hits + self.history.entered
    }

    /// Many items in use are healthy by themselves. A leak also keeps the pool making new ones.
    pub(super) fn leaks(&self) -> bool {
        let Self { stats, history, .. } = self;
        let unexplained = self.created().saturating_sub(history.lost).min(stats.in_use as u64);
        let is_total = unexplained >= SMALLEST_LEAK && self.none_came_back();
        is_total || self.created() > 0 && self.keeps_rising
    }

    /// Whether play had to create items in a pool that nobody had pre-warmed.
    pub(super) fn started_cold(&self) -> bool {
        self.created() > 0 && self.history.prewarmed == 0
    }

    pub(super) fn were(&self, count: u64) -> String {
        let (items, were) = if count == 1 { ("item", "was") } else { ("items", "were") };
        format!("{count} {items} of {} {were}", self.type_name())
    }
}
