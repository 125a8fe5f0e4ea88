//! What a handle can do to its shared item, whatever state that is in.

use std::sync::Arc;

use super::home::withdraw;
use super::node::{Local, Marker};
use crate::engine::lifecycle::{ByKnownSign, Destination, InUse, Precompiled, destroy};
use crate::engine::registry::{Address, Home, Key, Ticket, Ticketed};
use crate::engine::storage::Departure;
use crate::engine::util::{Caller, ItemType};
use crate::stats::Recovered;

impl Marker {
    /// Recovers the item, unless it is recovered already. The type of the handle plays no part.
    #[inline(always)]
    pub fn recover(&self, to: Destination<'_>) -> Recovered {
        if !self.is_live() {
            return ignore(to, self.class.item_type, Some(self));
        }
        let Ticketed { ticket, item } = self.end();
        Local::recover(to, self.class.item_type, ticket, item, None)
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
            self.life.set(self.life().next().next());
        }
        let rules = self.pool().and_then(|ptr| {
            let mut pool = Local::lock(&ptr);
            pool.books.history.discard();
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
        Local::lock(&pool).books.history.ignored += 1;
    }
    Recovered::Ignored
}

pub fn ignore_at(address: &dyn Address<Local>, item_type: ItemType) {
    Key::new(address, item_type).with_pool(|_, pool| pool.books.history.ignored += 1);
}
