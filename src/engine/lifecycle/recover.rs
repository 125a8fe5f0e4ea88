//! Recovering an item in full: finding the pool that is meant, and filing the item there or passing it to
//! that pool's rules. The caller has ended a shared item's life.
//!
//! A warm recover with hooks passes an item and its ticket apart, so that both stay in registers.

use super::addresses::{ByClass, ByKnownSign, BySign, Pinned};
use super::destroy::discard;
use super::file::{Filed, file};
use super::hooks::{Hooks, Target};
use super::kind::{Destination, ItemKind};
use crate::engine::registry::{Entered, Key, Ticket, Ticketed, Want};
use crate::engine::storage::{Departure, Label};
use crate::engine::util::ItemType;
use crate::stats::Recovered;

/// Returns an item to the pool that it came from, if that `is_meant`, and still has the rules of `loan`.
/// No lock is needed before the hooks run. A shared item has no loan, and gets one here.
#[inline(always)]
pub fn with_own_hooks<H: ItemKind>(
    item_type: ItemType,
    ticket: Ticket<H>,
    item: H::Item,
    mut loan: Option<H::Rules>,
    is_meant: impl FnOnce(&Label) -> bool,
    otherwise: impl FnOnce(Ticketed<H>) -> Recovered,
) -> Recovered {
    if let Some(pool) = ticket.pool().filter(|_| H::IS_SHARED) {
        loan = H::enter(pool, Want::Room).stack().lend();
    }
    // Coercion can change an owned item's type. A shared item's class never changes.
    let has_type = |label: &Label| H::IS_SHARED || label.tag == item_type.tag();
    match loan {
        Some(it) if it.are_current() && has_type(&it.label) && is_meant(&it.label) => {
            it.hooks.judge()(it, Target::Origin(item_type), ticket, item)
        }
        _ => otherwise(Ticketed { ticket, item }),
    }
}

#[inline]
pub fn recover<H: ItemKind>(
    to: &Destination<'_>,
    item_type: ItemType,
    ticket: Ticket<H>,
    item: H::Item,
    loan: Option<H::Rules>,
) -> Recovered {
    let otherwise = |ticketed| by_destination(*to, item_type, ticketed);
    with_own_hooks(item_type, ticket, item, loan, |label| to.is_origin(label), otherwise)
}

#[inline(never)]
fn by_destination<H: ItemKind>(
    to: Destination<'_>,
    item_type: ItemType,
    ticketed: Ticketed<H>,
) -> Recovered {
    match (to, ticketed.ticket.pool().cloned()) {
        (Destination::Sign(sign), _) => to_key(&Key::new(&BySign(sign), item_type), ticketed),
        (Destination::Origin, Some(origin)) => to_pool(origin, item_type, ticketed),
        (Destination::Origin, None) => discard_without_hooks(ticketed),
        (Destination::OriginOrClass, Some(origin)) if !is_removed_and_public::<H>(&origin) => {
            to_pool(origin, item_type, ticketed)
        }
        (Destination::OriginOrClass, _) => to_key(&Key::new(&ByClass, item_type), ticketed),
    }
}

fn is_removed_and_public<H: ItemKind>(pool: &H::Ptr) -> bool {
    let mut entered = H::enter(pool, Want::Room);
    entered.whole().is_some_and(|pool| !pool.label().is_open() && pool.books.private_name.is_none())
}

fn discard_without_hooks<H: ItemKind>(ticketed: Ticketed<H>) -> Recovered {
    discard(ticketed, None, Departure::Moved);
    Recovered::Discarded
}

/// Recovers an item from anywhere, with its hooks. If the key leads to no pool, the item is dropped.
pub fn to_key<H: ItemKind>(key: &Key<'_, H>, ticketed: Ticketed<H>) -> Recovered {
    try_key(key, ticketed).unwrap_or_else(discard_without_hooks)
}

fn try_key<H: ItemKind>(key: &Key<'_, H>, ticketed: Ticketed<H>) -> Result<Recovered, Ticketed<H>> {
    match file(key, ticketed, None) {
        Filed::Done(outcome) => Ok(outcome),
        Filed::Unjudged(it, rules) => {
            Ok(rules.hooks.judge()(rules, Target::Key(key), it.ticket, it.item))
        }
        Filed::NoPool(ticketed) => Err(ticketed),
    }
}

/// Recovers an item to a pool that its ticket or a hold keeps. If that was removed, the item gets its
/// recover and destroy hooks.
pub fn to_pool<H: ItemKind>(ptr: H::Ptr, item_type: ItemType, ticketed: Ticketed<H>) -> Recovered {
    let pinned = Pinned(ptr);
    try_key(&Key::new(&pinned, item_type), ticketed).unwrap_or_else(|ticketed| {
        H::file(&ticketed.item, &pinned.0);
        let pool = H::lock(&pinned.0);
        let (sign, rules) = (pool.label().sign(), pool.rules.clone());
        drop(pool);
        match (sign, rules) {
            // The pool is there, but the item's type has changed.
            (Some(sign), _) => to_key(&Key::new(&ByKnownSign(&sign), item_type), ticketed),
            (None, Some(rules)) => {
                rules.hooks.judge()(rules, Target::Removed, ticketed.ticket, ticketed.item)
            }
            (None, None) => discard_without_hooks(ticketed),
        }
    })
}
