//! Pre-warming many pools in slices, for a load screen.

mod job;
mod loader;
mod progress;
mod target;

use std::borrow::Borrow;
use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use job::Job;
pub use loader::Loader;
pub use progress::Progress;
use progress::Tally;
use target::Target;

use crate::engine::{Kind, OwnedKind, SharedKind};
use crate::item::{Handle, Pooled, Shared, SharedType, cast};
use crate::{Pool, shared};

type OwnedJobs = VecDeque<Job<OwnedKind, dyn FnMut() -> <OwnedKind as Kind>::Item + Send>>;
type SharedJobs = VecDeque<Job<SharedKind, dyn FnMut() -> <SharedKind as Kind>::Item>>;

/// Where `Instant::now` panics.
const NO_CLOCK: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

/// A plan to [`prewarm`](crate::prewarm()) many pools, a slice per frame or on a loader thread.
///
/// Entries run in order, owned ones first. If a factory panics, what was made is kept, and the next
/// slice goes on from there. The load starts with the first slice, or when a [`Loader`] is split
/// off. Removing a sign after that ends its entries.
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
    owned: OwnedJobs,
    shared: SharedJobs,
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
        let make = move || cast::erase_box(Box::new(create()));
        let target = Target::of_sign(sign.as_ref(), Pooled::<T>::TYPE, Box::new(make) as _);
        self.owned.push_back(Job::new(target, count, &self.tally));
        self
    }

    /// Plans to top `sign` up to `count` idle shared items.
    pub fn shared<T: ?Sized + SharedType>(
        mut self,
        sign: impl AsRef<str>,
        count: usize,
        mut create: impl FnMut() -> Shared<T> + 'static,
    ) -> Self {
        let make = move || create().into_live().item;
        let target = Target::of_sign(sign.as_ref(), Shared::<T>::TYPE, Box::new(make) as _);
        self.shared.push_back(Job::new(target, count, &self.tally));
        self
    }

    /// Plans to top a pool of either kind up to `count` idle items, with the pool's own factory.
    ///
    /// The plan is no handle to a private pool. If that ends, so does the entry.
    ///
    /// ```
    /// use laya_pool::{Pool, Prewarm};
    ///
    /// let bullets = Pool::builder("Bullet", u32::default).build();
    /// Prewarm::new().pool(&bullets, 20).run();
    /// assert_eq!(bullets.stats().idle, 20);
    /// ```
    pub fn pool(mut self, pool: &impl AnyPool, count: usize) -> Self {
        pool.add_to(&mut self, count);
        self
    }

    /// Replaces the counts of the entries added so far, as with a [`Report::sizes`](crate::Report::sizes)
    /// from an earlier run.
    ///
    /// A private pool goes by its label. Entries that `sizes` does not name keep their count, and a
    /// sign that the plan lacks gives a warning through `log`.
    ///
    /// ```
    /// use laya_pool::{Prewarm, stats};
    ///
    /// Prewarm::new().owned("Bullet", 10, u32::default).sizes([("Bullet", 50)]).run();
    /// assert_eq!(stats("Bullet").idle, 50);
    /// ```
    pub fn sizes(
        mut self,
        sizes: impl IntoIterator<Item = (impl AsRef<str>, impl Borrow<usize>)>,
    ) -> Self {
        sizes.into_iter().for_each(|(sign, count)| self.set_size(sign.as_ref(), *count.borrow()));
        self
    }

    fn set_size(&mut self, sign: &str, count: usize) {
        let owned = self.owned.iter_mut().filter(|job| job.target.name() == sign);
        let shared = self.shared.iter_mut().filter(|job| job.target.name() == sign);
        let owned = owned.map(|job| job.set_count(count));
        if owned.chain(shared.map(|job| job.set_count(count))).count() == 0 {
            log::warn!("a plan was given a size for {sign:?}, but has no entry for it");
        }
    }

    /// Makes at most `count` items.
    pub fn step(&mut self, count: usize) -> Progress {
        self.run_while(at_most(count))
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
        self.run_while(within(budget))
    }

    /// Makes items for as long as `go_on`, which is asked before each, says so.
    pub fn run_while(&mut self, mut go_on: impl FnMut() -> bool) -> Progress {
        self.work(&mut go_on)
    }

    fn work(&mut self, go_on: &mut dyn FnMut() -> bool) -> Progress {
        self.start();
        if job::work(&mut self.owned, &self.tally, go_on) {
            job::work(&mut self.shared, &self.tally, go_on);
        }
        self.progress()
    }

    fn start(&mut self) {
        job::start(&mut self.owned, &self.tally);
        job::start(&mut self.shared, &self.tally);
    }

    /// Makes all items that are left, except those of a [`Loader`].
    pub fn run(&mut self) -> Progress {
        self.run_while(|| true)
    }

    /// How far the plan and its loaders have come.
    pub fn progress(&self) -> Progress {
        self.tally.progress()
    }

    /// Ends the plan and its loaders. What was made stays, and the progress reads as finished.
    ///
    /// A loader on another thread still finishes the item in hand, so join it before you clear.
    ///
    /// ```
    /// let mut plan = laya_pool::Prewarm::new().owned("Bullet", 500, u32::default);
    /// plan.step(20);
    /// plan.cancel();
    /// assert!(plan.run().is_finished());
    /// assert_eq!(laya_pool::stats("Bullet").idle, 20);
    /// ```
    pub fn cancel(&self) {
        self.tally.cancel();
    }

    /// Moves the owned entries to a [`Loader`], which another thread can run.
    pub fn split_off_owned(&mut self) -> Loader {
        self.start();
        Loader::new(std::mem::take(&mut self.owned), Arc::clone(&self.tally))
    }
}

/// Says yes `count` times.
fn at_most(count: usize) -> impl FnMut() -> bool {
    let mut left = 0..count;
    move || left.next().is_some()
}

/// Says yes once, and then until `budget` has passed.
fn within(budget: Duration) -> impl FnMut() -> bool {
    let (start, mut first) = ((!NO_CLOCK).then(Instant::now), true);
    move || std::mem::take(&mut first) || start.is_some_and(|start| start.elapsed() < budget)
}

/// A [`Pool`] or a [`shared::Pool`], for [`Prewarm::pool`], which has an example. It cannot be
/// implemented elsewhere.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait AnyPool: Plannable {}

trait Plannable {
    fn add_to(&self, plan: &mut Prewarm, count: usize);
}

impl<T> AnyPool for Pool<T> {}

impl<T> Plannable for Pool<T> {
    fn add_to(&self, plan: &mut Prewarm, count: usize) {
        plan.owned.push_back(Job::new(Target::of_pool(&self.config), count, &plan.tally));
    }
}

impl<T: ?Sized> AnyPool for shared::Pool<T> {}

impl<T: ?Sized> Plannable for shared::Pool<T> {
    fn add_to(&self, plan: &mut Prewarm, count: usize) {
        plan.shared.push_back(Job::new(Target::of_pool(&self.config), count, &plan.tally));
    }
}

impl fmt::Debug for Prewarm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prewarm").field(&self.progress()).finish()
    }
}
