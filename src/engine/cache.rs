//! A thread's shortcuts past the table.
//!
//! A shortcut is only a hint, and is never invalidated: the lane is checked under the lock that its
//! user needs anyway. The first place to look is a small array of recent lanes in the thread's own
//! storage. Behind it is a map on the heap, which serves any number of signs.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::{Kind, LanePtr};

/// One pointer each: few enough to sit in every thread's own storage.
pub const SLOTS: usize = 512;

#[inline(always)]
pub fn slot(hash: u64) -> usize {
    (hash >> const { u64::BITS - SLOTS.ilog2() }) as usize
}

pub struct Hints<K: Kind>(HashMap<u64, LanePtr<K>, BuildHasherDefault<Rehash>>);

/// The keys are hashes already, but their low bits, which pick a bucket, are the weak ones.
#[derive(Default)]
struct Rehash(u64);

impl Hasher for Rehash {
    #[inline]
    fn write_u64(&mut self, hash: u64) {
        self.0 = hash ^ hash >> 32;
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("the keys are of type u64");
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

impl<K: Kind> Hints<K> {
    pub const fn new() -> Self {
        Self(HashMap::with_hasher(BuildHasherDefault::new()))
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<LanePtr<K>> {
        self.0.get(&hash).cloned()
    }

    /// Frees the map if most of it is for signs that were removed. `open` is as for `insert`.
    pub fn shrink(&mut self, open: usize) {
        if self.0.capacity() > 4 * open + SLOTS {
            *self = Self::new();
        }
    }

    /// `open` is the number of lanes in the table.
    pub fn insert(&mut self, hash: u64, lane: LanePtr<K>, open: usize) {
        // Many of the hints are then for signs that were removed.
        if self.0.len() > open + open / 2 + SLOTS / 2 {
            self.0.clear();
        }
        self.0.insert(hash, lane);
    }
}
