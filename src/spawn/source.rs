//! What a spawner draws from, and what it needs of the items.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::error::SpawnError;
use super::listener::Listener;
use crate::engine::global::Global;
use crate::engine::hooks::Runs;
use crate::engine::local::{Watch, clock};
use crate::engine::marked::Life;
use crate::engine::registry::Scheduled;
use crate::item::{Item, Pooled, Shared, SharedType};
use crate::timers::is_bloated;
use crate::typed::owned::Pool;
use crate::typed::{shared, shell};

/// What a [`Spawner`](super::Spawner) draws from: a pool of either kind, a multi-pool, or your own.
///
/// A despawned item is released to the sign that it came from.
///
/// ```
/// use laya_pool::spawn::{Source, SpawnError, Spawner};
/// use laya_pool::{Pooled, get_item_by_class, stats};
///
/// struct BySign(&'static str);
///
/// impl Source for BySign {
///     type Item = Pooled<u32>;
///
///     fn take_with(&mut self, place: impl FnOnce(&mut u32)) -> Result<Pooled<u32>, SpawnError> {
///         let mut item = get_item_by_class(self.0);
///         place(&mut item);
///         Ok(item)
///     }
/// }
///
/// let mut spawner = Spawner::new(BySign("coin"));
/// spawner.spawn();
/// assert_eq!(stats("coin").in_use, 1);
/// ```
pub trait Source {
    /// [`Pooled<T>`] or [`Shared<T>`].
    type Item: Spawnable;

    /// Takes an item, and runs `place` on its value before any take hook.
    ///
    /// # Errors
    ///
    /// If no item could be chosen. None is taken then.
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn take_with(
        &mut self,
        place: impl FnOnce(&mut <Self::Item as Spawnable>::Value),
    ) -> Result<Self::Item, SpawnError>;

    /// What a spawner calls, so that a pool can place the next item if its take hook discards one.
    #[doc(hidden)]
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn laya_pool_take(
        &mut self,
        place: impl FnMut(&mut <Self::Item as Spawnable>::Value),
        _: Runs,
    ) -> Result<Self::Item, SpawnError> {
        self.take_with(place)
    }

    /// Whether the next take may fail, even after `oldest` has gone back to its pool.
    ///
    /// A spawner at its [`max_live`](super::Spawner::max_live) asks this before it takes. By default the
    /// answer is no, so it despawns `oldest` first, and the take can reuse that. After a yes it takes
    /// first, so that a spawn which fails despawns nothing.
    ///
    /// ```
    /// use laya_pool::spawn::{Source, SpawnError, Spawner};
    /// use laya_pool::Pooled;
    ///
    /// struct Ammo(u32);
    ///
    /// impl Source for Ammo {
    ///     type Item = Pooled<u32>;
    ///
    ///     fn take_with(&mut self, place: impl FnOnce(&mut u32)) -> Result<Pooled<u32>, SpawnError> {
    ///         self.0 = self.0.checked_sub(1).ok_or(SpawnError::NoPools)?;
    ///         let mut shot = laya_pool::get_item_by_class("shot");
    ///         place(&mut shot);
    ///         Ok(shot)
    ///     }
    ///
    ///     fn may_fail(&mut self, _oldest: &Pooled<u32>) -> bool {
    ///         self.0 == 0
    ///     }
    /// }
    ///
    /// let mut shots = Spawner::new(Ammo(1)).max_live(1);
    /// let last = shots.spawn();
    /// assert!(shots.try_spawn().is_err() && shots.get(last).is_some());
    /// ```
    fn may_fail(&mut self, oldest: &Self::Item) -> bool {
        let _ = oldest;
        false
    }
}

impl<T: Send + 'static> Source for Pool<T> {
    type Item = Pooled<T>;

    #[inline]
    fn take_with(&mut self, place: impl FnOnce(&mut T)) -> Result<Pooled<T>, SpawnError> {
        Ok(self.get_with(place))
    }

    #[inline]
    fn laya_pool_take(
        &mut self,
        place: impl FnMut(&mut T),
        runs: Runs,
    ) -> Result<Self::Item, SpawnError> {
        Ok(shell::take_from(&self.config, place, runs))
    }

    /// Unless `oldest` is this pool's, the take may need the factory, which can panic.
    fn may_fail(&mut self, oldest: &Pooled<T>) -> bool {
        !oldest.ticket.pool().is_some_and(|pool| self.config.is_installed_in(pool))
    }
}

