//! One thread's stack of a lane's idle items.

use super::Store;
use crate::settings::Step;

/// What a shard may do on its own.
#[derive(Clone, Copy)]
pub enum Credit {
    Slack,
    Room,
}

/// With its lock, one cache line.
///
/// Between `floor` and `limit` the stack moves without the rest of the lane knowing. The lane sets
/// the floors so that no such take can pass the peak, and the limits so that no such recover can
/// pass the cap.
pub struct Shard<K: Store> {
    pub(super) items: Vec<K::Idle>,
    /// This shard's own copy, so that threads do not contend for one reference count.
    pub(super) hooks: Option<K::Hooks>,
    pub(super) hits: u64,
    floor: usize,
    limit: u32,
    /// The lane's, or 0 while `hooks` may be out of date.
    pub(super) generation: u32,
}

impl<K: Store> Default for Shard<K> {
    fn default() -> Self {
        Self { items: Vec::new(), hooks: None, hits: 0, floor: 0, limit: 0, generation: 0 }
    }
}

impl<K: Store> Shard<K> {
    /// How many takes this shard can serve on its own.
    #[inline(always)]
    pub fn slack(&self) -> usize {
        self.items.len().saturating_sub(self.floor)
    }

    /// How many recovers this shard can accept on its own.
    #[inline(always)]
    pub fn room(&self) -> usize {
        (self.limit as usize).saturating_sub(self.items.len())
    }

    #[inline(always)]
    pub(super) fn credit(&self, credit: Credit) -> usize {
        match credit {
            Credit::Slack => self.slack(),
            Credit::Room => self.room(),
        }
    }

    pub(super) fn grant(&mut self, slack: usize, room: usize) {
        let len = self.items.len();
        self.floor = len.saturating_sub(slack);
        self.limit = u32::try_from(len.saturating_add(room)).unwrap_or(u32::MAX);
    }

    /// The hooks, if a take or a recover (as `step` says) has any to run.
    #[inline(always)]
    pub fn hooks_for(&self, step: Step) -> Option<&K::Hooks> {
        self.hooks.as_ref().filter(|hooks| hooks.affects(step))
    }

    /// Takes the top item, if this shard can serve it on its own and `accept` does not hand it back.
    #[inline(always)]
    pub fn pop<T>(&mut self, accept: impl FnOnce(K::Idle) -> Result<T, K::Idle>) -> Option<T> {
        if self.slack() == 0 {
            return None;
        }
        match accept(self.items.pop()?) {
            Ok(item) => {
                self.hits += 1;
                Some(item)
            }
            Err(idle) => {
                self.items.push(idle);
                None
            }
        }
    }

    /// Takes back an item that the lane counts as in use. There must be room.
    #[inline(always)]
    pub fn push(&mut self, idle: K::Idle) {
        debug_assert!(self.room() > 0);
        self.items.push(idle);
    }

    /// Moves the older half of `victim`'s items to this empty shard, or all where that spares an
    /// allocation. A newcomer allocates rather than strip a shard whose own thread takes too.
    pub(super) fn steal_from(&mut self, victim: &mut Self) {
        let half = victim.items.len().div_ceil(2);
        let capacity = self.items.capacity();
        if capacity >= half || (capacity == 0 && victim.hits > 0) {
            self.items.extend(victim.items.drain(..half));
        } else {
            std::mem::swap(&mut self.items, &mut victim.items);
        }
    }

    /// Takes over half of `lender`'s credit. Slack comes with items, if this shard has none.
    ///
    /// The two shards' slack and room add up as before, so the lane need not know.
    pub(super) fn borrow_from(&mut self, lender: &mut Self, credit: Credit) {
        let (slack, room) = (lender.slack(), lender.room());
        let (own_slack, own_room) = (self.slack(), self.room());
        match credit {
            Credit::Slack => {
                if self.items.is_empty() {
                    self.steal_from(lender);
                }
                // Slack is of no use beyond a shard's items.
                self.grant(slack - lender.items.len().min(slack / 2), own_room);
                lender.grant(slack - self.slack(), room);
            }
            Credit::Room => {
                self.grant(own_slack, room.div_ceil(2));
                lender.grant(slack, room / 2);
            }
        }
    }

    /// Detaches all but the oldest `keep` items, and the storage that they needed.
    pub(super) fn split_off(&mut self, keep: usize) -> Vec<K::Idle> {
        let mut rest = std::mem::take(&mut self.items);
        self.items = rest.drain(..keep.min(rest.len())).collect();
        rest
    }
}

#[cfg(all(test, not(laya_pool_loom)))]
mod tests {
    use super::*;
    use crate::kind::Global;

    /// Of a shard: its items, slack and room.
    type Share = (usize, usize, usize);

    fn shard((len, slack, room): Share, hits: u64) -> Shard<Global> {
        let mut shard = Shard::<Global> { hits, ..Shard::default() };
        (0..len).for_each(|_| shard.items.push(Box::new(())));
        shard.grant(slack, room);
        shard
    }

    fn borrow(own: Share, lender: Share, lender_hits: u64, credit: Credit) -> [Share; 2] {
        let (mut own, mut lender) = (shard(own, 0), shard(lender, lender_hits));
        own.borrow_from(&mut lender, credit);
        [own, lender].map(|shard| (shard.items.len(), shard.slack(), shard.room()))
    }

    #[test]
    fn a_newcomer_halves_a_taker_and_strips_a_loader() {
        assert_eq!(borrow((0, 0, 1), (9, 7, 3), 1, Credit::Slack), [(5, 4, 1), (4, 3, 3)]);
        assert_eq!(borrow((0, 0, 1), (9, 7, 3), 0, Credit::Slack), [(9, 7, 1), (0, 0, 3)]);
    }

    #[test]
    fn slack_that_the_borrower_cannot_use_stays_with_the_lender() {
        assert_eq!(borrow((1, 0, 0), (9, 7, 3), 1, Credit::Slack), [(1, 1, 0), (9, 6, 3)]);
    }

    #[test]
    fn borrowing_room_moves_neither_items_nor_slack() {
        assert_eq!(borrow((2, 1, 0), (9, 7, 3), 1, Credit::Room), [(2, 1, 2), (9, 7, 1)]);
    }
}
