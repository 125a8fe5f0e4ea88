//! Several pools behind one selector.

use std::fmt;

use downcast_rs::Downcast;

use super::error::SpawnError;
use super::selector::{AnySelector, Selector, pick};
use super::source::{Source, Spawnable};
use crate::engine::hooks::Runs;
use crate::engine::lifecycle::Destination;
use crate::item::{Recoverable, SharedType};
use crate::prewarm::AnyPool;
use crate::stats::Recovered;
use crate::typed::owned::Pool;
use crate::typed::{shared, shell};

/// Pools and other multi-pools, with a [`Selector`] that picks among them.
///
/// `P` is [`Pool<T>`] or [`shared::Pool<T>`]. For enemies of several types, make `T` an enum, a
/// `Box<dyn Enemy>`, or over shared pools a [`dyn Enemy`](SharedType).
///
/// Over owned pools, a multi-pool and its selector are `Send + Sync`.
///
/// ```
/// use laya_pool::spawn::{MultiPool, Sequence};
/// use laya_pool::{Pool, stats};
///
/// let pool = |name: &'static str| Pool::builder(name, move || name).build();
/// let small = MultiPool::builder().with(pool("imp")).with(pool("bat")).build(Sequence::new())?;
/// let mut all = MultiPool::builder().with(small).with(pool("ogre")).build(Sequence::new())?;
///
/// let mut wave = Vec::new();
/// all.get_many(3, &mut wave)?;
/// assert_eq!(wave.iter().map(|name| **name).collect::<Vec<_>>(), ["imp", "ogre", "bat"]);
///
/// let ogre = all.get_from(1)?;
/// all.recover(ogre);
/// assert_eq!(stats("ogre").idle, 1);
/// # Ok::<(), laya_pool::spawn::SpawnError>(())
/// ```
pub struct MultiPool<P: Leaf> {
    /// Never empty.
    members: Vec<Branch<P>>,
    selector: Box<P::Selector>,
    /// False from `selector_mut` until the selector is found to suit the members again.
    is_checked: bool,
    /// What the selector answered for a take that a spawner has asked about, and not made yet.
    next: Option<Result<usize, SpawnError>>,
}

/// The members of a [`MultiPool`], from [`MultiPool::builder`].
#[must_use = "nothing is built before `build`"]
pub struct MultiPoolBuilder<P: Leaf>(Vec<Branch<P>>);

/// A pool or a multi-pool, for [`MultiPoolBuilder::with`]. Both convert into it, so you
/// pass them as they are. See [`MultiPool`] for an example.
pub struct Member<P: Leaf>(Branch<P>);

enum Branch<P: Leaf> {
    Pool(P),
    Multi(MultiPool<P>),
}

/// The pools that a [`MultiPool`] can be made of: [`Pool<T>`] and [`shared::Pool<T>`], and no others.
///
/// Generic code over multi-pools needs this bound, and [`SelectorFor`] to give one a selector.
///
/// ```
/// use laya_pool::Pool;
/// use laya_pool::spawn::{Leaf, MultiPool, SelectorFor, Sequence};
///
/// fn in_turn<P: Leaf>(first: P, second: P) -> MultiPool<P>
/// where
///     Sequence: SelectorFor<P>,
/// {
///     MultiPool::builder().with(first).with(second).build(Sequence::new()).unwrap()
/// }
///
/// let pool = |name: &'static str| Pool::builder(name, move || name).build();
/// assert_eq!(*in_turn(pool("imp"), pool("bat")).get().unwrap(), "imp");
/// ```
pub trait Leaf: Source + AnyPool {
    /// The selector as a trait object. Only that of owned items must be thread-safe.
    type Selector: AnySelector + ?Sized;
}

impl<T: Send + 'static> Leaf for Pool<T> {
    type Selector = dyn AnySelector + Send + Sync;
}

impl<T: ?Sized + SharedType> Leaf for shared::Pool<T> {
    type Selector = dyn AnySelector;
}

impl<P: Leaf> From<P> for Member<P> {
    fn from(pool: P) -> Self {
        Self(Branch::Pool(pool))
    }
}

impl<P: Leaf> From<MultiPool<P>> for Member<P> {
    fn from(multi: MultiPool<P>) -> Self {
        Self(Branch::Multi(multi))
    }
}

/// A selector that a [`MultiPool<P>`] can hold: any `'static` one, and over owned pools also
/// `Send + Sync`. It cannot be implemented elsewhere. See [`Leaf`] for an example.
#[diagnostic::on_unimplemented(
    note = "a selector is a `Selector + 'static`, and over owned pools also `Send + Sync`"
)]
#[expect(private_bounds, reason = "it seals the trait")]
pub trait SelectorFor<P: Leaf>: BoxFor<P> {}