impl<T: ?Sized + SharedType> Source for shared::Pool<T> {
    type Item = Shared<T>;

    #[inline]
    fn take_with(&mut self, place: impl FnOnce(&mut T)) -> Result<Shared<T>, SpawnError> {
        Ok(self.get_with(place))
    }

    #[inline]
    fn laya_pool_take(
        &mut self,
        place: impl FnMut(&mut T),
        runs: Runs,
    ) -> Result<Self::Item, SpawnError> {
        Ok(shell::take_from(&self.config, place, runs))
    }

    /// Unless `oldest` is this pool's, the take may need the factory, which can panic.
    fn may_fail(&mut self, oldest: &Shared<T>) -> bool {
        !oldest.marker().pool().is_some_and(|pool| self.config.is_installed_in(&pool))
    }
}

/// The items that a spawner can hold: [`Pooled<T>`] and [`Shared<T>`], and no others.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Spawnable: Tracked {
    /// The `T`, which for a shared item can be a trait object.
    type Value: ?Sized;
}

impl<T: Send + 'static> Spawnable for Pooled<T> {
    type Value = T;
}

impl<T: ?Sized + SharedType> Spawnable for Shared<T> {
    type Value = T;
}

/// How a spawner learns that an item was recovered behind its back. An owned item never is.
pub(crate) trait Tracked: Item {
    /// The keys of the items that were.
    type LayaPoolInbox: Default;
    /// A boxed listener, which is thread-safe if the item is.
    type LayaPoolListener: ?Sized + Listener<Self>;

    /// What a spawner keeps with an item's timer.
    type LayaPoolTimer;

    fn life(&self) -> Life;

    /// Counts a timer in the item's pool, until the result is dropped or the item is recovered.
    fn count_timer(&self) -> Self::LayaPoolTimer;

    /// Whether the item is still in use as it was when it had `life`.
    #[inline]
    fn is_in_life(&self, life: Life) -> bool {
        self.life() == life && life.is_live()
    }

    /// Whether the item was recovered and taken again since it had `life`.
    #[inline]
    fn is_in_later_life(&self, life: Life) -> bool {
        self.life() != life && self.life().is_live()
    }

    fn watch(&self, _inbox: &Self::LayaPoolInbox, _key: usize) {}

    fn unwatch(&self) {}

    fn unread(_inbox: &Self::LayaPoolInbox) -> usize {
        0
    }

    fn read(_inbox: &Self::LayaPoolInbox) -> Option<usize> {
        None
    }
}

impl<T: Send + 'static> Tracked for Pooled<T> {
    type LayaPoolInbox = ();
    type LayaPoolListener = dyn Listener<Self> + Send + Sync;
    type LayaPoolTimer = Option<Scheduled<Global>>;

    fn count_timer(&self) -> Self::LayaPoolTimer {
        self.ticket.pool().map(Scheduled::new)
    }

    #[inline]
    fn life(&self) -> Life {
        Life::FIRST
    }

    #[inline]
    fn is_in_life(&self, _: Life) -> bool {
        true
    }
}

impl<T: ?Sized + SharedType> Tracked for Shared<T> {
    type LayaPoolInbox = Rc<RefCell<VecDeque<usize>>>;
    type LayaPoolListener = dyn Listener<Self>;
    type LayaPoolTimer = ();

    fn count_timer(&self) {
        clock::count_spawners_timer(self.marker());
    }

    #[inline]
    fn life(&self) -> Life {
        self.marker().life()
    }

    fn watch(&self, inbox: &Self::LayaPoolInbox, key: usize) {
        if self.in_pool() {
            // Its own take hook recovered it.
            inbox.borrow_mut().push_back(key);
        } else {
            let watch = Watch { inbox: Rc::clone(inbox), key, has_timer: false, count: None };
            clock::set_watch(self.marker(), Some(watch));
        }
    }

    fn unwatch(&self) {
        clock::set_watch(self.marker(), None);
    }

    fn unread(inbox: &Self::LayaPoolInbox) -> usize {
        inbox.borrow().len()
    }

    fn read(inbox: &Self::LayaPoolInbox) -> Option<usize> {
        let mut inbox = inbox.borrow_mut();
        let key = inbox.pop_front()?;
        if is_bloated(inbox.len(), inbox.capacity()) {
            inbox.shrink_to_fit();
        }
        Some(key)
    }
}
