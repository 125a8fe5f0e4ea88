//! These calls need the whole stock locked. Items that leave it are handed to the caller.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::credit::Records;
use super::shard::{FEWEST, PEAK, Shard};
use super::stack::Stack;
use super::state::{Mode, Whole};
use super::threads::Threads;

#[derive(Debug, PartialEq)]
pub struct Counts {
    pub idle: usize,
    pub in_use: usize,
    pub peak: usize,
    /// This counts the pops that no shelf has handed over yet.
    pub hits: u64,
}

/// A loan is an idle item that is out of the stock for a moment. It counts neither as idle nor as
/// in use.
pub struct Loan<T> {
    pub item: T,
    pub bytes: usize,
    /// This is set if no pop has needed the item since the last trim.
    pub(super) is_unused: bool,
    /// These are the shard that the item came from, and the number of items that stayed beneath it
    /// there.
    seat: usize,
    depth: usize,
}

/// The age says which idle items may be taken out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Age {
    /// Only the items that no pop has needed since the last trim may go.
    Unused,
    Any,
}

impl<S: Threads, P: Clone, T> Whole<'_, S, P, T> {
    pub fn plate(&self) -> &P {
        &self.state.plate
    }

    /// Gives every shard the new plate, and returns the old one.
    pub fn set_plate(&mut self, plate: P) -> P {
        self.shards_mut().for_each(|shard| shard.plate = plate.clone());
        std::mem::replace(&mut self.state.plate, plate)
    }

    pub fn counts(&self) -> Counts {
        let hits = self.shards().map(|shard| shard.hits).sum();
        Counts { idle: self.idle(), in_use: self.in_use(), peak: self.records().peak, hits }
    }

    /// Makes an empty stock like new, with no cap, and the calling thread as its one user.
    pub fn reset(&mut self) {
        self.join(S::seat());
        self.shards_mut().for_each(|shard| (shard.items, shard.hits) = (Stack::new(), 0));
        self.stock.total.store(0, Relaxed);
        self.stock.cap.store(usize::MAX, Relaxed);
        (self.state.mode, self.state.streak) = (Mode::Alone(S::seat()), (0, 0));
        self.deal(Records::default());
    }

    /// Makes the peak the number in use now, and the hits 0.
    pub fn reset_counts(&mut self) {
        self.shards_mut().for_each(|shard| shard.hits = 0);
        self.restart(PEAK);
    }

    /// Takes a range of items out of each shard. `choose` is given the shard's items, and the number
    /// of them that no pop has needed since the last trim.
    fn take_out(
        &mut self,
        mut choose: impl FnMut(&Stack<T>, usize) -> Range<usize>,
        mut sink: impl FnMut(Loan<T>),
    ) {
        let (mut records, mut taken) = (self.records(), 0);
        let mut unused_left = records.fewest;
        for (seat, shard) in self.shards.iter_mut().enumerate() {
            let Some(shard) = shard else { continue };
            // The marks add up to the record, and what lies below one has waited longest.
            let unused = unused_left.min(shard.marks[FEWEST].max(0) as usize);
            unused_left -= unused;
            let range = choose(&shard.items, unused);
            let (depth, mut at) = (range.start, range.start);
            shard.items.drain(range, |item, bytes| {
                records.fewest -= usize::from(at < unused);
                sink(Loan { item, bytes, is_unused: at < unused, seat, depth });
                (at, taken) = (at + 1, taken + 1);
            });
        }
        self.stock.total.fetch_sub(taken, Relaxed);
        self.deal(records);
    }

    /// Takes out all but the oldest `keep` idle items, and frees the storage that they needed.
    pub fn truncate(&mut self, mut keep: usize) -> Vec<T> {
        // Storage is worth freeing too when it is far more than the stock's items can fill.
        let useful = if keep == 0 { 0 } else { self.stock.total.load(Relaxed).max(keep) };
        let is_bloated = |shard: &Shard<P, T>| shard.items.capacity() > useful.saturating_mul(4);
        if self.idle() <= keep && !self.shards().any(is_bloated) {
            return Vec::new();
        }
        let (records, mut items) = (self.records(), Vec::new());
        for shard in self.shards_mut() {
            let mut rest = shard.items.truncate(keep);
            keep -= shard.items.len();
            if items.is_empty() { items = rest } else { items.append(&mut rest) }
        }
        self.stock.total.fetch_sub(items.len(), Relaxed);
        self.deal(records);
        items
    }

    /// Changes the cap, and returns the items that no longer fit.
    pub fn set_cap(&mut self, cap: usize) -> Vec<T> {
        let overflow = if self.idle() > cap { self.truncate(cap) } else { Vec::new() };
        self.stock.cap.store(cap, Relaxed);
        self.deal(self.records());
        overflow
    }

    /// Takes out the oldest items that no pop has needed since the last call, but leaves `keep`.
    pub fn trim(&mut self, keep: usize) -> Vec<T> {
        let (most, mut unused) = (self.idle().saturating_sub(keep), Vec::new());
        if most.min(self.records().fewest) > 0 {
            self.shed(Age::Unused, most, usize::MAX, 0, &mut unused);
            self.shrink();
        }
        self.restart(FEWEST);
        unused
    }

    /// Moves the oldest items to `into` until they weigh `bytes`, if each also counts `own_size`. It
    /// moves at most `most` items, and returns what they weigh.
    pub fn shed(
        &mut self,
        age: Age,
        mut most: usize,
        bytes: usize,
        own_size: usize,
        into: &mut Vec<T>,
    ) -> usize {
        let mut shed = 0_usize;
        let choose = |items: &Stack<T>, unused: usize| {
            let wanted = items.count_for(bytes.saturating_sub(shed), own_size).min(most);
            let count = if age == Age::Unused { wanted.min(unused) } else { wanted };
            most -= count;
            shed = shed.saturating_add(items.footprint(count, own_size));
            0..count
        };
        self.take_out(choose, |loan| into.push(loan.item));
        shed
    }

    /// Frees the storage that is far more than the idle items need.
    pub fn shrink(&mut self) {
        self.shards_mut().for_each(|shard| shard.items.shrink());
    }

    /// Keeps the newest `count` idle items from the next trim, as if they had been popped and put.
    pub fn count_as_needed(&mut self, count: usize) {
        let (records, rest) = (self.records(), self.idle().saturating_sub(count));
        if rest < records.fewest {
            self.deal(Records { fewest: rest, ..records });
        }
    }

    /// Takes out the newest idle item that `is_it` picks. It then counts nowhere.
    pub fn withdraw(&mut self, is_it: impl Fn(&T) -> bool) -> Option<T> {
        let records = self.records();
        let item = self.shards_mut().find_map(|shard| {
            let at = shard.items.iter().rposition(&is_it)?;
            Some(shard.items.remove(at).0)
        })?;
        self.stock.total.fetch_sub(1, Relaxed);
        self.deal(records);
        Some(item)
    }

    /// Counts a new item as in use.
    pub fn admit(&mut self) {
        let records = self.records();
        self.stock.total.fetch_add(1, Relaxed);
        self.deal(records);
    }

    pub fn items(&self) -> impl Iterator<Item = &T> {
        self.shards().flat_map(|shard| &*shard.items)
    }

    /// Lends out the items that have these places in [`items`](Self::items).
    pub fn lend(&mut self, places: Range<usize>) -> Vec<Loan<T>> {
        let (mut passed, mut loans) = (0, Vec::with_capacity(places.len().min(self.idle())));
        let choose = |items: &Stack<T>, _| {
            let here = |place: usize| place.saturating_sub(passed).min(items.len());
            let range = here(places.start)..here(places.end);
            passed += items.len();
            range
        };
        self.take_out(choose, |loan| loans.push(loan));
        loans
    }

    /// Puts loans back where they were, beneath any newer items. Returns those that do not fit.
    pub fn restore(&mut self, mut loans: Vec<Loan<T>>) -> Vec<T> {
        let overflow = loans.split_off(loans.len().min(self.stock.cap() - self.idle()));
        let mut records = self.records();
        records.fewest += loans.iter().filter(|loan| loan.is_unused).count();
        self.stock.total.fetch_add(loans.len(), Relaxed);
        let mut loans = loans.into_iter().peekable();
        while let Some(&Loan { seat, depth, .. }) = loans.peek() {
            let run = std::iter::from_fn(|| loans.next_if(|loan| loan.seat == seat));
            let items = &mut self.join(seat).items;
            items.insert(depth.min(items.len()), run.map(|loan| (loan.item, loan.bytes)));
        }
        self.deal(records);
        overflow.into_iter().map(|loan| loan.item).collect()
    }
}
