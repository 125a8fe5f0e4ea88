//! The part of a pool that a take or a recover needs when nothing unusual happens.
//!
//! Hooks run under no lock, so whoever runs them needs a counted pointer to them. Cloning and dropping
//! an `Arc` would double the atomic operations of a trip. So the stack keeps one such pointer, a *loan*,
//! for each idle item. The loan leaves with the item, and comes back with it.

use std::ops::Range;

use super::kind::{Duties, Kind};
use super::label::Label;
use super::weights::Weights;

/// The fields that every call needs come first, so that they share a cache line with the lock.
#[repr(C)]
pub struct Stack<K: Kind> {
    /// The newest item is last.
    pub items: Vec<K::Item>,
    /// Items may be pushed up to this many without asking the pool.
    pub limit: u32,
    /// The most items that there have been since the last miss. Only the search for leaks reads it.
    pub high: u32,
    /// The fewest items that a push has found, since the pool last looked.
    pub low: usize,
    /// The pops since the pool last looked.
    pub hits: u64,
    /// The timers that wait to recover an item here. A hand has only the change since it was dealt.
    pub timers: isize,
    in_force: Option<Box<RulesInForce<K>>>,
    pub label: Label,
}

/// What a stack has only if its rules have something to do for a take or a recover.
struct RulesInForce<K: Kind> {
    rules: K::Rules,
    /// A copy of theirs, which spares a take a look at them.
    duties: Duties,
    /// There are no more of these than items. Shared items have none, since an `Rc` is cheap to clone.
    loans: Vec<K::Rules>,
    weights: Weights,
}

impl<K: Kind> Stack<K> {
    pub fn new() -> Self {
        let label = Label::blank();
        Self {
            items: Vec::new(),
            limit: 0,
            high: 0,
            low: 0,
            hits: 0,
            timers: 0,
            in_force: None,
            label,
        }
    }

    #[inline]
    pub fn rules(&self) -> Option<&K::Rules> {
        self.in_force.as_ref().map(|in_force| &in_force.rules)
    }

    /// The caller must keep another pointer to the old rules, so that this runs no destructor of theirs.
    pub fn set_rules(&mut self, rules: Option<&K::Rules>) {
        let weights = self.in_force.take().map(|old| old.weights).unwrap_or_default();
        let rules = rules.filter(|rules| rules.duties.delay_a_take() || rules.duties.judges);
        self.in_force = rules.map(|it| {
            Box::new(RulesInForce {
                rules: it.clone(),
                duties: it.duties,
                loans: Vec::new(),
                weights,
            })
        });
    }

    /// Returns the rules, if they must judge an item that enters, and are not those that have.
    pub fn rules_due(&self, judge: Option<&K::Rules>) -> Option<K::Rules> {
        self.rules().filter(|rules| rules.duties.judges && !rules.are(judge)).cloned()
    }

    /// Takes the newest item, which then counts as in use.
    #[inline]
    pub fn pop(&mut self) -> Option<K::Item> {
        let item = self.items.pop()?;
        self.hits += 1;
        Some(item)
    }

    /// Undoes a pop, if nothing has happened to the stack since.
    pub fn unpop(&mut self, item: K::Item) {
        self.items.push(item);
        self.hits -= 1;
    }

    #[inline]
    pub fn delays_takes(&self) -> bool {
        matches!(&self.in_force, Some(in_force) if in_force.duties.delay_a_take())
    }

    /// Returns the loan for an item that has just come into use.
    #[inline]
    pub fn lend(&mut self) -> Option<K::Rules> {
        let Some(in_force) = &mut self.in_force else { return None };
        let loan = if K::IS_SHARED { None } else { in_force.loans.pop() };
        Some(loan.unwrap_or_else(|| in_force.rules.clone()))
    }

    /// Tells whether an item that is in use may be pushed, and that would not allocate.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.items.len() < self.limit as usize && self.items.len() != self.items.capacity()
    }

    /// Puts an item on top of a stack that has no rules.
    #[inline]
    pub fn push_bare(&mut self, item: K::Item) {
        self.low = self.low.min(self.items.len());
        self.items.push(item);
        self.high = self.high.max(self.items.len() as u32);
    }

    /// Puts on top an item that owns `bytes` on the heap. Its `loan` must be one of this stack's rules.
    #[inline(always)]
    pub fn push(&mut self, item: K::Item, bytes: usize, loan: Option<K::Rules>) {
        let height = self.items.len();
        self.push_bare(item);
        let Some(in_force) = &mut self.in_force else { return };
        if !K::IS_SHARED {
            in_force.loans.push(loan.unwrap_or_else(|| in_force.rules.clone()));
        }
        if in_force.duties.has_weigh {
            in_force.weights.push(height, bytes);
        }
    }

    /// Puts items that own so many `bytes` each above the oldest `depth`, and beneath all others.
    pub fn insert(
        &mut self,
        depth: usize,
        items: Vec<K::Item>,
        bytes: impl Iterator<Item = usize>,
    ) {
        if let Some(in_force) = &mut self.in_force {
            in_force.weights.replace(depth..depth, self.items.len(), bytes);
            if !K::IS_SHARED {
                in_force.loans.extend(items.iter().map(|_| in_force.rules.clone()));
            }
        }
        self.items.splice(depth..depth, items);
        self.low = self.items.len();
        self.high = self.high.max(self.items.len() as u32);
    }

    pub fn weights(&self) -> &Weights {
        static NONE: Weights = Weights::NONE;
        self.in_force.as_ref().map_or(&NONE, |in_force| &in_force.weights)
    }

    pub fn set_weight(&mut self, at: usize, bytes: usize) {
        if let Some(in_force) = &mut self.in_force {
            in_force.weights.replace(at..at + 1, self.items.len(), [bytes].into_iter());
        }
    }

    /// Forgets the weights and loans of the items at `places`, which the caller then takes out.
    pub fn forget(&mut self, places: Range<usize>) {
        if let Some(in_force) = &mut self.in_force {
            in_force.loans.truncate(self.items.len() - places.len());
            in_force.weights.remove(places, self.items.len());
        }
    }

    /// Moves the items at `places` to the top of another stack with the same rules.
    #[inline(never)]
    pub fn pass(&mut self, places: Range<usize>, to: &mut Self) {
        if let (Some(ours), Some(theirs)) = (&mut self.in_force, &mut to.in_force) {
            let rest = ours.loans.len().saturating_sub(places.len());
            theirs.loans.extend(ours.loans.drain(rest..));
            if ours.duties.has_weigh {
                for (at, height) in places.clone().zip(to.items.len()..) {
                    theirs.weights.push(height, ours.weights.of(at));
                }
            }
        }
        self.forget(places.clone());
        to.items.extend(self.items.drain(places));
    }

    pub fn shrink(&mut self) {
        let len = self.items.len();
        self.items.shrink_to(2 * len);
        if let Some(in_force) = &mut self.in_force {
            in_force.loans.shrink_to(2 * len);
            in_force.weights.shrink_to(len);
        }
    }
}
