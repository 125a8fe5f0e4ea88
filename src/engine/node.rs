//! The allocation behind a shared item: its marker, and its value.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use downcast_rs::{Downcast, impl_downcast};

use super::ignore::ignore;
use super::local::copy_of;
use super::pending::Pending;
use super::{Config, ItemType, Key, LanePtr, SharedKind, Ticket, To, clock};
use crate::stats::Recovered;
use crate::timers::TimerId;

/// The `upcast!` macro coerces a pointer to this.
#[doc(hidden)]
pub struct Node<T: ?Sized> {
    pub(crate) marker: Marker,
    pub(crate) value: RefCell<T>,
}

pub(crate) trait AnyNode: Downcast {
    fn marker(&self) -> &Marker;
    fn item_type(&self) -> ItemType;
    fn is_borrowed(&self) -> bool;
    /// Whether it is neither borrowed nor owed a hook.
    fn is_ready(&self) -> bool;
    /// Panics if the value is borrowed.
    fn edit(&self, edit: &mut dyn FnMut(&mut dyn Any));
    /// `None` if the value is being edited.
    fn ask(&self, ask: &mut dyn FnMut(&dyn Any) -> bool) -> Option<bool>;
}

impl_downcast!(AnyNode);

impl<T: 'static> AnyNode for Node<T> {
    #[inline]
    fn marker(&self) -> &Marker {
        &self.marker
    }

    fn item_type(&self) -> ItemType {
        ItemType::of::<T>()
    }

    #[inline(always)]
    fn is_borrowed(&self) -> bool {
        self.value.try_borrow_mut().is_err()
    }

    #[inline]
    fn is_ready(&self) -> bool {
        let Ok(_unborrowed) = self.value.try_borrow_mut() else { return false };
        self.marker.pending.is_clear()
    }

    fn edit(&self, edit: &mut dyn FnMut(&mut dyn Any)) {
        let _settle = self.marker.settle_after();
        edit(&mut *self.value.borrow_mut());
    }

    fn ask(&self, ask: &mut dyn FnMut(&dyn Any) -> bool) -> Option<bool> {
        let _settle = self.marker.settle_after();
        let Ok(value) = self.value.try_borrow() else { return None };
        Some(ask(&*value))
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
    /// A live item's, and otherwise empty.
    ticket: Cell<Ticket<SharedKind>>,
    /// The lane that counts a live item as in use, or that a recovered one went to.
    lane: Cell<Option<LanePtr<SharedKind>>>,
    /// The way back to the concrete type from a handle that was upcast.
    me: Weak<dyn AnyNode>,
    pub(super) timer: Cell<Option<TimerId>>,
    watch: Cell<Option<Watch>>,
    /// Set while there may be a timer or a watch, so that most recovers make one check.
    pub(super) is_observed: Cell<bool>,
    pub(super) pending: Pending,
}

impl Marker {
    pub(crate) fn new(me: Weak<dyn AnyNode>) -> Self {
        Self {
            life: Cell::new(0),
            ticket: Cell::new(Ticket::NONE),
            lane: Cell::new(None),
            me,
            timer: Cell::new(None),
            watch: Cell::new(None),
            is_observed: Cell::new(false),
            pending: Pending::default(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn node(&self) -> Rc<dyn AnyNode> {
        let Some(node) = self.me.upgrade() else {
            unreachable!("a marker is reached through a strong handle")
        };
        node
    }

    #[inline(always)]
    pub fn lane(&self) -> Option<LanePtr<SharedKind>> {
        copy_of(&self.lane)
    }

    #[inline(always)]
    pub fn life(&self) -> u64 {
        self.life.get()
    }

    #[inline(always)]
    pub fn is_live(&self) -> bool {
        self.life.get() & 1 == 0
    }

    /// Makes a recovered item live, and in use in the lane that it went to.
    #[inline(always)]
    pub fn begin(&self, ticket: Ticket<SharedKind>) {
        self.life.set(self.life.get() + 1);
        // It is empty. Saying so spares the code that would drop it.
        std::mem::forget(self.ticket.replace(ticket));
    }

    /// Makes a live item without a sign one in use in the lane of `ticket`.
    pub fn enrol(&self, ticket: Ticket<SharedKind>) {
        self.lane.set(ticket.lane().cloned());
        self.ticket.set(ticket);
    }

    pub fn file(&self, lane: &LanePtr<SharedKind>) {
        self.lane.set(Some(Rc::clone(lane)));
    }

    /// Ends a live item's life, and hands its place in the count to the caller.
    #[inline(always)]
    pub fn end(&self) -> Ticket<SharedKind> {
        self.life.set(self.life.get() + 1);
        if self.is_observed.get() {
            self.tell_observers();
        }
        self.ticket.replace(Ticket::NONE)
    }

    #[inline(never)]
    fn tell_observers(&self) {
        self.is_observed.set(false);
        if let Some(watch) = self.watch.take() {
            watch.inbox.borrow_mut().push_back(watch.key);
        }
        clock::cancel(self);
    }

    #[cfg(feature = "spawn")]
    #[inline]
    pub fn set_watch(&self, watch: Option<Watch>) {
        self.is_observed.set(watch.is_some() || self.timer.get().is_some());
        self.watch.set(watch);
    }

    /// Ends the item's life for a recover, unless it is already recovered, or belongs to another sign
    /// than a typed pool's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end_for(
        &self,
        to: &To<'_, SharedKind>,
        item_type: ItemType,
    ) -> Result<Ticket<SharedKind>, Recovered> {
        if !self.is_live() {
            return Err(ignore(&Key::new(*to, item_type), Some(self)));
        }
        match to {
            To::Pool(config) if self.is_foreign_to(config) => Err(Recovered::Foreign),
            _ => Ok(self.end()),
        }
    }

    /// Whether a typed pool must refuse the item. It then warns.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_foreign_to(&self, config: &Config<SharedKind>) -> bool {
        config.turns_away(self.lane().as_ref())
    }

    /// Makes a factory's item live and without a sign, wherever it waited or counted.
    pub fn reclaim(&self) {
        if !self.is_live() {
            self.withdraw(false);
            self.begin(Ticket::NONE);
        }
        self.lane.set(None);
        self.ticket.replace(Ticket::NONE).leave();
    }

    /// Removes the item from the lane that it waits in. It counts as in use there if `stays`.
    pub fn withdraw(&self, stays: bool) -> bool {
        let is_it = |item: &Rc<dyn AnyNode>| std::ptr::eq(item.marker(), self);
        self.lane().is_some_and(|lane| lane.lock().withdraw(is_it, stays).is_some())
    }
}
