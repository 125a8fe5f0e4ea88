//! The registry of owned items, which all threads share.

use std::any::Any;
use std::cell::Cell;
use std::ops::Deref;
use std::sync::{Arc, PoisonError};

use super::{Kind, Subject, cast};
use crate::registry::seat::{self, SEATS};
use crate::registry::sync::{RwLock, global, per_thread};
use crate::registry::{Cache, Lane, LanePtr, Route, ShardCell, SpinLock, Store, Table};
use crate::settings::HookSet;

global! { static TABLE: RwLock<Table<Global>> = RwLock::new(Table::new()); }
// It has no destructor, so reading it needs no check and works until the thread's very end.
per_thread! { static CACHE: Cache<Global> = Cache::new(); }

#[derive(Clone, Copy)]
pub struct Global;

/// Lanes are reused but never freed, so that the way to one needs no reference count.
#[derive(Clone, Copy)]
pub struct StaticLane {
    lane: &'static Lane<Global>,
    cell: &'static ShardCell<Global>,
}

impl Deref for StaticLane {
    type Target = Lane<Global>;

    #[inline(always)]
    fn deref(&self) -> &Lane<Global> {
        self.lane
    }
}

impl LanePtr<Global> for StaticLane {
    fn new() -> Self {
        let lane: &Lane<Global> = Box::leak(Box::default());
        Self { lane, cell: lane.cell(0) }
    }

    fn seated(self) -> Self {
        Self { cell: self.lane.cell(seat::current()), ..self }
    }

    #[inline(always)]
    fn own_cell(&self) -> &ShardCell<Global> {
        self.cell
    }

    #[inline(always)]
    fn check_out(cell: &Cell<Option<Route<Global>>>) -> Option<Route<Global>> {
        cell.get()
    }

    #[inline(always)]
    fn check_in(_: &Cell<Option<Route<Global>>>, _: Route<Global>) {}
}

impl Store for Global {
    type Idle = Box<dyn Any + Send>;
    type Hook = Arc<dyn Fn(&mut dyn Any) -> bool + Send + Sync>;
    type Hooks = Arc<HookSet<Self::Hook>>;
    type Lock<T: 'static> = SpinLock<T>;
    type Shards = [ShardCell<Self>; SEATS];
    type LanePtr = StaticLane;

    #[inline]
    fn seat() -> usize {
        seat::current()
    }

    #[inline(always)]
    fn is_ready(_: &Self::Idle, _: bool) -> bool {
        true
    }

    fn read<R>(look: impl FnOnce(&Table<Self>) -> R) -> Option<R> {
        Some(look(&TABLE.read().unwrap_or_else(PoisonError::into_inner)))
    }

    fn write<R>(edit: impl FnOnce(&mut Table<Self>) -> R) -> Option<R> {
        Some(edit(&mut TABLE.write().unwrap_or_else(PoisonError::into_inner)))
    }

    #[inline(always)]
    fn cache<R>(look: impl FnOnce(&Cache<Self>) -> Option<R>) -> Option<R> {
        CACHE.try_with(look).ok()?
    }
}

impl Kind for Global {
    type View<'a> = &'a mut dyn Any;

    const IS_SHARED: bool = false;

    #[inline]
    fn view(idle: &mut Self::Idle) -> Self::View<'_> {
        &mut **idle
    }

    fn chain(first: Self::Hook, second: Self::Hook) -> Self::Hook {
        Arc::new(move |item| first(item) && second(item))
    }
}

impl Global {
    pub fn hook<T: 'static>(
        call: impl Fn(&mut T) -> bool + Send + Sync + 'static,
    ) -> <Self as Store>::Hook {
        Arc::new(move |item| cast::to_mut(item).is_some_and(&call))
    }
}

impl Subject<Global> for &mut dyn Any {
    #[inline]
    fn call(&mut self, hook: &<Global as Store>::Hook) -> bool {
        hook(*self)
    }

    fn ask<T: 'static>(&self, predicate: impl FnOnce(&T) -> bool) -> Option<bool> {
        self.downcast_ref().map(predicate)
    }
}

#[cfg(all(test, target_pointer_width = "64", not(laya_pool_loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_shard_is_one_cache_line_and_a_lane_is_ten() {
        assert_eq!(size_of::<ShardCell<Global>>(), 64);
        assert_eq!(size_of::<Lane<Global>>(), 640);
    }
}
