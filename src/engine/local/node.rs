//! The allocation behind a shared item: its marker, and its value.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::panic::Location;
use std::rc::{Rc, Weak};

use downcast_rs::{Downcast, impl_downcast};

use super::classes::ClassRecord;
use crate::engine::lifecycle::{Hooks, Life, Step};
use crate::engine::registry::{Hold, Ticket, Ticketed, clone_in};
use crate::engine::storage::{Kind, Pool, Rules};
use crate::timers::TimerId;

/// The kind of the shared items, whose pools stay on one thread.
pub struct Local;

pub type Ptr = Rc<RefCell<Pool<Local>>>;

impl Kind for Local {
    type Item = Rc<dyn AnyNode>;
    type Hooks = dyn Hooks<Self>;
    type Rules = Rc<Rules<Self>>;
    type Ptr = Ptr;

    const IS_SHARED: bool = true;

    fn size(item: &Self::Item) -> usize {
        item.value_size()
    }
}

/// The `upcast!` macro coerces a pointer to this.
#[doc(hidden)]
pub struct Node<T: ?Sized> {
    pub(crate) marker: Marker,
    pub(crate) value: RefCell<T>,
}

impl<T: ?Sized> Node<T> {
    /// Tells whether the item is free of borrows, and has no hook waiting.
    #[inline]
    pub(crate) fn is_ready(&self) -> bool {
        self.value.try_borrow_mut().is_ok() && !self.marker.owes_hooks.get()
    }

    /// Called before each borrow, so that a debug build can say where a conflicting one began.
    #[inline]
    pub(crate) fn note_borrow(&self, _at: Option<&'static Location<'static>>) {
        #[cfg(debug_assertions)]
        if self.value.try_borrow_mut().is_ok() {
            self.marker.borrowed_at.set(_at);
        }
    }
}

/// A node whose type has been erased.
pub trait AnyNode: Downcast {
    fn marker(&self) -> &Marker;
    fn value_size(&self) -> usize;
    fn is_borrowed(&self) -> bool;
    fn is_ready(&self) -> bool;
}

impl_downcast!(AnyNode);

impl<T: 'static> AnyNode for Node<T> {
    #[inline]
    fn marker(&self) -> &Marker {
        &self.marker
    }

    fn value_size(&self) -> usize {
        size_of::<T>()
    }

    #[inline]
    fn is_borrowed(&self) -> bool {
        self.value.try_borrow_mut().is_err()
    }

    #[inline]
    fn is_ready(&self) -> bool {
        Node::is_ready(self)
    }
}

/// The pool's side of a shared item. It is outside the `RefCell`, so it works during a borrow.
///
/// Timers and waiting hooks leave a pointer to their code here, so that only a program which uses them
/// links it.
pub struct Marker {
    pub(super) life: Cell<Life>,
    pub(super) stamp: Cell<u64>,
    pub class: Rc<ClassRecord>,
    /// Empty unless the item is in use under a sign.
    pub(super) ticket: Cell<Ticket<Local>>,
    /// The pool that counts the item as in use, or that it was last recovered to.
    pub(super) pool: Cell<Option<Ptr>>,
    /// Leads back to the erased item from a handle of any type.
    me: Weak<dyn AnyNode>,
    pub(super) is_let_go: Cell<bool>,

    pub(super) timer: Cell<Option<TimerId>>,
    pub(super) watch: Cell<Option<Watch>>,
    /// Ends the timer and the watch, at the item's next recover.
    pub(super) on_recover: Cell<Option<fn(&Marker)>>,

    /// The hooks that wait for the item's last borrow to end.
    pub owed: Cell<Option<Owed>>,
    /// Set until the last of them has run.
    pub owes_hooks: Cell<bool>,
    /// Runs them. It is empty while they run, since they borrow the item too.
    pub on_borrow_end: Cell<Option<fn(&Marker)>>,

    /// Where the item was last borrowed while it had no other borrow, unless the pool did that.
    #[cfg(debug_assertions)]
    pub borrowed_at: Cell<Option<&'static Location<'static>>>,
}

/// A spawner's request that `key` be added to `inbox` when the item is next recovered.
pub struct Watch {
    pub inbox: Rc<RefCell<VecDeque<usize>>>,
    pub key: usize,
    /// Whether the spawner has a timer for the item.
    pub has_timer: bool,
    /// Counts that timer in the item's pool, unless the thread's clock counts the item already.
    pub count: Option<Hold<Local>>,
}

/// Hooks that fell due while the item was borrowed.
pub struct Owed {
    pub hooks: Rc<dyn Any>,
    pub step: Step,
    pub life: Life,
    /// Only a second waiting hook allocates, as when a borrowed item is recovered and then destroyed.
    pub next: Option<Box<Owed>>,
}

/// Runs an item's waiting hooks when dropped. It must be dropped after the borrow that it goes with.
pub struct Settle<'a>(pub &'a Marker);

impl Drop for Settle<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(run_hooks) = self.0.on_borrow_end.get() {
            run_hooks(self.0);
        }
    }
}

thread_local! {
    static LAST_STAMP: Cell<u64> = const { Cell::new(0) };
}

impl Marker {
    pub fn new(me: Weak<dyn AnyNode>, class: Rc<ClassRecord>) -> Self {
        Self {
            life: Cell::new(Life::FIRST),
            stamp: Cell::new(0),
            class,
            ticket: Cell::new(Ticket::NONE),
            pool: Cell::new(None),
            me,
            is_let_go: Cell::new(false),
            timer: Cell::new(None),
            watch: Cell::new(None),
            on_recover: Cell::new(None),
            owed: Cell::new(None),
            owes_hooks: Cell::new(false),
            on_borrow_end: Cell::new(None),
            #[cfg(debug_assertions)]
            borrowed_at: Cell::new(None),
        }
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

    /// Starts the next life of an item that has left its pool.
    #[inline]
    pub fn begin(&self, ticket: Ticket<Local>) {
        self.life.set(self.life().next());
        // The old ticket is empty. Saying so spares the code that would drop it.
        std::mem::forget(self.ticket.replace(ticket));
    }

    /// Ends the life of an item that is in use.
    #[inline]
    pub fn end(&self) -> Ticketed<Local> {
        self.life.set(self.life().next());
        if let Some(tell_observers) = self.on_recover.get() {
            tell_observers(self);
        }
        // The recover's shortcut pushes the item next, and has no cheap way to the marker.
        self.restamp();
        Ticketed { item: self.node(), ticket: self.ticket.replace(Ticket::NONE) }
    }

    #[inline]
    pub(super) fn restamp(&self) {
        self.stamp.set(LAST_STAMP.get() + 1);
        LAST_STAMP.set(self.stamp.get());
    }

    /// Finds the item's place in a pool, searching from the newest.
    pub fn place_in(&self, pool: &Pool<Local>) -> Option<usize> {
        pool.stack.items.iter().rposition(|item| std::ptr::eq(item.marker(), self))
    }
}
