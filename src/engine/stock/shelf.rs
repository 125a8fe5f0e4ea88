//! A shelf offers what a thread can do with only its own shard locked.

use std::sync::atomic::Ordering::Relaxed;

use super::lock::Lock;
use super::shard::{Need, PEAK, SPARE, Shard};
use super::state::Stock;
use super::sync;
use super::threads::{Held, Threads};

/// A shelf is the calling thread's shard of a stock, locked.
pub struct Shelf<'a, S: Threads, P: 'static, T: 'static> {
    stock: &'a Stock<S, P, T>,
    shard: Held<'a, S, Shard<P, T>>,
}

impl<S: Threads, P: Clone, T> Stock<S, P, T> {
    /// Locks the calling thread's shelf, unless that means waiting.
    #[inline]
    pub fn try_enter(&self) -> Option<Shelf<'_, S, P, T>> {
        if self.state.is_busy() { None } else { self.try_enter_to_put() }
    }

    /// Locks the calling thread's shelf even while another thread is waiting for the whole stock.
    ///
    /// Skipping that check saves time, and is safe for a put. A thread has only so many items to
    /// put back before it must take again, and its take does step aside.
    #[inline]
    pub fn try_enter_to_put(&self) -> Option<Shelf<'_, S, P, T>> {
        Some(Shelf { stock: self, shard: S::own(&self.shards)?.try_lock()? })
    }

    #[inline]
    pub fn enter(&self) -> Shelf<'_, S, P, T> {
        self.try_enter().unwrap_or_else(|| self.wait_to_enter())
    }

    #[cold]
    fn wait_to_enter(&self) -> Shelf<'_, S, P, T> {
        if S::own(&self.shards).is_none() {
            self.join(&self.state.lock(), S::seat());
        }
        self.try_enter().unwrap_or_else(|| sync::retry(|| self.try_enter()))
    }

    /// Counts the idle items. A thread that has the stock to itself need not lock all of it.
    pub fn idle(&self) -> usize {
        let alone = self.try_enter().filter(|shelf| shelf.shard.rights.alone);
        alone.map(|shelf| shelf.idle()).unwrap_or_else(|| self.lock().idle())
    }
}

