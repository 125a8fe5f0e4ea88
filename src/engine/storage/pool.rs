//! The pool itself, and the moves that keep its counts right.

use std::mem;
use std::ops::Range;

use super::books::Books;
use super::kind::{Duties, Kind};
use super::label::Label;
use super::refills;
use super::stack::Stack;
use crate::engine::util::{Caller, LastingType, count_at};

/// Why an item stops counting as in use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Departure {
    /// It is being recovered to this pool.
    Returned,
    /// It went to another sign, or out of pooling.
    Moved,
    Dropped,
    /// The pool let it go at the user's request.
    Discarded,
    /// Its take is undone, as if it had never been in use.
    Untaken {
        had_set_peak: bool,
    },
}

/// A pool of a class has its items. A pool of a trait has only that trait's settings and misses.
#[repr(C)]
pub struct Pool<K: Kind> {
    pub stack: Stack<K>,
    pub class: K::Class,
    /// Under the same sign, a trait's pool has those of its classes here, and a class's those of its traits.
    pub relatives: Vec<K::Ptr>,
    /// They stay after a removal, for the items that are still in use.
    pub rules: Option<K::Rules>,
    /// Set when the label, the rules or the storage have changed, for whoever keeps copies of them.
    pub is_reshaped: bool,
    pub books: Books,
}

impl<K: Kind> Pool<K> {
    /// Makes a pool that serves no sign yet.
    #[inline(never)]
    pub fn new() -> Self {
        let books = Books::new(LastingType::blank());
        Self {
            stack: Stack::new(),
            class: K::Class::default(),
            relatives: Vec::new(),
            rules: None,
            is_reshaped: true,
            books,
        }
    }

    #[inline]
    pub fn idle(&self) -> usize {
        self.stack.items.len()
    }

    #[inline]
    pub fn in_use(&self) -> usize {
        self.books.total - self.idle()
    }

    #[inline]
    pub fn label(&self) -> &Label {
        &self.stack.label
    }

    pub fn label_mut(&mut self) -> &mut Label {
        self.is_reshaped = true;
        &mut self.stack.label
    }

    #[inline]
    pub fn duties(&self) -> Duties {
        self.rules.as_ref().map(|rules| rules.duties).unwrap_or_default()
    }

    /// Returns the old rules, for the caller to drop under no lock.
    pub fn replace_rules(&mut self, rules: K::Rules) -> Option<K::Rules> {
        self.is_reshaped = true;
        self.stack.set_rules(Some(&rules));
        self.rules.replace(rules).inspect(|old| old.outdate())
    }

    /// Tells whether the pop just made has put more items in use than ever before.
    #[inline]
    pub fn has_set_peak(&self) -> bool {
        self.idle() < self.stack.low && self.in_use() > self.books.peak
    }

    /// Enters in the books what the stack's pops have done. Every lock on a whole pool starts with it.
    #[inline]
    pub fn settle(&mut self) {
        let (idle, books) = (self.stack.items.len(), &mut self.books);
        let low = mem::replace(&mut self.stack.low, idle).min(idle);
        books.peak = books.peak.max(books.total - low);
        books.unneeded = books.unneeded.min(low);
        books.fresh = books.fresh.min(low);
        books.counts.hits += mem::take(&mut self.stack.hits);
    }

    /// Takes the item at `at`, which then counts as in use.
    #[inline]
    pub fn take(&mut self, at: usize, caller: Caller) -> K::Item {
        if at + 1 < self.idle() {
            self.forget_places(at..at + 1);
        }
        let item = self.stack.items.remove(at);
        self.stack.hits += 1;
        self.settle();
        count_at(&mut self.books.sites, caller, |site| site.in_use += 1);
        item
    }

    /// Notes that a take found no item here.
    #[inline]
    pub fn run_dry(&mut self) {
        if let high @ 1.. = mem::take(&mut self.stack.high) {
            let (now, total) = (self.books.takes(), self.books.total);
            self.books.history.lows.sample(now, total.saturating_sub(high as usize), total);
        }
    }

