//! Reading the counts, and resetting them. Nothing here moves an item or runs user code.

use std::cell::Cell;
use std::sync::Arc;

use super::family;
use super::item_type::ItemType;
use super::kind::{Kind, OwnedKind, SharedKind};
use super::registry::{EarlyMisses, Entry, each_lane, early};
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
    if let Some(tag) = only.map(ItemType::tag) {
        return family::idle::<OwnedKind>(sign, tag) + family::idle::<SharedKind>(sign, tag);
    }
    let mut sum = 0;
    each_lane!(Some(sign), |entry| sum += entry.lane.stock.idle());
    sum
}

/// The items of all signs, idle or in use.
pub(super) fn all_items() -> usize {
    let mut sum = 0;
    each_lane!(None, |entry| sum += entry.lane.stock.total());
    sum
}

pub fn stats(sign: &str) -> Stats {
    fn of<K: Kind>(entry: &Entry<K>) -> Stats {
        let stats = entry.lane.lock().stats();
        let mut has_idle = stats.idle > 0;
        if family::is_trait::<K>(entry.item_type) {
            family::each(&entry.lane, |class| has_idle |= class.stock.idle() > 0);
        }
        Stats { mismatches: if has_idle { 0 } else { stats.misses }, ..stats }
    }
    let mut sum = Stats::default();
    each_lane!(Some(sign), |entry| sum.add(of(entry)));
    Stats { mismatches: if sum.idle > 0 { sum.mismatches } else { 0 }, ..sum }
}

/// The counts of one type and kind. A trait's are those of its family, but for the idle items.
pub fn stats_of<K: Kind>(sign: &str, item_type: ItemType) -> Stats {
    let (tag, mut sum) = (item_type.tag(), Stats::default());
    K::read(|table| {
        let is_ours = |entry: &&Entry<K>| entry.tag == tag || family::is_member(&entry.lane, tag);
        table.entries_of(sign).filter(is_ours).for_each(|it| sum.add(it.lane.lock().stats()));
    });
    let idle =
        if family::is_trait::<K>(item_type) { family::idle::<K>(sign, tag) } else { sum.idle };
    Stats { idle, total: idle + sum.in_use, ..sum }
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
