//! A thread's game clock, which holds the shared items whose recover is delayed.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::{AnyNode, Marker};
use crate::panics::Panics;
use crate::timers::{Tick, Timers};

/// A live item, and the sign to recover it under.
pub type Delayed = (Rc<dyn AnyNode>, Arc<str>);

struct Clock(RefCell<Timers<Delayed>>);

thread_local! {
    static CLOCK: Clock = const { Clock(RefCell::new(Timers::new())) };
}

impl Drop for Clock {
    fn drop(&mut self) {
        // Never resumed: a panic that left a thread-local's destructor would abort the process.
        let mut panics = Panics::default();
        self.0.get_mut().drain().for_each(|delayed| panics.drop(delayed));
    }
}

fn with_timers<R>(job: impl FnOnce(&mut Timers<Delayed>) -> R) -> Option<R> {
    CLOCK.try_with(|clock| job(&mut clock.0.borrow_mut())).ok()
}

/// Replaces the item's timer. Returns `false` if the thread's clock is gone.
pub fn schedule(marker: &Marker, sign: Arc<str>, delay: Duration) -> bool {
    cancel(marker);
    marker.timer.set(with_timers(|timers| timers.set(delay, (marker.node(), sign))));
    marker.is_observed.set(true);
    marker.timer.get().is_some()
}

pub fn cancel(marker: &Marker) {
    if let Some(timer) = marker.timer.take() {
        with_timers(|timers| timers.cancel(timer));
    }
}

pub fn advance(dt: Duration) -> Option<Tick> {
    with_timers(|timers| timers.advance(dt))
}

pub fn pop_due(tick: Tick) -> Option<Delayed> {
    let delayed = with_timers(|timers| timers.pop_due(tick))??;
    delayed.0.marker().timer.set(None);
    Some(delayed)
}
