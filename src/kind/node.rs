//! The allocation behind a shared item: its marker, and its value.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use downcast_rs::{Downcast, impl_downcast};

use super::debts::Debts;
use super::{Local, clock};
use crate::registry::{ItemType, Stamp, Ticket};
use crate::timers::TimerId;

pub struct Node<T: ?Sized> {
    pub marker: Marker,
    pub value: RefCell<T>,
}

pub trait AnyNode: Downcast {
    fn marker(&self) -> &Marker;
    fn is_borrowed(&self) -> bool;
    fn item_type(&self) -> ItemType;
}

impl_downcast!(AnyNode);

impl<T: 'static> AnyNode for Node<T> {
    #[inline]
    fn marker(&self) -> &Marker {
        &self.marker
    }

    #[inline]
    fn is_borrowed(&self) -> bool {
        self.value.try_borrow_mut().is_err()
    }

    fn item_type(&self) -> ItemType {
        ItemType::of::<T>()
    }
}

/// Asks that `key` be added to `inbox` when an item's present life ends.
pub struct Watch {
    pub inbox: Rc<RefCell<VecDeque<usize>>>,
    pub key: usize,
}

/// The pool's side of a shared item. It is outside the `RefCell`, so it works during a borrow.
pub struct Marker {
    /// Even while the item is live, and odd from a recover until the next take.
    life: Cell<u64>,
    /// The lane that counts a live item as in use, or that a recovered one went to.
    pub stamp: Cell<Stamp>,
    /// The way back to the concrete type from a handle that was upcast.
    me: Weak<dyn AnyNode>,
    pub(super) timer: Cell<Option<TimerId>>,
    watch: Cell<Option<Watch>>,
    /// Set while there may be a timer or a watch, so that most recovers make one check.
    pub(super) is_observed: Cell<bool>,
    pub(super) debts: Debts,
}

impl Marker {
    pub fn new(me: Weak<dyn AnyNode>) -> Self {
        Self {
            life: Cell::new(0),
            stamp: Cell::new(Stamp::NONE),
            me,
            timer: Cell::new(None),
            watch: Cell::new(None),
            is_observed: Cell::new(false),
            debts: Debts::default(),
        }
    }

    #[inline]
    pub fn node(&self) -> Rc<dyn AnyNode> {
        self.me.upgrade().expect("a marker is reached through a strong handle")
    }

    #[inline]
    pub fn life(&self) -> u64 {
        self.life.get()
    }

    #[inline]
    pub fn is_live(&self) -> bool {
        self.life() % 2 == 0
    }

    /// Makes a recovered item live, and in use in the lane of `stamp`.
    #[inline]
    pub fn begin(&self, stamp: Stamp) {
        debug_assert!(!self.is_live());
        self.life.set(self.life() + 1);
        self.stamp.set(stamp);
    }

    /// Ends a live item's life, and hands its place in the count to the caller.
    #[inline]
    pub fn end(&self) -> Ticket<Local> {
        self.life.set(self.life() + 1);
        if self.is_observed.get() {
            self.tell_observers();
        }
        Ticket::new(self.stamp.get())
    }

    #[inline(never)]
    fn tell_observers(&self) {
        self.is_observed.set(false);
        clock::cancel(self);
        if let Some(watch) = self.watch.take() {
            watch.inbox.borrow_mut().push_back(watch.key);
        }
    }

    #[cfg(feature = "spawn")]
    pub fn set_watch(&self, watch: Option<Watch>) {
        self.is_observed.set(watch.is_some() || self.timer.get().is_some());
        self.watch.set(watch);
    }

    /// Removes the item from the lane that it waits in. It counts as in use there if `stays`.
    pub fn withdraw(&self, stays: bool) -> bool {
        let is_it = |idle: &Rc<dyn AnyNode>| std::ptr::eq(idle.marker(), self);
        let route = self.stamp.get().route::<Local>();
        route.and_then(|route| route.lock()?.withdraw(is_it, stays)).is_some()
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        if self.is_live() {
            drop(self.end());
        }
    }
}
