//! All that a pool knows besides its items, grouped by who reads it. It is the same for both kinds.

use std::sync::Arc;

use super::history::{History, Load};
use crate::engine::util::{LastingType, Site};

pub struct Books {
    pub item_type: LastingType,

    // The takes, recovers and trims work with these.
    /// The items that are idle or in use.
    pub total: usize,
    /// The most items that were in use at once.
    pub peak: usize,
    /// No take has needed this many of the oldest items since the last trim.
    pub unneeded: usize,
    /// No take has ever had this many of the oldest items, which were pre-warmed.
    pub fresh: usize,
    /// Items that are neither idle nor in use, since they are being made or visited.
    pub away: usize,
    /// The calls that will come back to the pool, even if its sign is removed.
    pub holds: usize,

    pub asked: Asked,
    pub counts: Counts,
    // Only the report reads these.
    pub history: History,
    pub sites: Vec<Site>,
}

/// What builds and plans have asked of the pool.
pub struct Asked {
    /// The most items that may be idle. It is 0 once the sign is removed.
    pub cap: usize,
    /// The lowest cap of the class's traits. No more items than that can be idle here either.
    pub cap_of_traits: usize,
    pub initial_size: usize,
    /// The entry of the last plan. A clear forgets it.
    pub load: Option<Load>,
    /// The name that a private pool was given.
    pub private_name: Option<Arc<str>>,
}

/// What users read as the fields of `Stats`.
#[derive(Default)]
pub struct Counts {
    pub hits: u64,
    pub misses: u64,
    pub created: u64,
    pub discarded: u64,
    pub dropped: u64,
    pub ignored: u64,
}

impl Books {
    pub fn new(item_type: LastingType) -> Self {
        let (cap, private_name) = (usize::MAX, None);
        Self {
            item_type,
            total: 0,
            peak: 0,
            unneeded: 0,
            fresh: 0,
            away: 0,
            holds: 0,
            asked: Asked { cap, cap_of_traits: cap, initial_size: 0, load: None, private_name },
            counts: Counts::default(),
            history: History::default(),
            sites: Vec::new(),
        }
    }

    /// The number of idle items that `trim_unused` must leave.
    pub fn kept_through_trims(&self) -> usize {
        let load = self.asked.load.filter(|load| load.keeps_through_trims);
        self.asked.initial_size.max(load.map_or(0, |load| load.count))
    }

    /// The items that a factory made for a miss, or that the user made by hand during play.
    pub fn made(&self) -> u64 {
        self.counts.created - self.history.grown
    }

    /// The search for leaks tells the time by this.
    pub fn takes(&self) -> u64 {
        self.counts.hits + self.made()
    }

    /// Counts an item that `keep_if` or a panic in a hook turned away.
    pub fn refuse(&mut self) {
        self.history.refused += 1;
        self.discard();
    }

    /// Counts an item that was let go although there was room for it.
    pub fn discard(&mut self) {
        self.counts.discarded += 1;
        self.history.lost += 1;
    }
}
