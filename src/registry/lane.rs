//! The items of one sign and type, and the way to them.

use super::book::Book;
use super::shard::Shard;
use super::{Lock, Locked, Stamp, Store};

pub(super) type Guard<'a, K, T> = <<K as Store>::Lock<T> as Lock<T>>::Guard<'a>;

#[repr(align(64))]
pub struct ShardCell<K: Store>(pub(super) K::Lock<Shard<K>>);

impl<K: Store> Default for ShardCell<K> {
    fn default() -> Self {
        Self(Lock::new(Shard::default()))
    }
}

/// Lives as long as its registry. After its sign is removed it serves another, in a new generation.
#[repr(C, align(128))]
pub struct Lane<K: Store> {
    pub(super) shards: K::Shards,
    book: K::Lock<Book<K>>,
}

impl<K: Store> Default for Lane<K> {
    fn default() -> Self {
        Self { shards: K::Shards::default(), book: Lock::new(Book::new(1)) }
    }
}

/// A way to one generation of a lane. Its locks return `None` once that generation has ended.
pub struct Route<K: Store> {
    lane: K::LanePtr,
    pub stamp: Stamp,
    seat: usize,
}

impl<K: Store> Clone for Route<K> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { lane: self.lane.clone(), ..*self }
    }
}

impl<K: Store> Route<K> {
    pub(super) fn new(lane: K::LanePtr, stamp: Stamp) -> Self {
        Self { lane, stamp, seat: 0 }
    }

    /// Makes `shard` lead to the calling thread's own. Threads that only count need no seat.
    pub fn seated(self) -> Self {
        Self { seat: K::seat(), ..self }
    }

    #[inline(always)]
    fn cell(&self) -> &K::Lock<Shard<K>> {
        let shards = self.lane.shards.as_ref();
        &shards[self.seat % shards.len()].0
    }

    /// Locks the thread's shard, unless that means waiting.
    #[inline(always)]
    pub fn try_shard(&self) -> Option<Guard<'_, K, Shard<K>>> {
        let shard = self.cell().try_lock()?;
        (shard.generation == self.stamp.generation()).then_some(shard)
    }

    /// Locks the thread's shard. It is `None` too before the thread's first use of the whole lane.
    #[inline]
    pub fn shard(&self) -> Option<Guard<'_, K, Shard<K>>> {
        let shard = self.cell().lock();
        (shard.generation == self.stamp.generation()).then_some(shard)
    }

    fn book(&self) -> Option<Guard<'_, K, Book<K>>> {
        let book = self.lane.book.lock();
        (book.generation == self.stamp.generation()).then_some(book)
    }

    /// Changes a count that no shard depends on.
    pub fn note(&self, edit: impl FnOnce(&mut Book<K>)) -> Option<()> {
        self.book().map(|mut book| edit(&mut book))
    }

    /// Locks the whole lane.
    pub fn lock(&self) -> Option<Locked<'_, K>> {
        Some(Locked::new(&self.lane, self.book()?))
    }
}
