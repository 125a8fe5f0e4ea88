//! The way to a lane, and to the calling thread's shard of it.

use std::cell::Cell;
use std::ops::Deref;
use std::sync::atomic::Ordering;

use super::book::Book;
use super::lane::Guard;
use super::lock::{Visit, visit_each};
use super::shard::{Credit, Shard};
use super::{Lane, Lock, Locked, ShardCell, Stamp, Store};

/// A pointer to a lane and to one of its shards.
pub trait LanePtr<K: Store>: Clone + Deref<Target = Lane<K>> {
    /// Makes a lane.
    fn new() -> Self;

    /// Points to the calling thread's shard. Threads that only count need no seat.
    fn seated(self) -> Self;

    fn own_cell(&self) -> &ShardCell<K>;

    /// Copies a cell's content, or moves it out where a copy would need counting.
    fn check_out(cell: &Cell<Option<Route<K>>>) -> Option<Route<K>>;

    /// Undoes `check_out`.
    fn check_in(cell: &Cell<Option<Route<K>>>, route: Route<K>);
}

/// A way to one generation of a lane. Its locks return `None` once that generation has ended.
pub struct Route<K: Store> {
    lane: K::LanePtr,
    pub stamp: Stamp,
}

impl<K: Store> Clone for Route<K> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { lane: self.lane.clone(), stamp: self.stamp }
    }
}

impl<K: Store<LanePtr: Copy>> Copy for Route<K> {}

impl<K: Store> Route<K> {
    pub(super) fn new(lane: K::LanePtr, stamp: Stamp) -> Self {
        Self { lane, stamp }
    }

    /// Makes `shard` lead to the calling thread's own.
    pub fn seated(self) -> Self {
        Self { lane: self.lane.seated(), stamp: self.stamp }
    }

    /// Whether the lane's settings are those with this serial. It takes no lock.
    #[inline(always)]
    pub fn has_settings(&self, serial: u64) -> bool {
        self.lane.serial.load(Ordering::Relaxed) == serial
    }

    #[inline(always)]
    fn is_current(&self, shard: &Shard<K>) -> bool {
        shard.generation == self.stamp.generation()
    }

    /// Locks the thread's shard, unless that means waiting or the thread has yet to join.
    #[inline(always)]
    pub fn try_shard(&self) -> Option<Guard<'_, K, Shard<K>>> {
        self.lane.own_cell().0.try_lock().filter(|shard| self.is_current(shard))
    }

    /// Locks the thread's shard.
    #[inline(always)]
    pub fn shard(&self) -> Option<Guard<'_, K, Shard<K>>> {
        let mut shard = self.lane.own_cell().0.lock();
        if !self.is_current(&shard) {
            drop(shard);
            self.clone().join();
            shard = self.lane.own_cell().0.lock();
        }
        self.is_current(&shard).then_some(shard)
    }

    /// Makes the thread's shard fit for use, which holds up no other thread's.
    ///
    /// This and `borrow` take a copy, so that their callers can keep the route in registers.
    #[cold]
    #[inline(never)]
    fn join(self) {
        let seat = K::seat();
        self.note(|book| book.enrol(seat, &mut self.lane.cell(seat).0.lock()));
    }

    /// Locks the thread's shard, if it has or can borrow `count` of `credit`.
    #[inline(always)]
    pub fn shard_with(&self, count: usize, credit: Credit) -> Option<Guard<'_, K, Shard<K>>> {
        let mut shard = self.shard()?;
        if shard.credit(credit) == 0 {
            drop(shard);
            self.clone().borrow(credit);
            shard = self.shard()?;
        }
        (shard.credit(credit) >= count).then_some(shard)
    }

    /// Gets the thread's shard some credit from another that has any.
    ///
    /// Locking the whole lane stops every thread that uses it. This leaves that to the calls that
    /// are all but sure to be a miss, a new peak or an overflow.
    #[inline(never)]
    fn borrow(self, credit: Credit) {
        let own = self.lane.own_cell();
        let shards = self.lane.shards.as_ref();
        let ask = |index: usize, least: usize| {
            // The first seat is likely the game's own thread's, so it is asked last.
            let cell = &shards[shards.len() - 1 - index];
            if std::ptr::eq(own, cell) {
                return Some(Visit::Next);
            }
            let mut lender = cell.0.try_lock()?;
            if !self.is_current(&lender) || lender.credit(credit) < least {
                return Some(Visit::Next);
            }
            let mut own = own.0.try_lock()?;
            if self.is_current(&own) && own.credit(credit) == 0 {
                own.borrow_from(&mut lender, credit);
            }
            Some(Visit::Stop)
        };
        // A lender that is left with none must borrow in turn, so those that keep some come first.
        if !(0..shards.len()).any(|index| matches!(ask(index, 2), Some(Visit::Stop))) {
            visit_each(shards.len(), |index| ask(index, 1));
        }
    }

    fn book(&self) -> Option<Guard<'_, K, Book<K>>> {
        let book = self.lane.book.lock();
        (book.generation == self.stamp.generation()).then_some(book)
    }

    /// Changes a count that no shard depends on.
    pub fn note(&self, edit: impl FnOnce(&mut Book<K>)) -> Option<()> {
        self.book().map(|mut book| edit(&mut book))
    }

    /// Locks the whole lane.
    pub fn lock(&self) -> Option<Locked<'_, K>> {
        Some(Locked::new(&self.lane, self.book()?))
    }
}
