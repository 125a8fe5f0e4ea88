//! Configuring a pool of shared items.

use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use super::pool::Pool;
use crate::engine::config::Draft;
use crate::engine::hooks::{Rule, Step};
use crate::engine::local::Local;
use crate::item::{Handle, Shared, SharedType};
use crate::poolable::Poolable;

/// As [`laya_pool::PoolBuilder`](crate::PoolBuilder), for a shared [`Pool`]. Nothing need be `Send`.
///
/// Hooks owed to a borrowed item run when its last borrow ends.
///
/// ```
/// use laya_pool::shared::*;
///
/// let nodes = Pool::builder("node", || Shared::new(0)).on_recover(|hp| *hp = 0).build();
/// let node = nodes.get();
/// let mut hp = node.borrow_mut();
/// nodes.recover(&node);
/// *hp = 5;
/// drop(hp);
/// assert_eq!(*node.borrow(), 0);
/// ```
#[must_use = "nothing is configured before `build`"]
pub struct PoolBuilder<T: ?Sized> {
    draft: Draft<Local>,
    item: PhantomData<fn(&T) -> &T>,
}

impl<T: ?Sized + SharedType> Pool<T> {
    /// Starts configuring this thread's shared `T`s of `sign`. This handle makes them with `create`.
    #[doc(alias("createPool", "createPool2"))]
    pub fn builder(
        sign: impl AsRef<str>,
        create: impl Fn() -> Shared<T> + 'static,
    ) -> PoolBuilder<T> {
        let create = Box::new(move || create().erase());
        PoolBuilder {
            draft: Draft::<Local>::new(sign.as_ref(), Shared::<T>::TYPE, create),
            item: PhantomData,
        }
    }
}

impl<T: ?Sized + SharedType> PoolBuilder<T> {
    /// Gives the pool a sign that nothing else has, and removes it with its last handle. See
    /// [`laya_pool::PoolBuilder::private`](crate::PoolBuilder::private).
    pub fn private(mut self) -> Self {
        self.draft.is_private = true;
        self
    }

    /// Has `build` and [`get_idle`](Pool::get_idle) make items until `count` exist, idle or in use.
    /// It is no limit for other takes.
    pub fn initial_size(self, count: usize) -> Self {
        self.with(Rule::InitialSize(count))
    }

    /// Keeps at most `count` idle items; 0 means no limit. No take fails for it.
    pub fn max_size(self, count: usize) -> Self {
        self.with(Rule::max_size(count))
    }

    /// Has a miss through this handle make `count` items: one to hand out, and the rest to wait.
    ///
    /// It stays within `max_size`, and counts as one miss. If the factory panics, what was made is
    /// kept. 0 means 1, which is the default.
    pub fn grow_by(mut self, count: usize) -> Self {
        self.draft.grow_by = count;
        self
    }

    /// Runs once per take, for a new item too, and not when pre-warming.
    ///
    /// If it [discards](Shared::discard) the item, the take goes on to the next. The take panics instead if
    /// that was the factory's new item, or had used up a set-up such as [`get_with`](Pool::get_with)'s.
    /// [`keep_if`](Self::keep_if) is the better place to refuse an item.
    pub fn on_take(self, hook: impl Fn(&mut T) + 'static) -> Self {
        self.on(Step::Take, hook)
    }

    /// Runs once per recover, also if the item is then discarded. If the pool had no recover hook,
    /// the items that were recovered before and are still idle get it in `build`.
    pub fn on_recover(self, hook: impl Fn(&mut T) + 'static) -> Self {
        self.on(Step::Recover, hook)
    }

    /// Runs when the pool lets an item go: on overflow, refusal, clear, removal or thread exit.
    pub fn on_destroy(self, hook: impl Fn(&mut T) + 'static) -> Self {
        self.on(Step::Destroy, hook)
    }

    /// Lets go of the items that `keep` refuses.
    ///
    /// It is asked after the recover hook, when pre-warming, and again before a take.
    pub fn keep_if(self, keep: impl Fn(&T) -> bool + 'static) -> Self {
        // An item that is being edited stays, as it is asked about again before a take.
        let erased = Rc::new(move |item: &_| Shared::look(item, &keep) != Some(false));
        self.with(Rule::KeepIf(erased as _))
    }

    /// Tells the pool the heap bytes that an item owns. See
    /// [`laya_pool::PoolBuilder::weigh`](crate::PoolBuilder::weigh).
    ///
    /// An item that is recovered while it is borrowed is weighed when its last borrow ends.
    pub fn weigh(self, weigh: impl Fn(&T) -> usize + 'static) -> Self {
        let erased = Rc::new(move |item: &_| Shared::look(item, &weigh).unwrap_or(0));
        self.with(Rule::Weigh(erased as _))
    }

    /// Adds the hooks of the type's [`Poolable`] implementation.
    pub fn poolable(self) -> Self
    where
        T: Poolable,
    {
        self.on_take(T::on_take).on_recover(T::on_recover).on_destroy(T::on_destroy)
    }

    fn on(self, step: Step, hook: impl Fn(&mut T) + 'static) -> Self {
        let erased = Rc::new(move |item: &mut _| _ = Shared::edit_erased(item, &hook));
        self.with(Rule::Hook(step, erased as _))
    }

    fn with(mut self, rule: Rule<Local>) -> Self {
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

impl<T: ?Sized> fmt::Debug for PoolBuilder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoolBuilder").field("sign", &self.draft.name).finish_non_exhaustive()
    }
}