impl<S: Threads, P: Clone, T> Shelf<'_, S, P, T> {
    #[inline]
    pub fn plate(&self) -> &P {
        &self.shard.plate
    }

    /// Returns the items on this shelf, oldest first. In a stock of one thread those are all of the
    /// items.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.shard.items
    }

    /// Gets the shelf ready for `need`. If it must be unlocked for that, its plate may change, and
    /// `is_right` says whether to go on with the new one.
    #[inline]
    pub fn obtain(self, need: Need, is_right: impl FnOnce(&P) -> bool) -> Option<Self> {
        if self.shard.allows(need) {
            return Some(self);
        }
        Some(self.negotiate(need)).filter(|shelf| is_right(shelf.plate()))
    }

    #[cold]
    #[inline(never)]
    fn negotiate(mut self, need: Need) -> Self {
        if self.shard.rights.is_sharing() && need != Need::Fill && self.borrow(need) {
            return self;
        }
        let (stock, seat) = (self.stock, S::seat());
        drop(self);
        let mut whole = stock.lock();
        whole.serve(seat, need);
        Self { stock, shard: whole.shards[seat].take().expect("a shard is never taken away") }
    }

    /// Borrows from the shards that have some to spare. It waits only briefly for each, because it
    /// holds its own shard, which that thread may be waiting for.
    fn borrow(&mut self, need: Need) -> bool {
        let (stock, own) = (self.stock, S::seat());
        // The first seat is likely the game's own thread's, so it is asked last.
        let others = (0..S::SEATS).rev().filter(|&seat| seat != own);
        let mut lenders = others.filter_map(|seat| {
            let lender = S::at(&stock.shards, seat)?;
            lender.try_lock().or_else(|| sync::try_briefly(|| lender.try_lock()))
        });
        lenders.any(|mut lender| {
            self.shard.borrow_from(&mut lender, need, SPARE) && self.shard.allows(need)
        })
    }

    /// Takes the newest item, if `is_ready` accepts it. The item then counts as in use.
    ///
    /// If the caller has not obtained `Need::Pop`, this may give `None` although the stock has an
    /// item.
    #[inline]
    pub fn pop(&mut self, is_ready: impl FnOnce(&T) -> bool) -> Option<T> {
        let shard = &mut *self.shard;
        if matches!(&*shard.items, [.., top] if !is_ready(top)) {
            return None;
        }
        if shard.items.len() <= shard.floor && (shard.items.is_empty() || !shard.may_pop()) {
            return None;
        }
        let item = shard.items.pop();
        shard.hits += 1;
        item
    }

    /// Moves the newest item that `is_ready` accepts to the top.
    #[inline]
    pub fn raise(&mut self, is_ready: impl Fn(&T) -> bool) {
        let items = &mut self.shard.items;
        if let Some(at) = items.iter().rposition(is_ready).filter(|at| at + 1 < items.len()) {
            let (item, bytes) = items.remove(at);
            items.weigh_next(bytes);
            items.push(item);
        }
    }

    /// Tells whether a pop would set a new peak. The caller must have obtained `Need::Pop`.
    #[inline]
    pub fn is_at_peak(&self) -> bool {
        self.shard.credit(PEAK) == 0
    }

    /// Returns the number of pops since the last call. The stock then no longer counts them.
    #[inline]
    pub fn collect_hits(&mut self) -> u64 {
        std::mem::take(&mut self.shard.hits)
    }

    /// Returns about the most items that the shelf has held at once since the last call.
    #[inline]
    pub fn collect_height(&mut self) -> usize {
        std::mem::take(&mut self.shard.ceiling)
    }

    /// Returns how many items the shelf can take in now. If the caller has obtained `Need::Put`, 0
    /// means that the stock is full.
    #[inline]
    pub fn room(&self) -> usize {
        if self.shard.rights.gain { self.shard.room() } else { 0 }
    }

    /// Tells whether `room` is above 0, and is usually quicker.
    #[inline]
    pub fn has_room(&mut self) -> bool {
        self.shard.items.len() < self.shard.ceiling || self.shard.may_put()
    }

    /// Counts the idle items of the whole stock. The caller must have obtained `Need::Fill`.
    #[inline]
    pub fn idle(&self) -> usize {
        self.stock.cap() - self.shard.room()
    }

    /// Counts the stock's idle items and its items in use, together.
    #[inline]
    pub fn total(&self) -> usize {
        self.stock.total.load(Relaxed)
    }

    /// Notes the weight of the item that is put or added next.
    #[inline]
    pub fn weigh_next(&mut self, bytes: usize) {
        self.shard.items.weigh_next(bytes);
    }

    /// Notes the weight of the next item, and tells whether the shelf stays within its allowance
    /// with it. Each item also counts `own_size`.
    #[inline]
    pub fn weigh_next_if_allowed(&mut self, bytes: usize, own_size: usize) -> bool {
        self.shard.items.weigh_next_if_allowed(bytes, own_size)
    }

    /// Allows the shelf `more` bytes than it has now, and returns what it has.
    pub fn allow(&mut self, more: usize, own_size: usize) -> usize {
        self.shard.items.set_allowance(0);
        let bytes = self.shard.items.claim(own_size);
        self.shard.items.set_allowance(bytes.saturating_add(more));
        bytes
    }

    /// Takes back an item that counts as in use. There must be room.
    #[inline]
    pub fn put(&mut self, item: T) {
        debug_assert!(self.room() > 0);
        self.shard.items.push(item);
    }

    /// Raises the ceiling to the stack's top, after puts that did not ask `has_room`.
    #[inline]
    pub fn note_height(&mut self) {
        if self.shard.rights.gain {
            self.shard.ceiling = self.shard.ceiling.max(self.shard.items.len());
        }
    }

    /// Takes in an item that the stock did not count. There must be room.
    #[inline]
    pub fn add(&mut self, item: T) {
        self.put(item);
        self.note_height();
        self.shard.move_peak_mark(1);
        self.stock.total.fetch_add(1, Relaxed);
    }

    /// Counts a new item as in use. The caller must have obtained `Need::Admit`.
    #[inline]
    pub fn admit(&mut self) {
        if !self.is_at_peak() {
            self.shard.move_peak_mark(1);
        }
        self.stock.total.fetch_add(1, Relaxed);
    }

    /// Stops counting an item as in use. The caller must have obtained `Need::Depart` or
    /// `Need::Put`.
    #[inline]
    pub fn depart(&mut self) {
        self.shard.move_peak_mark(-1);
        self.stock.total.fetch_sub(1, Relaxed);
    }

    /// Lowers the peak by one, when the item that has just departed should not have set it.
    pub fn revoke_peak(&mut self) {
        self.shard.move_peak_mark(1);
    }
}
