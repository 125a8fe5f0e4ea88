//! What a lane knows apart from its idle items.

use super::Store;
use super::shard::Shard;
use crate::settings::Settings;

/// Why an item stopped counting without having been recovered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Departure {
    Dropped,
    /// To another sign, or out of pooling.
    Moved,
}

/// The events that only the report asks about.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// Misses that an item was then made for.
    pub created: u64,
    /// Items lost for another reason than the pool's size.
    pub lost: u64,
    /// The most items that pre-warming has left waiting.
    pub prewarmed: usize,
    /// Whether an item was recovered here that did not come from here.
    pub adopted: bool,
}

pub struct Book<K: Store> {
    pub(super) generation: u32,
    /// A bit for each shard that has been used. The others are empty and need no locking.
    pub(super) seats: u8,
    pub(super) settings: Settings<K::Hooks>,
    /// Idle items plus items in use, so a plain take or recover leaves it alone.
    pub(super) total: usize,
    pub(super) peak: usize,
    pub(super) misses: u64,
    pub(super) mismatches: u64,
    pub(super) discarded: u64,
    pub(super) dropped: u64,
    pub(super) ignored: u64,
    pub(super) history: History,
}

impl<K: Store> Book<K> {
    pub(super) fn new(generation: u32) -> Self {
        Self {
            generation,
            seats: 0,
            settings: Settings::default(),
            total: 0,
            peak: 0,
            misses: 0,
            mismatches: 0,
            discarded: 0,
            dropped: 0,
            ignored: 0,
            history: History::default(),
        }
    }

    /// Notes that the shard at `seat` is used, and gives it the present settings.
    pub(super) fn enrol(&mut self, seat: usize, shard: &mut Shard<K>) {
        self.seats |= 1 << seat;
        if shard.generation != self.generation {
            shard.generation = self.generation;
            shard.hooks = self.settings.hooks.as_deref().cloned().map(K::Hooks::from);
        }
    }

    pub fn miss(&mut self, others_wait: bool) {
        self.misses += 1;
        self.mismatches += u64::from(others_wait);
    }

    pub fn depart(&mut self, why: Departure) {
        self.total -= 1;
        self.history.lost += 1;
        self.dropped += u64::from(why == Departure::Dropped);
    }

    /// Counts an item that `keep_if` turned away.
    pub fn refuse(&mut self) {
        self.discarded += 1;
        self.history.lost += 1;
    }

    /// A new item answers a miss, whether a factory made it or the caller did and recovers it.
    pub(super) fn answer_miss(&mut self) {
        self.history.created = self.misses.min(self.history.created + 1);
    }
}
