//! Telling at a miss whether items of another type wait under the sign, however many types it has.

use std::sync::atomic::{AtomicU32, Ordering};

use super::lane::Lane;
use super::lock::{Lock, SpinLock};
use super::sync::global;
use super::{Kind, OwnedKind, SharedKind, text};

const BUCKET_BITS: u32 = 12;

// The open lanes of both kinds and all threads, counted by a hash of their sign. A lane that is
// alone in its bucket has no siblings, which settles most misses without a lock.
global! {
    static LANES: [AtomicU32; 1 << BUCKET_BITS] = [const { AtomicU32::new(0) }; 1 << BUCKET_BITS];
}

/// The positions of those lanes of a sign that may have idle items.
///
/// A lane joins before it takes an item in. It leaves only when a sibling's miss finds it empty,
/// so warm calls pay nothing, and no miss looks at an empty lane twice.
pub type Stocked = SpinLock<Vec<usize>>;

/// Counts a new lane, and returns its bucket.
pub fn count_in(sign: &str) -> usize {
    let bucket = (text::hash(sign, 0) >> (u64::BITS - BUCKET_BITS)) as usize;
    LANES[bucket].fetch_add(1, Ordering::Relaxed);
    bucket
}

pub fn count_out(bucket: usize) {
    LANES[bucket].fetch_sub(1, Ordering::Relaxed);
}

#[inline]
pub fn others_wait<K: Kind>(lane: &Lane<K>) -> bool {
    LANES[lane.bucket()].load(Ordering::Relaxed) > 1
        && lane.sign().is_some_and(|sign| {
            any_waits::<OwnedKind>(&sign, lane.address())
                || any_waits::<SharedKind>(&sign, lane.address())
        })
}

#[inline(never)]
fn any_waits<K: Kind>(sign: &str, except: usize) -> bool {
    let found = K::read(|table| {
        let entry = table.entry(sign)?;
        loop {
            let stocked = entry.stocked.lock();
            let mut lanes = stocked.iter().rev().map(|&index| &entry.lanes[index].1);
            let lane = lanes.find(|lane| lane.address() != except)?;
            drop(stocked);
            let mut lane = lane.lock();
            if lane.idle() > 0 {
                return Some(());
            }
            lane.set_listed(false);
        }
    });
    found.flatten().is_some()
}
