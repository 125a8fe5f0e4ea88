//! Configuring a pool of owned items.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::pool::Pool;
use crate::engine::config::Draft;
use crate::engine::global::Global;
use crate::engine::hooks::{Rule, Step};
use crate::item::{Handle, Pooled, erase};
use crate::poolable::Poolable;

/// The settings of a [`Pool`], from [`Pool::builder`].
///
/// Hooks run under no lock and may use any pool. Several hooks for one moment run in the order in
/// which they were added. If one panics, the item is destroyed and the pool stays usable.
///
/// ```
/// use laya_pool::{Pool, Recovered};
///
/// let buffers = Pool::builder("buffer", Vec::<u8>::new)
///     .initial_size(2)
///     .max_size(8)
///     .on_recover(Vec::clear)
///     .keep_if(|buffer| buffer.capacity() <= 64 * 1024)
///     .build();
/// let mut buffer = buffers.get();
/// buffer.resize(1 << 20, 0);
/// assert_eq!(buffers.recover(buffer), Recovered::Discarded);
/// ```
#[must_use = "nothing is configured before `build`"]
pub struct PoolBuilder<T> {
    draft: Draft<Global>,
    item: PhantomData<fn(T) -> T>,
}

impl<T: Send + 'static> Pool<T> {
    /// Starts configuring the `T`s of `sign`. This handle makes new ones with `create`.
    #[doc(alias("createPool", "createPool2"))]
    pub fn builder(
        sign: impl AsRef<str>,
        create: impl Fn() -> T + Send + Sync + 'static,
    ) -> PoolBuilder<T> {
        let create = Box::new(move || erase::erase_box(Box::new(create())));
        PoolBuilder {
            draft: Draft::<Global>::new(sign.as_ref(), Pooled::<T>::TYPE, create),
            item: PhantomData,
        }
    }
}

impl<T: Send + 'static> PoolBuilder<T> {
    /// Gives the pool a sign that nothing else has, so that it shares no items and no settings.
    ///
    /// The name is then only a label, and [`Pool::sign`] gives the real sign. When the last handle
    /// is dropped, the pool is removed as by [`remove_by_sign`](crate::remove_by_sign).
    ///
    /// A handle that the pool's own hook, factory or idle item holds is never dropped, so the pool
    /// leaks, as a cycle of `Rc`s does. Let those use the free functions with the pool's sign, or a
    /// [`Guard`](crate::Guard), which needs no handle.
    ///
    /// ```
    /// use laya_pool::Pool;
    ///
    /// let [ours, theirs] = [(); 2].map(|()| Pool::builder("Bullet", || 0).private().build());
    /// ours.recover(ours.get());
    /// assert_eq!((ours.stats().idle, theirs.stats().idle), (1, 0));
    /// ```
    pub fn private(mut self) -> Self {
        self.draft.is_private = true;
        self
    }

    /// Has `build` and [`get_idle`](Pool::get_idle) make items until `count` exist, idle or in use.
    /// It is no limit for other takes.
    pub fn initial_size(self, count: usize) -> Self {
        self.with(Rule::InitialSize(count))
    }

    /// Keeps at most `count` idle items over all threads; 0 means no limit. No take fails for it.
    pub fn max_size(self, count: usize) -> Self {
        self.with(Rule::max_size(count))
    }

    /// Has a miss through this handle make `count` items: one to hand out, and the rest to wait.
    ///
    /// It stays within `max_size`, and counts as one miss. If the factory panics, what was made is
    /// kept. 0 means 1, which is the default.
    ///
    /// ```
    /// let bullets = laya_pool::Pool::builder("Bullet", u32::default).grow_by(8).build();
    /// let _first = bullets.get();
    /// assert_eq!((bullets.stats().idle, bullets.stats().misses), (7, 1));
    /// ```
    pub fn grow_by(mut self, count: usize) -> Self {
        self.draft.grow_by = count;
        self
    }

    /// Runs once per take, for a new item too, and not when pre-warming.
    pub fn on_take(self, hook: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        self.on(Step::Take, hook)
    }

    /// Runs once per recover, also if the item is then discarded. If the pool had no recover hook,
    /// the items that were recovered before and are still idle get it in `build`. So do any that were
    /// pre-warmed on top of those, and once threads share the pool, any other may.
    pub fn on_recover(self, hook: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        self.on(Step::Recover, hook)
    }

    /// Runs when the pool lets an item go: on overflow, refusal, clear or removal, and for a
    /// guard that is dropped during a panic.
    ///
    /// It does not run for an item that you drop.
    pub fn on_destroy(self, hook: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        self.on(Step::Destroy, hook)
    }

    /// Destroys the items that `keep` refuses.
    ///
    /// It is asked after the recover hook, when pre-warming, and again before a take.
    pub fn keep_if(self, keep: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        let erased = Arc::new(move |item: &_| Pooled::look(item, &keep) != Some(false));
        self.with(Rule::KeepIf(erased as _))
    }

    /// Tells the pool the heap bytes that an item owns, besides its own size.
    ///
    /// It is asked once as an item enters the pool, and the pool keeps the sum for
    /// [`report`](crate::report()) and [`trim_to_bytes`](crate::trim_to_bytes). A second call replaces
    /// the first.
    ///
    /// ```
    /// let buffers = laya_pool::Pool::builder("buffer", || Vec::<u8>::with_capacity(1000));
    /// buffers.weigh(Vec::capacity).initial_size(2).build();
    /// assert_eq!(laya_pool::report().signs[0].idle_bytes, 2 * (1000 + size_of::<Vec<u8>>()));
    /// ```
    pub fn weigh(self, weigh: impl Fn(&T) -> usize + Send + Sync + 'static) -> Self {
        let erased = Arc::new(move |item: &_| Pooled::look(item, &weigh).unwrap_or(0));
        self.with(Rule::Weigh(erased as _))
    }

    /// Adds the hooks of the type's [`Poolable`] implementation.
    pub fn poolable(self) -> Self
    where
        T: Poolable,
    {
        self.on_take(T::on_take).on_recover(T::on_recover).on_destroy(T::on_destroy)
    }

    fn on(self, step: Step, hook: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        let erased = Arc::new(move |item: &mut _| _ = Pooled::edit_erased(item, &hook));
        self.with(Rule::Hook(step, erased as _))
    }

    fn with(mut self, rule: Rule<Global>) -> Self {
        self.draft.add(rule);
        self
    }

    /// Gives this sign and type the settings that were named, trims to `max_size`, and pre-warms.
    ///
    /// Each replaces the same setting of an earlier `build`, and the other settings stay.
    /// `max_size(0)` lifts a cap, and [`remove_by_sign`](crate::remove_by_sign) forgets all.
    ///
    /// # Panics
    ///
    /// Before it changes anything, if `initial_size` or `grow_by` is past
    /// [the limit](crate::prewarm()#panics).
    pub fn build(self) -> Pool<T> {
        Pool { config: self.draft.build(), item: PhantomData }
    }
}

impl<T> fmt::Debug for PoolBuilder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoolBuilder").field("sign", &self.draft.name).finish_non_exhaustive()
    }
}
