//! Recovering an item: finding the pool that is meant, having its rules judge the item, and acting on
//! their verdict. The caller has ended a shared item's life.
//!
//! A warm recover with hooks passes an item and its ticket apart, so that both stay in registers.

use super::addresses::{ByClass, ByKnownSign, BySign, Pinned};
use super::destroy::discard;
use super::file::{Filed, file, room};
use super::hooks::{Hooks, Verdict};
use super::kind::{Destination, ItemKind};
use crate::engine::registry::{Entered, Key, Ticket, Ticketed, Want};
use crate::engine::storage::{Departure, Label};
use crate::engine::util::{ItemType, chain};
use crate::panics::Panics;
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
            judge(it, Target::Origin(item_type), ticket, item)
        }
        _ => otherwise(Ticketed { ticket, item }),
    }
}

#[inline(always)]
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
        Filed::Unjudged(it, rules) => Ok(judge_slowly(rules, Target::Key(key), it)),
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
            (None, Some(rules)) => judge_slowly(rules, Target::Removed, ticketed),
            (None, None) => discard_without_hooks(ticketed),
        }
    })
}

/// The pool whose rules judge an item.
enum Target<'a, H: ItemKind> {
    /// The one that the item's ticket names, which holds this type.
    Origin(ItemType),
    Key(&'a Key<'a, H>),
    Removed,
}

impl<H: ItemKind> Target<'_, H> {
    /// Runs `job` with the pool's key, which is `None` if it is removed.
    #[cold]
    fn with_key<R>(
        self,
        ticketed: Ticketed<H>,
        job: impl FnOnce(Option<&Key<'_, H>>, Ticketed<H>) -> R,
    ) -> R {
        match (self, ticketed.ticket.pool().cloned().map(Pinned)) {
            (Self::Origin(class), Some(pool)) => job(Some(&Key::new(&pool, class)), ticketed),
            (Self::Key(key), _) => job(Some(key), ticketed),
            _ => job(None, ticketed),
        }
    }
}

/// Has a pool's rules judge an item, and acts on their verdict. Every recover with hooks comes here.
#[inline(always)]
fn judge<H: ItemKind>(
    rules: H::Rules,
    to: Target<'_, H>,
    mut ticket: Ticket<H>,
    mut item: H::Item,
) -> Recovered {
    let Some(_link) = chain::enter() else {
        return to.with_key(Ticketed { ticket, item }, |key, it| judge_later(rules, key, it));
    };
    let (mut panics, is_removed) = (Panics::default(), matches!(to, Target::Removed));
    let verdict = rules.hooks.on_recover(&mut item, is_removed, &mut panics);
    if let (Verdict::Fit { bytes }, false) = (verdict, panics.has_caught()) {
        H::restamp(&item);
        // No other pool has these rules, so the label need not be checked.
        let pool = ticket.pool().cloned();
        if let Some(mut entered) = room::<H, _>(pool.as_ref(), Some(&rules), |_| true) {
            entered.stack().push(item, bytes, Some(rules));
            drop(entered);
            ticket.redeem();
            return Recovered::Kept;
        }
    }
    let ticketed = Ticketed { ticket, item };
    let outcome = to.with_key(ticketed, |key, it| act(verdict, rules, key, it, &mut panics));
    panics.resume();
    outcome
}

#[inline(never)]
fn judge_slowly<H: ItemKind>(rules: H::Rules, to: Target<'_, H>, it: Ticketed<H>) -> Recovered {
    judge(rules, to, it.ticket, it.item)
}

/// Files or destroys an item on which `rules` have given their verdict.
#[cold]
fn act<H: ItemKind>(
    verdict: Verdict,
    rules: H::Rules,
    key: Option<&Key<'_, H>>,
    mut ticketed: Ticketed<H>,
    panics: &mut Panics,
) -> Recovered {
    if verdict == Verdict::Gone {
        let is_discarded = H::is_let_go(&ticketed.item) == Some(true);
        panics.catch(move || ticketed.ticket.end(Departure::Moved));
        panics.drop(rules);
        return if is_discarded { Recovered::Discarded } else { Recovered::Ignored };
    }
    let filed = panics.catch(|| match key {
        Some(key) => file(key, ticketed, Some((&rules, verdict))),
        None => Filed::NoPool(ticketed),
    });
    // Only the destruction of an item can panic.
    let outcome = match filed.unwrap_or(Filed::Done(Recovered::Discarded)) {
        Filed::Done(outcome) => outcome,
        Filed::NoPool(ticketed) => {
            panics.catch(|| discard(ticketed, Some(rules.clone()), Departure::Moved));
            Recovered::Discarded
        }
        // A build has changed the pool's rules meanwhile.
        Filed::Unjudged(mut ticketed, newer) => {
            let bytes = if let Verdict::Fit { bytes } = verdict { bytes } else { 0 };
            let verdict =
                newer.hooks.catch_up(Some(&rules), &mut ticketed.item, bytes, true, panics);
            act(newer.hooks.within_caps(verdict), newer, key, ticketed, panics)
        }
    };
    panics.drop(rules);
    outcome
}

/// Queues a recover that is too deep in a chain of hooks. Its outcome is not known yet.
#[cold]
fn judge_later<H: ItemKind>(
    rules: H::Rules,
    key: Option<&Key<'_, H>>,
    mut ticketed: Ticketed<H>,
) -> Recovered {
    let target = key.and_then(|key| Some((key.hold()?, key.item_type)));
    let life = H::life(&ticketed.item);
    let later = move |_: &mut Panics| match &target {
        _ if H::life(&ticketed.item) != life => ticketed.ticket.end(Departure::Moved),
        Some((hold, item_type)) => _ = to_pool(hold.ptr().clone(), *item_type, ticketed),
        None => _ = judge_slowly(rules, Target::Removed, ticketed),
    };
    Panics::defer(|panics| chain::queue(Box::new(later), panics));
    Recovered::Kept
}
