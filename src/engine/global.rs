//! The registry of owned items, which all threads share.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, PoisonError};

use once_cell::race::OnceRef;

use super::cache::{Hints, SLOTS};
use super::entry::entry_points;
use super::lane::{Guard, Lane};
use super::lock::{Lock, SpinLock};
use super::shard::Shard;
use super::site::Site;
use super::sync::{RwLock, global, per_thread};
use super::table::Table;
use super::*;
use crate::stats::Recovered;

global! { static TABLE: RwLock<Table<OwnedKind>> = RwLock::new(Table::new()); }
// Lanes are reused but never freed, so a pointer to one needs no reference count.
global! { static SPARE_LANES: SpinLock<Vec<LanePtr<OwnedKind>>> = SpinLock::empty(); }
// It has no destructor, so reading it needs no check.
per_thread! {
    static RECENT: [Cell<Option<LanePtr<OwnedKind>>>; SLOTS] = [const { Cell::new(None) }; SLOTS];
}
per_thread! { static HINTS: RefCell<Hints<OwnedKind>> = RefCell::new(Hints::new()); }

pub struct OwnedKind;

/// Processors fetch cache lines in pairs, so each thread's shard gets a pair to itself.
#[repr(align(128))]
pub struct Padded(SpinLock<Shard<OwnedKind>>);

// An item's ticket points to a lane, which no panic leaves half changed.
impl UnwindSafe for Ticket<OwnedKind> {}
impl RefUnwindSafe for Ticket<OwnedKind> {}

impl Kind for OwnedKind {
    type Item = Box<dyn Any + Send>;
    type Factory = dyn Fn() -> Self::Item + Send + Sync;
    type Edit = dyn Fn(&mut dyn Any) + Send + Sync;
    type Ask = dyn Fn(&dyn Any) -> bool + Send + Sync;
    type Counted<T> = Arc<T>;
    type Ptr<T: 'static> = &'static T;
    type Lock<T: 'static> = SpinLock<T>;
    /// The last stays empty, for threads without a seat.
    type Shards = [OnceRef<'static, Padded>; seat::SEATS + 1];

    const SEATS: usize = seat::SEATS;
    const IS_SHARED: bool = false;

    fn allocate<T: 'static>(value: T) -> &'static T {
        Box::leak(Box::new(value))
    }

    fn spare_lane() -> LanePtr<Self> {
        let spare = SPARE_LANES.lock().pop();
        spare.unwrap_or_else(|| Self::allocate(Lane::default()))
    }

    fn retire_lane(lane: &LanePtr<Self>) {
        SPARE_LANES.lock().push(lane);
    }

    fn claim_seat() -> usize {
        seat::claim()
    }

    #[inline(always)]
    fn own_shard(lane: &Lane<Self>) -> Option<&SpinLock<Shard<Self>>> {
        Self::shard(lane, seat::current() as usize)
    }

    #[inline(always)]
    fn try_own_shard(lane: &Lane<Self>) -> Option<Guard<'_, Self>> {
        match lane.shards[seat::current() as usize].get() {
            Some(padded) => padded.0.try_lock(),
            None => None,
        }
    }

    #[inline(always)]
    fn shard(lane: &Lane<Self>, seat: usize) -> Option<&SpinLock<Shard<Self>>> {
        match lane.shards[seat].get() {
            Some(padded) => Some(&padded.0),
            None => None,
        }
    }

    fn add_shard(lane: &Lane<Self>, seat: usize) -> &SpinLock<Shard<Self>> {
        &lane.shards[seat].get_or_init(|| Self::allocate(Padded(SpinLock::default()))).0
    }

    fn read<R>(look: impl FnOnce(&Table<Self>) -> R) -> Option<R> {
        Some(look(&TABLE.read().unwrap_or_else(PoisonError::into_inner)))
    }

    fn write<R>(edit: impl FnOnce(&mut Table<Self>) -> R) -> Option<R> {
        Some(edit(&mut TABLE.write().unwrap_or_else(PoisonError::into_inner)))
    }

    #[inline(always)]
    #[expect(clippy::manual_unwrap_or_default, reason = "in a debug build that would be a call")]
    fn recent(slot: usize) -> Option<LanePtr<Self>> {
        // Only a closure this small gets the thread-local access inlined.
        match RECENT.try_with(move |recent| recent[slot].get()) {
            Ok(lane) => lane,
            Err(_) => None,
        }
    }

    fn set_recent(slot: usize, lane: LanePtr<Self>) {
        _ = RECENT.try_with(|recent| recent[slot].set(Some(lane)));
    }

    #[inline]
    fn hints<R>(edit: impl FnOnce(&mut Hints<Self>) -> R) -> Option<R> {
        HINTS.try_with(|hints| edit(&mut hints.borrow_mut())).ok()
    }

    #[inline(always)]
    fn edit(item: &mut Self::Item, mut edit: impl FnMut(&mut dyn Any)) {
        edit(&mut **item);
    }

    #[inline(always)]
    fn ask(item: &Self::Item, mut ask: impl FnMut(&dyn Any) -> bool) -> Option<bool> {
        Some(ask(&**item))
    }

    entry_points!(define);
}

#[cfg(all(test, target_pointer_width = "64", not(laya_pool_loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_shard_is_one_pair_of_cache_lines() {
        assert_eq!(size_of::<Padded>(), 128);
    }
}
