//! The home of shared items: a table on each thread, and pools in `RefCell`s.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::ops::DerefMut;
use std::rc::Rc;
use std::thread::AccessError;

use super::classes::{ClassRecord, Classes};
use super::marker::{AnyNode, Local, Marker, Ptr, Settle};
use crate::engine::lifecycle::{Calls, Evicted, ItemKind, Upcasts, signs};
use crate::engine::marked::{Life, Marked};
use crate::engine::registry::{
    EarlyMisses, EditMisses, Entered, Hints, Home, Table, Ticket, Want, hints, ticket,
};
use crate::engine::storage::{Departure, Pool, Stack};
use crate::engine::util::{Caller, ItemType, TypeTag, span};
use crate::panics::Panics;

/// The parts share one thread-local, so that they end together. A pool must not outlive the records of
/// its classes, and some platforms free a thread-local without a destructor before the others.
struct Registry {
    /// They are on the heap, so that only a thread with shared items pays for them.
    hints: OnceCell<Box<Hints<Ptr, 1024>>>,
    table: RefCell<Table<Ptr>>,
    early_misses: RefCell<EarlyMisses>,
    classes: RefCell<Classes>,
}

thread_local! {
    static REGISTRY: Registry = const {
        Registry {
            hints: OnceCell::new(),
            table: RefCell::new(Table::new()),
            early_misses: RefCell::new(EarlyMisses::new()),
            classes: RefCell::new(Classes::new()),
        }
    };
    static IS_STARTED: Cell<bool> = const { Cell::new(false) };
}

#[inline]
fn with_registry<R>(job: impl FnOnce(&Registry) -> R) -> Result<R, AccessError> {
    /// The first use of a thread-local registers its destructor. If that use were compiled into a game's
    /// plugin, so would the destructor be, and the plugin may be gone when the thread ends.
    #[cold]
    #[inline(never)]
    fn start() {
        _ = REGISTRY.try_with(|_| ());
        _ = IS_STARTED.try_with(|is_started| is_started.set(true));
        signs::enlist::<Local>();
    }
    if IS_STARTED.try_with(Cell::get) != Ok(true) {
        start();
    }
    REGISTRY.try_with(job)
}

impl Drop for Registry {
    fn drop(&mut self) {
        span::end_for_this_thread();
        let mut evicted = Evicted::default();
        let table = self.table.get_mut();
        table.all().for_each(|entry| signs::close::<Local>(&entry.pool, &mut evicted));
        // A panic that left a thread-local's destructor would abort the process, so none is resumed.
        evicted.destroy(&mut Panics::default());
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        drop(self.take_ticket());
    }
}

impl ClassRecord {
    /// Returns the thread's record of a class. Late in the thread's exit, each item gets its own.
    pub fn of(tag: TypeTag) -> Rc<Self> {
        Self::find(tag).unwrap_or_else(|| {
            let class = Rc::new(Self::new(tag));
            _ = with_registry(|registry| registry.classes.borrow_mut().add(&class));
            class
        })
    }

    pub fn find(tag: TypeTag) -> Option<Rc<Self>> {
        with_registry(|registry| registry.classes.borrow().find(tag)).ok()?
    }

    pub fn all() -> Vec<Rc<Self>> {
        with_registry(|registry| registry.classes.borrow().all()).unwrap_or_default()
    }
}

impl Entered<Local> for RefMut<'_, Pool<Local>> {
    #[inline]
    fn stack(&mut self) -> &mut Stack<Local> {
        &mut self.stack
    }

    #[inline]
    fn whole(&mut self) -> Option<&mut Pool<Local>> {
        self.settle();
        Some(self)
    }

    #[inline]
    fn has_set_peak(&self) -> bool {
        Pool::has_set_peak(self)
    }
}

impl Home for Local {
    #[inline]
    fn try_enter(pool: &Ptr) -> Option<impl Entered<Self>> {
        pool.try_borrow_mut().ok()
    }

    #[inline]
    fn enter(pool: &Ptr, _: Want<'_>) -> impl Entered<Self> {
        pool.borrow_mut()
    }

    fn lock(pool: &Ptr) -> impl DerefMut<Target = Pool<Self>> {
        let mut pool = pool.borrow_mut();
        pool.settle();
        pool
    }

    fn allocate() -> Ptr {
        Rc::new(RefCell::new(Pool::new()))
    }

    /// A hint would keep the pool's memory.
    fn free(pool: &Ptr) {
        _ = with_registry(|registry| {
            if let Some(hints) = registry.hints.get() {
                hints.retain(|other| !Rc::ptr_eq(other, pool));
            }
        });
    }

    fn read<R>(look: impl FnOnce(&Table<Ptr>) -> R) -> Option<R> {
        with_registry(|registry| look(&registry.table.borrow())).ok()
    }

