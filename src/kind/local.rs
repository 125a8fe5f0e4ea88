//! A thread's registry of shared items.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::{AnyNode, Kind, Node, Subject, hooks};
use crate::panics::Panics;
use crate::registry::{Cache, Lane, LanePtr, Route, ShardCell, Stamp, Store, Table};
use crate::settings::{HookSet, Step};

struct Registry(RefCell<Table<Local>>);

thread_local! {
    static REGISTRY: Registry = const { Registry(RefCell::new(Table::new())) };
    // Without a destructor, reading it needs no check. The registry empties it instead.
    static CACHE: ManuallyDrop<Cache<Local>> = const { ManuallyDrop::new(Cache::new()) };
}

impl Drop for Registry {
    fn drop(&mut self) {
        CACHE.with(|cache| cache.clear());
        let table = self.0.get_mut();
        let signs: Vec<_> = table.signs().cloned().collect();
        // Never resumed: a panic that left a thread-local's destructor would abort the process.
        let mut panics = Panics::default();
        for evicted in signs.iter().flat_map(|sign| table.remove(sign)) {
            hooks::destroy_all(evicted, &mut panics);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Local;

impl LanePtr<Local> for Rc<Lane<Local>> {
    fn new() -> Self {
        Rc::default()
    }

    fn seated(self) -> Self {
        self
    }

    #[inline(always)]
    fn own_cell(&self) -> &ShardCell<Local> {
        self.cell(0)
    }

    #[inline(always)]
    fn check_out(cell: &Cell<Option<Route<Local>>>) -> Option<Route<Local>> {
        cell.take()
    }

    #[inline(always)]
    fn check_in(cell: &Cell<Option<Route<Local>>>, route: Route<Local>) {
        // The cell is empty. Saying so spares the code that would drop its content.
        std::mem::forget(cell.replace(Some(route)));
    }
}

impl Store for Local {
    type Idle = Rc<dyn AnyNode>;
    type Hook = Rc<dyn Fn(&dyn AnyNode) -> bool>;
    type Hooks = Rc<HookSet<Self::Hook>>;
    type Lock<T: 'static> = RefCell<T>;
    type Shards = [ShardCell<Self>; 1];
    type LanePtr = Rc<Lane<Self>>;

    #[inline]
    fn seat() -> usize {
        0
    }

    #[inline(always)]
    fn is_ready(idle: &Self::Idle, will_edit: bool) -> bool {
        (&**idle).is_ready(will_edit)
    }

    fn read<R>(look: impl FnOnce(&Table<Self>) -> R) -> Option<R> {
        REGISTRY.try_with(|registry| look(&registry.0.borrow())).ok()
    }

    fn write<R>(edit: impl FnOnce(&mut Table<Self>) -> R) -> Option<R> {
        REGISTRY.try_with(|registry| edit(&mut registry.0.borrow_mut())).ok()
    }

    #[inline(always)]
    fn cache<R>(look: impl FnOnce(&Cache<Self>) -> Option<R>) -> Option<R> {
        CACHE.try_with(|cache| look(cache)).ok()?
    }
}

impl Kind for Local {
    type View<'a> = &'a dyn AnyNode;

    const IS_SHARED: bool = true;

    #[inline]
    fn view(idle: &mut Self::Idle) -> Self::View<'_> {
        &**idle
    }

    fn chain(first: Self::Hook, second: Self::Hook) -> Self::Hook {
        Rc::new(move |item| first(item) && second(item))
    }
}

impl Local {
    /// Hooks run only on items that are not borrowed.
    pub fn hook<T: 'static>(call: impl Fn(&mut T) + 'static) -> <Self as Store>::Hook {
        Rc::new(move |item| {
            if let Some(node) = item.downcast_ref::<Node<T>>() {
                let _settle = node.marker.settle_after();
                call(&mut node.value.borrow_mut());
            }
            true
        })
    }

    pub fn predicate<T: 'static>(call: impl Fn(&T) -> bool + 'static) -> <Self as Store>::Hook {
        Rc::new(move |item| item.ask(&call) == Some(true))
    }
}

impl Subject<Local> for &dyn AnyNode {
    fn call(&mut self, hook: &<Local as Store>::Hook) -> bool {
        hook(*self)
    }

    fn ask<T: 'static>(&self, predicate: impl FnOnce(&T) -> bool) -> Option<bool> {
        let node = self.downcast_ref::<Node<T>>()?;
        let _settle = node.marker.settle_after();
        let value = node.value.try_borrow().ok()?;
        Some(predicate(&value))
    }

    fn is_borrowed(&self) -> bool {
        AnyNode::is_borrowed(*self)
    }

    #[inline(always)]
    fn is_ready(&self, will_edit: bool) -> bool {
        let marker = self.marker();
        // A waiting item is live only if a factory returned it while a callback had it.
        !(marker.debts.are_open() || marker.is_live() || will_edit && AnyNode::is_borrowed(*self))
    }

    fn owe(&self, hooks: &<Local as Store>::Hooks, step: Step) {
        self.marker().owe(hooks, step);
    }

    fn life(&self) -> u64 {
        self.marker().life()
    }

    fn file(&self, stamp: Stamp) {
        self.marker().stamp.set(stamp);
    }
}
