//! The items of a trait, which wait in the pools of their classes.
//!
//! Only shared items have traits, so all of this is on one thread, and may lock a class's pool while
//! it has the trait's. Each function also serves the pool of a class, which has no classes of its own.

use super::kind::ItemKind;
use crate::engine::hooks::Verdict;
use crate::engine::registry::Entry;
use crate::engine::storage::Pool;
use crate::engine::util::ItemType;

/// For owned items this is a constant, so they carry none of the code for traits.
#[inline]
pub fn is_trait<H: ItemKind>(item_type: ItemType) -> bool {
    H::IS_SHARED && item_type.is_trait()
}

/// The pools of the sign's classes that can be seen as the trait of `pool`.
pub fn members<H: ItemKind>(pool: &Pool<H>) -> impl Iterator<Item = &H::Ptr> {
    if H::IS_SHARED && pool.books.item_type.is_trait() { pool.relatives.iter() } else { [].iter() }
}

/// The pools of the traits that the class of `pool` has, under the same sign.
pub fn of_class<H: ItemKind>(pool: &Pool<H>) -> impl Iterator<Item = &H::Ptr> {
    if H::IS_SHARED && !pool.books.item_type.is_trait() { pool.relatives.iter() } else { [].iter() }
}

/// Finds anew the relatives of each of one sign's pools.
pub fn link<H: ItemKind>(entries: &[Entry<H::Ptr>]) {
    for one in entries {
        let relatives = entries
            .iter()
            .filter(|it| H::has_cast(it.tag, one.tag) || H::has_cast(one.tag, it.tag));
        H::lock(&one.pool).relatives = relatives.map(|it| it.pool.clone()).collect();
    }
}

/// Adds up a count over a pool and its members.
#[inline]
pub fn sum<H: ItemKind>(pool: &Pool<H>, count: impl Fn(&Pool<H>) -> usize) -> usize {
    count(pool) + members(pool).map(|class| count(&H::lock(class))).sum::<usize>()
}

/// Finds the newest `count` idle items of a type. `job` gets each pool that they may wait in, and the
/// number of older items there.
pub fn split_at_newest<H: ItemKind>(
    pool: &mut Pool<H>,
    count: usize,
    mut job: impl FnMut(&mut Pool<H>, usize),
) {
    if !(H::IS_SHARED && pool.books.item_type.is_trait()) {
        return job(pool, pool.idle().saturating_sub(count));
    }
    let older =
        |class: &Pool<H>, stamp| class.stack.items.partition_point(|it| H::stamp(it) < stamp);
    // A search for the lowest stamp that at most `count` items reach. Merging the lists would allocate.
    let (mut low, mut high) = (0, u64::MAX);
    while low < high {
        let middle = low.midpoint(high);
        let newer = sum(pool, |class| class.idle() - older(class, middle));
        if newer <= count { high = middle } else { low = middle + 1 }
    }
    for class in members(pool) {
        let mut class = H::lock(class);
        let older = older(&class, low);
        job(&mut class, older);
    }
}

/// Keeps the newest `count` idle items of a type from the next trim.
pub fn count_as_needed<H: ItemKind>(pool: &mut Pool<H>, count: usize) {
    split_at_newest(pool, count, |pool, older| {
        pool.books.unneeded = pool.books.unneeded.min(older);
    });
}

/// Counts the misses under a pool's sign that one of its items could have answered.
pub fn misses<H: ItemKind>(pool: &Pool<H>) -> u64 {
    let of_trait = |of_trait: &H::Ptr| H::lock(of_trait).books.counts.misses;
    pool.books.counts.misses + of_class(pool).map(of_trait).sum::<u64>()
}

/// Turns a verdict in favour of an item into `Full`, if one of its traits has reached its cap.
#[inline]
pub fn within_caps<H: ItemKind>(rules: &H::Rules, verdict: Verdict) -> Verdict {
    let is_full = |of_trait: &H::Ptr| {
        let pool = H::lock(of_trait);
        sum(&pool, Pool::idle) >= pool.books.asked.cap
    };
    match verdict {
        Verdict::Fit { .. } if H::IS_SHARED && rules.hooks.capped_traits.iter().any(is_full) => {
            Verdict::Full
        }
        _ => verdict,
    }
}
