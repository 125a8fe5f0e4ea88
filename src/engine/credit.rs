//! How shards keep a lane's cap and records exact without a shared counter.
//!
//! A lane has two records: the most items in use, and the fewest idle. Its distance from each, and
//! from its cap, is credit, which is spread over the shards. A shard spends its own credit, then
//! borrows from another, and locks the whole lane only when none has any. That leaves the lane in
//! the [`Mode`] in which the next such call is likely to need no more than its own shard.

use super::Kind;
use super::lane::{Guard, Lane, State};
use super::lock::{Lock, wait_for_each};
use super::locked::Locked;
use super::shard::Shard;

/// The mark for the most items in use.
pub const PEAK: usize = 0;
/// The mark for the fewest idle items since the last trim.
pub const IDLE: usize = 1;

/// A thread that locks the whole lane this often in a row, and gains nothing, has it to itself.
const QUIET_AFTER: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The shard at this seat has all the credit, and does everything itself. The others must ask.
    Alone(usize),
    /// Shards spend credit, and borrow it from each other.
    Sharing,
    /// No shard has credit for a record, and none may gain any, so all may set that record at once.
    /// This is a first wave on several threads.
    Rising,
    Closed,
}

/// What a shard may do without asking the others.
#[derive(Clone, Copy, Default)]
pub struct Rights {
    /// For each mark: to lower it, since no other shard has credit for it.
    record: [bool; 2],
    /// To call it a miss when empty, since no other shard has items.
    miss: bool,
    /// To stop counting an item in use, which gains credit.
    depart: bool,
    /// To take an item in, which gains credit too.
    pub put: bool,
    /// To call the lane full when it has no room. Other shards lend only if this is false.
    alone: bool,
}

impl Rights {
    fn sharing(is_listed: bool) -> Self {
        Self { depart: true, put: is_listed, ..Self::default() }
    }

    pub fn of_newcomer<K: Kind>(state: &State<K>) -> Self {
        if state.mode == Mode::Sharing { Self::sharing(state.is_listed) } else { Self::default() }
    }

    fn is_sharing(self) -> bool {
        self.depart && !self.alone
    }
}

/// What a thread is about to do with its shard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Take an item, or know that there is none.
    Take,
    /// Count a new item as in use.
    Admit,
    /// Take an item in, or know that the lane is full.
    Put,
    /// Stop counting an item in use.
    Depart,
    /// As `Put`, and know how many items are idle.
    Stock,
}

/// Makes way for a take that sets a record, if the shard may do that. It is a first wave's path.
/// The shard must have an item.
pub fn set_record<K: Kind>(shard: &mut Shard<K>) -> bool {
    let top = shard.items.len() as isize;
    let is_barred = |mark: usize| !shard.rights.record[mark] && shard.marks[mark] == top;
    if shard.rights.record != [true; 2] && (is_barred(PEAK) || is_barred(IDLE)) {
        return false;
    }
    shard.lower_marks();
    true
}

impl<K: Kind> Shard<K> {
    #[inline(always)]
    fn may_pass(&self, mark: usize) -> bool {
        self.rights.record[mark] || self.credit(mark) > 0
    }

    #[inline(always)]
    pub fn allows(&self, need: Need) -> bool {
        match need {
            Need::Take if self.items.is_empty() => self.rights.miss,
            Need::Take => self.may_pass(PEAK) && self.may_pass(IDLE),
            Need::Admit => self.may_pass(PEAK),
            Need::Put => self.rights.put && (self.rights.alone || self.room() > 0),
            Need::Depart => self.rights.depart,
            Need::Stock => self.rights.put && self.rights.alone,
        }
    }

    /// Takes about half of each thing that it lacks for `need` from a lender that has at least
    /// `least` of it, and tells whether it got any. The lane's sums stay as they are.
    fn borrow_from(&mut self, lender: &mut Self, need: Need, least: usize) -> bool {
        let before = (self.items.len(), self.marks, self.cap);
        if need == Need::Take && self.items.is_empty() && lender.items.len() >= least {
            self.steal_from(lender);
        }
        let marks: &[usize] = match need {
            Need::Take => &[PEAK, IDLE],
            Need::Admit => &[PEAK],
            Need::Put | Need::Depart | Need::Stock => &[],
        };
        for &mark in marks {
            let credit = lender.credit(mark);
            if self.credit(mark) == 0 && credit >= least {
                // Credit beyond its items is of little use to the lender.
                let moved = (credit - lender.items.len().min(credit / 2)) as isize;
                self.marks[mark] -= moved;
                lender.marks[mark] += moved;
            }
        }
        if need == Need::Put && self.room() == 0 && lender.room() >= least {
            let moved = lender.room().div_ceil(2);
            self.cap += moved;
            lender.cap -= moved;
        }
        self.refresh();
        lender.refresh();
        before != (self.items.len(), self.marks, self.cap)
    }

