//! Recovering an item in full: finding the pool that is meant, and filing the item there or passing it to
//! that pool's rules. The caller has ended a shared item's life.

use super::addresses::{ByClass, ByKnownSign, BySign, Pinned};
use super::destroy::discard;
use super::file::{Filed, file};
use super::kind::{Destination, ItemKind};
use crate::engine::hooks::JudgedFor;
use crate::engine::registry::{Entered, Key, Ticketed, Want};
use crate::engine::storage::Departure;
use crate::engine::util::ItemType;
use crate::stats::Recovered;

pub fn recover<H: ItemKind>(
    to: &Destination<'_>,
    item_type: ItemType,
    ticketed: Ticketed<H>,
) -> Recovered {
    match (*to, ticketed.ticket.pool().cloned()) {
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
    entered
        .whole()
        .is_some_and(|pool| !pool.label().is_open() && pool.books.asked.private_name.is_none())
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
            Ok((rules.hooks.linked.judge)(rules, JudgedFor::Key(key), it.ticket, it.item))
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
            (None, Some(rules)) => (rules.hooks.linked.judge)(
                rules,
                JudgedFor::Removed,
                ticketed.ticket,
                ticketed.item,
            ),
            (None, None) => discard_without_hooks(ticketed),
        }
    })
}