    fn write<R>(edit: impl FnOnce(&mut Table<Ptr>) -> R) -> Option<R> {
        with_registry(|registry| edit(&mut registry.table.borrow_mut())).ok()
    }

    fn early_misses(edit: EditMisses<'_>) {
        _ = with_registry(|registry| edit(&mut registry.early_misses.borrow_mut()));
    }

    #[inline]
    fn hint(hash: u64) -> Option<Ptr> {
        with_registry(move |registry| registry.hints.get()?.get(hash)).ok()?
    }

    fn set_hint(hash: u64, pool: &Ptr) {
        /// The hints pass through the stack, which the caller's frame should not make room for.
        #[cold]
        #[inline(never)]
        fn make<const N: usize>() -> Box<Hints<Ptr, N>> {
            Box::new(const { Hints::new() })
        }
        _ = with_registry(|registry| registry.hints.get_or_init(make).set(hash, pool.clone()));
    }

    #[cold]
    fn refresh_hint(hash: u64, sign: &str, tag: TypeTag) -> Option<Ptr> {
        hints::refresh::<Self>(hash, sign, tag)
    }

    fn depart(pool: Ptr, caller: Caller, why: Departure) {
        ticket::depart::<Self>(&pool, caller, why);
    }
}

impl Marked for Local {
    type Receipt = ();

    #[inline]
    fn is_ready(item: &Self::Item) -> bool {
        item.is_ready()
    }

    #[inline]
    fn life(item: &Self::Item) -> Life {
        item.marker().life()
    }

    #[inline]
    fn settle(item: &Self::Item) -> Life {
        let marker = item.marker();
        drop(Settle(marker));
        marker.life()
    }

    #[inline]
    fn begin(item: &Self::Item, ticket: Ticket<Self>) {
        item.marker().begin(ticket);
    }

    fn end(item: &Self::Item, (): ()) -> Option<Ticket<Self>> {
        item.marker().is_live().then(|| item.marker().end())
    }

    fn reclaim(item: &Self::Item) {
        let marker = item.marker();
        if !marker.is_live() {
            withdraw(marker);
            marker.is_let_go.set(false);
        }
        let mut ticket = marker.take_ticket();
        marker.begin(Ticket::NONE);
        ticket.end(Departure::Moved);
    }

    fn file(item: &Self::Item, pool: &Ptr) {
        item.marker().pool.set(Some(Rc::clone(pool)));
    }

    fn let_go(item: &Self::Item) {
        item.marker().is_let_go.set(true);
    }

    #[inline]
    fn is_let_go(item: &Self::Item) -> Option<bool> {
        Some(item.marker().is_let_go())
    }
}

impl Upcasts for Local {
    fn stamp(item: &Self::Item) -> u64 {
        item.marker().life().stamp()
    }

    #[inline]
    fn restamp(item: &Self::Item) {
        item.marker().restamp();
    }

    fn class(item: &Self::Item) -> Option<ItemType> {
        Some(item.class())
    }

    fn record(class: TypeTag) -> Self::Class {
        Some(ClassRecord::of(class))
    }

    fn release_classes(only: Option<TypeTag>) {
        _ = with_registry(|registry| registry.classes.borrow_mut().release(only));
    }

    fn has_cast(class: TypeTag, of_trait: TypeTag) -> bool {
        ClassRecord::find(class).is_some_and(|class| class.has_cast(of_trait))
    }

    #[inline(always)]
    fn newest_class(of_trait: &Ptr, is_ready: fn(&Self::Item) -> bool) -> Option<Ptr> {
        match &of_trait.borrow().relatives[..] {
            [only] => Some(Rc::clone(only)),
            classes => newest_of(classes, is_ready),
        }
    }
}

impl ItemKind for Local {
    #[inline]
    fn calls() -> &'static Calls<Self> {
        static CALLS: Calls<Local> = Calls::new();
        &CALLS
    }
}

fn newest_of(classes: &[Ptr], is_ready: fn(&Rc<dyn AnyNode>) -> bool) -> Option<Ptr> {
    let stamp =
        |class: &&Ptr| class.borrow().stack.items.iter().rfind(|it| is_ready(it)).map(Local::stamp);
    classes.iter().max_by_key(stamp).cloned()
}

/// Removes an item from the pool that it waits in, and returns that pool.
pub fn withdraw(marker: &Marker) -> Option<Ptr> {
    let ptr = marker.pool()?;
    let mut pool = Local::lock(&ptr);
    let at = marker.place_in(&pool)?;
    // The caller has another handle, so this runs no destructor.
    drop((pool.withdraw(at), pool));
    Some(ptr)
}
