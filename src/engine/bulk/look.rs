//! Reading the counts, and resetting them. Nothing here moves an item or runs user code.

use std::cell::Cell;
use std::sync::Arc;

use crate::engine::lifecycle::{ErasedPool, each_pool, kinds};
use crate::engine::registry::EarlyMisses;
use crate::engine::storage::{Counts, History};
use crate::engine::util::TypeTag;
use crate::stats::Stats;

thread_local! {
    /// The storage of the last list of signs, so that a list made each frame allocates nothing.
    static SPARE: Cell<Vec<Arc<str>>> = const { Cell::new(Vec::new()) };
}

/// The signs of all owned items and of this thread's shared ones, sorted.
pub struct Signs(Vec<Arc<str>>);

impl Signs {
    pub fn now() -> Self {
        let mut signs = SPARE.try_with(Cell::take).unwrap_or_default();
        each_pool(None, |pool| signs.push(Arc::clone(&pool.label().name.sign)));
        signs.shrink_to(4 * signs.len());
        signs.sort_unstable();
        signs.dedup();
        Self(signs)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|sign| &**sign)
    }
}

impl Drop for Signs {
    fn drop(&mut self) {
        self.0.clear();
        _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.0)));
    }
}

/// Counts the idle items of a sign: those that can be seen as one type, or all.
pub fn idle(sign: &str, only: Option<TypeTag>) -> usize {
    let mut sum = 0;
    each_pool(Some(sign), |pool| {
        if only.is_none_or(|tag| pool.serves(tag)) {
            sum += pool.idle();
        }
    });
    sum
}

/// Ported code asks this before each take. Counting would recall the items of all threads each time.
pub fn is_empty(sign: &str) -> bool {
    !kinds().any(|kind| (kind.has_item_at_hand)(sign)) && idle(sign, None) == 0
}

/// The counts of one pool, in which nothing is a mismatch.
pub fn stats_of_pool(pool: &mut dyn ErasedPool) -> Stats {
    let (idle, scheduled, books) = (pool.idle(), pool.timers(), pool.books());
    let counts = &books.counts;
    Stats {
        idle,
        in_use: books.total - idle,
        total: books.total,
        peak_in_use: books.peak,
        hits: counts.hits,
        misses: counts.misses,
        discarded: counts.discarded,
        dropped: counts.dropped,
        ignored: counts.ignored,
        created: counts.created,
        scheduled,
        mismatches: 0,
    }
}

pub fn stats(sign: &str) -> Stats {
    let (mut sum, mut mismatches) = (Stats::default(), 0);
    each_pool(Some(sign), |pool| {
        sum.add(stats_of_pool(pool));
        if pool.idle_of_type() == 0 {
            mismatches += pool.books().counts.misses;
        }
    });
    Stats { mismatches: if sum.idle > 0 { mismatches } else { 0 }, ..sum }
}

/// The counts of one type and kind. A trait's include those of its classes.
pub fn stats_of_type(sign: &str, tag: TypeTag, is_shared: bool) -> Stats {
    let mut sum = Stats::default();
    each_pool(Some(sign), |pool| {
        if pool.is_shared() == is_shared && pool.serves(tag) {
            sum.add(stats_of_pool(pool));
        }
    });
    sum
}

/// Starts the counts of one sign or of all afresh, with the idle items as if pre-warmed.
pub fn reset_stats(sign: Option<&str>) {
    for kind in kinds() {
        (kind.early_misses)(&mut |all| match sign {
            Some(sign) => drop(all.remove(sign)),
            None => *all = EarlyMisses::new(),
        });
    }
    each_pool(sign, |pool| {
        let (idle, books) = (pool.idle(), pool.books());
        books.peak = books.total - idle;
        books.counts = Counts::default();
        books.history = History::starting_with(idle, books.peak, books.asked.load);
        books.sites.iter_mut().for_each(|site| site.dropped = 0);
    });
}
