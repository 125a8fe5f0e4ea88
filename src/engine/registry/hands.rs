//! Lets threads share a [`Pool`] without writing to the same memory.
//!
//! # The problem
//!
//! Threads that take turns at one lock are over ten times slower than one thread alone. So each should
//! have items of its own. But users are promised four things about the pool as a whole:
//!
//! 1. A take misses only if no thread has an idle item.
//! 2. The idle items never pass the cap, and an item is turned away only at the cap.
//! 3. The most items in use at once is known exactly. Sizes are learned from that.
//! 4. The fewest idle items since the last trim is known exactly. That many were never needed.
//!
//! The last two are the *records*. Any pop might set one.
//!
//! # Hands
//!
//! The pool is under one lock, and for most pools that is all. Once two threads have met at that
//! lock, each is dealt a *hand*: some of the items, and some of the room under the cap. A thread pops
//! from its hand and pushes onto it under that hand's lock alone.
//!
//! Only what is *spare* is dealt. Even if every hand were emptied there would be no new record, and
//! even if every hand were filled the cap would hold. So nothing that happens in a hand needs to be
//! told to the pool. Anything else first *recalls* the hands, and then works on the plain pool.
//!
//! Say that a pool has 8 items, all idle, and has had 4 in use at once. Then 4 are spare. Thread A is
//! dealt 2, and B is dealt 1. They take and recover those as often as they like. If B wants a second
//! it is dealt the last spare one, and for a third it borrows one that lies in A's hand. Only when all
//! 4 are in use are the hands recalled.
//!
//! A first wave sets a record with every pop, so nothing is ever spare. The pool is then *rising*: it
//! deals any items, but no room. With no room nothing can be put back, so the number in use only
//! grows, and the next recall finds the record.
//!
//! # What simpler designs cost
//!
//! - Lists for each thread, with one shared counter of the items in use, are exact too. But every call
//!   then writes to that counter, which made hand-offs six times slower, and a first wave five times.
//! - Lists that never look at each other are the fastest. But a take then misses while a loader
//!   thread's list is full, so pre-warming fails, and a cap holds only for each thread.

use std::mem;
use std::ops::{Deref, DerefMut};

use super::home::{Entered, Want};
use crate::engine::storage::{Kind, Pool, Stack};
use crate::engine::util::{IS_TRACKING, Mutex, MutexGuard, OnceBox, SEATS, seat};

/// A hand holds at most this many items, which bounds the time that a recall takes.
const HAND: usize = if cfg!(laya_pool_loom) { 4 } else { 1024 };

#[repr(C, align(64))]
pub struct Dealer<K: Kind> {
    /// Set only under the deck's lock.
    hands: OnceBox<Hands<K>>,
    /// Locked before any hand.
    deck: Mutex<Deck<K>>,
}

type Hands<K> = [Hand<K>; SEATS];

/// Processors fetch cache lines in pairs, so each hand gets a pair to itself.
#[repr(align(128))]
struct Hand<K: Kind>(Mutex<Stack<K>>);

#[repr(C)]
pub struct Deck<K: Kind> {
    /// It takes the items in the hands for items in use.
    pool: Pool<K>,
    /// The sum of the hands' limits.
    dealt: usize,
    /// Which hands may hold items or room.
    is_out: [bool; SEATS],
    is_rising: bool,
}

/// The calling thread's stack, locked.
pub enum Held<'a, K: Kind> {
    /// No hand is out.
    Deck(MutexGuard<'a, Deck<K>>),
    Hand(MutexGuard<'a, Stack<K>>),
}

/// A whole pool, locked, with no hand out.
pub struct Whole<'a, K: Kind> {
    dealer: &'a Dealer<K>,
    deck: MutexGuard<'a, Deck<K>>,
}

impl<K: Kind> Dealer<K> {
    pub fn new() -> Self {
        let deck = Deck { pool: Pool::new(), dealt: 0, is_out: [false; SEATS], is_rising: false };
        Self { hands: OnceBox::default(), deck: Mutex::new(deck) }
    }

