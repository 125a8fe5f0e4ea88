//! Pre-warming many pools in slices, for a load screen.
//!
//! The calls that work through a plan are `#[inline]`, so that only a program with a plan compiles them.

mod job;
mod loader;
mod pace;
mod progress;
mod queue;
mod target;

use std::borrow::Borrow;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use job::Job;
pub use loader::Loader;
use pace::Pace;
pub use progress::Progress;
use progress::Tally;
use queue::{OwnedJobs, SharedJobs};
use target::Target;

use crate::engine::registry::HASHER;
use crate::engine::util::warn;
use crate::item::{Handle, Pooled, Shared, SharedType, erase};
use crate::typed::owned::Pool;
use crate::typed::shared;

/// A plan to [`prewarm`](crate::prewarm()) many pools, a slice per frame or on a loader thread.
///
/// Entries run in order, owned ones first. If a factory panics, what was made is kept, and the next
/// slice goes on from there. The load starts with the first slice, or when a [`Loader`] is split
/// off. Removing a sign after that ends its entries. The items that an entry finds idle count as
/// used, so the next [`trim_unused`](crate::trim_unused) spares them like those that it makes.
///
/// # Panics
///
/// A slice panics before it makes anything if a count is past [the limit](crate::prewarm()#panics).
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
    keeps_through_trims: bool,
}

impl Prewarm {
    /// An empty plan, which is finished.
    #[inline]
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
        let make = move || erase::erase_box(Box::new(create()));
        let target = Target::of_sign(sign.as_ref(), Pooled::<T>::TYPE, Box::new(make) as _);
        self.owned.push(Job::new(target, count, &self.tally));
        self
    }

    /// Plans to top `sign` up to `count` idle shared items.
    pub fn shared<T: ?Sized + SharedType>(
        mut self,
        sign: impl AsRef<str>,
        count: usize,
        mut create: impl FnMut() -> Shared<T> + 'static,
    ) -> Self {
        let make = move || create().erase();
        let target = Target::of_sign(sign.as_ref(), Shared::<T>::TYPE, Box::new(make) as _);
        self.shared.push(Job::new(target, count, &self.tally));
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
    /// size above 0 for a sign that the plan lacks gives a warning through `log`. So does a count past
    /// [the limit](crate::prewarm()#panics), whose entry keeps its own.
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
        let sizes: Vec<_> = sizes.into_iter().collect();
        let (mut counts, mut used) = (HashMap::with_hasher(HASHER), HashSet::with_hasher(HASHER));
        counts.extend(sizes.iter().map(|(sign, count)| (sign.as_ref(), *count.borrow())));
        let mut size_of = |name: &str| {
            let (sign, count) = counts.get_key_value(name)?;
            used.insert(*sign);
            Some(*count)
        };
        self.owned.resize(&mut size_of);
        self.shared.resize(&mut size_of);
        for sign in sizes.iter().map(|(sign, _)| sign.as_ref()) {
            if counts[sign] > 0 && !used.contains(sign) {
                let cause = "but has no entry for it";
                warn(sign, format_args!("a plan was given a size for {sign:?}, {cause}"));
            }
        }
        self
    }

    /// Has [`trim_unused`](crate::trim_unused) leave each entry's count idle, so that a level that
    /// starts quietly keeps what was loaded for it. Call it before the first slice.
    ///
    /// That lasts until the sign is cleared or removed, or a later plan has an entry for it.
    ///
    /// ```
    /// use laya_pool::{Prewarm, trim_unused};
    ///
    /// Prewarm::new().owned("Bullet", 300, u32::default).keep_through_trims().run();
    /// assert_eq!((trim_unused(), trim_unused()), (0, 0));
    /// ```
    pub fn keep_through_trims(mut self) -> Self {
        self.keeps_through_trims = true;
        self
    }

    /// Makes at most `count` items.
    #[inline]
    pub fn step(&mut self, count: usize) -> Progress {
        self.work(Pace::Items(count))
    }

    /// Makes items until `budget` has passed: at least one, and at most one too many. A slice that
    /// spends its time on pools that are full already may make none.
    ///
    /// On `wasm32-unknown-unknown`, std has no clock. The feature `web-time` gives it the browser's.
    /// Without that, a call makes a sixtieth of the plan's items, rounded up, so a load screen that
    /// calls it once a frame ends in about a second.
    ///
    /// ```
    /// let mut plan = laya_pool::Prewarm::new().owned("Bullet", 500, u32::default);
    /// while !plan.run_for(std::time::Duration::from_millis(4)).is_finished() {
    ///     // Draw the bar.
    /// }
    /// assert_eq!(laya_pool::stats("Bullet").idle, 500);
    /// ```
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
        self.start(&pace);
        pace.fit_to(self.progress().to_make);
        if self.owned.work(&mut pace, &self.tally) {
            self.shared.work(&mut pace, &self.tally);
        }
        self.progress()
    }

    #[inline]
    fn start(&mut self, pace: &Pace<'_>) {
        self.owned.prepare(&self.tally);
        self.shared.prepare(&self.tally);
        self.owned.start(self.keeps_through_trims, pace);
        self.shared.start(self.keeps_through_trims, pace);
    }

    /// Makes all items that are left, except those of a [`Loader`].
    #[inline]
    pub fn run(&mut self) -> Progress {
        self.run_while(|| true)
    }

    /// How far the plan and its loaders have come.
    pub fn progress(&self) -> Progress {
        self.tally.progress()
    }

    /// Ends the plan and its loaders. What was made stays, and the progress reads as finished.
    ///
    /// A loader on another thread still finishes the item in hand, so join it before you clear. The
    /// plan holds its factories, and all that they own, until it is dropped.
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
    #[inline]
    pub fn split_off_owned(&mut self) -> Loader {
        self.start(&Pace::Items(0));
        Loader::new(std::mem::take(&mut self.owned), Arc::clone(&self.tally))
    }
}

/// A [`Pool`] or a [`shared::Pool`], for [`Prewarm::pool`], which has an example. It cannot be
/// implemented elsewhere.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Pool` or a `shared::Pool`",
    note = "for a pool in a `LazyLock`, an `Arc` or the like, write `&*POOL` in place of `&POOL`"
)]
#[expect(private_bounds, reason = "it seals the trait")]
pub trait AnyPool: Plannable {}

trait Plannable {
    fn add_to(&self, plan: &mut Prewarm, count: usize);
}

impl<T> AnyPool for Pool<T> {}

impl<T> Plannable for Pool<T> {
    fn add_to(&self, plan: &mut Prewarm, count: usize) {
        plan.owned.push(Job::new(Target::of_pool(&self.config), count, &plan.tally));
    }
}

impl<T: ?Sized> AnyPool for shared::Pool<T> {}

impl<T: ?Sized> Plannable for shared::Pool<T> {
    fn add_to(&self, plan: &mut Prewarm, count: usize) {
        plan.shared.push(Job::new(Target::of_pool(&self.config), count, &plan.tally));
    }
}

impl fmt::Debug for Prewarm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prewarm").field(&self.progress()).finish()
    }
}
