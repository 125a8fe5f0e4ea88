//! What a handle can do to its shared item, whatever state that is in.

use std::mem::{self, ManuallyDrop};
use std::sync::Arc;

use super::home::withdraw;
use super::marker::{Local, Marker};
use crate::engine::hooks::JudgedFor;
use crate::engine::lifecycle::{ByKnownSign, Destination, destroy, file, recover, take};
use crate::engine::marked::InUse;
use crate::engine::registry::{Address, Entered, Home, Key, Ticket, Ticketed};
use crate::engine::storage::{Departure, Label};
use crate::engine::util::{Caller, ItemType};
use crate::stats::Recovered;

impl Marker {
    /// Recovers the item, unless it is recovered already. The type of the handle plays no part.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn recover(&self, to: Destination<'_>) -> Recovered {
        // The copy of `to` keeps the shortcut from storing it in memory.
        if self.put(|label| to.is_origin(label)) {
            Recovered::Kept
        } else {
            self.recover_slowly(&{ to })
        }
    }

    /// The recover's shortcut, for an item whose own pool `is_meant` and has no rules. It tells whether
    /// it did the job, and otherwise does nothing.
    #[inline(always)]
    pub fn put(&self, is_meant: impl FnOnce(&Label) -> bool) -> bool {
        // Moving the pointer out and back spares its count. No user code runs in between.
        let pool = ManuallyDrop::new(self.pool.take());
        let entered = file::room::<Local, _>(self.taker.get().and(pool.as_ref()), None, is_meant);
        let is_put = entered.map(|mut entered| entered.stack().push_bare(self.node())).is_some();
        mem::forget(self.pool.replace(ManuallyDrop::into_inner(pool)));
        if is_put {
            self.taker.set(None);
            self.restamp();
            self.tell_observers();
        }
        is_put
    }

    /// The same for a pool with rules. An `Rc` is cheap to clone, so a shared item needs no loan.
    #[inline]
    pub fn put_with_hooks(&self, is_meant: impl FnOnce(&Label) -> bool) -> Option<Recovered> {
        let pool = self.taker.get().and_then(|_| self.pool())?;
        let rules = pool.borrow().stack.rules().filter(|rules| is_meant(&rules.label))?.clone();
        let item = self.node();
        Some((rules.hooks.linked.judge)(rules, JudgedFor::Origin(item.class()), self.end(), item))
    }

    fn recover_slowly(&self, to: &Destination<'_>) -> Recovered {
        if let Some(outcome) = self.put_with_hooks(|label| to.is_origin(label)) {
            return outcome;
        }
        let item = self.node();
        if !self.is_live() {
            return ignore(*to, item.class(), Some(self));
        }
        recover::recover(to, item.class(), Ticketed::<Local> { ticket: self.end(), item })
    }

    /// Undoes the take's shortcut, which has popped the item although it is borrowed.
    #[cold]
    pub fn put_back(&self, ticket: Ticket<Local>) {
        take::put_back(Ticketed { ticket, item: self.node() });
    }

    /// It is `None` if the item never had a sign, or that was removed.
    pub fn sign(&self) -> Option<Arc<str>> {
        Local::sign(&self.pool()?)
    }

    /// Lets the item go with the destroy hook, wherever it is.
    pub fn discard(&self) -> Recovered {
        if self.is_let_go() {
            return Recovered::Ignored;
        }
        if self.is_live() {
            self.abandon(Departure::Discarded);
            return Recovered::Discarded;
        }
        if withdraw(self).is_none() {
            // A hook or a visit has the item. A new life tells whoever called that to leave it alone.
            self.restamp();
        }
        let rules = self.pool().and_then(|ptr| {
            let mut pool = Local::lock(&ptr);
            pool.books.discard();
            pool.rules.clone()
        });
        destroy::discard(
            Ticketed::<Local> { ticket: Ticket::NONE, item: self.node() },
            rules,
            Departure::Discarded,
        );
        Recovered::Discarded
    }

    /// Lets the item go with the destroy hook, if it is in use.
    pub fn abandon(&self, why: Departure) {
        destroy::abandon(InUse::<Local> { receipt: (), item: self.node(), loan: None }, why);
    }

    /// Puts an idle item in use without a take, and tells whether it was idle.
    pub fn pick_out(&self, caller: Caller) -> bool {
        let Some(pool) = withdraw(self) else { return false };
        Local::lock(&pool).admit(caller);
        self.begin(Ticket::new(pool, caller));
        true
    }
}

/// Counts a recover that does nothing, and registers no sign. A dead handle leads to no marker.
#[cold]
#[inline(never)]
pub fn ignore(to: Destination<'_>, item_type: ItemType, marker: Option<&Marker>) -> Recovered {
    if let Destination::Sign(sign) = to {
        ignore_at(&ByKnownSign(sign), item_type);
    } else if let Some(pool) = marker.and_then(Marker::pool) {
        Local::lock(&pool).books.counts.ignored += 1;
    }
    Recovered::Ignored
}

pub fn ignore_at(address: &dyn Address<Local>, item_type: ItemType) {
    Key::new(address, item_type).with_pool(|_, pool| pool.books.counts.ignored += 1);
}
