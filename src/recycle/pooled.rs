//! The values that go through a pool one at a time: those of a sign that the user names, and of a class
//! that was pre-warmed or built. The pool's hooks and counts see each of them.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::account::BOUND;
use super::lists::account;
use super::reset::Reset;
use crate::engine::global::Global;
use crate::engine::home::{Address, Home, Key};
use crate::engine::hooks::{Rule, Setting, install};
use crate::engine::life::{ByClass, Evicted, Lifecycle, Pinned, Verdict, recover, take};
use crate::engine::pool::{Kind, Pool};
use crate::engine::tools::{Caller, Serial, Share};
use crate::item::{Erased, Handle, Pooled};
use crate::panics::Panics;
use crate::typed::owned::make_default;

type Ptr = <Global as Kind>::Ptr;

thread_local! {
    /// Set while values over the bound are destroyed. One that their destroy hook drops then stays, or
    /// it would call that hook for ever.
    static IS_EVICTING: Cell<bool> = const { Cell::new(false) };
}

/// What a value costs besides its heap bytes: its box, and its places in the pool's lists.
fn own_size<T>() -> usize {
    size_of::<T>() + 10 * size_of::<usize>()
}

/// Takes an empty value for a take that needs `asked` bytes, with the bytes that are lent to it.
#[inline(never)]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn take<T: Reset + Default + Send + 'static>(
    address: impl Address<Global>,
    asked: usize,
) -> (Pooled<T>, usize) {
    let (key, sum) = (Key::new(&address, Pooled::<T>::TYPE), &account::<T>().bytes);
    let is_past_its_number = |pool: &Pool<Global>| pool.in_use() >= pool.books.asked_to_keep();
    let may_lend = sum.load(Relaxed) <= BOUND
        || key.with_pool(|_, pool| is_past_its_number(pool)) == Some(false);
    let (is_new, is_set_up) = (Cell::new(false), Cell::new(false));
    // A plain recover or a pre-warm can pool a value that is not empty.
    let set_up = |value: &mut T| {
        is_set_up.set(true);
        value.reset();
        // A table without storage has nothing to offer but the state of another's hasher.
        let is_bare = T::laya_pool_storage().is_some() && value.heap_bytes() == 0;
        if !is_new.get() && (is_bare || !may_lend) {
            *value = T::default();
            is_new.set(true);
        }
    };
    let make = &mut || {
        is_new.set(true);
        Some(make_default::<T>())
    };
    let before_hook = &mut |item: &mut _| Pooled::edit_erased(item, set_up);
    let caller = Caller::here();
    let live = take::pop(&address, key.item_type, None, |_| true)
        .or_else(|| Global::take(&key, Some(make), before_hook, caller));
    let mut item = Pooled::<T>::from_live(live.expect("the factory cannot fail"));
    if !is_set_up.get() {
        set_up(&mut item);
    }
    let mut lent = 0;
    // Past the bound the exact figure does not matter.
    let unasked = item.heap_bytes().saturating_sub(asked).min(2 * BOUND) + own_size::<T>();
    if let Some(ptr) = item.ticket.pool() {
        with_enlisted::<T>(ptr, |pool| {
            let is_lent = !is_new.get() && pool.in_use() > pool.books.asked_to_keep();
            let surplus = pool.books.surplus_bytes(pool.idle(), own_size::<T>());
            if let Some(share) = &mut pool.books.share {
                lent = if is_lent { unasked } else { 0 };
                share.set(surplus.saturating_add(lent));
                share.pass_on(lent);
            }
        });
    }
    (item, lent)
}

/// Locks a pool that a ticket or a hold keeps. First it has that weigh its values, unless the user
/// says how, and count them towards the type's bound.
fn with_enlisted<T: Reset + Send + 'static>(ptr: &Ptr, job: impl FnOnce(&mut Pool<Global>)) {
    let mut pool = Global::lock(ptr);
    if pool.books.share.is_none() && pool.label().is_open() {
        drop(pool);
        let (of, rule) = (Pooled::<T>::TYPE.tag(), Rule::Weigh(Arc::new(weigh::<T>) as _));
        let setting = Setting::<Global> { of, serial: Serial::FIRST, rule };
        Panics::defer(|panics| install(ptr, &[setting], panics));
        let share = Share::of(&account::<T>().bytes);
        pool = Global::lock(ptr);
        pool.books.share.get_or_insert(share);
    }
    job(&mut pool);
}

fn weigh<T: Reset + Send + 'static>(item: &Erased<Pooled<T>>) -> usize {
    Pooled::look(item, T::heap_bytes).unwrap_or(0)
}

/// Recovers a value to the pool that it came from, or else to its class's. `empty` runs on it after the
/// recover hook. `lent` is what it has counted towards the bound so far.
pub fn give_back<T: Reset + Send + 'static>(
    item: Pooled<T>,
    empty: fn(&mut Erased<Pooled<T>>),
    lent: Option<Share>,
) {
    let class = Pooled::<T>::TYPE;
    let hold = item.ticket.pool().is_none().then(|| Key::<Global>::new(&ByClass, class).hold());
    let Some(&ptr) = item.ticket.pool().or(hold.as_ref().and_then(|it| Some(it.as_ref()?.ptr())))
    else {
        return;
    };
    if hold.is_some() {
        with_enlisted::<T>(&ptr, |_| ());
    }
    let mut live = Some(Pooled::into_live(item));
    // Most such pools have no rule but the crate's own `weigh`, which needs no lock to be found.
    // Going through the rules would take 40% longer, and queue the drops of deeply nested values.
    if let Some(mut plain) = live.take_if(|_| Global::recover_rules(&ptr) == Some(Serial::FIRST)) {
        empty(&mut plain.item);
        let verdict = Verdict::Accept(weigh::<T>(&plain.item));
        let filed = recover::file(
            &Key::new(&Pinned::<Global>(ptr), class),
            plain,
            Some(Serial::FIRST),
            verdict,
        );
        live = filed.err().map(|unfiled| unfiled.live);
    }
    if let Some(live) = live {
        recover::recover_to_pool(ptr, class, live, Some(empty));
    }

    let (mut pool, mut evicted) = (Global::lock(&ptr), Evicted::default());
    // The pool may serve another sign by now, which has the same bound if it has the same type.
    if pool.label().tag != class.tag() || IS_EVICTING.get() {
        return;
    }
    if let (Some(share), Some(mut lent)) = (&mut pool.books.share, lent) {
        share.receive(lent.bytes());
        lent.pass_on(lent.bytes());
    }
    if evict_over_bound(&mut pool, own_size::<T>(), &mut evicted) {
        drop(pool);
        Panics::defer(|panics| {
            IS_EVICTING.set(true);
            evicted.destroy(panics);
            IS_EVICTING.set(false);
        });
    }
}

/// Counts a pool's idle values towards the bound, and evicts the newest as far as they do not fit. Tells
/// whether there were any.
fn evict_over_bound(pool: &mut Pool<Global>, own_size: usize, evicted: &mut Evicted) -> bool {
    let Some(mut share) = pool.books.share.take() else { return false };
    let (idle, mut keep) = (pool.idle(), pool.idle());
    while !share.try_set(pool.books.surplus_bytes(keep, own_size), BOUND) {
        keep -= 1;
    }
    evicted.take_from(pool, keep..idle);
    pool.books.history.discarded += (idle - keep) as u64;
    pool.books.share = Some(share);
    keep < idle
}
