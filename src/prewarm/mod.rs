//! Pre-warming many pools in slices, for a load screen.

mod job;
mod progress;

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use job::{Job, Task, work};
pub use progress::Progress;
use progress::Tally;

use crate::item::{Pooled, Shared};

/// Where `Instant::now` panics.
const NO_CLOCK: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

/// A plan to [`prewarm`](crate::prewarm()) many pools, a slice per frame or on a loader thread.
///
/// Entries run in order, owned ones first. If a factory panics, what was made is kept, and the next
/// slice goes on from there.
///
/// ```
/// use laya_pool::{Prewarm, Shared, stats};
///
/// let mut plan = Prewarm::new()
///     .owned("Bullet", 150, u32::default)
///     .shared("Enemy", 50, || Shared::new(0));
/// assert_eq!(plan.step(100).fraction(), 0.5);
/// assert!(plan.step(100).is_finished());
/// assert_eq!(stats("Enemy").idle, 50);
/// ```
#[derive(Default)]
#[must_use = "a plan makes nothing until it is run"]
pub struct Prewarm {
    owned: VecDeque<Box<dyn Task + Send>>,
    shared: VecDeque<Box<dyn Task>>,
    tally: Arc<Tally>,
}

impl Prewarm {
    /// An empty plan, which is finished.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plans to top `sign` up to `count` idle owned items.
    pub fn owned<T: Send + 'static>(
        mut self,
        sign: impl AsRef<str>,
        count: usize,
        mut create: impl FnMut() -> T + Send + 'static,
    ) -> Self {
        let job = Job::new(sign.as_ref(), count, &self.tally, move || Pooled::new(create()));
        self.owned.push_back(Box::new(job));
        self
    }

    /// Plans to top `sign` up to `count` idle shared items.
    pub fn shared<T: 'static>(
        mut self,
        sign: impl AsRef<str>,
        count: usize,
        create: impl FnMut() -> Shared<T> + 'static,
    ) -> Self {
        self.shared.push_back(Box::new(Job::new(sign.as_ref(), count, &self.tally, create)));
        self
    }

    /// Makes at most `count` items.
    pub fn step(&mut self, count: usize) -> Progress {
        let mut left = 0..count;
        self.run_while(|| left.next().is_some())
    }

    /// Makes items until `budget` has passed: at least one, and at most one too many.
    ///
    /// `wasm32-unknown-unknown` has no clock, so there this makes one item per call. Use
    /// [`run_while`](Self::run_while) with your engine's clock instead.
    ///
    /// ```
    /// let mut plan = laya_pool::Prewarm::new().owned("Bullet", 500, u32::default);
    /// while !plan.run_for(std::time::Duration::from_millis(4)).is_finished() {
    ///     // Draw the bar.
    /// }
    /// assert_eq!(laya_pool::stats("Bullet").idle, 500);
    /// ```
    pub fn run_for(&mut self, budget: Duration) -> Progress {
        if NO_CLOCK {
            return self.step(1);
        }
        let start = Instant::now();
        let mut first = true;
        self.run_while(|| std::mem::take(&mut first) || start.elapsed() < budget)
    }

    /// Makes items for as long as `go_on`, which is asked before each, says so.
    pub fn run_while(&mut self, mut go_on: impl FnMut() -> bool) -> Progress {
        if work(&mut self.owned, &mut go_on) {
            work(&mut self.shared, &mut go_on);
        }
        self.progress()
    }

    /// Makes all items that are left, except those of a [`Loader`].
    pub fn run(&mut self) -> Progress {
        self.run_while(|| true)
    }

    /// How far the plan and its loaders have come.
    pub fn progress(&self) -> Progress {
        self.tally.progress()
    }

    /// Moves the owned entries to a [`Loader`], which another thread can run.
    pub fn split_off_owned(&mut self) -> Loader {
        Loader { jobs: std::mem::take(&mut self.owned), tally: Arc::clone(&self.tally) }
    }
}

/// The owned entries of a [`Prewarm`] plan, to be run on another thread.
///
/// If it is dropped early, or a factory panics, the rest counts as done, so that the load screen
/// still ends. Those items are then made when they are needed.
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
    jobs: VecDeque<Box<dyn Task + Send>>,
    tally: Arc<Tally>,
}

impl Loader {
    /// Makes all of its items, and returns the progress of the whole plan.
    pub fn run(mut self) -> Progress {
        work(&mut self.jobs, &mut || true);
        self.tally.progress()
    }
}

impl fmt::Debug for Prewarm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prewarm").field(&self.progress()).finish()
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Loader").field(&self.tally.progress()).finish()
    }
}
