//! What a pool tells its user: its counts, and the outcome of a recover.

/// The counts of one sign or one [`Pool`](crate::Pool), from [`stats`](crate::stats()).
///
/// Owned items are counted over all threads, shared items on the calling thread. With the feature `serde`,
/// the counts serialise.
///
/// ```
/// use laya_pool::{get_item_by_class, prewarm, stats};
///
/// prewarm("spark", 3, u32::default);
/// let spark = get_item_by_class::<u32>("spark");
/// let counts = stats("spark");
/// assert_eq!((counts.idle, counts.in_use, counts.total, counts.hits), (2, 1, 3, 1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Stats {
    /// Items that wait in the pool.
    pub idle: usize,
    /// Items that were taken, and neither recovered nor dropped since.
    pub in_use: usize,
    /// `idle + in_use`.
    pub total: usize,
    /// The most items that were in use at once. If a sign has several classes, their peaks are added up.
    pub peak_in_use: usize,
    /// Takes that reused an item.
    pub hits: u64,
    /// Takes that found no item to reuse.
    pub misses: u64,
    /// Items that the pool turned away, because it was full, `keep_if` refused them, or they were
    /// [discarded](crate::Shared::discard).
    pub discarded: u64,
    /// Items that were dropped while in use, instead of being recovered.
    pub dropped: u64,
    /// Recovers that did nothing: the item was already recovered, or the weak handle or lease was dead.
    pub ignored: u64,
    /// Misses that may come from asking for the wrong type. While one type under the sign has idle items,
    /// this is the sum of the misses of the types that have none. Otherwise it is 0.
    pub mismatches: u64,
    /// Items that were made during play: for a miss, or by `grow_by`. An item that your own code made counts
    /// when you recover it. Pre-warmed items do not count, nor do those that you add before the first take.
    pub created: u64,
    /// Items in use that wait for a timer, from [`recover_after`](crate::shared::recover_after) or a
    /// spawner's `despawn_after`.
    pub scheduled: usize,
}

impl Stats {
    /// The share of takes that reused an item, from 0 to 1, or `None` before the first take.
    ///
    /// ```
    /// use laya_pool::{get_item_by_class, recover, stats};
    ///
    /// recover("spark", get_item_by_class::<u32>("spark"));
    /// recover("spark", get_item_by_class::<u32>("spark"));
    /// assert_eq!(stats("spark").hit_rate(), Some(0.5));
    /// ```
    pub fn hit_rate(&self) -> Option<f64> {
        let takes = self.hits + self.misses;
        (takes > 0).then(|| self.hits as f64 / takes as f64)
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.mismatches += other.mismatches;
        self.created += other.created;
        self.scheduled += other.scheduled;
        self.idle += other.idle;
        self.in_use += other.in_use;
        self.total += other.total;
        self.peak_in_use += other.peak_in_use;
        self.hits += other.hits;
        self.misses += other.misses;
        self.discarded += other.discarded;
        self.dropped += other.dropped;
        self.ignored += other.ignored;
    }
}

/// What became of an item that was recovered. Most callers need not look.
///
/// ```
/// use laya_pool::{Recovered, Shared, recover};
///
/// let node = Shared::new(7);
/// assert_eq!(recover("node", &node), Recovered::Kept);
/// assert_eq!(recover("node", &node), Recovered::Ignored);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Recovered {
    /// It waits in the pool. A recover that is made many hooks deep gives this too. That one is
    /// queued, and finished before the outermost call returns.
    Kept,
    /// The pool let it go: the pool was full or refused it, or the item had no sign to return to.
    Discarded,
    /// Nothing happened: it was already recovered, or the weak handle or lease was dead.
    Ignored,
    /// A [`Pool`](crate::Pool) was given another sign's item. An owned item went back to its own
    /// sign, and a shared one is as it was.
    Foreign,
}
