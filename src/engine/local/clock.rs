//! What waits for a shared item's next recover: the thread's game clock, and spawners.

use std::cell::{Cell, RefCell};
use std::mem;
use std::rc::Rc;
use std::time::Duration;

#[cfg(feature = "spawn")]
use super::marker::Watch;
use super::marker::{AnyNode, Local, Marker, Ptr};
use crate::engine::lifecycle::{Destination, destroy, recover};
use crate::engine::registry::{Address, Key, Scheduled, Ticketed};
use crate::engine::storage::{Departure, Pool};
use crate::engine::util::span;
use crate::panics::Panics;
use crate::timers::Timers;

struct Delayed {
    item: Rc<dyn AnyNode>,
    /// A pool and not a sign, so that a timer cannot bring a removed sign back.
    to: Scheduled<Local>,
}

struct Clock(RefCell<Timers<Delayed>>);

thread_local! {
    static CLOCK: Clock = const { Clock(RefCell::new(Timers::new())) };
    static TICKS: Cell<u64> = const { Cell::new(0) };
}

impl Drop for Clock {
    fn drop(&mut self) {
        span::end_for_this_thread();
        // A panic that left a thread-local's destructor would abort the process, so none is resumed.
        let mut panics = Panics::default();
        for Delayed { item, to } in mem::replace(self.0.get_mut(), Timers::new()).into_payloads() {
            let rules = to.ptr().borrow().rules.clone();
            // The hook of an earlier item may have recovered this one.
            panics.catch(move || {
                if item.marker().is_live() {
                    let ticketed = Ticketed { ticket: item.marker().end(), item };
                    destroy::discard(ticketed, rules, Departure::Discarded);
                }
            });
            panics.drop(to);
        }
    }
}

/// Its callers must not be inlined into a game, for the same reason as the first use of the registry.
fn with_timers<R>(job: impl FnOnce(&mut Timers<Delayed>) -> R) -> Option<R> {
    CLOCK.try_with(|clock| job(&mut clock.0.borrow_mut())).ok()
}

/// Sets or replaces an item's timer, unless it is recovered already.
pub fn schedule(marker: &Marker, to: &dyn Address<Local>, delay: Duration) -> bool {
    if !marker.is_live() {
        return false;
    }
    let (item, life) = (marker.node(), marker.life());
    let count = |ptr: &Ptr, pool: &mut Pool<Local>| {
        pool.books.history.first_timer.get_or_insert(ticks());
        Scheduled::under_lock(ptr, &mut pool.stack)
    };
    let to = match marker.pool().filter(|own| to.names(own.borrow().label())) {
        Some(own) => Some(count(&own, &mut own.borrow_mut())),
        None => Key::new(to, item.class()).with_pool(count),
    };
    cancel(marker);
    // Finding the pool and cancelling can run a hook or a destructor, which can recover the item.
    let Some(to) = to.filter(|_| marker.life() == life) else { return false };
    let timer = with_timers(|timers| timers.set(delay, Delayed { item, to }));
    marker.extras().timer.set(timer);
    take_stock(marker);
    timer.is_some()
}

/// Cancels the item's timer, and tells whether it had one.
#[inline]
pub fn cancel(marker: &Marker) -> bool {
    marker.is_observed.get() && stop_timer(marker)
}

#[inline(never)]
fn stop_timer(marker: &Marker) -> bool {
    let timer = marker.extras().timer.take();
    let delayed = timer.and_then(|timer| with_timers(|timers| timers.cancel(timer))?);
    take_stock(marker);
    delayed.is_some()
}

/// Returns the number of times that this thread has called `tick`.
pub fn ticks() -> u64 {
    TICKS.get()
}

pub fn tick(dt: Duration) {
    TICKS.set(ticks() + 1);
    let Some(tick) = with_timers(|timers| timers.advance(dt)) else { return };
    while let Some(Delayed { item, to }) = with_timers(|timers| timers.pop_due(tick)).flatten() {
        let marker = item.marker();
        marker.extras().timer.set(None);
        take_stock(marker);
        if marker.pool().is_some_and(|own| Rc::ptr_eq(&own, to.ptr())) {
            marker.recover(Destination::Origin);
        } else {
            recover::to_pool(
                to.ptr().clone(),
                item.class(),
                Ticketed { ticket: marker.end(), item },
            );
        }
    }
}

fn tell_observers(marker: &Marker) {
    let watch = marker.extras().watch.take();
    watch.iter().for_each(|watch| watch.inbox.borrow_mut().push_back(watch.key));
    stop_timer(marker);
}

#[cfg(feature = "spawn")]
#[inline]
pub fn set_watch(marker: &Marker, watch: Option<Watch>) {
    // Dropping it can run user code, so that comes last.
    let _old = marker.extras().watch.replace(watch);
    take_stock(marker);
}

/// Counts a spawner's timer until the watch ends.
#[cfg(feature = "spawn")]
pub fn count_spawners_timer(marker: &Marker) {
    marker.extras().watch.borrow_mut().iter_mut().for_each(|watch| watch.has_timer = true);
    take_stock(marker);
}

/// Follows any change to an item's timer or watch. It has the next recover tell them, and has the item
/// count once as scheduled, even if it has both kinds of timer.
#[inline]
fn take_stock(marker: &Marker) {
    let extras = marker.extras();
    let (has_timer, mut watch) = (extras.timer.get().is_some(), extras.watch.borrow_mut());
    marker.is_observed.set(has_timer || watch.is_some());
    extras.on_recover.set(marker.is_observed.get().then_some(tell_observers));
    match &mut *watch {
        Some(watch) if watch.has_timer && !has_timer && watch.count.is_none() => {
            watch.count = marker.pool().as_ref().map(Scheduled::new);
        }
        // The item's ticket keeps that pool, so this runs no user code.
        Some(watch) if has_timer => watch.count = None,
        _ => {}
    }
}
