//! What can be done with the whole stock locked. Items that leave it are handed to the caller.

use std::sync::atomic::Ordering::Relaxed;

use super::credit::Records;
use super::shard::{FEWEST, PEAK, Shard};
use super::state::{Mode, Whole};
use super::threads::Threads;

#[derive(Debug, PartialEq)]
pub struct Counts {
    pub idle: usize,
    pub in_use: usize,
    pub peak: usize,
    /// Pops that no shelf has handed over yet.
    pub hits: u64,
}

/// An idle item that is out of the stock for a moment, and counts nowhere meanwhile.
pub struct Loan<T> {
    pub item: T,
    /// Whether no pop has needed it since the last trim.
    pub is_unused: bool,
    seat: usize,
    /// The number of items that stayed beneath it.
    depth: usize,
}

/// One of several equal parts of each thread's items.
#[derive(Clone, Copy)]
pub struct Part {
    pub index: usize,
    pub of: usize,
}

impl Part {
    pub const ALL: Self = Self { index: 0, of: 1 };
}

impl<S: Threads, P: Clone, T> Whole<'_, S, P, T> {
    pub fn plate(&self) -> &P {
        &self.state.plate
    }

    /// Returns the old plate.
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
        self.shards_mut().for_each(|shard| shard.hits = 0);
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

    /// Takes out the items that `detach` moves out of each shard.
    fn evict(&mut self, mut detach: impl FnMut(&mut Shard<P, T>) -> Vec<T>) -> Vec<T> {
        let records = self.records();
        let mut items = Vec::new();
        for mut detached in self.shards_mut().map(&mut detach) {
            if items.is_empty() { items = detached } else { items.append(&mut detached) }
        }
        self.stock.total.fetch_sub(items.len(), Relaxed);
        self.deal(records);
        items
    }

    /// Takes out all but the oldest `keep` idle items, and frees the storage that they needed.
    pub fn truncate(&mut self, mut keep: usize) -> Vec<T> {
        // Storage is worth freeing too when it is far more than the stock's items can fill.
        let useful = if keep == 0 { 0 } else { self.stock.total.load(Relaxed).max(keep) };
        let is_bloated = |shard: &Shard<P, T>| shard.items.capacity() > useful.saturating_mul(4);
        if self.idle() <= keep && !self.shards().any(is_bloated) {
            return Vec::new();
        }
        self.evict(|shard| {
            let mut rest = std::mem::take(&mut shard.items);
            shard.items = rest.drain(..keep.min(rest.len())).collect();
            keep -= shard.items.len();
            rest
        })
    }

    /// Returns the items that no longer fit.
    pub fn set_cap(&mut self, cap: usize) -> Vec<T> {
        let overflow = if self.idle() > cap { self.truncate(cap) } else { Vec::new() };
        self.stock.cap.store(cap, Relaxed);
        self.deal(self.records());
        overflow
    }

    /// Takes out the oldest items that no pop has needed since the last call, but leaves `keep`.
    pub fn trim(&mut self, keep: usize) -> Vec<T> {
        let mut left = self.records().fewest.min(self.idle().saturating_sub(keep));
        let mut unused = Vec::new();
        if left > 0 {
            // The marks add up to at least `left`, and what is below one has waited longest.
            unused = self.evict(|shard| {
                let count = left.min(shard.marks[FEWEST].max(0) as usize);
                left -= count;
                let oldest = shard.items.drain(..count).collect();
                shard.items.shrink_to(2 * shard.items.len());
                oldest
            });
        }
        self.restart(FEWEST);
        unused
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
            Some(shard.items.remove(at))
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
        self.shards().flat_map(|shard| &shard.items)
    }

    /// Lends out idle items, the oldest of each thread first.
    pub fn lend(&mut self, part: Part) -> Vec<Loan<T>> {
        let mut records = self.records();
        let mut loans = Vec::with_capacity(self.idle() / part.of);
        for (seat, shard) in self.shards.iter_mut().enumerate() {
            let Some(shard) = shard else { continue };
            let (mark, len) = (shard.marks[FEWEST], shard.items.len());
            let [depth, end] = [part.index, part.index + 1].map(|at| len * at / part.of);
            for (item, height) in shard.items.drain(depth..end).zip(depth as isize..) {
                let is_unused = height < mark && records.fewest > 0;
                records.fewest -= usize::from(is_unused);
                loans.push(Loan { item, is_unused, seat, depth });
            }
        }
        self.stock.total.fetch_sub(loans.len(), Relaxed);
        self.deal(records);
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
            let depth = depth.min(items.len());
            let newer = items.len() - depth;
            items.extend(run.map(|loan| loan.item));
            items[depth..].rotate_left(newer);
        }
        self.deal(records);
        overflow.into_iter().map(|loan| loan.item).collect()
    }
}
