//! A stock serves all threads or just one. That decides how many shards it has, and how they are
//! locked.

use std::cell::RefCell;

use super::lock::{Lock, Mutex};
use super::seat::{self, SEATS};
use super::sync::OnceBox;

/// The guard of a lock that suits `S`.
pub type Held<'a, S, T> = <<S as Threads>::Lock<T> as Lock<T>>::Held<'a>;

/// This is [`AllThreads`] or [`OneThread`]. Only the lock is of use outside the stock.
pub trait Threads: 'static {
    type Lock<T: 'static>: Lock<T>;
    type Shards<T: 'static>;

    const SEATS: usize;

    /// The calling thread's seat.
    fn seat() -> usize;

    /// Makes the shards, with `first` at the calling thread's seat.
    fn shards<T>(first: T) -> Self::Shards<T>;

    /// The calling thread's shard, if it has a seat and that has a shard.
    fn own<T>(shards: &Self::Shards<T>) -> Option<&Self::Lock<T>>;

    fn at<T>(shards: &Self::Shards<T>, seat: usize) -> Option<&Self::Lock<T>>;

    /// Gives a seat its shard, unless it has one.
    fn add<T>(shards: &Self::Shards<T>, seat: usize, shard: T);
}

pub struct AllThreads;

/// Processors fetch cache lines in pairs, so each thread's shard gets a pair to itself.
#[repr(align(128))]
pub struct Padded<T>(Mutex<T>);

impl Threads for AllThreads {
    type Lock<T: 'static> = Mutex<T>;
    /// The last place stays empty, for threads that have no seat yet.
    type Shards<T: 'static> = [OnceBox<Padded<T>>; SEATS + 1];

    const SEATS: usize = SEATS;

    fn seat() -> usize {
        seat::claim()
    }

    fn shards<T: 'static>(first: T) -> Self::Shards<T> {
        let shards = Default::default();
        Self::add(&shards, Self::seat(), first);
        shards
    }

    #[inline]
    fn own<T: 'static>(shards: &Self::Shards<T>) -> Option<&Mutex<T>> {
        Self::at(shards, seat::current() as usize)
    }

    #[inline]
    fn at<T: 'static>(shards: &Self::Shards<T>, seat: usize) -> Option<&Mutex<T>> {
        Some(&shards[seat].get()?.0)
    }

    fn add<T: 'static>(shards: &Self::Shards<T>, seat: usize, shard: T) {
        _ = shards[seat].set(Box::new(Padded(Mutex::new(shard))));
    }
}

pub struct OneThread;

impl Threads for OneThread {
    type Lock<T: 'static> = RefCell<T>;
    type Shards<T: 'static> = RefCell<T>;

    const SEATS: usize = 1;

    fn seat() -> usize {
        0
    }

    fn shards<T: 'static>(first: T) -> RefCell<T> {
        RefCell::new(first)
    }

    #[inline]
    fn own<T: 'static>(shard: &RefCell<T>) -> Option<&RefCell<T>> {
        Some(shard)
    }

    #[inline]
    fn at<T: 'static>(shard: &RefCell<T>, _: usize) -> Option<&RefCell<T>> {
        Some(shard)
    }

    fn add<T: 'static>(_: &RefCell<T>, _: usize, _: T) {}
}
