//! Trimming the idle items of all pools to a budget in bytes.

use std::cmp::Reverse;

use super::bulk::until_settled;
use super::kind::Kind;
use super::registry::{Entry, each_lane};
use super::span;
use super::stock::Age;
use super::ticket::Hold;
use crate::panics::Panics;

/// A trim answers a warning of low memory, so it lists only this many items at a time to destroy.
const BATCH: usize = 16 * 1024;
/// Each batch moves the rest of its stack down, so a huge pool gets larger batches, and no more.
const MOST_BATCHES: usize = 128;

/// A lane of either kind that has idle items.
trait Pile {
    /// Destroys the oldest items until they weigh `bytes`, and returns what they weighed.
    fn shed(&self, age: Age, bytes: usize, panics: &mut Panics) -> usize;
}

impl<K: Kind> Pile for Hold<K> {
    fn shed(&self, age: Age, bytes: usize, panics: &mut Panics) -> usize {
        span!("trim", self.sign());
        // The number is fixed at the start, so that a hook which refills the pool cannot keep it going.
        let (mut left, mut freed, mut items) = (self.lane().stock.idle(), 0_usize, Vec::new());
        let batch = BATCH.max(left / MOST_BATCHES);
        while left > 0 && freed < bytes {
            let mut lane = self.lane().lock();
            let (most, size) = (batch.min(left), lane.item_size());
            freed =
                freed.saturating_add(lane.whole.shed(age, most, bytes - freed, size, &mut items));
            // Shrinking may copy the items that stay.
            if lane.whole.idle() <= BATCH && !items.is_empty() {
                lane.whole.shrink();
            }
            let mut notes = lane.lane.notes();
            notes.history.cleared += items.len() as u64;
            notes.trimmed += items.len();
            drop(notes);
            let mut evicted = lane.evicted(items);
            drop(lane);
            let count @ 1.. = evicted.destroy(panics) else { break };
            (left, items) = (left - count, evicted.items);
        }
        freed
    }
}

/// Returns the bytes freed.
pub fn trim_to(budget: usize) -> usize {
    fn pile<K: Kind>(entry: &Entry<K>) -> Option<(usize, Box<dyn Pile>)> {
        let lane = entry.lane.lock();
        let bytes = lane.whole.bytes(lane.item_size());
        (bytes > 0).then(|| (bytes, Box::new(entry.hold()) as _))
    }
    until_settled(|panics| {
        let mut piles = Vec::new();
        each_lane!(None, |entry| piles.extend(pile(entry)));
        let total = piles.iter().map(|pile| pile.0).fold(0, usize::saturating_add);
        let (excess, mut freed) = (total.saturating_sub(budget), 0_usize);
        piles.sort_unstable_by_key(|pile| Reverse(pile.0));
        for age in [Age::Unused, Age::Any] {
            for (_, pile) in &piles {
                if freed < excess {
                    freed = freed.saturating_add(pile.shed(age, excess - freed, panics));
                }
            }
        }
        piles.into_iter().for_each(|pile| panics.drop(pile));
        freed
    })
}