    /// Locks the calling thread's stack, unless that means waiting.
    #[inline]
    pub fn try_enter(&self) -> Option<Held<'_, K>> {
        match self.hands.get() {
            // Dealing may have begun between the look and the lock.
            None => self.deck.try_lock().filter(|_| self.hands.get().is_none()).map(Held::Deck),
            Some(hands) => hands[seat::current()?].0.try_lock().map(Held::Hand),
        }
    }

    /// Locks a hand that has what is wanted, or else the whole pool.
    #[inline]
    pub fn enter(&self, want: Want<'_>) -> Held<'_, K> {
        match self.try_enter() {
            Some(Held::Hand(hand)) if !want.is_met_by(&hand) => drop(hand),
            Some(held) => return held,
            None => {}
        }
        self.serve(want)
    }

    /// Recalls the hands, for any call that is written for the plain pool.
    #[inline(never)]
    pub fn lock(&self) -> Whole<'_, K> {
        let mut deck = self.deck.lock();
        self.recall(&mut deck);
        Whole { dealer: self, deck }
    }

    #[cold]
    fn serve(&self, want: Want<'_>) -> Held<'_, K> {
        let seat = seat::claim();
        let mut deck = self.deck.lock();
        if self.hands.get().is_none() && deck.may_deal() {
            // This thread found the lock taken, which is how threads meet.
            deck.pool.settle();
            _ = self.hands.set(Box::new(std::array::from_fn(|_| Hand(Mutex::new(Stack::new())))));
        }
        if let Some(hands) = self.hands.get().filter(|_| deck.may_deal()) {
            deck.take_in(seat, &hands[seat]);
            let count = match want {
                Want::Item(is_meant) if !is_meant(deck.pool.label()) => None,
                Want::Item(_) => self.find_items(&mut deck, hands),
                Want::Room => (!deck.is_rising && deck.room() > 0).then_some(0),
            };
            if let Some(count) = count {
                let mut hand = hands[seat].0.lock();
                deck.deal(seat, &mut hand, count);
                return Held::Hand(hand);
            }
        }
        self.recall(&mut deck);
        Held::Deck(deck)
    }

    /// Returns how many items an empty hand should get, unless there are none to deal.
    fn find_items(&self, deck: &mut Deck<K>, hands: &Hands<K>) -> Option<usize> {
        // A recall waits for any thread that lost its core inside its hand, and borrowing does not.
        // The first seat is likely the game's own thread's, so it is asked last.
        for (seat, hand) in hands.iter().enumerate().rev() {
            if deck.on_offer() == 0 && deck.is_out[seat] {
                let Some(mut hand) = hand.0.try_lock() else { continue };
                deck.borrow_half(&mut hand);
            }
        }
        if deck.on_offer() == 0 {
            self.recall(deck);
            // An item that `keep_if` refuses must set no record, and only the pool can undo one.
            deck.is_rising = deck.on_offer() == 0 && !deck.pool.duties().has_keep_if;
        }
        Some(deck.on_offer().div_ceil(2).min(HAND / 2)).filter(|&count| count > 0)
    }

    /// One hand at a time is enough: a thread whose hand is in must wait for the deck.
    #[inline]
    fn recall(&self, deck: &mut Deck<K>) {
        if let Some(hands) = self.hands.get() {
            deck.take_in_all(hands);
        }
        deck.pool.settle();
    }

    /// Drops the hands' storage, and their copies of the label and the rules.
    #[cold]
    fn reshape(&self, pool: &mut Pool<K>) {
        pool.is_reshaped = false;
        for hand in self.hands.get().into_iter().flatten() {
            *hand.0.lock() = Stack::new();
        }
    }
}

impl<K: Kind> Deck<K> {
    /// Sites and a watch are kept by the pool alone, so those must see every call.
    fn may_deal(&self) -> bool {
        !(IS_TRACKING || self.pool.is_watched())
    }

    fn on_offer(&self) -> usize {
        let (idle, books) = (self.pool.idle(), &self.pool.books);
        // With fewer idle items than this, there would be a new record.
        let floor = books.unneeded.max(books.total.saturating_sub(books.peak));
        if self.is_rising { idle } else { idle.saturating_sub(floor) }
    }

