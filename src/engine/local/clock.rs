//! What waits for a shared item's next recover: the thread's game clock, and spawners.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

#[cfg(feature = "spawn")]
use super::marker::Watch;
use super::marker::{AnyNode, Local, Marker};
use crate::engine::lifecycle::{destroy, recover};
use crate::engine::registry::{Address, Hold, Key, Ticketed};
use crate::engine::storage::Departure;
use crate::panics::Panics;
use crate::timers::Timers;

struct Delayed {
    item: Rc<dyn AnyNode>,
    /// A pool and not a sign, so that a timer cannot bring a removed sign back.
    to: Hold<Local>,
}

struct Clock(RefCell<Timers<Delayed>>);

thread_local! {
    static CLOCK: Clock = const { Clock(RefCell::new(Timers::new())) };
    static TICKS: Cell<u64> = const { Cell::new(0) };
}

impl Drop for Clock {
    fn drop(&mut self) {
        // A panic that left a thread-local's destructor would abort the process, so none is resumed.
        let mut panics = Panics::default();
        for Delayed { item, to } in self.0.get_mut().drain() {
            let rules = to.lock().rules.clone();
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

fn with_timers<R>(job: impl FnOnce(&mut Timers<Delayed>) -> R) -> Option<R> {
    CLOCK.try_with(|clock| job(&mut clock.0.borrow_mut())).ok()
}

/// Sets or replaces an item's timer, unless it is recovered already.
pub fn schedule(marker: &Marker, to: &dyn Address<Local>, delay: Duration) -> bool {
    if !marker.is_live() {
        return false;
    }
    let (item, life) = (marker.node(), marker.life());
    let hold = Key::new(to, item.class()).hold();
    cancel(marker);
    // Either call can run a hook or a destructor, which can recover the item.
    let Some(hold) = hold.filter(|_| marker.life() == life) else { return false };
    hold.lock().books.history.first_timer.get_or_insert(ticks());
    let delayed = Delayed { item, to: Hold::for_timer(hold.ptr()) };
    marker.extras().timer.set(with_timers(|timers| timers.set(delay, delayed)));
    observe(marker);
    recount_timers(marker);
    marker.extras().timer.get().is_some()
}

/// Cancels the item's timer, and tells whether it had one.
pub fn cancel(marker: &Marker) -> bool {
    marker.is_observed.get() && stop_timer(marker)
}

fn stop_timer(marker: &Marker) -> bool {
    let Some(timer) = marker.extras().timer.take() else { return false };
    let was_set = with_timers(|timers| timers.cancel(timer)).is_some();
    recount_timers(marker);
    was_set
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
        recover::to_pool(to.ptr().clone(), item.class(), Ticketed { ticket: marker.end(), item });
    }
}

#[inline]
fn observe(marker: &Marker) {
    marker.is_observed.set(true);
    marker.extras().on_recover.set(Some(tell_observers));
}

fn tell_observers(marker: &Marker) {
    if let Some(watch) = marker.extras().watch.take() {
        watch.inbox.borrow_mut().push_back(watch.key);
    }
    marker.is_observed.set(false);
    stop_timer(marker);
}

#[cfg(feature = "spawn")]
#[inline]
pub fn set_watch(marker: &Marker, watch: Option<Watch>) {
    observe(marker);
    marker.extras().watch.set(watch);
}

/// Counts a spawner's timer until the watch ends.
#[cfg(feature = "spawn")]
pub fn count_spawners_timer(marker: &Marker) {
    marker
        .extras()
        .watch
        .set(marker.extras().watch.take().map(|watch| Watch { has_timer: true, ..watch }));
    recount_timers(marker);
}

/// Has the item count once as scheduled, after a change to either of its timers.
fn recount_timers(marker: &Marker) {
    let Some(mut watch) = marker.extras().watch.take() else { return };
    let pool = marker.pool().filter(|_| watch.has_timer && marker.extras().timer.get().is_none());
    // Dropping the old count can run user code, so the watch goes back first.
    let _old = std::mem::replace(&mut watch.count, pool.as_ref().map(Hold::for_timer));
    marker.extras().watch.set(Some(watch));
}
