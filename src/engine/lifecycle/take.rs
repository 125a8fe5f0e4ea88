//! Taking an item. `take` does it in full, and `pop` is its shortcut.

use super::cycle::{ItemKind, Make, SetUp};
use super::traits::{self, is_trait};
use crate::engine::registry::{Address, Entered, Hold, Key, Ticket, Ticketed, Want, is_same};
use crate::engine::util::{Caller, IS_TRACKING, ItemType, Serial, span};

/// Pops the newest item of the pool that the thread's hint names, or does nothing. It only saves time:
/// `take` would give the same answer.
///
/// The pool must have no hooks for a take, or just those that `own_rules` names, which the caller runs.
/// The caller also does `begin`. It knows the item's type, so its `is_ready` spares a virtual call.
#[inline(always)]
pub fn pop<H: ItemKind>(
    address: &impl Address<H>,
    item_type: ItemType,
    own_rules: Option<Serial>,
    is_ready: impl Fn(&H::Item) -> bool,
) -> Option<Ticketed<H>> {
    let (tag, is_trait) = (item_type.tag(), is_trait::<H>(item_type));
    let hint = address.hint(tag).filter(|_| !IS_TRACKING)?;
    // A trait's classes have its sign, so it is enough to check the one that is chosen.
    let pool = if is_trait { H::newest_class(&hint, |_| true)? } else { hint };
    let mut entered = H::try_enter(&pool)?;
    let stack = entered.stack();
    let label = &stack.label;
    let is_meant = (is_trait || label.tag == tag) && address.names(label);
    if !is_meant || label.take_rules != own_rules || !is_ready(stack.items.last()?) {
        return None;
    }
    let item = stack.pop()?;
    drop(entered);
    Some(Ticketed { ticket: Ticket::new(pool, Caller::here()), item })
}

/// Finds an idle item, or makes one after a miss. It runs the take hook on either.
pub fn take<H: ItemKind>(
    key: &Key<'_, H>,
    make: Make<'_, H>,
    set_up: SetUp<'_, H>,
    caller: Caller,
) -> Option<Ticketed<H>> {
    while let Some(Found { live, rules, has_set_peak }) = find(key, caller) {
        let Some(rules) = rules else { return Some(H::begin(live)) };
        let rules = H::rules(&rules);
        let accepted = rules.screen(live, has_set_peak).map(H::begin);
        if let Some(live) = accepted.and_then(|live| rules.hand_out(live, set_up)) {
            return Some(live);
        }
    }
    let make = make?;
    let item = {
        span!("create", key.with_pool(|_, pool| pool.label().sign()).flatten().unwrap_or_default());
        make()?
    };
    Some(admit(key, item, None, set_up, caller))
}

/// An item that has left its pool, with the hooks that have yet to run on it.
struct Found<H: ItemKind> {
    live: Ticketed<H>,
    rules: Option<H::Rules>,
    has_set_peak: bool,
}

/// Takes out the newest idle item that is ready, or else counts a miss.
#[inline]
fn find<H: ItemKind>(key: &Key<'_, H>, caller: Caller) -> Option<Found<H>> {
    for asked in key.candidates() {
        let mut entered = H::enter(&asked, Want::Item);
        if !key.matches(&entered.stack().label) {
            continue;
        }
        if !is_trait::<H>(key.item_type) {
            return find_in(&asked, entered, caller);
        }
        drop(entered);
        if let Some(class) = H::newest_class(&asked, H::is_ready) {
            return find_in(&class, H::enter(&class, Want::Item), caller);
        }
        let mut pool = H::lock(&asked);
        pool.books.history.misses += 1;
        traits::members(&pool).for_each(|class| H::lock(class).run_dry());
        return None;
    }
    key.address.note_early_miss(key.item_type);
    None
}

#[inline]
fn find_in<H: ItemKind>(
    ptr: &H::Ptr,
    mut entered: impl Entered<H>,
    caller: Caller,
) -> Option<Found<H>> {
    let (item, has_set_peak) = match entered.whole() {
        None => (entered.stack().pop()?, false),
        Some(pool) => {
            let Some(at) = pool.stack.items.iter().rposition(H::is_ready) else {
                pool.books.history.misses += 1;
                pool.run_dry();
                return None;
            };
            let is_at_peak = pool.in_use() == pool.books.peak;
            (pool.take(at, caller), is_at_peak)
        }
    };
    let rules = entered.stack().rules_for_take();
    Some(Found {
        live: Ticketed { ticket: Ticket::new(ptr.clone(), caller), item },
        rules,
        has_set_peak,
    })
}

/// Counts a factory's item as in use, and runs the take hook. If `maker` has counted it as away, that
/// ends under the same lock.
///
/// # Panics
///
/// If the hook discards the item.
#[inline]
pub fn admit<H: ItemKind>(
    key: &Key<'_, H>,
    item: H::Item,
    maker: Option<&mut Hold<H>>,
    set_up: SetUp<'_, H>,
    caller: Caller,
) -> Ticketed<H> {
    H::reclaim(&item);
    let class = Key::new(key.address, H::class(&item).unwrap_or(key.item_type));
    let admitted = class.with_pool(|ptr, pool| {
        pool.admit(caller);
        pool.books.history.made += 1;
        if let Some(maker) = maker.filter(|maker| is_same::<H>(maker.ptr(), ptr)) {
            maker.set_away(pool, 0);
        }
        (Ticket::new(ptr.clone(), caller), pool.stack.rules_for_take())
    });
    let (ticket, rules) = admitted.unwrap_or_else(|| (Ticket::NONE, key.address.own_rules()));
    let live = H::begin(Ticketed { ticket, item });
    let Some(rules) = rules else { return live };
    H::rules(&rules).hand_out(live, set_up).unwrap_or_else(|| {
        let name = key.item_type.name();
        panic!("the take hook discarded the {name} that the factory had just made")
    })
}
