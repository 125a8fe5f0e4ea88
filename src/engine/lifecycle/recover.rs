//! Recovering an item. `file` does it in full, and `put` is its shortcut. The caller has ended a shared
//! item's life.

use std::sync::Arc;

use super::addresses::{ByClass, ByKnownSign, BySign, Pinned};
use super::cycle::{Destination, ItemKind, Unfiled, Verdict};
use super::destroy::discard;
use super::traits;
use crate::engine::registry::{Entered, Key, Ticketed, Want};
use crate::engine::storage::{Departure, Label, Pool};
use crate::engine::util::{IS_TRACKING, ItemType, Serial};
use crate::stats::Recovered;

/// Pushes an item onto the pool that it came from, or hands it back. It only saves time: `file` would
/// give the same answer.
///
/// The pool must have room, and no hooks for a recover but those that `vetted_by` names. If it has others,
/// it hands those over with the item.
#[inline(always)]
pub fn put<H: ItemKind>(
    Ticketed { mut ticket, item }: Ticketed<H>,
    item_type: ItemType,
    vetted_by: Option<Serial>,
    is_meant: impl FnOnce(&Label) -> bool,
) -> Result<(), Unfiled<H>> {
    let rules = 'shortcut: {
        let Some(pool) = ticket.pool().filter(|_| !IS_TRACKING) else { break 'shortcut None };
        let Some(mut entered) = H::try_enter(pool) else { break 'shortcut None };
        let stack = entered.stack();
        // Coercion can change an owned item's type. A shared item's class never changes.
        if !(H::IS_SHARED || stack.label.tag == item_type.tag()) || !is_meant(&stack.label) {
            break 'shortcut None;
        }
        if stack.label.recover_rules != vetted_by || !stack.has_room() {
            break 'shortcut stack.rules_due(vetted_by);
        }
        stack.push(item);
        drop(entered);
        ticket.redeem();
        return Ok(());
    };
    Err(Unfiled { live: Ticketed { ticket, item }, rules })
}

#[inline(always)]
pub fn recover<H: ItemKind>(
    to: Destination<'_>,
    item_type: ItemType,
    live: Ticketed<H>,
) -> Recovered {
    match put(live, item_type, None, |label| to.is_origin(label)) {
        Ok(()) => Recovered::Kept,
        Err(unfiled) => H::recover_slowly(to, item_type, unfiled),
    }
}

pub fn recover_slowly<H: ItemKind>(
    to: Destination<'_>,
    item_type: ItemType,
    Unfiled { live, rules }: Unfiled<H>,
) -> Recovered {
    let origin = live.ticket.pool().cloned();
    if let (Some(rules), Some(origin)) = (rules, &origin) {
        let origin = Pinned::<H>(origin.clone());
        return H::rules(&rules).recover(Some(&Key::new(&origin, item_type)), live);
    }
    let outcome = match (to, origin) {
        (Destination::Sign(sign), _) => try_recover(&Key::new(&BySign(sign), item_type), live),
        (Destination::Origin, Some(origin)) => Ok(recover_to_pool(origin, item_type, live)),
        (Destination::Origin, None) => Err(live),
        (Destination::OriginOrClass, Some(origin)) if !is_removed_and_public::<H>(&origin) => {
            Ok(recover_to_pool(origin, item_type, live))
        }
        (Destination::OriginOrClass, _) => try_recover(&Key::new(&ByClass, item_type), live),
    };
    outcome.unwrap_or_else(discard_without_hooks)
}

fn is_removed_and_public<H: ItemKind>(pool: &H::Ptr) -> bool {
    let mut entered = H::enter(pool, Want::Room);
    entered.whole().is_some_and(|pool| !pool.label().is_open() && pool.books.private_name.is_none())
}

pub fn discard_without_hooks<H: ItemKind>(live: Ticketed<H>) -> Recovered {
    discard(live, None, Departure::Moved);
    Recovered::Discarded
}

/// Recovers an item to a pool that its ticket or a hold keeps. If that was removed, the item gets its
/// recover and destroy hooks.
pub fn recover_to_pool<H: ItemKind>(
    ptr: H::Ptr,
    item_type: ItemType,
    live: Ticketed<H>,
) -> Recovered {
    let pinned = Pinned(ptr);
    try_recover(&Key::new(&pinned, item_type), live).unwrap_or_else(|live| {
        H::file(&live.item, &pinned.0);
        let pool = H::lock(&pinned.0);
        let (sign, rules) = (pool.label().sign(), pool.stack.rules.clone());
        drop(pool);
        match (sign, rules) {
            // The pool is there, but the item's type has changed.
            (Some(sign), _) => try_recover(&Key::new(&ByKnownSign(&sign), item_type), live)
                .unwrap_or_else(discard_without_hooks),
            (None, Some(rules)) => H::rules(&rules).recover(None, live),
            (None, None) => discard_without_hooks(live),
        }
    })
}

/// Recovers an item from anywhere, with its hooks. It hands the item back if the key leads to no pool.
pub fn try_recover<H: ItemKind>(
    key: &Key<'_, H>,
    live: Ticketed<H>,
) -> Result<Recovered, Ticketed<H>> {
    match file(key, live, None, Verdict::Accept(0)) {
        Ok(outcome) => Ok(outcome),
        Err(Unfiled { live, rules: Some(rules) }) => Ok(H::rules(&rules).recover(Some(key), live)),
        Err(Unfiled { live, rules: None }) => Err(live),
    }
}

/// Puts an item in the pool of `key`, or destroys it if it does not fit or the `verdict` is against it.
/// `vetted_by` names the rules that gave the verdict.
///
/// It hands the item back if the pool has other rules, or there is no pool.
pub fn file<H: ItemKind>(
    key: &Key<'_, H>,
    mut live: Ticketed<H>,
    vetted_by: Option<Serial>,
    verdict: Verdict,
) -> Result<Recovered, Unfiled<H>> {
    for ptr in key.candidates() {
        let is_own = live.ticket.is_of(&ptr);
        if is_own && verdict == Verdict::Accept(0) {
            let mut entered = H::enter(&ptr, Want::Room);
            if !key.matches(&entered.stack().label) {
                continue;
            }
            if let Some(rules) = entered.stack().rules_due(vetted_by) {
                return Err(Unfiled { live, rules: Some(rules) });
            }
            if entered.whole().is_none() {
                entered.stack().push(live.item);
                live.ticket.redeem();
                return Ok(Recovered::Kept);
            }
        }
        // It is read first, since no thread may lock two pools.
        let source = live.ticket.pool().filter(|_| !is_own).and_then(H::sign);
        let mut pool = H::lock(&ptr);
        if !key.matches(pool.label()) {
            continue;
        }
        H::file(&live.item, &ptr);
        if let (Verdict::Accept(_), Some(rules)) = (verdict, pool.stack.rules_due(vetted_by)) {
            return Err(Unfiled { live, rules: Some(rules) });
        }
        match is_own.then(|| live.ticket.redeem()).flatten() {
            Some(caller) => pool.depart(caller, Departure::Returned),
            None => count_stranger(&mut pool, live.ticket.pool().is_none(), source),
        }
        match verdict {
            Verdict::Accept(bytes) if pool.room() > 0 => {
                H::restamp(&live.item);
                pool.add(live.item, bytes);
                drop(pool);
                live.ticket.end(Departure::Moved);
                return Ok(Recovered::Kept);
            }
            Verdict::Refuse => pool.books.history.refuse(),
            _ => pool.books.history.discarded += 1,
        }
        let rules = pool.stack.rules.clone();
        drop(pool);
        discard(live, rules, Departure::Moved);
        return Ok(Recovered::Discarded);
    }
    Err(Unfiled { live, rules: None })
}

/// Counts an item that the pool did not hand out. `source` is the sign that it came from, if any.
fn count_stranger<H: ItemKind>(pool: &mut Pool<H>, is_hand_made: bool, source: Option<Arc<str>>) {
    if is_hand_made {
        let (misses, total) = (traits::misses(pool), pool.books.total);
        // Pushing new items before the first take is how LayaAir games pre-warm.
        if pool.books.history.hits + misses > 0 {
            pool.books.history.make_by_hand(misses, total);
        }
    }
    pool.books.history.adopted += 1;
    pool.books.history.source = source;
}
