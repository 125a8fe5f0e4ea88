//! All that a pool knows besides its items. It is the same for both kinds.

use std::sync::Arc;

use super::history::{History, Load};
use crate::engine::util::{LastingType, Site};

pub struct Books {
    pub item_type: LastingType,
    /// The most items that may be idle. It is 0 once the sign is removed.
    pub cap: usize,
    /// The lowest cap of the class's traits. No more items than that can be idle here either.
    pub cap_of_traits: usize,
    pub initial_size: usize,
    /// The name that a private pool was given.
    pub private_name: Option<Arc<str>>,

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

    /// What the last plan asked for. A clear forgets it.
    pub load: Option<Load>,

    pub sites: Vec<Site>,
    pub history: History,
}

impl Books {
    pub fn new(item_type: LastingType) -> Self {
        Self {
            item_type,
            cap: usize::MAX,
            cap_of_traits: usize::MAX,
            initial_size: 0,
            private_name: None,
            total: 0,
            peak: 0,
            unneeded: 0,
            fresh: 0,
            away: 0,
            holds: 0,
            load: None,
            sites: Vec::new(),
            history: History::default(),
        }
    }

    /// The number of idle items that `trim_unused` must leave.
    pub fn kept_through_trims(&self) -> usize {
        let loaded = self.load.filter(|load| load.keeps_through_trims).map_or(0, |load| load.count);
        self.initial_size.max(loaded)
    }
}