    fn room(&self) -> usize {
        self.pool.books.asked.cap.saturating_sub(self.pool.idle() + self.dealt)
    }

    /// Gives an empty hand the newest `count` items, and half of the room that is left.
    fn deal(&mut self, seat: usize, hand: &mut Stack<K>, count: usize) {
        if !hand.label.is_open() {
            hand.label = self.pool.label().clone();
            hand.set_rules(self.pool.stack.rules());
        }
        if !self.is_rising {
            hand.limit = (count + self.room().div_ceil(2).min(HAND - count)) as u32;
        }
        let rest = self.pool.idle() - count;
        self.pool.stack.pass(rest..rest + count, hand);
        // A push lowers this mark, so the items beneath it are those that no take has ever had.
        hand.low = self.pool.books.fresh.saturating_sub(rest);
        self.pool.books.fresh -= hand.low;
        self.dealt += hand.limit as usize;
        self.is_out[seat] = true;
    }

    #[inline(never)]
    fn take_in(&mut self, seat: usize, hand: &Hand<K>) {
        if mem::take(&mut self.is_out[seat]) {
            let mut hand = hand.0.lock();
            let stack = &mut self.pool.stack;
            let high = mem::take(&mut hand.high).saturating_add(stack.items.len() as u32);
            stack.high = stack.high.max(high);
            stack.hits += mem::take(&mut hand.hits);
            stack.timers += mem::take(&mut hand.timers);
            self.dealt -= mem::take(&mut hand.limit) as usize;
            self.take_oldest(hand.items.len(), &mut hand);
        }
    }

    #[inline(never)]
    fn take_in_all(&mut self, hands: &Hands<K>) {
        hands.iter().enumerate().for_each(|(seat, hand)| self.take_in(seat, hand));
        self.is_rising = false;
    }

    /// Moves the older half of a hand to the pool, with the room that it took up.
    fn borrow_half(&mut self, hand: &mut Stack<K>) {
        let half = hand.items.len().div_ceil(2);
        self.take_oldest(half, hand);
        if !self.is_rising {
            hand.limit -= half as u32;
            self.dealt -= half;
        }
    }

    /// Moves items from a hand to the top of the pool. As in a pre-warm, those that were never used count
    /// so only if they land on no used one.
    fn take_oldest(&mut self, count: usize, hand: &mut Stack<K>) {
        let fresh = hand.low.min(count);
        hand.low -= fresh;
        if self.pool.books.fresh == self.pool.idle() {
            self.pool.books.fresh += fresh;
        }
        hand.pass(0..count, &mut self.pool.stack);
    }
}

impl<K: Kind> Entered<K> for Held<'_, K> {
    #[inline]
    fn whole(&mut self) -> Option<&mut Pool<K>> {
        let Self::Deck(deck) = self else { return None };
        deck.pool.settle();
        Some(&mut deck.pool)
    }

    #[inline]
    fn stack(&mut self) -> &mut Stack<K> {
        match self {
            Self::Deck(deck) => &mut deck.pool.stack,
            Self::Hand(hand) => hand,
        }
    }

    /// A pool with `keep_if` deals only spare items, so no pop from a hand does.
    #[inline]
    fn has_set_peak(&self) -> bool {
        matches!(self, Self::Deck(deck) if deck.pool.has_set_peak())
    }
}

impl<K: Kind> Deref for Whole<'_, K> {
    type Target = Pool<K>;

    #[inline]
    fn deref(&self) -> &Pool<K> {
        &self.deck.pool
    }
}

impl<K: Kind> DerefMut for Whole<'_, K> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Pool<K> {
        &mut self.deck.pool
    }
}

impl<K: Kind> Drop for Whole<'_, K> {
    #[inline]
    fn drop(&mut self) {
        if self.deck.pool.is_reshaped {
            self.dealer.reshape(&mut self.deck.pool);
        }
    }
}

// Tracking sites keeps every pool from dealing.
#[cfg(all(test, not(feature = "track-sites")))]
mod tests;
