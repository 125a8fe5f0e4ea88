//! How far a plan has come.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::engine::util::Mutex;

/// How far a [`Prewarm`](crate::Prewarm) plan has come, in items.
///
/// `done` only rises, and ends at `total`. Some of the planned items may be in their pools already, so
/// it goes by the share of the others that has been made. A bar of `done / total` then moves evenly.
///
/// ```
/// let progress = laya_pool::Prewarm::new().owned("Bullet", 4, u32::default).step(1);
/// assert_eq!((progress.done, progress.total, progress.fraction()), (1, 4, 0.25));
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The part of `total` that is done. If every planned item must be made, it is the number made.
    pub done: usize,
    /// Items planned. A count of `usize::MAX` stands for the pool's cap, if it has one. Counts that
    /// add up to more than `usize::MAX / 2` are cut short here.
    pub total: usize,
    pub(super) to_make: usize,
}

impl Progress {
    /// The same as `done / total`: from 0 to 1, and 1 only when finished.
    pub fn fraction(&self) -> f32 {
        if self.is_finished() {
            return 1.0;
        }
        ((self.done as f64 / self.total as f64) as f32).min(1.0_f32.next_down())
    }

    /// Whether nothing is left to make.
    pub fn is_finished(&self) -> bool {
        self.done == self.total
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").field("done", &self.done).field("total", &self.total).finish()
    }
}

/// A number of items, and how many of them are behind us.
#[derive(Default)]
struct Count {
    done: usize,
    total: usize,
}

impl Count {
    /// Changes what one entry has `left` to do, and the total with it.
    fn replace(&mut self, left: &mut usize, count: usize) {
        self.total -= *left;
        *left = count.min((usize::MAX / 2).saturating_sub(self.total).max(1));
        self.total += *left;
    }

    /// Counts all but `count` of what one entry has `left` as done.
    fn lower(&mut self, left: &mut usize, count: usize) {
        self.done += left.saturating_sub(count);
        *left = count.min(*left);
    }
}

/// One figure for the items as planned, and one for those that were missing when the load started.
#[derive(Default)]
struct Both<T> {
    planned: T,
    missing: T,
}

/// The progress that a plan and its loaders share.
pub struct Tally {
    counts: Mutex<Both<Count>>,
    /// The highest `done` so far. A pool that is emptied during the load must not move the bar back.
    shown: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Default for Tally {
    fn default() -> Self {
        Self { counts: Mutex::new(Default::default()), shown: 0.into(), is_cancelled: false.into() }
    }
}

// No user code runs under its lock.
impl std::panic::RefUnwindSafe for Tally {}

impl Tally {
    pub fn progress(&self) -> Progress {
        let Both { planned, missing } = &*self.counts.lock();
        let (total, to_make) = (planned.total, missing.total);
        let done = if self.is_cancelled() || planned.done == total {
            total
        } else {
            let share = (total as u128 * missing.done as u128 / to_make.max(1) as u128) as usize;
            self.shown.fetch_max(share, Ordering::Relaxed).max(share).min(total - 1)
        };
        Progress { done, total, to_make }
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// The part of a tally that one entry has yet to do. Dropping it counts all of that as done.
pub struct Share {
    tally: Arc<Tally>,
    left: Both<usize>,
}

impl Share {
    pub fn new(tally: &Arc<Tally>) -> Self {
        Self { tally: Arc::clone(tally), left: Both::default() }
    }

    /// Sets how many items the entry stands for. Until `expect`, all of them must be made.
    pub fn plan(&mut self, count: usize) {
        let mut counts = self.tally.counts.lock();
        counts.planned.replace(&mut self.left.planned, count);
        counts.missing.replace(&mut self.left.missing, count);
    }

    /// Sets how many of them must be made.
    pub fn expect(&mut self, count: usize) {
        self.tally.counts.lock().missing.replace(&mut self.left.missing, count);
    }

    /// Counts an item that was made, after which `remaining` are left to make. Any others are not
    /// needed, so they leave the bar and do not move it.
    pub fn count_item(&mut self, remaining: usize) {
        let Both { planned, missing } = &mut *self.tally.counts.lock();
        planned.lower(&mut self.left.planned, remaining);
        missing.replace(&mut self.left.missing, remaining + 1);
        missing.lower(&mut self.left.missing, remaining);
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.expect(0);
        self.tally.counts.lock().planned.lower(&mut self.left.planned, 0);
    }
}
