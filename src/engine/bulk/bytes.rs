//! Trimming the idle items of all pools to a budget in bytes.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::clear::sweep;
use crate::engine::lifecycle::{ErasedPool, Evicted, each_pool};
use crate::engine::registry::HASHER;
use crate::engine::util::{Serial, TypeTag};
use crate::panics::Panics;

/// A trim answers a warning of low memory, so it lists only this many items at a time to destroy.
const BATCH: usize = 16 * 1024;
/// Each batch moves the rest of its list down, so a huge pool gets larger batches, and no more.
const MOST_BATCHES: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PoolId {
    sign_id: Option<Serial>,
    tag: TypeTag,
}

impl PoolId {
    fn of(pool: &dyn ErasedPool) -> Self {
        Self { sign_id: pool.label().sign_id, tag: pool.label().tag }
    }
}

/// A pool that has idle items.
struct Pile {
    sign: Arc<str>,
    id: PoolId,
    idle: usize,
    bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Age {
    /// Only the items that no take has needed since the last `trim_unused` may go.
    Unneeded,
    Any,
}

struct Trim {
    budget: usize,
    /// What each pool weighed when it was last seen, and the sum of that.
    weights: HashMap<PoolId, usize, ahash::RandomState>,
    total: u128,
    freed: usize,
}

impl Trim {
    fn excess(&self) -> usize {
        self.total.saturating_sub(self.budget as u128).try_into().unwrap_or(usize::MAX)
    }

    fn weigh(&mut self, pool: &mut dyn ErasedPool) -> usize {
        let (idle, size) = (pool.idle(), pool.item_size());
        let bytes = pool.weights().of_oldest(idle, size);
        let before = self.weights.insert(PoolId::of(pool), bytes).unwrap_or(0);
        self.total = self.total + bytes as u128 - before as u128;
        bytes
    }

    /// Destroys a pool's oldest items until the budget holds, and returns their number.
    fn shed(&mut self, pile: &Pile, age: Age, panics: &mut Panics) -> usize {
        let (batch, mut evicted) = (BATCH.max(pile.idle / MOST_BATCHES), Evicted::default());
        // It is fixed at the start, so that a hook which refills the pool cannot keep this going.
        let mut left = pile.idle;
        while self.excess() > 0 {
            each_pool(Some(&pile.sign), |pool| {
                if PoolId::of(pool) == pile.id {
                    self.evict(pool, age, batch.min(left), &mut evicted);
                }
            });
            let count @ 1.. = evicted.destroy(panics) else { break };
            left -= count;
        }
        pile.idle - left
    }

    fn evict(&mut self, pool: &mut dyn ErasedPool, age: Age, most: usize, evicted: &mut Evicted) {
        self.weigh(pool);
        let height = if age == Age::Unneeded { pool.books().unneeded } else { pool.idle() };
        let (size, weights) = (pool.item_size(), pool.weights());
        let count = weights.count_for(self.excess(), most.min(height), size);
        self.freed = self.freed.saturating_add(weights.of_oldest(count, size));
        pool.books().history.cleared += count as u64;
        pool.evict(0..count, evicted);
        self.weigh(pool);
    }
}

/// Returns the bytes freed.
pub fn trim_to(budget: usize) -> usize {
    let mut trim = Trim { budget, weights: HashMap::with_hasher(HASHER), total: 0, freed: 0 };
    sweep(|each_pool, panics| {
        let (mut piles, mut destroyed) = (Vec::new(), 0);
        each_pool(&mut |pool| {
            if let bytes @ 1.. = trim.weigh(pool) {
                let sign = Arc::clone(&pool.label().name.sign);
                piles.push(Pile { sign, id: PoolId::of(pool), idle: pool.idle(), bytes });
            }
        });
        piles.sort_unstable_by_key(|pile| Reverse(pile.bytes));
        for age in [Age::Unneeded, Age::Any] {
            piles.iter().for_each(|pile| destroyed += trim.shed(pile, age, panics));
        }
        destroyed
    });
    // The lists can be large too, even those of pools whose items are in use or were dropped.
    each_pool(None, |pool| trim.total += pool.list_bytes() as u128);
    if trim.excess() > 0 {
        each_pool(None, |pool| pool.shrink(pool.idle()));
    }
    trim.freed
}
