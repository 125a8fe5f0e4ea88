//! Taking an item. `take` does it in full, and `pop` is its shortcut.

use super::kind::{ItemKind, Make, Popped};
use super::traits::{self, is_trait};
use crate::engine::hooks::{Came, Found, SetUp};
use crate::engine::marked::InUse;
use crate::engine::registry::{Address, Entered, Hold, Key, Ticket, Ticketed, Want, is_same};
use crate::engine::storage::Label;
use crate::engine::util::{Caller, IS_TRACKING, ItemType, span};

/// Takes the newest item of the pool that the address's hint names, or does nothing. It only saves time:
/// `take` would give the same answer.
///
/// If there is no hook to run, the caller begins the item's life and sets it up. It knows the item's type,
/// and so needs no virtual call for that.
#[inline(always)]
pub fn pop<H: ItemKind>(
    address: &impl Address<H>,
    item_type: ItemType,
    set_up: Option<&mut SetUp<'_, H>>,
) -> Popped<H> {
    let (tag, is_trait) = (item_type.tag(), is_trait::<H>(item_type));
    let hint = if IS_TRACKING { None } else { address.hint(tag) };
    // A trait's classes have its sign, so it is enough to check the one that is chosen.
    let pool = if is_trait { hint.and_then(|it| H::newest_class(&it, |_| true)) } else { hint };
    let Some(pool) = pool else { return Popped::Nothing };
    let Some(mut entered) = H::try_enter(&pool) else { return Popped::Nothing };
    let stack = entered.stack();
    if !((is_trait || stack.label.tag == tag) && address.names(&stack.label)) {
        return Popped::Nothing;
    }
    let Some(item) = stack.pop() else { return Popped::Nothing };
    let (has_hooks, loan) = (stack.delays_takes(), stack.lend());
    let Some(hand_out) =
        loan.as_ref().filter(|_| has_hooks).map(|rules| rules.hooks.linked.hand_out)
    else {
        drop(entered);
        return Popped::Plain(item, Ticket::new(pool, Caller::here()), loan);
    };
    let from = Came::FromPool { has_set_peak: entered.has_set_peak() };
    drop(entered);
    let ticketed = Ticketed { ticket: Ticket::new(pool, Caller::here()), item };
    match hand_out(Found { ticketed, loan, from }, set_up) {
        Some(item) => Popped::Hooked(item),
        None => Popped::Nothing,
    }
}

/// Finds an idle item, or makes one after a miss. It runs the take hook on either.
pub fn take<H: ItemKind>(
    key: &Key<'_, H>,
    make: Make<'_, H>,
    mut set_up: Option<&mut SetUp<'_, H>>,
    caller: Caller,
) -> Option<InUse<H>> {
    while let Some(found) = find(key, caller) {
        if let Some(item) = hand_out(found, set_up.as_deref_mut()) {
            return Some(item);
        }
    }
    let make = make?;
    let item = {
        span!("create", key.with_pool(|_, pool| pool.label().sign()).flatten().unwrap_or_default());
        make()?
    };
    Some(admit(key, item, None, set_up, caller))
}

/// Takes out the newest idle item that is ready, or else counts a miss.
#[inline]
fn find<H: ItemKind>(key: &Key<'_, H>, caller: Caller) -> Option<Found<H>> {
    let is_meant = |label: &Label| key.matches(label);
    for asked in key.candidates() {
        let mut entered = H::enter(&asked, Want::Item(&is_meant));
        if !is_meant(&entered.stack().label) {
            continue;
        }
        if !is_trait::<H>(key.item_type) {
            return find_in(&asked, entered, caller);
        }
        drop(entered);
        let has_any = |class: &H::Ptr| H::lock(class).stack.items.iter().rev().any(H::is_ready);
        if let Some(class) = H::newest_class(&asked, H::is_ready).filter(has_any) {
            return find_in(&class, H::enter(&class, Want::Item(&|_| true)), caller);
        }
        let mut pool = H::lock(&asked);
        pool.books.counts.misses += 1;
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
                pool.books.counts.misses += 1;
                pool.run_dry();
                return None;
            };
            let is_at_peak = pool.in_use() == pool.books.peak;
            (pool.take(at, caller), is_at_peak)
        }
    };
    let ticketed = Ticketed { ticket: Ticket::new(ptr.clone(), caller), item };
    Some(Found { ticketed, loan: entered.stack().lend(), from: Came::FromPool { has_set_peak } })
}

/// Puts an item in use, with any hooks. It gives `None` if the take must look for another.
#[inline]
fn hand_out<H: ItemKind>(found: Found<H>, set_up: Option<&mut SetUp<'_, H>>) -> Option<InUse<H>> {
    match &found.loan {
        Some(rules) if rules.duties.delay_a_take() => (rules.hooks.linked.hand_out)(found, set_up),
        _ => Some(begin(found.ticketed, found.loan, set_up)),
    }
}

/// Begins the life of an item that has no take hook, and sets it up.
#[inline]
pub fn begin<H: ItemKind>(
    Ticketed { ticket, mut item }: Ticketed<H>,
    loan: Option<H::Rules>,
    set_up: Option<&mut SetUp<'_, H>>,
) -> InUse<H> {
    let receipt = H::begin(&item, ticket);
    if let Some(set_up) = set_up {
        (set_up.run)(&mut item);
        H::settle(&item);
    }
    InUse { receipt, item, loan }
}

/// Undoes a `pop` whose item is borrowed.
#[cold]
pub fn put_back<H: ItemKind>(Ticketed { mut ticket, item }: Ticketed<H>) {
    if let Some(pool) = ticket.pool() {
        H::enter(pool, Want::Room).stack().unpop(item);
    }
    ticket.redeem();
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
    set_up: Option<&mut SetUp<'_, H>>,
    caller: Caller,
) -> InUse<H> {
    H::reclaim(&item);
    let class = Key::new(key.address, H::class(&item).unwrap_or(key.item_type));
    let admitted = class.with_pool(|ptr, pool| {
        pool.admit(caller);
        pool.books.counts.created += 1;
        if let Some(maker) = maker.filter(|maker| is_same::<H>(maker.ptr(), ptr)) {
            maker.set_away(pool, 0);
        }
        (Ticket::new(ptr.clone(), caller), pool.stack.rules().cloned())
    });
    let (ticket, loan) = admitted.unwrap_or_else(|| (Ticket::NONE, key.address.own_rules()));
    hand_out(Found { ticketed: Ticketed { ticket, item }, loan, from: Came::FromFactory }, set_up)
        .unwrap_or_else(|| {
            let name = key.item_type.name();
            panic!("the take hook discarded the {name} that the factory had just made")
        })
}
