//! What keeps a removed pool from serving another sign: its items, holds on it, and its timers.

use std::mem;
use std::ops::DerefMut;

use super::home::{Entered, Home, Want, is_same};
use crate::engine::storage::{Departure, Pool, Stack};
use crate::engine::util::Caller;
use crate::panics::Panics;

/// An item that a pool may count as in use, on its way out of that pool or back to one.
pub struct Ticketed<H: Home> {
    /// Dropped first, so that the count is right by the time the item's destructor runs.
    pub ticket: Ticket<H>,
    pub item: H::Item,
}

/// One item's place in its pool's count of items in use. Dropping it counts the item as dropped.
pub struct Ticket<H: Home>(Option<(H::Ptr, Caller)>);

impl<H: Home> Ticket<H> {
    /// The ticket of an item that no pool counts.
    pub const NONE: Self = Self(None);

    /// Makes the ticket of an item that `pool` has just counted as in use.
    #[inline]
    pub fn new(pool: H::Ptr, caller: Caller) -> Self {
        Self(Some((pool, caller)))
    }

    #[inline]
    pub fn pool(&self) -> Option<&H::Ptr> {
        self.0.as_ref().map(|(pool, _)| pool)
    }

    #[inline]
    pub fn is_of(&self, pool: &H::Ptr) -> bool {
        self.pool().is_some_and(|own| is_same::<H>(own, pool))
    }

    /// Ends the ticket without telling its pool, which the caller does. Returns who took the item.
    #[inline]
    pub fn redeem(&mut self) -> Option<Caller> {
        self.0.take().map(|(_, caller)| caller)
    }

    /// The same, for a caller that keeps the pool too.
    #[inline]
    pub fn into_parts(mut self) -> Option<(H::Ptr, Caller)> {
        self.0.take()
    }

    #[inline]
    pub fn end(&mut self, why: Departure) {
        if let Some((pool, caller)) = self.0.take() {
            H::depart(pool, caller, why);
        }
    }
}

impl<H: Home> Drop for Ticket<H> {
    #[inline]
    fn drop(&mut self) {
        self.end(Departure::Dropped);
    }
}

pub fn depart<H: Home>(ptr: &H::Ptr, caller: Caller, why: Departure) {
    let mut pool = H::lock(ptr);
    pool.depart(caller, why);
    unlock(ptr, pool);
}

/// Unlocks a pool. If it was removed and nothing counts on it any more, this drops its hooks and lets
/// it serve another sign.
fn unlock<H: Home>(ptr: &H::Ptr, pool: impl DerefMut<Target = Pool<H>>) {
    let is_unused = pool.books.total == 0 && pool.books.holds == 0 && pool.stack.timers == 0;
    if is_unused && !pool.label().is_open() {
        free(ptr, pool);
    }
}

#[cold]
#[inline(never)]
fn free<H: Home>(ptr: &H::Ptr, mut pool: impl DerefMut<Target = Pool<H>>) {
    let rules = pool.rules.take();
    *pool = Pool::new();
    pool.set_cap(0);
    drop(pool);
    H::free(ptr);
    Panics::defer(|panics| panics.drop(rules));
}

/// Keeps a pool and its hooks for a call that will come back to it. The sign can still be removed.
pub struct Hold<H: Home> {
    ptr: H::Ptr,
    /// What it adds to the pool's count of the same name, for as long as it lasts.
    away: usize,
}

impl<H: Home> Hold<H> {
    /// `pool` is `ptr`, locked. It must be open, or be kept by a ticket or another hold.
    pub fn new(ptr: &H::Ptr, pool: &mut Pool<H>) -> Self {
        pool.books.holds += 1;
        Self { ptr: ptr.clone(), away: 0 }
    }

    pub fn ptr(&self) -> &H::Ptr {
        &self.ptr
    }

    pub fn lock(&self) -> impl DerefMut<Target = Pool<H>> {
        H::lock(&self.ptr)
    }

    /// Says how many of the pool's items the holder is making or visiting. `pool` is its own, locked.
    pub fn set_away(&mut self, pool: &mut Pool<H>, count: usize) {
        pool.books.away = pool.books.away + count - mem::replace(&mut self.away, count);
    }
}

impl<H: Home> Drop for Hold<H> {
    fn drop(&mut self) {
        let mut pool = H::lock(&self.ptr);
        pool.books.holds -= 1;
        pool.books.away -= self.away;
        unlock(&self.ptr, pool);
    }
}

/// One timer's place in a pool's count. Unlike a hold, it recalls no hand.
pub struct Scheduled<H: Home>(H::Ptr);

impl<H: Home> Scheduled<H> {
    /// The pool must be kept by a ticket.
    #[inline]
    pub fn new(ptr: &H::Ptr) -> Self {
        Self::under_lock(ptr, H::enter(ptr, Want::Room).stack())
    }

    #[inline]
    pub fn under_lock(ptr: &H::Ptr, stack: &mut Stack<H>) -> Self {
        stack.timers += 1;
        Self(ptr.clone())
    }

    pub fn ptr(&self) -> &H::Ptr {
        &self.0
    }
}

impl<H: Home> Drop for Scheduled<H> {
    #[inline]
    fn drop(&mut self) {
        let mut entered = H::enter(&self.0, Want::Room);
        if entered.stack().label.is_open() {
            entered.stack().timers -= 1;
        } else {
            drop(entered);
            let mut pool = H::lock(&self.0);
            pool.stack.timers -= 1;
            unlock(&self.0, pool);
        }
    }
}