    /// Moves the older half of `victim`'s items to this empty shard. It takes the whole stack instead
    /// if the victim's thread only loads or recovers, which makes a hand-off a tenth faster, or if
    /// that spares a warm shard an allocation.
    fn steal_from(&mut self, victim: &mut Self) {
        let half = victim.items.len().div_ceil(2);
        let capacity = self.items.capacity();
        if victim.hits > 0 && (capacity >= half || capacity == 0) {
            self.items.extend(victim.items.drain(..half));
        } else {
            std::mem::swap(&mut self.items, &mut victim.items);
        }
        let moved = self.items.len();
        self.marks = self.marks.map(|mark| mark + moved as isize);
        victim.marks = victim.marks.map(|mark| mark - moved as isize);
        self.cap += moved;
        victim.cap -= moved;
    }
}

/// A lender that is left with none must borrow in turn, so those that have this much come first.
const SPARE: usize = 2;

impl<K: Kind> Lane<K> {
    /// The number of idle items. A thread that has the lane to itself need not lock all of it.
    #[inline]
    pub fn idle(&self) -> usize {
        match K::try_own_shard(self).filter(|own| own.rights.alone && own.rights.miss) {
            Some(own) => own.items.len(),
            None => self.lock().idle(),
        }
    }

    /// Gets the thread's shard what it needs, or returns `None` if the sign was removed.
    #[inline(always)]
    pub fn obtain<'a>(&'a self, own: Guard<'a, K>, need: Need) -> Option<Guard<'a, K>> {
        if own.allows(need) { Some(own) } else { self.negotiate(own, need) }
    }

    #[cold]
    #[inline(never)]
    fn negotiate<'a>(&'a self, mut own: Guard<'a, K>, need: Need) -> Option<Guard<'a, K>> {
        let may_borrow = own.rights.is_sharing() && need != Need::Stock;
        if may_borrow && self.borrow(&mut own, need) {
            return Some(own);
        }
        // While no lock is held, the lane can be removed and come to serve another sign.
        let name = own.is_open().then(|| own.name.clone())?;
        drop(own);
        let seat = K::claim_seat();
        if may_borrow {
            self.borrow_patiently(seat, need);
            let own = self.own_shard();
            if own.name.is_twin_of(&name) && own.allows(need) {
                return Some(own);
            }
        }
        let mut lane = self.lock();
        let own = lane.join(seat);
        if !own.name.is_twin_of(&name) {
            return None;
        }
        lane.serve(seat, need);
        lane.shards[seat].take()
    }

    /// Borrows from the shards that are not busy, and that would keep some. It waits for none, since
    /// it holds one.
    fn borrow(&self, own: &mut Shard<K>, need: Need) -> bool {
        // The first seat is likely the game's own thread's, so it is asked last.
        let mut lenders = (0..K::SEATS).rev().filter_map(|seat| K::shard(self, seat)?.try_lock());
        lenders.any(|mut lender| own.borrow_from(&mut lender, need, SPARE) && own.allows(need))
    }

    /// Asks every other shard in turn. Locking the whole lane stops all its threads, so this leaves
    /// that to the calls that are all but sure to be a miss, a record or an overflow.
    fn borrow_patiently(&self, own_seat: usize, need: Need) {
        let mut is_done = false;
        wait_for_each(K::SEATS, |index| {
            let seat = K::SEATS - 1 - index;
            let lender = K::shard(self, seat).filter(|_| !is_done && seat != own_seat);
            let Some(lender) = lender else { return true };
            let Some(mut lender) = lender.try_lock() else { return false };
            let Some(mut own) = K::try_own_shard(self) else { return false };
            if own.rights.is_sharing() {
                own.borrow_from(&mut lender, need, 1);
            }
            is_done = own.allows(need) || !own.rights.is_sharing();
            true
        });
    }
}

