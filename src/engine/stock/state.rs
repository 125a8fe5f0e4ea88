//! This file says what a stock consists of, and locks all of it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::lock::Lock;
use super::seat::SEATS;
use super::shard::{Rights, Shard};
use super::sync;
use super::threads::{Held, Threads};

/// The mode says how the shards work together. A thread that has had to lock the whole stock picks
/// the mode in which the next such call is likely to need only its own shard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The shard at this seat has all the credit, and does everything itself. The others must ask.
    Alone(usize),
    /// Shards spend credit, and borrow it from each other.
    Sharing,
    /// No shard has credit for a record, and none may gain any, so all may set that record at once.
    /// This is a first wave on several threads.
    Rising,
}

pub struct State<P> {
    pub plate: P,
    pub mode: Mode,
    /// This is the seat that last had to lock the whole stock, and how often in a row it has.
    pub streak: (usize, usize),
}

/// The atomics guard no data. Each is written under a lock, and is exact for whoever has them all.
#[repr(C)]
pub struct Stock<S: Threads, P: 'static, T: 'static> {
    pub(super) shards: S::Shards<Shard<P, T>>,
    /// The state is locked before the shards. While it is locked, no thread starts a take on its
    /// shard. Otherwise busy threads would lock their shards again as soon as they let go, and
    /// would keep the cores from a holder of the state that has lost its own.
    pub(super) state: S::Lock<State<P>>,
    pub(super) cap: AtomicUsize,
    /// This counts the idle items and those in use together, so that a warm pop or put leaves it
    /// alone.
    pub(super) total: AtomicUsize,
}

/// This is a stock with its state and all of its shards locked.
pub struct Whole<'a, S: Threads, P: 'static, T: 'static> {
    pub(super) stock: &'a Stock<S, P, T>,
    pub(super) shards: [Option<Held<'a, S, Shard<P, T>>>; SEATS],
    pub(super) state: Held<'a, S, State<P>>,
}

impl<S: Threads, P: Clone, T> Stock<S, P, T> {
    /// Makes an empty stock with a cap of 0.
    pub fn new(plate: P) -> Self {
        Self {
            shards: S::shards(Shard::new(plate.clone(), Rights::default())),
            state: Lock::from_value(State { plate, mode: Mode::Sharing, streak: (0, 0) }),
            cap: 0.into(),
            total: 0.into(),
        }
    }

    /// Returns the most items that may be idle.
    pub fn cap(&self) -> usize {
        self.cap.load(Relaxed)
    }

    /// Counts the idle items and the items in use, together.
    pub fn total(&self) -> usize {
        self.total.load(Relaxed)
    }

    /// Locks the whole stock. The caller must hold no shelf of it.
    pub fn lock(&self) -> Whole<'_, S, P, T> {
        let state = self.state.lock();
        let mut shards = [const { None }; SEATS];
        // Waiting at one shard would be slower, as the others could be had meanwhile.
        let mut lock_the_rest = || {
            let mut has_all = true;
            for (seat, held) in shards[..S::SEATS].iter_mut().enumerate() {
                if let (None, Some(shard)) = (&held, S::at(&self.shards, seat)) {
                    *held = shard.try_lock();
                    has_all &= held.is_some();
                }
            }
            has_all.then_some(())
        };
        lock_the_rest().unwrap_or_else(|| sync::retry(lock_the_rest));
        Whole { stock: self, shards, state }
    }

    /// Returns the shard at `seat`, and makes it if need be. This holds up no other shard.
    ///
    /// A new shard gets its plate before it can be seen, since other threads with that seat use it
    /// without coming here.
    pub(super) fn join(&self, state: &State<P>, seat: usize) -> &S::Lock<Shard<P, T>> {
        S::at(&self.shards, seat).unwrap_or_else(|| {
            let is_sharing = state.mode == Mode::Sharing;
            let rights = if is_sharing { Rights::SHARING } else { Rights::default() };
            S::add(&self.shards, seat, Shard::new(state.plate.clone(), rights));
            S::at(&self.shards, seat).expect("it was just added")
        })
    }
}

impl<S: Threads, P: Clone, T> Whole<'_, S, P, T> {
    pub(super) fn shards(&self) -> impl Iterator<Item = &Shard<P, T>> {
        self.shards[..S::SEATS].iter().flatten().map(|shard| &**shard)
    }

    pub(super) fn shards_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Shard<P, T>> {
        self.shards[..S::SEATS].iter_mut().flatten().map(|shard| &mut **shard)
    }

    /// Returns the shard at `seat`, and makes it if need be.
    pub(super) fn join(&mut self, seat: usize) -> &mut Shard<P, T> {
        self.shards[seat].get_or_insert_with(|| self.stock.join(&self.state, seat).lock())
    }

    pub fn idle(&self) -> usize {
        self.shards().map(|shard| shard.items.len()).sum()
    }

    pub fn in_use(&self) -> usize {
        self.stock.total.load(Relaxed) - self.idle()
    }
}
