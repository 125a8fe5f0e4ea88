//! The pool's side of a shared item.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use downcast_rs::{Downcast, impl_downcast};

use super::classes::ClassRecord;
use crate::engine::hooks::{Hooks, Step};
use crate::engine::marked::Life;
use crate::engine::registry::{Scheduled, Ticket, clone_in};
use crate::engine::storage::{Kind, Pool, Rules};
use crate::engine::util::{Caller, ItemType};
use crate::timers::TimerId;

/// The kind of the shared items, whose pools stay on one thread.
pub struct Local;

pub type Ptr = Rc<RefCell<Pool<Local>>>;

impl Kind for Local {
    type Item = Rc<dyn AnyNode>;
    type Hooks = Hooks<Self>;
    type Rules = Rc<Rules<Self>>;
    type Ptr = Ptr;
    type Class = Option<Rc<ClassRecord>>;

    const IS_SHARED: bool = true;

    fn size(item: &Self::Item) -> usize {
        item.value_size()
    }
}

/// A shared item whose type has been erased.
pub trait AnyNode: Downcast {
    fn marker(&self) -> &Marker;
    fn class(&self) -> ItemType;
    fn value_size(&self) -> usize;
    fn is_borrowed(&self) -> bool;
    fn is_ready(&self) -> bool;
}

impl_downcast!(AnyNode);

/// It is outside the item's `RefCell`, so it works during a borrow. Every item has one, so it is kept to
/// seven words. The end of a borrow reads the last field, which is next to the value.
#[repr(C)]
pub struct Marker {
    pub class: Rc<ClassRecord>,
    extras: OnceCell<Box<Extras>>,
    /// Leads back to the erased item from a handle of any type.
    me: Weak<dyn AnyNode>,
    /// The pool that counts the item as in use, or that it was last recovered to.
    pub(super) pool: Cell<Option<Ptr>>,
    life: Cell<Life>,
    /// Where the item was last borrowed while it had no other borrow, unless the pool did that.
    #[cfg(debug_assertions)]
    pub borrowed_at: Cell<Option<&'static std::panic::Location<'static>>>,
    /// Who took the item, if `pool` counts it as in use. The two are then the item's ticket.
    pub(super) taker: Cell<Option<Caller>>,
    pub(super) is_let_go: Cell<bool>,
    /// Set while the item has a timer or a watch.
    pub(super) is_observed: Cell<bool>,
    /// Set while hooks wait for a borrow to end, and until the last of them has run.
    pub owes_hooks: Cell<bool>,
}

type Callback = Cell<Option<fn(&Marker)>>;

/// What most items never need. It is made at first need, and stays for the item's later lives.
///
/// Timers and waiting hooks leave a pointer to their code here, so that only a program which uses them
/// links it.
#[derive(Default)]
pub struct Extras {
    pub(super) timer: Cell<Option<TimerId>>,
    pub(super) watch: RefCell<Option<Watch>>,
    /// Ends the timer and the watch, at the item's next recover.
    pub(super) on_recover: Callback,
    /// The hooks that wait for the item's last borrow to end.
    pub owed: Cell<Option<Owed>>,
    /// Runs them. It is empty while they run, since they borrow the item too.
    pub on_borrow_end: Callback,
}

/// A spawner's request that `key` be added to `inbox` when the item is next recovered.
pub struct Watch {
    pub inbox: Rc<RefCell<VecDeque<usize>>>,
    pub key: usize,
    /// Whether the spawner has a timer for the item.
    pub has_timer: bool,
    /// Counts that timer in the item's pool, unless the thread's clock counts the item already.
    pub count: Option<Scheduled<Local>>,
}

/// Hooks that fell due while the item was borrowed.
pub struct Owed {
    pub rules: Rc<Rules<Local>>,
    pub step: Step,
    /// Only a second waiting hook allocates, as when a borrowed item is recovered and then destroyed.
    pub next: Option<Box<Owed>>,
}

/// Runs an item's waiting hooks when dropped. It must be dropped after the borrow that it goes with.
pub struct Settle<'a>(pub &'a Marker);

impl Drop for Settle<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.0.owes_hooks.get() {
            self.0.call(|extras| &extras.on_borrow_end);
        }
    }
}

thread_local! {
    /// The life that this thread's last recover gave.
    static LAST_RECOVERED: Cell<Life> = const { Cell::new(Life::FIRST) };
}

impl Marker {
    pub fn new(me: Weak<dyn AnyNode>, class: Rc<ClassRecord>) -> Self {
        Self {
            class,
            extras: OnceCell::new(),
            me,
            pool: Cell::new(None),
            life: Cell::new(Life::FIRST),
            #[cfg(debug_assertions)]
            borrowed_at: Cell::new(None),
            taker: Cell::new(None),
            is_let_go: Cell::new(false),
            is_observed: Cell::new(false),
            owes_hooks: Cell::new(false),
        }
    }

    #[inline]
    pub fn extras(&self) -> &Extras {
        self.extras.get_or_init(Box::default)
    }

    #[cold]
    fn call(&self, function: fn(&Extras) -> &Callback) {
        self.extras.get().and_then(|extras| function(extras).get()).inspect(|call| call(self));
    }

    #[inline]
    pub fn node(&self) -> Rc<dyn AnyNode> {
        let Some(node) = self.me.upgrade() else {
            unreachable!("a marker is reached through a strong handle")
        };
        node
    }

    #[inline]
    pub fn pool(&self) -> Option<Ptr> {
        clone_in(&self.pool)
    }

    #[inline]
    pub fn life(&self) -> Life {
        self.life.get()
    }

    #[inline]
    pub fn is_live(&self) -> bool {
        self.life().is_live()
    }

    pub fn is_let_go(&self) -> bool {
        self.is_let_go.get()
    }

    /// Puts the item in use, and keeps its ticket.
    #[inline]
    pub fn begin(&self, ticket: Ticket<Local>) {
        let (pool, taker) = ticket.into_parts().unzip();
        self.life.set(self.life().begun());
        self.taker.set(taker);
        self.pool.set(pool);
    }

    /// Ends the life of an item that is in use, and returns its ticket.
    #[inline]
    pub fn end(&self) -> Ticket<Local> {
        self.restamp();
        let ticket = self.take_ticket();
        self.tell_observers();
        ticket
    }

    #[inline]
    pub(super) fn take_ticket(&self) -> Ticket<Local> {
        let ticket = self.taker.take().and_then(|taker| Some(Ticket::new(self.pool()?, taker)));
        ticket.unwrap_or(Ticket::NONE)
    }

    #[inline]
    pub(super) fn tell_observers(&self) {
        if self.is_observed.get() {
            self.call(|extras| &extras.on_recover);
        }
    }

    /// Makes the item the thread's last recovered one. That also gives it a new life.
    #[inline]
    pub(super) fn restamp(&self) {
        // `LocalKey::set` is a virtual call at `opt-level = "s"`, and `with` is not always inlined.
        let life =
            self.life().ended_after(LAST_RECOVERED.try_with(Cell::get).unwrap_or(Life::FIRST));
        _ = LAST_RECOVERED.try_with(move |last| last.set(life));
        self.life.set(life);
    }

    /// Finds the item's place in a pool, searching from the newest.
    pub fn place_in(&self, pool: &Pool<Local>) -> Option<usize> {
        pool.stack.items.iter().rposition(|item| std::ptr::eq(item.marker(), self))
    }
}
