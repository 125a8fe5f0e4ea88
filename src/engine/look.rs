//! Reading the counts, and resetting them. Nothing here moves an item or runs user code.

use std::cell::Cell;
use std::sync::Arc;

use super::history::{History, SiteCount};
use super::item_type::ItemType;
use super::kind::{Kind, OwnedKind, SharedKind};
use super::registry::{EarlyMisses, Entry, each_lane, early};
use super::stock::Weights;
use crate::stats::Stats;

thread_local! {
    /// The storage of the last list of signs, so that a list made each frame allocates nothing.
    static SPARE: Cell<Vec<Arc<str>>> = const { Cell::new(Vec::new()) };
}

/// The signs of all owned items and of this thread's shared ones, sorted.
pub struct Signs(Vec<Arc<str>>);

impl Signs {
    pub fn now() -> Self {
        let mut signs = SPARE.try_with(Cell::take).unwrap_or_default();
        each_lane!(None, |entry| signs.push(Arc::clone(&entry.name.sign)));
        signs.shrink_to(4 * signs.len());
        signs.sort_unstable();
        signs.dedup();
        Self(signs)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|sign| &**sign)
    }
}

impl Drop for Signs {
    fn drop(&mut self) {
        self.0.clear();
        _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.0)));
    }
}

/// The idle items of a sign: of one type, or of all.
pub fn idle(sign: &str, only: Option<ItemType>) -> usize {
    let mut sum = 0;
    each_lane!(Some(sign), |entry| if only.is_none_or(|only| only.tag() == entry.tag) {
        sum += entry.lane.stock.idle();
    });
    sum
}

/// The items of all signs, idle or in use.
pub(super) fn all_items() -> usize {
    let mut sum = 0;
    each_lane!(None, |entry| sum += entry.lane.stock.total());
    sum
}

pub fn stats(sign: &str) -> Stats {
    let mut sum = Stats::default();
    each_lane!(Some(sign), |entry| sum.add(entry.lane.lock().stats()));
    sum
}

/// The counts of one type and kind.
pub fn stats_of<K: Kind>(sign: &str, item_type: ItemType) -> Stats {
    K::read(|table| Some(table.find(sign, item_type.tag())?.lock().stats()))
        .flatten()
        .unwrap_or_default()
}

/// Starts the counts of every sign afresh.
pub fn reset_all_stats() {
    OwnedKind::early_misses(|all| *all = EarlyMisses::new());
    SharedKind::early_misses(|all| *all = EarlyMisses::new());
    Signs::now().iter().for_each(reset_stats);
}

pub fn reset_stats(sign: &str) {
    early::forget::<OwnedKind>(sign);
    early::forget::<SharedKind>(sign);
    each_lane!(Some(sign), |entry| entry.lane.lock().reset_stats());
}

/// All that is known of how one type was used under a sign.
pub struct Survey {
    pub item_type: ItemType,
    pub is_shared: bool,
    pub is_weighed: bool,
    pub label: Option<Arc<str>>,
    pub max_idle: usize,
    pub stats: Stats,
    pub history: History,
    pub sites: Vec<SiteCount>,
    pub weights: Weights,
}

pub fn survey(sign: &str) -> Vec<Survey> {
    fn of<K: Kind>(Entry { item_type, lane, .. }: &Entry<K>) -> Survey {
        let locked = lane.lock();
        let (stats, sites, notes) = (locked.stats(), lane.sites.counts(), lane.notes());
        Survey {
            item_type: *item_type,
            is_shared: K::IS_SHARED,
            is_weighed: locked.whole.plate().hooks.as_ref().is_some_and(|it| it.has().weigh),
            label: notes.label.clone(),
            max_idle: lane.stock.cap(),
            stats,
            history: notes.history.clone(),
            sites,
            weights: locked.whole.weights(locked.item_size()),
        }
    }
    let mut surveys = Vec::new();
    each_lane!(Some(sign), |entry| surveys.push(of(entry)));
    surveys
}
