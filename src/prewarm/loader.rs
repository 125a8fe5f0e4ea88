//! The part of a plan that another thread can run.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::pace::Pace;
use super::progress::{Progress, Tally};
use super::queue::OwnedJobs;

/// The owned entries of a [`Prewarm`](crate::Prewarm) plan. It is `Send + Sync`, so it can go to
/// another thread, or be a resource in an ECS.
///
/// If it is dropped early, the rest counts as done, so that the load screen still ends. That
/// includes a factory's panic in [`run`](Self::run). Those items are then made when they are needed.
///
/// ```
/// use laya_pool::{Prewarm, stats};
///
/// let mut plan = Prewarm::new().owned("Bullet", 500, u32::default);
/// let loader = plan.split_off_owned();
/// std::thread::spawn(move || loader.run());
/// while !plan.step(10).is_finished() {
///     // Draw the bar.
/// }
/// assert_eq!(stats("Bullet").idle, 500);
/// ```
#[must_use = "a loader makes nothing until it is run"]
pub struct Loader {
    /// Never locked. It makes the loader `Sync` although the factories are only `Send`.
    jobs: Mutex<OwnedJobs>,
    tally: Arc<Tally>,
}

impl Loader {
    #[inline]
    pub(super) fn new(jobs: OwnedJobs, tally: Arc<Tally>) -> Self {
        Self { jobs: Mutex::new(jobs), tally }
    }

    /// Makes at most `count` items.
    ///
    /// ```
    /// let mut loader = laya_pool::Prewarm::new().owned("Bullet", 4, u32::default).split_off_owned();
    /// assert_eq!(loader.step(3).done, 3);
    /// ```
    #[inline]
    pub fn step(&mut self, count: usize) -> Progress {
        self.work(Pace::Items(count))
    }

    /// As [`Prewarm::run_for`](crate::Prewarm::run_for).
    #[inline]
    pub fn run_for(&mut self, budget: Duration) -> Progress {
        self.work(Pace::within(budget))
    }

    /// Makes items for as long as `go_on`, which is asked before each, says so.
    pub fn run_while(&mut self, mut go_on: impl FnMut() -> bool) -> Progress {
        self.work(Pace::While(&mut go_on))
    }

    #[inline]
    fn work(&mut self, mut pace: Pace<'_>) -> Progress {
        pace.fit_to(self.progress().to_make);
        self.jobs.get_mut().unwrap_or_else(PoisonError::into_inner).work(&mut pace, &self.tally);
        self.progress()
    }

    /// Makes all of its items, and returns the progress of the whole plan.
    #[inline]
    pub fn run(mut self) -> Progress {
        self.run_while(|| true)
    }

    /// How far the whole plan has come.
    pub fn progress(&self) -> Progress {
        self.tally.progress()
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Loader").field(&self.progress()).finish()
    }
}
