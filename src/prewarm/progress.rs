//! How far a plan has come.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// How far a [`Prewarm`](crate::Prewarm) plan has come, in items.
///
/// Items that turn out not to be needed count as done, so `done` only rises, and ends at `total`.
///
/// ```
/// let progress = laya_pool::Prewarm::new().owned("Bullet", 4, u32::default).step(1);
/// assert_eq!((progress.done, progress.total, progress.fraction()), (1, 4, 0.25));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Items that were made, or are not needed.
    pub done: usize,
    /// Items planned. Counts that add up to more than `usize::MAX / 2` are cut short here.
    pub total: usize,
}

impl Progress {
    /// From 0 to 1, and 1 only when finished.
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

/// The progress that a plan and its loaders share.
#[derive(Default)]
pub struct Tally {
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Tally {
    pub fn progress(&self) -> Progress {
        let done = self.done.load(Ordering::Acquire);
        Progress { done, total: self.total.load(Ordering::Acquire) }
    }
}

/// The part of a tally that one entry has yet to do. Dropping it counts all of that as done.
pub struct Share {
    tally: Arc<Tally>,
    left: usize,
}

impl Share {
    pub fn new(tally: &Arc<Tally>, count: usize) -> Self {
        // `usize::MAX` is a fair way to say "fill to the cap", and must not overflow the total.
        let spare = (usize::MAX / 2).saturating_sub(tally.progress().total);
        let left = count.min(spare.max(1));
        tally.total.fetch_add(left, Ordering::Release);
        Self { tally: Arc::clone(tally), left }
    }

    pub fn lower_to(&mut self, left: usize) {
        let done = self.left.saturating_sub(left);
        self.left -= done;
        self.tally.done.fetch_add(done, Ordering::Release);
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.lower_to(0);
    }
}
