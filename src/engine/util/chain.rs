//! Keeping a chain of recovers off the stack.
//!
//! The recover hook of a rope's link recovers the next link, whose hook recovers the next, and so on.
//! A destroy hook or a destructor can do the same. So each of those counts as one level while it
//! runs. A call that would go too deep is queued, and the first call that was queued works through
//! the queue before it returns.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::mem::ManuallyDrop;

use super::sync::per_thread;
use crate::panics::{Panics, has_trapped};

/// A scene graph is rarely deeper, and this many levels fit a small stack in a debug build.
const DEEPEST: usize = 12;

type Job = Box<dyn FnOnce(&mut Panics)>;

// Neither has a destructor, so both work while the thread's other destructors run.
per_thread! { static DEPTH: Cell<usize> = Cell::new(0); }
// The queue exists only while a call works through it, so there is never anything to drop.
per_thread! {
    static QUEUE: ManuallyDrop<RefCell<Option<VecDeque<Job>>>> = ManuallyDrop::new(RefCell::new(None));
}

/// One level of a chain. It holds the depth to go back to.
pub struct Link(usize);

impl Drop for Link {
    #[inline]
    fn drop(&mut self) {
        set_depth(self.0);
    }
}

#[inline]
fn set_depth(depth: usize) {
    _ = DEPTH.try_with(|cell| cell.set(depth));
}

/// Goes one level deeper, unless that is too deep. The caller must then [`queue`] its work.
#[inline]
pub fn enter() -> Option<Link> {
    let depth = DEPTH.try_with(Cell::get).unwrap_or(0);
    // A trap runs no destructors, so after one the depth is too high and nobody may work the queue.
    if depth >= DEEPEST && !has_trapped() {
        return None;
    }
    set_depth(depth + 1);
    Some(Link(depth))
}

#[cold]
pub fn queue(job: Job, panics: &mut Panics) {
    let is_first = QUEUE.with(|queue| {
        let mut queue = queue.borrow_mut();
        let is_first = queue.is_none();
        queue.get_or_insert_default().push_back(job);
        is_first
    });
    if is_first {
        // Each job may go one level deep, and queues whatever it calls from there.
        let _link = Link(DEEPEST);
        set_depth(DEEPEST - 1);
        while let Some(job) = QUEUE.with(|queue| queue.borrow_mut().as_mut()?.pop_front()) {
            panics.catch(|| Panics::defer(job));
        }
        QUEUE.with(|queue| queue.take());
    }
}