impl<T: Send + 'static, S: Selector + Send + Sync + 'static> SelectorFor<Pool<T>> for S {}

impl<T: ?Sized + SharedType, S: Selector + 'static> SelectorFor<shared::Pool<T>> for S {}

trait BoxFor<P: Leaf> {
    fn boxed(self) -> Box<P::Selector>;
}

impl<T: Send + 'static, S: Selector + Send + Sync + 'static> BoxFor<Pool<T>> for S {
    fn boxed(self) -> Box<dyn AnySelector + Send + Sync> {
        Box::new(self)
    }
}

impl<T: ?Sized + SharedType, S: Selector + 'static> BoxFor<shared::Pool<T>> for S {
    fn boxed(self) -> Box<dyn AnySelector> {
        Box::new(self)
    }
}

impl<P: Leaf> MultiPoolBuilder<P> {
    /// Adds a pool or a multi-pool. Members are numbered from 0, in this order.
    pub fn with(mut self, member: impl Into<Member<P>>) -> Self {
        let Member(branch) = member.into();
        self.0.push(branch);
        self
    }

    /// Finishes the multi-pool.
    ///
    /// # Errors
    ///
    /// If it has no members, or `selector` does not suit their number.
    pub fn build(
        self,
        selector: impl Selector + SelectorFor<P>,
    ) -> Result<MultiPool<P>, SpawnError> {
        if self.0.is_empty() {
            return Err(SpawnError::NoPools);
        }
        selector.check(self.0.len())?;
        Ok(MultiPool { members: self.0, selector: selector.boxed(), is_checked: true, next: None })
    }
}

impl<P: Leaf> MultiPool<P> {
    /// Starts a multi-pool.
    pub fn builder() -> MultiPoolBuilder<P> {
        MultiPoolBuilder(Vec::new())
    }

    /// Replaces the selector. A seeded one starts its sequence afresh, so to change only the odds, use
    /// [`selector_mut`](Self::selector_mut).
    ///
    /// # Errors
    ///
    /// If `selector` does not suit the number of members. The old one then stays.
    ///
    /// ```
    /// use laya_pool::Pool;
    /// use laya_pool::spawn::{MultiPool, Weighted};
    ///
    /// let pool = |name: &'static str| Pool::builder(name, move || name).build();
    /// let mut all = MultiPool::builder().with(pool("imp")).with(pool("ogre")).build(Weighted::new([1, 0])?)?;
    /// all.set_selector(Weighted::new([0, 1])?)?;
    /// assert_eq!(*all.get()?, "ogre");
    /// # Ok::<(), laya_pool::spawn::SpawnError>(())
    /// ```
    pub fn set_selector(
        &mut self,
        selector: impl Selector + SelectorFor<P>,
    ) -> Result<(), SpawnError> {
        selector.check(self.members.len())?;
        (self.selector, self.next) = (selector.boxed(), None);
        Ok(())
    }