    /// Counts a new item as in use.
    #[inline]
    pub fn admit(&mut self, caller: Caller) {
        self.books.total += 1;
        self.books.peak = self.books.peak.max(self.in_use());
        self.books.history.entered += 1;
        count_at(&mut self.books.sites, caller, |site| site.in_use += 1);
    }

    /// Stops counting an item as in use.
    #[inline]
    pub fn depart(&mut self, caller: Caller, why: Departure) {
        self.books.total -= 1;
        let (in_use, books) = (self.in_use(), &mut self.books);
        count_at(&mut books.sites, caller, |site| {
            site.in_use -= 1;
            site.dropped += u64::from(why == Departure::Dropped);
        });
        match why {
            Departure::Returned => {}
            Departure::Moved => books.history.lost += 1,
            Departure::Dropped => {
                books.counts.dropped += 1;
                books.history.lost += 1;
            }
            Departure::Discarded => books.discard(),
            Departure::Untaken { had_set_peak } => {
                books.peak = books.peak.saturating_sub(had_set_peak.into()).max(in_use);
                books.counts.hits = books.counts.hits.saturating_sub(1);
                books.history.has_undone_take = true;
            }
        }
    }

    #[inline]
    pub fn room(&self) -> usize {
        self.most_idle().saturating_sub(self.idle())
    }

    /// Puts on top an item that the pool does not count yet, and that owns `bytes` on the heap.
    pub fn add(&mut self, item: K::Item, bytes: usize) {
        if self.is_watched() {
            self.stack.limit = self.full_limit();
            refills::note(&self.stack.label.name.sign);
        }
        self.stack.push(item, bytes, None);
        self.books.total += 1;
        self.stack.low = self.idle();
    }

    /// Has the next item come through `add`, which tells [`refills`] of it. A new pool starts so.
    pub fn watch(&mut self) {
        self.stack.limit = 0;
    }

    #[inline]
    pub fn is_watched(&self) -> bool {
        self.stack.limit < self.full_limit()
    }

    #[inline]
    fn full_limit(&self) -> u32 {
        self.most_idle().try_into().unwrap_or(u32::MAX)
    }

    #[inline]
    fn most_idle(&self) -> usize {
        self.books.asked.cap.min(self.books.asked.cap_of_traits)
    }

    /// The caller must let go of the items that no longer fit. The next `add` works out the new limit.
    pub fn set_cap(&mut self, cap: usize) {
        self.books.asked.cap = cap;
        self.watch();
    }

    /// Moves the idle items in `range` to `into`. They then count nowhere.
    pub fn take_out(&mut self, range: Range<usize>, into: &mut Vec<K::Item>) {
        self.forget_places(range.clone());
        self.books.unneeded -= count_below(self.books.unneeded, &range);
        self.books.total -= range.len();
        if range.len() == self.idle() && into.is_empty() {
            // A clear may answer a warning of low memory, and so should not copy the list.
            *into = mem::take(&mut self.stack.items);
        } else {
            into.extend(self.stack.items.drain(range));
        }
    }

    /// Takes out one idle item, which then counts nowhere.
    pub fn withdraw(&mut self, at: usize) -> K::Item {
        self.forget_places(at..at + 1);
        self.books.unneeded -= usize::from(at < self.books.unneeded);
        self.books.total -= 1;
        self.stack.items.remove(at)
    }

    fn forget_places(&mut self, range: Range<usize>) {
        self.books.fresh -= count_below(self.books.fresh, &range);
        self.stack.forget(range);
    }

    /// Puts back items with their weights, above the oldest `depth` and beneath all others.
    pub fn insert(
        &mut self,
        depth: usize,
        items: Vec<K::Item>,
        bytes: impl Iterator<Item = usize>,
    ) {
        self.books.total += items.len();
        self.stack.insert(depth, items, bytes);
    }

    /// Frees the storage of the lists, if it is far more than `useful` items need.
    pub fn shrink(&mut self, useful: usize) {
        if useful == 0 || self.stack.items.capacity() > useful.saturating_mul(4) {
            self.stack.shrink();
            self.is_reshaped = true;
        }
    }
}

/// How many places of `range` are below `mark`.
fn count_below(mark: usize, range: &Range<usize>) -> usize {
    mark.clamp(range.start, range.end) - range.start
}