impl<K: Kind> Locked<'_, K> {
    /// Gives the shard at `seat` what it needs, and the lane the mode that suits.
    fn serve(&mut self, seat: usize, need: Need) {
        let Some(mut own) = self.shards[seat].take() else { return };
        let mut has_borrowed = false;
        for least in [SPARE, 1] {
            for lender in self.shards_mut().rev() {
                has_borrowed |= own.borrow_from(lender, need, least);
            }
        }
        let is_record = match need {
            Need::Take => own.items.is_empty() || own.credit(PEAK) == 0 || own.credit(IDLE) == 0,
            Need::Admit => own.credit(PEAK) == 0,
            Need::Put | Need::Depart | Need::Stock => false,
        };
        self.shards[seat] = Some(own);

        let (last, times) = self.state.streak;
        let is_again = usize::from(last) == seat && !has_borrowed;
        self.state.streak = (seat as u8, if is_again { times.saturating_add(1) } else { 1 });
        if matches!(need, Need::Put | Need::Stock) {
            self.set_listed(true);
        }
        if need == Need::Stock || self.state.streak.1 >= QUIET_AFTER || self.shards().count() == 1 {
            self.state.mode = Mode::Alone(seat);
            self.share_out(self.credit());
        } else {
            self.state.mode = if is_record { Mode::Rising } else { Mode::Sharing };
            self.grant_rights();
        }
    }

    /// The lane's distance from each record.
    pub fn credit(&self) -> [usize; 2] {
        [PEAK, IDLE].map(|mark| self.shards().map(|shard| shard.credit(mark)).sum())
    }

    /// Deals the credit anew, after a change to the items, the cap or the records. One shard gets
    /// all of it, and the others borrow.
    pub fn share_out(&mut self, credit: [usize; 2]) {
        let room = self.state.settings.max_idle - self.idle();
        for shard in self.shards_mut() {
            shard.cap = shard.items.len();
            shard.marks = [shard.cap as isize; 2];
        }
        if self.state.mode == Mode::Rising {
            self.state.mode = Mode::Sharing;
        }
        let first = if let Mode::Alone(seat) = self.state.mode { seat } else { 0 };
        if let Some(shard) = self.shards[first..].iter_mut().flatten().next() {
            shard.cap += room;
            shard.marks = [PEAK, IDLE].map(|mark| shard.marks[mark] - credit[mark] as isize);
        }
        self.grant_rights();
    }

    /// Tells each shard what the mode lets it do.
    pub fn grant_rights(&mut self) {
        let (mode, is_listed) = (self.state.mode, self.state.is_listed);
        let (idle, credit) = (self.idle(), self.credit());
        for (seat, shard) in self.shards.iter_mut().enumerate() {
            let Some(shard) = shard else { continue };
            shard.rights = match mode {
                Mode::Alone(owner) if owner == seat => {
                    let frozen = idle - shard.items.len();
                    self.lane.counts().frozen = frozen;
                    let miss = frozen == 0;
                    Rights { record: [true; 2], miss, alone: true, ..Rights::sharing(is_listed) }
                }
                Mode::Sharing => Rights::sharing(is_listed),
                Mode::Rising => {
                    let record = credit.map(|credit| credit == 0);
                    Rights { record, miss: idle == 0, ..Rights::default() }
                }
                Mode::Alone(_) | Mode::Closed => Rights::default(),
            };
            shard.refresh();
        }
    }
}

#[cfg(all(test, not(laya_pool_loom)))]
mod tests {
    use super::*;
    use crate::engine::OwnedKind;

    /// Of a shard: its items, its credit for the peak, and its room.
    type Share = (usize, usize, usize);

    fn shard((len, credit, room): Share, hits: u64) -> Shard<OwnedKind> {
        let mut shard = Shard::<OwnedKind>::default();
        (0..len).for_each(|_| shard.items.push(Box::new(())));
        (shard.hits, shard.cap) = (hits, len + room);
        shard.marks[PEAK] = len as isize - credit as isize;
        shard
    }

    fn borrow(own: Share, lender: Share, lender_hits: u64, need: Need) -> [Share; 2] {
        let (mut own, mut lender) = (shard(own, 0), shard(lender, lender_hits));
        assert!(own.borrow_from(&mut lender, need, 1));
        [own, lender].map(|shard| (shard.items.len(), shard.credit(PEAK), shard.room()))
    }

    #[test]
    fn a_newcomer_halves_a_taker_and_strips_a_loader() {
        assert_eq!(borrow((0, 0, 1), (9, 7, 3), 1, Need::Take), [(5, 4, 1), (4, 3, 3)]);
        assert_eq!(borrow((0, 0, 1), (9, 7, 3), 0, Need::Take), [(9, 7, 1), (0, 0, 3)]);
    }

    #[test]
    fn borrowing_room_moves_neither_items_nor_other_credit() {
        assert_eq!(borrow((2, 1, 0), (9, 7, 3), 1, Need::Put), [(2, 1, 2), (9, 7, 1)]);
    }
}
