//! The home of owned items: one table that all threads share, and pools behind hands.

use std::any::Any;
use std::ops::DerefMut;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::lifecycle::{
    BySign, Destination, ItemKind, Make, Rules, SetUp, Unfiled, recover, signs, take,
};
use super::registry::{
    Dealer, Dealt, EarlyMisses, EditMisses, Entered, Hints, Home, Key, Table, Ticket, Ticketed,
    Want, hints, ticket,
};
use super::storage::{Departure, Kind, Pool};
use super::util::{Caller, ItemType, Mutex, RwLock, Serial, TypeTag, global, per_thread, seat};
use crate::stats::Recovered;

pub struct Global;

/// Pools are reused but never freed, so a pointer to one needs no reference count.
type Ptr = &'static Dealer<Global>;

global! { static TABLE: RwLock<Table<Ptr>> = RwLock::new(Table::new()); }
// It keeps other writers out while one of them copies the table.
global! { static WRITER: Mutex<()> = Mutex::new(()); }
global! { static EARLY_MISSES: Mutex<EarlyMisses> = Mutex::new(EarlyMisses::new()); }
global! { static SPARE_POOLS: Mutex<Vec<Ptr>> = Mutex::new(Vec::new()); }
// The hints have no destructor, so reading them needs no check.
per_thread! { static HINTS: Hints<Ptr, 512> = Hints::new(); }

// An item's ticket points to a pool, which no panic leaves half changed.
impl UnwindSafe for Ticket<Global> {}
impl RefUnwindSafe for Ticket<Global> {}

impl Kind for Global {
    type Item = Box<dyn Any + Send>;
    /// The box keeps this to one word, and so a hand to one pair of cache lines.
    type Rules = Arc<Box<dyn Rules<Self> + Send + Sync>>;
    type Ptr = Ptr;

    const IS_SHARED: bool = false;
}

impl Dealt for Global {
    fn fork(rules: &Self::Rules) -> Self::Rules {
        rules.fork()
    }
}

impl Home for Global {
    #[inline]
    fn try_enter(pool: &Ptr) -> Option<impl Entered<Self>> {
        pool.try_enter()
    }

    #[inline]
    fn enter(pool: &Ptr, want: Want) -> impl Entered<Self> {
        pool.enter(want)
    }

    #[inline]
    fn lock(pool: &Ptr) -> impl DerefMut<Target = Pool<Self>> {
        pool.lock()
    }

    #[inline]
    fn recover_rules(pool: &Ptr) -> Option<Serial> {
        pool.recover_rules.get()
    }

    fn allocate() -> Ptr {
        let spare = SPARE_POOLS.lock().pop();
        spare.unwrap_or_else(|| Box::leak(Box::new(Dealer::new())))
    }

    fn free(pool: &Ptr) {
        SPARE_POOLS.lock().push(pool);
    }

    #[inline]
    fn read<R>(look: impl FnOnce(&Table<Ptr>) -> R) -> Option<R> {
        Some(look(&TABLE.read()))
    }

    fn write<R>(edit: impl FnOnce(&mut Table<Ptr>) -> R) -> Option<R> {
        let _turn = WRITER.lock();
        let grown = TABLE.read().grown();
        let _outgrown = grown.map(|grown| std::mem::replace(&mut *TABLE.write(), grown));
        let result = edit(&mut TABLE.write());
        Some(result)
    }

    fn early_misses(edit: EditMisses<'_>) {
        edit(&mut EARLY_MISSES.lock());
    }

    #[inline]
    fn hint(hash: u64) -> Option<Ptr> {
        // Only a closure this small gets the thread-local access inlined.
        HINTS.try_with(move |hints| hints.get(hash)).ok()?
    }

    fn set_hint(hash: u64, pool: &Ptr) {
        // Seats go by the order in which threads start to use the crate.
        seat::claim();
        _ = HINTS.try_with(|hints| hints.set(hash, pool));
    }

    #[cold]
    fn refresh_hint(hash: u64, sign: &str, tag: TypeTag) -> Option<Ptr> {
        hints::refresh::<Self>(hash, sign, tag)
    }

    fn depart(pool: Ptr, caller: Caller, why: Departure) {
        ticket::depart::<Self>(&pool, caller, why);
    }
}

impl ItemKind for Global {
    #[inline]
    fn rules(rules: &Self::Rules) -> &dyn Rules<Self> {
        &***rules
    }

    fn size(item: &Self::Item) -> usize {
        size_of_val(&**item)
    }

    fn open(sign: &str, item_type: ItemType, may_open: &dyn Fn(bool) -> bool) -> Option<Ptr> {
        signs::open::<Self>(sign, item_type, may_open)
    }

    fn take(
        key: &Key<'_, Self>,
        make: Make<'_, Self>,
        set_up: SetUp<'_, Self>,
        caller: Caller,
    ) -> Option<Ticketed<Self>> {
        take::take(key, make, set_up, caller)
    }

    #[cold]
    fn recover_slowly(to: Destination<'_>, item_type: ItemType, item: Unfiled<Self>) -> Recovered {
        recover::recover_slowly(to, item_type, item)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pop_by_sign(
        sign: &str,
        item_type: ItemType,
        _: fn(&Self::Item) -> bool,
    ) -> Option<Ticketed<Self>> {
        take::pop(&BySign(sign), item_type, None, |_| true)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn recover(to: Destination<'_>, item_type: ItemType, live: Ticketed<Self>) -> Recovered {
        recover::recover(to, item_type, live)
    }
}
