//! The home of owned items: one table that all threads share, and pools behind hands.

use std::any::Any;
use std::ops::DerefMut;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::hooks::{Closures, Hooked, Hooks, JudgedFor};
use super::lifecycle::{Calls, Destination, ItemKind, Upcasts, file, recover};
use super::marked::{InUse, Marked};
use super::registry::{
    Dealer, EarlyMisses, EditMisses, Entered, Hints, Home, Table, Ticket, Ticketed, Want, hints,
    ticket,
};
use super::storage::{Departure, Item, Kind, Label, Pool, Rules};
use super::util::{Caller, ItemType, Mutex, RwLock, TypeTag, global, per_thread, seat};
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
// Only the engine runs hooks, and it catches their panics.
impl RefUnwindSafe for Rules<Global> {}

impl Kind for Global {
    type Item = Box<dyn Any + Send>;
    type Hooks = Hooks<Self>;
    type Rules = Arc<Rules<Self>>;
    type Ptr = Ptr;
    type Class = ();

    const IS_SHARED: bool = false;

    fn size(item: &Self::Item) -> usize {
        size_of_val(&**item)
    }
}

fn grow_table() {
    let grown = TABLE.read().grown();
    // The old table is dropped after the lock.
    let _outgrown = grown.map(|grown| std::mem::replace(&mut *TABLE.write(), grown));
}

impl Home for Global {
    #[inline]
    fn try_enter(pool: &Ptr) -> Option<impl Entered<Self>> {
        pool.try_enter()
    }

    #[inline]
    fn enter(pool: &Ptr, want: Want<'_>) -> impl Entered<Self> {
        pool.enter(want)
    }

    #[inline]
    fn lock(pool: &Ptr) -> impl DerefMut<Target = Pool<Self>> {
        pool.lock()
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
        grow_table();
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

impl Marked for Global {
    type Receipt = Ticket<Self>;

    #[inline]
    fn begin(_: &Self::Item, ticket: Ticket<Self>) -> Ticket<Self> {
        ticket
    }

    #[inline]
    fn end(_: &Self::Item, ticket: Ticket<Self>) -> Option<Ticket<Self>> {
        Some(ticket)
    }
}

impl Closures for Global {
    type Edit = Arc<dyn Fn(&mut Self::Item) + Send + Sync>;
    type Look<R: 'static> = Arc<dyn Fn(&Self::Item) -> R + Send + Sync>;
}

impl Hooked for Global {}

impl Upcasts for Global {}

impl ItemKind for Global {
    #[inline]
    fn calls() -> &'static Calls<Self> {
        static CALLS: Calls<Global> = Calls::new();
        &CALLS
    }
}

impl Global {
    /// A debug build calls this crate's copy, which can be optimised even when the user's crate is not.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn recover(to: Destination<'_>, item_type: ItemType, item: InUse<Self>) -> Recovered {
        let is_meant = move |label: &Label| to.is_origin(label);
        // The copies of `to` keep the shortcuts from storing it in memory.
        if let Destination::Sign(_) = to {
            // A second comparison of the sign would be too much code for each call site.
            Self::put(item_type, item, is_meant, |it| {
                Self::recover_slowly(&{ to }, item_type, it.receipt, it.item, it.loan)
            })
        } else {
            let in_full = |ticketed| (Self::calls().recover)(&{ to }, item_type, ticketed);
            Self::put_either_way(item_type, item, is_meant, in_full)
        }
    }

    /// It takes the item in parts, so that those stay in registers.
    fn recover_slowly(
        to: &Destination<'_>,
        item_type: ItemType,
        receipt: Ticket<Self>,
        item: Item<Self>,
        loan: Option<Arc<Rules<Self>>>,
    ) -> Recovered {
        let otherwise = |ticketed| recover::recover(to, item_type, ticketed);
        Self::put_with_hooks(
            item_type,
            InUse { receipt, item, loan },
            |label| to.is_origin(label),
            otherwise,
        )
    }

    /// Tries the shortcut for a pool without rules, and then the one for a pool with them.
    #[inline(always)]
    pub fn put_either_way(
        item_type: ItemType,
        it: InUse<Self>,
        is_meant: impl Fn(&Label) -> bool + Copy,
        otherwise: impl FnOnce(Ticketed<Self>) -> Recovered,
    ) -> Recovered {
        Self::put(
            item_type,
            it,
            is_meant,
            #[inline(always)]
            |it| Self::put_with_hooks(item_type, it, is_meant, otherwise),
        )
    }

    /// The recover's shortcut, for an item whose own pool `is_meant` and has no rules. Coercion can change
    /// an owned item's type, so that is checked too.
    #[inline(always)]
    fn put(
        item_type: ItemType,
        it: InUse<Self>,
        is_meant: impl FnOnce(&Label) -> bool,
        otherwise: impl FnOnce(InUse<Self>) -> Recovered,
    ) -> Recovered {
        let pool = it.receipt.pool().filter(|_| it.loan.is_none()).copied();
        let is_meant = |label: &Label| label.tag == item_type.tag() && is_meant(label);
        let Some(mut entered) = file::room::<Self, _>(pool.as_ref(), None, is_meant) else {
            return otherwise(it);
        };
        let InUse { receipt, item, loan } = it;
        // The push keeps the ticket's count, and there is no loan.
        std::mem::forget((receipt, loan));
        entered.stack().push_bare(item);
        Recovered::Kept
    }

    /// The same for an item with a loan of its pool's current rules. It needs no lock before they run.
    #[inline(always)]
    fn put_with_hooks(
        item_type: ItemType,
        InUse { receipt: ticket, item, loan }: InUse<Self>,
        is_meant: impl FnOnce(&Label) -> bool,
        otherwise: impl FnOnce(Ticketed<Self>) -> Recovered,
    ) -> Recovered {
        match loan {
            Some(it)
                if it.are_current() && it.label.tag == item_type.tag() && is_meant(&it.label) =>
            {
                (it.hooks.linked.judge)(it, JudgedFor::Origin(item_type), ticket, item)
            }
            _ => otherwise(Ticketed { ticket, item }),
        }
    }
}
