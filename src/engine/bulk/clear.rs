//! Letting go of idle items. In each call, all of them leave their pools before the first is destroyed.

use std::sync::Arc;

use super::warmers;
use crate::engine::lifecycle::{ErasedPool, Evicted, ItemKind, Visitor, each_pool, kinds, traits};
use crate::engine::storage::{Pool, refills};
use crate::engine::util::{TypeTag, warn};
use crate::panics::Panics;

/// A sweep destroys at most about this many items more than there were at its start. Only hooks or
/// destructors that keep making new items get that far.
const MOST_NEW_ITEMS: usize = 100_000;

/// Lets go of all but the oldest `keep` idle items of one pool, and frees their storage.
fn truncate_pool(pool: &mut dyn ErasedPool, keep: usize, evicted: &mut Evicted) {
    let idle = pool.idle();
    pool.evict(keep.min(idle)..idle, evicted);
    pool.books().history.cleared += idle.saturating_sub(keep) as u64;
    // A call that destroys nothing must not free storage that the items in use will soon need.
    let useful = if idle > keep || keep == 0 { keep } else { pool.books().total.max(keep) };
    pool.shrink(useful);
}

/// Destroys the newest idle items of a class or a trait, as far as they are over its cap.
pub fn apply_cap<H: ItemKind>(ptr: &H::Ptr, panics: &mut Panics) {
    let (mut pool, mut evicted) = (H::lock(ptr), Evicted::default());
    if let excess @ 1.. = traits::sum(&pool, Pool::idle).saturating_sub(pool.books.asked.cap) {
        traits::split_at_newest(&mut pool, excess, |class, older| {
            truncate_pool(class, older, &mut evicted);
        });
    }
    drop(pool);
    evicted.destroy(panics);
}

/// Also forgets what the pool was to be filled to.
fn clear_pool(pool: &mut dyn ErasedPool, evicted: &mut Evicted) {
    pool.books().asked.load = None;
    truncate_pool(pool, 0, evicted);
}

/// Has `choose` evict items from each pool of one sign or of all, and returns how many it did.
fn let_go(sign: Option<&str>, mut choose: impl FnMut(&mut dyn ErasedPool, &mut Evicted)) -> usize {
    let mut evicted = Evicted::default();
    each_pool(sign, |pool| choose(pool, &mut evicted));
    evicted.finish()
}

pub fn clear(sign: &str) -> usize {
    let_go(Some(sign), clear_pool)
}

/// Keeps at most `keep` idle items under a sign.
pub fn truncate(sign: &str, keep: usize) -> usize {
    if keep == 0 {
        return clear(sign);
    }
    let mut left = keep;
    let_go(Some(sign), |pool, evicted| {
        truncate_pool(pool, left, evicted);
        left -= pool.idle();
    })
}

pub fn clear_type(sign: &str, tag: TypeTag, is_shared: bool) -> usize {
    let_go(Some(sign), |pool, evicted| match pool.is_shared() == is_shared {
        true if pool.label().tag == tag => clear_pool(pool, evicted),
        true if pool.serves(tag) => truncate_pool(pool, 0, evicted),
        _ => {}
    })
}

/// Lets go of the oldest items that no take has needed since the last call.
pub fn trim_unused(sign: Option<&str>) -> usize {
    // A trait spares items in the pools of its classes, so this comes before any is trimmed.
    each_pool(sign, |pool| {
        let kept = pool.books().kept_through_trims();
        pool.count_as_needed(kept);
    });
    let_go(sign, |pool, evicted| {
        let count = pool.books().unneeded;
        pool.evict(0..count, evicted);
        let idle = pool.idle();
        if count > 0 {
            pool.shrink(idle);
        }
        let books = pool.books();
        books.unneeded = idle;
        books.history.trim(count, books.total);
    })
}

pub fn remove(sign: &str) -> usize {
    warmers::forget(sign);
    let mut evicted = Evicted::default();
    kinds().for_each(|kind| (kind.remove)(sign, &mut evicted));
    evicted.finish()
}

/// The same for a caller that may go on to unload a library, whose classes need not have had a pool.
pub fn remove_and_release(sign: &str) -> usize {
    kinds().for_each(|kind| (kind.release_classes)());
    remove(sign)
}

pub fn clear_all() -> usize {
    sweep(|each_pool, panics| {
        let mut evicted = Evicted::default();
        each_pool(&mut |pool| clear_pool(pool, &mut evicted));
        evicted.destroy(panics)
    })
}

/// Runs `pass` on all pools, and then again on those that got items back meanwhile, until none does. An
/// item that is destroyed can give parts back through a guard or a hook, and those can have parts.
///
/// `pass` gets a function that visits its pools. It returns the number of items that it destroyed, and
/// this returns their sum.
pub fn sweep(mut pass: impl FnMut(&dyn Fn(Visitor<'_>), &mut Panics) -> usize) -> usize {
    let (mut most, mut destroyed) = (MOST_NEW_ITEMS, 0);
    each_pool(None, |pool| most += pool.books().total);
    let mut signs: Vec<Option<Arc<str>>> = vec![None];
    Panics::defer(|panics| {
        while !signs.is_empty() && destroyed <= most {
            let each_watched_pool = |visit: Visitor<'_>| {
                for sign in &signs {
                    each_pool(sign.as_deref(), |pool| {
                        pool.watch();
                        visit(pool);
                    });
                }
            };
            let mut refilled = refills::during(|| {
                destroyed += pass(&each_watched_pool, panics);
            });
            refilled.sort_unstable();
            refilled.dedup();
            signs = refilled.into_iter().map(Some).collect();
        }
        if let Some(Some(sign)) = signs.first() {
            let cause = "destroying its items keeps making new ones";
            warn(sign, format_args!("gave up emptying the pool {sign:?}, since {cause}"));
        }
    });
    destroyed
}
