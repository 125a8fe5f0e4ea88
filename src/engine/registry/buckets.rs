//! The open lanes of both kinds and all threads, counted by a hash of their sign.
//!
//! A lane that is alone in its bucket has no siblings, which settles most misses without a lock.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::engine::kind::Kind;
use crate::engine::lane::Lane;
use crate::engine::stock::global;

const BITS: u32 = 12;

global! { static LANES: [AtomicU32; 1 << BITS] = [const { AtomicU32::new(0) }; 1 << BITS]; }

#[inline]
fn bucket<K: Kind>(lane: &Lane<K>) -> &'static AtomicU32 {
    &LANES[(lane.sign_hash.load(Relaxed) >> (u64::BITS - BITS)) as usize]
}

pub fn count_in<K: Kind>(lane: &Lane<K>, sign_hash: u64) {
    lane.sign_hash.store(sign_hash, Relaxed);
    bucket(lane).fetch_add(1, Relaxed);
}

pub fn count_out<K: Kind>(lane: &Lane<K>) {
    bucket(lane).fetch_sub(1, Relaxed);
}

#[inline]
pub fn is_alone<K: Kind>(lane: &Lane<K>) -> bool {
    bucket(lane).load(Relaxed) <= 1
}
