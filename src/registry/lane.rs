//! The items of one sign and type.

use std::sync::atomic::AtomicU64;

use super::book::Book;
use super::shard::Shard;
use super::{Lock, Store};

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
    pub(super) book: K::Lock<Book<K>>,
    /// Of the settings in `book`, and written under its lock. It guards no data.
    pub(super) serial: AtomicU64,
}

impl<K: Store> Default for Lane<K> {
    fn default() -> Self {
        Self {
            shards: K::Shards::default(),
            book: Lock::new(Book::new(1)),
            serial: AtomicU64::new(0),
        }
    }
}

impl<K: Store> Lane<K> {
    #[inline(always)]
    pub fn cell(&self, seat: usize) -> &ShardCell<K> {
        &self.shards.as_ref()[seat]
    }
}
