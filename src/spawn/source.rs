//! What a spawner draws from, and what it needs of the items.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::{Listener, SpawnError};
use crate::engine::{Life, Watch};
use crate::item::{Item, Pooled, Shared, SharedType};
use crate::timers::is_bloated;
use crate::{Pool, shared};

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

    /// A take by a spawner at its limit. If the source can reuse the oldest item, it calls `offer`
    /// first, with a way to tell such an item. Not part of the API.
    #[doc(hidden)]
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn laya_pool_replace(
        &mut self,
        _offer: Offer<'_, Self::Item>,
        place: impl FnOnce(&mut <Self::Item as Spawnable>::Value),
    ) -> Result<Self::Item, SpawnError> {
        self.take_with(place)
    }
}

impl<T: Send + 'static> Source for Pool<T> {
    type Item = Pooled<T>;

    #[inline]
    fn take_with(&mut self, place: impl FnOnce(&mut T)) -> Result<Pooled<T>, SpawnError> {
        Ok(self.get_with(place))
    }

    fn laya_pool_replace(
        &mut self,
        offer: Offer<'_, Pooled<T>>,
        place: impl FnOnce(&mut T),
    ) -> Result<Pooled<T>, SpawnError> {
        offer(&|item| item.ticket.lane().is_some_and(|lane| self.config.is_for(lane)));
        self.take_with(place)
    }
}

impl<T: ?Sized + SharedType> Source for shared::Pool<T> {
    type Item = Shared<T>;

    #[inline]
    fn take_with(&mut self, place: impl FnOnce(&mut T)) -> Result<Shared<T>, SpawnError> {
        Ok(self.get_with(place))
    }

    fn laya_pool_replace(
        &mut self,
        offer: Offer<'_, Shared<T>>,
        place: impl FnOnce(&mut T),
    ) -> Result<Shared<T>, SpawnError> {
        offer(&|item| item.marker().lane().is_some_and(|lane| self.config.is_for(&lane)));
        self.take_with(place)
    }
}

/// Despawns the oldest item, if the function that it is given says that a take can reuse it.
pub(super) type Offer<'a, I> = &'a mut dyn FnMut(&dyn Fn(&I) -> bool);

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

    fn life(&self) -> Life;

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

    #[inline]
    fn life(&self) -> Life {
        Life::FIRST
    }
}

impl<T: ?Sized + SharedType> Tracked for Shared<T> {
    type LayaPoolInbox = Rc<RefCell<VecDeque<usize>>>;
    type LayaPoolListener = dyn Listener<Self>;

    fn life(&self) -> Life {
        self.marker().life()
    }

    fn watch(&self, inbox: &Self::LayaPoolInbox, key: usize) {
        if self.in_pool() {
            // Its own take hook recovered it.
            inbox.borrow_mut().push_back(key);
        } else {
            self.marker().set_watch(Some(Watch { inbox: Rc::clone(inbox), key }));
        }
    }

    fn unwatch(&self) {
        self.marker().set_watch(None);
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