    /// The selector, to change it during play. It is `None` unless that is an `S`.
    ///
    /// If the selector no longer suits the number of members, each take gives an error until it does.
    ///
    /// ```
    /// use laya_pool::Pool;
    /// use laya_pool::spawn::{MultiPool, Weighted};
    ///
    /// let pool = |name: &'static str| Pool::builder(name, move || name).build();
    /// let odds = Weighted::new([1, 0])?.seeded(7);
    /// let mut all = MultiPool::builder().with(pool("imp")).with(pool("ogre")).build(odds)?;
    /// all.selector_mut::<Weighted>().unwrap().set_weights([0, 1])?;
    /// assert_eq!(*all.get()?, "ogre");
    /// # Ok::<(), laya_pool::spawn::SpawnError>(())
    /// ```
    pub fn selector_mut<S: Selector + 'static>(&mut self) -> Option<&mut S> {
        let selector = Downcast::as_any_mut(&mut *self.selector).downcast_mut()?;
        (self.is_checked, self.next) = (false, None);
        Some(selector)
    }

    /// Takes an item from the member that the selector picks.
    ///
    /// # Errors
    ///
    /// If a selector answers out of range, or no longer suits its members.
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn get(&mut self) -> Result<P::Item, SpawnError> {
        self.laya_pool_take(|_| (), Runs::OnEachItem)
    }

    /// Takes an item from the member at `index`. If that is a multi-pool, its selector picks.
    ///
    /// # Errors
    ///
    /// If `index` is out of range, or as [`get`](Self::get).
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn get_from(&mut self, index: usize) -> Result<P::Item, SpawnError> {
        self.pool_of(index)?.laya_pool_take(|_| (), Runs::OnEachItem)
    }

    /// Appends `count` items to `out`, picking anew for each.
    ///
    /// # Errors
    ///
    /// As [`get`](Self::get). The items taken so far are in `out`.
    ///
    /// # Panics
    ///
    /// Before any take, if `out` cannot grow by `count`.
    #[track_caller]
    pub fn get_many(&mut self, count: usize, out: &mut Vec<P::Item>) -> Result<(), SpawnError> {
        shell::reserve(out, count);
        for _ in 0..count {
            out.push(self.get()?);
        }
        Ok(())
    }

    /// Appends `count` items of the member at `index` to `out`.
    ///
    /// # Errors
    ///
    /// As [`get_from`](Self::get_from). The items taken so far are in `out`.
    ///
    /// # Panics
    ///
    /// Before any take, if `out` cannot grow by `count`.
    #[track_caller]
    pub fn get_many_from(
        &mut self,
        index: usize,
        count: usize,
        out: &mut Vec<P::Item>,
    ) -> Result<(), SpawnError> {
        self.member(index)?;
        shell::reserve(out, count);
        for _ in 0..count {
            out.push(self.get_from(index)?);
        }
        Ok(())
    }

    /// Returns an item to the pool that it came from, as `release` does.
    pub fn recover(&self, item: impl Recoverable<Item = P::Item>) -> Recovered {
        item.recover_at(Destination::Origin)
    }

    /// The member at `index`, or the pool that it picks.
    pub(super) fn pool_of(&mut self, index: usize) -> Result<&mut P, SpawnError> {
        self.member(index)?.pool()
    }

    fn member(&mut self, index: usize) -> Result<&mut Branch<P>, SpawnError> {
        let len = self.members.len();
        self.members.get_mut(index).ok_or(SpawnError::IndexOutOfRange { index, len })
    }

    fn pick(&mut self) -> Result<&mut Branch<P>, SpawnError> {
        let index = self.peek();
        self.next = None;
        self.member(index?)
    }

    /// The member that the next `pick` will give.
    fn peek(&mut self) -> Result<usize, SpawnError> {
        if !self.is_checked {
            self.selector.check(self.members.len())?;
            self.is_checked = true;
        }
        *self.next.get_or_insert_with(|| pick(&mut *self.selector, self.members.len()))
    }
}

impl<P: Leaf> Branch<P> {
    fn pool(&mut self) -> Result<&mut P, SpawnError> {
        let mut member = self;
        loop {
            match member {
                Self::Pool(pool) => return Ok(pool),
                Self::Multi(multi) => member = multi.pick()?,
            }
        }
    }
}

impl<P: Leaf> Source for MultiPool<P> {
    type Item = P::Item;

    fn take_with(
        &mut self,
        place: impl FnOnce(&mut <P::Item as Spawnable>::Value),
    ) -> Result<P::Item, SpawnError> {
        self.pick()?.pool()?.take_with(place)
    }

    fn laya_pool_take(
        &mut self,
        place: impl FnMut(&mut <P::Item as Spawnable>::Value),
        runs: Runs,
    ) -> Result<P::Item, SpawnError> {
        self.pick()?.pool()?.laya_pool_take(place, runs)
    }

    fn may_fail(&mut self, oldest: &P::Item) -> bool {
        let mut multi = self;
        while let Ok(index) = multi.peek() {
            match &mut multi.members[index] {
                Branch::Pool(pool) => return pool.may_fail(oldest),
                Branch::Multi(inner) => multi = inner,
            }
        }
        true
    }
}

impl<P: Leaf> Drop for MultiPool<P> {
    /// Flattens as it goes, so that deep nesting cannot overflow the stack.
    fn drop(&mut self) {
        while let Some(member) = self.members.pop() {
            if let Branch::Multi(mut multi) = member {
                self.members.append(&mut multi.members);
            }
        }
    }
}

impl<P: Leaf> fmt::Debug for MultiPool<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MultiPool").field("members", &self.members.len()).finish_non_exhaustive()
    }
}

impl<P: Leaf> fmt::Debug for Member<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Member").finish_non_exhaustive()
    }
}

impl<P: Leaf> fmt::Debug for MultiPoolBuilder<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MultiPoolBuilder").field("members", &self.0.len()).finish()
    }
}
