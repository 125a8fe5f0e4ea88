//! Putting a recovered item in a pool, or destroying it. `file` does it in full, and `room` is its
//! shortcut. Neither runs a recover hook.

use std::sync::Arc;

use super::destroy::discard;
use super::kind::ItemKind;
use super::traits;
use crate::engine::hooks::Verdict;
use crate::engine::registry::{Entered, Key, Ticketed, Want};
use crate::engine::storage::{Departure, Label, Pool};
use crate::engine::util::IS_TRACKING;
use crate::stats::Recovered;

/// Locks the stack that an item may be pushed onto, if it came from `pool`. It only saves time: `file`
/// would put the item in the same place.
///
/// The stack must have room, and no rules but those of the `judge`, which has found the item fit.
#[inline(always)]
pub fn room<'a, H: ItemKind, F: FnOnce(&Label) -> bool>(
    pool: Option<&'a H::Ptr>,
    judge: Option<&H::Rules>,
    is_meant: F,
) -> Option<impl Entered<H> + use<'a, H, F>> {
    let mut entered = H::try_enter(pool.filter(|_| !IS_TRACKING)?)?;
    let stack = entered.stack();
    let is_judged = stack.rules().map_or(judge.is_none(), |rules| rules.are(judge));
    (is_judged && is_meant(&stack.label) && stack.has_room()).then_some(entered)
}

/// What became of an item that was to be filed.
pub enum Filed<H: ItemKind> {
    Done(Recovered),
    /// The pool has these rules, which must judge the item first.
    Unjudged(Ticketed<H>, H::Rules),
    NoPool(Ticketed<H>),
}

/// Puts an item in the pool of `key`, or destroys it if it does not fit. If rules have judged the item
/// already, `judged` has them and their verdict.
pub fn file<H: ItemKind>(
    key: &Key<'_, H>,
    mut ticketed: Ticketed<H>,
    judged: Option<(&H::Rules, Verdict)>,
) -> Filed<H> {
    let (judge, verdict) = judged.unzip();
    // A pool without rules finds any item fit.
    let verdict = verdict.unwrap_or(Verdict::UNWEIGHED);
    for ptr in key.candidates() {
        let is_own = ticketed.ticket.is_of(&ptr);
        if let (true, Verdict::Fit { bytes }) = (is_own, verdict) {
            // An item that stays in its pool's count may go in the thread's hand.
            let mut entered = H::enter(&ptr, Want::Room);
            if !key.matches(&entered.stack().label) {
                continue;
            }
            if let Some(rules) = entered.stack().rules_due(judge) {
                return Filed::Unjudged(ticketed, rules);
            }
            if entered.whole().is_none() {
                entered.stack().push(ticketed.item, bytes, None);
                ticketed.ticket.redeem();
                return Filed::Done(Recovered::Kept);
            }
        }
        // It is read first, since no thread may lock two pools.
        let source = ticketed.ticket.pool().filter(|_| !is_own).and_then(H::sign);
        let mut pool = H::lock(&ptr);
        if !key.matches(pool.label()) {
            continue;
        }
        H::file(&ticketed.item, &ptr);
        if let (Verdict::Fit { .. }, Some(rules)) = (verdict, pool.stack.rules_due(judge)) {
            return Filed::Unjudged(ticketed, rules);
        }
        match is_own.then(|| ticketed.ticket.redeem()).flatten() {
            Some(caller) => pool.depart(caller, Departure::Returned),
            None => count_stranger(&mut pool, ticketed.ticket.pool().is_none(), source),
        }
        match verdict {
            Verdict::Fit { bytes } if pool.room() > 0 => {
                H::restamp(&ticketed.item);
                pool.add(ticketed.item, bytes);
                drop(pool);
                ticketed.ticket.end(Departure::Moved);
                return Filed::Done(Recovered::Kept);
            }
            Verdict::Refused => pool.books.refuse(),
            _ => pool.books.counts.discarded += 1,
        }
        let rules = pool.rules.clone();
        drop(pool);
        discard(ticketed, rules, Departure::Moved);
        return Filed::Done(Recovered::Discarded);
    }
    Filed::NoPool(ticketed)
}

/// Counts an item that the pool did not hand out. `source` is the sign that it came from, if any.
fn count_stranger<H: ItemKind>(pool: &mut Pool<H>, is_hand_made: bool, source: Option<Arc<str>>) {
    if is_hand_made {
        let (misses, total) = (traits::misses(pool), pool.books.total);
        // Pushing new items before the first take is how LayaAir games pre-warm.
        if pool.books.counts.hits + misses > 0 || pool.books.history.has_undone_take {
            if pool.books.made() < misses {
                pool.books.history.demand = pool.books.history.demand.max(total + 1);
            }
            pool.books.counts.created += 1;
        }
    }
    pool.books.history.adopted += 1;
    pool.books.history.source = source;
}
