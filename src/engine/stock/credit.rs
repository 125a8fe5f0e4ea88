//! With the whole stock locked, this deals credit, room and rights out to the shards.

use super::shard::{FEWEST, Need, PEAK, Rights, SPARE};
use super::state::{Mode, Whole};
use super::threads::Threads;

/// If a thread locks the whole stock this often in a row and finds nothing to borrow, the others
/// have gone quiet, and it gets the stock to itself.
const QUIET_AFTER: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Records {
    /// This is the most items that have been in use at once.
    pub peak: usize,
    /// This is the fewest items that have been idle since the last trim.
    pub fewest: usize,
}

impl<S: Threads, P: Clone, T> Whole<'_, S, P, T> {
    /// Returns how far the stock is from each record, which is the sum of its shards' credit.
    fn credit(&self) -> [usize; 2] {
        [PEAK, FEWEST].map(|mark| self.shards().map(|shard| shard.credit(mark)).sum())
    }

    pub(super) fn records(&self) -> Records {
        let credit = self.credit();
        Records { peak: self.in_use() + credit[PEAK], fewest: self.idle() - credit[FEWEST] }
    }

    /// Gives the shard at `seat` what it needs, and the stock the mode that suits.
    pub(super) fn serve(&mut self, seat: usize, need: Need) {
        let Some(mut own) = self.shards[seat].take() else { return };
        let mut has_borrowed = false;
        for least in [SPARE, 1] {
            for lender in self.shards_mut().rev() {
                has_borrowed |= own.borrow_from(lender, need, least);
            }
        }
        let is_record = match need {
            Need::Pop => own.items.is_empty() || own.credit(PEAK) == 0 || own.credit(FEWEST) == 0,
            Need::Admit => own.credit(PEAK) == 0,
            Need::Put | Need::Depart | Need::Fill => false,
        };
        self.shards[seat] = Some(own);

        let (last, times) = self.state.streak;
        let times = if last == seat && !has_borrowed { QUIET_AFTER.min(times + 1) } else { 1 };
        self.state.streak = (seat, times);
        if need == Need::Fill || times == QUIET_AFTER || self.shards().count() == 1 {
            self.state.mode = Mode::Alone(seat);
            self.deal(self.records());
        } else {
            self.state.mode = if is_record { Mode::Rising } else { Mode::Sharing };
            self.grant_rights();
        }
    }

    /// Deals credit and room anew, after a change to the items or the cap. `records` are those from
    /// before the change. One shard gets everything, and the others borrow from it later.
    pub(super) fn deal(&mut self, records: Records) {
        let (idle, in_use) = (self.idle(), self.in_use());
        let credit = [records.peak.saturating_sub(in_use), idle.saturating_sub(records.fewest)];
        let room = self.stock.cap() - idle;
        for shard in self.shards_mut() {
            (shard.cap, shard.marks) = (shard.items.len(), [shard.top(); 2]);
        }
        if self.state.mode == Mode::Rising {
            self.state.mode = Mode::Sharing;
        }
        let first = if let Mode::Alone(seat) = self.state.mode { seat } else { 0 };
        if let Some(shard) = self.shards[first..].iter_mut().flatten().next() {
            shard.cap += room;
            shard.marks = credit.map(|credit| shard.top() - credit as isize);
        }
        self.grant_rights();
    }

    /// Starts a record afresh from the stock as it is. The shards keep all their other credit.
    pub(super) fn restart(&mut self, mark: usize) {
        self.shards_mut().for_each(|shard| shard.marks[mark] = shard.top());
        self.grant_rights();
    }

    /// Tells each shard what the mode lets it do.
    pub(super) fn grant_rights(&mut self) {
        let (mode, idle, credit) = (self.state.mode, self.idle(), self.credit());
        for (seat, shard) in self.shards[..S::SEATS].iter_mut().enumerate() {
            let Some(shard) = shard else { continue };
            shard.rights = match mode {
                Mode::Alone(owner) if owner == seat => {
                    let miss = idle == shard.items.len();
                    Rights { record: [true; 2], miss, gain: true, alone: true }
                }
                Mode::Alone(_) => Rights::default(),
                Mode::Sharing => Rights::SHARING,
                Mode::Rising => {
                    let record = credit.map(|credit| credit == 0);
                    Rights { record, miss: idle == 0, ..Rights::default() }
                }
            };
            shard.refresh();
        }
    }
}
