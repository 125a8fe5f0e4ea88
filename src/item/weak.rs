//! Handles that do not keep a shared item alive.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};

use super::shared::Shared;
use crate::engine::local::Node;
use crate::engine::marked::Life;

/// A handle that does not keep its [`Shared`] item alive, for links to oneself or to a parent.
///
/// It stays good when the item is recovered and taken again. Handles are equal if they are to the
/// same item, even a dropped one. The default one leads nowhere, and a recover through it panics.
///
/// ```
/// let item = laya_pool::Shared::new(1);
/// let weak = item.downgrade();
/// assert!(weak.upgrade().is_some());
/// drop(item);
/// assert!(weak.upgrade().is_none());
/// ```
pub struct WeakShared<T: ?Sized>(pub(super) Option<Weak<Node<T>>>);

/// A weak handle that stops working when its [`Shared`] item is recovered, as a missile's target should.
///
/// The time from a take to the next recover is one *life* of an item. A lease belongs to one life,
/// so it stays dead when the item is taken again. Leases are equal if they are to the same life of the
/// same item. The default one is dead.
///
/// ```
/// use laya_pool::shared::*;
///
/// let enemy = get_item_by_class::<u32>("enemy");
/// let target = enemy.lease();
/// recover("enemy", &enemy);
/// assert_eq!(get_item_by_class::<u32>("enemy"), enemy);
/// assert_eq!(target.get(), None);
/// ```
pub struct Lease<T: ?Sized> {
    pub(super) item: WeakShared<T>,
    pub(super) life: Life,
}

impl<T: ?Sized> Shared<T> {
    /// Makes a handle that does not keep the item alive.
    pub fn downgrade(&self) -> WeakShared<T> {
        WeakShared(Some(Rc::downgrade(&self.0)))
    }

    /// Makes a handle that works until the item is next recovered. If it is in a pool now, the handle
    /// never works.
    pub fn lease(&self) -> Lease<T> {
        Lease { item: self.downgrade(), life: self.marker().life() }
    }
}

impl<T: ?Sized> WeakShared<T> {
    /// The item, in use or not, unless it has been dropped.
    #[inline]
    pub fn upgrade(&self) -> Option<Shared<T>> {
        self.0.as_ref()?.upgrade().map(Shared)
    }

    /// Where the item is or was. No other item can be there while this handle lives.
    pub(super) fn address(&self) -> Option<usize> {
        self.0.as_ref().map(|weak| weak.as_ptr().addr())
    }

    /// As [`Shared::lease`], so that a node can hand out a lease on itself. If the item has been
    /// dropped, the lease is dead.
    ///
    /// ```
    /// use laya_pool::shared::*;
    ///
    /// let node = get_item_by_class::<u32>("node");
    /// let lease = node.downgrade().lease();
    /// assert_eq!(lease.get().as_ref(), Some(&node));
    /// node.release();
    /// assert_eq!(lease.get(), None);
    /// ```
    pub fn lease(&self) -> Lease<T> {
        // An item that is still being made is in its first life.
        let life = self.upgrade().map_or(Life::FIRST, |item| item.marker().life());
        Lease { item: self.clone(), life }
    }

    /// The item, for a recover. Through a handle that was never set, that would leak the node that
    /// was meant.
    #[inline]
    #[track_caller]
    pub(super) fn upgrade_to_recover(&self) -> Option<Shared<T>> {
        assert!(
            self.0.is_some(),
            "a recover did nothing, because its WeakShared<{}> was never set. If it is a node's \
             handle to itself, implement Construct in place of deriving Default",
            std::any::type_name::<T>()
        );
        self.upgrade()
    }
}

impl<T: ?Sized> Lease<T> {
    /// The item, unless it has been recovered or dropped since the lease was made.
    #[inline]
    pub fn get(&self) -> Option<Shared<T>> {
        self.item.upgrade().filter(|item| !item.in_pool() && item.marker().life() == self.life)
    }
}

impl<T: ?Sized> Default for WeakShared<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: ?Sized> Clone for WeakShared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> PartialEq for WeakShared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl<T: ?Sized> Eq for WeakShared<T> {}

impl<T: ?Sized> Hash for WeakShared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl<T: ?Sized> Default for Lease<T> {
    fn default() -> Self {
        WeakShared::default().lease()
    }
}

impl<T: ?Sized> PartialEq for Lease<T> {
    fn eq(&self, other: &Self) -> bool {
        self.item == other.item && self.life == other.life
    }
}

impl<T: ?Sized> Eq for Lease<T> {}

impl<T: ?Sized> Hash for Lease<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.item, self.life).hash(state);
    }
}

impl<T: ?Sized> Clone for Lease<T> {
    fn clone(&self) -> Self {
        Self { item: self.item.clone(), life: self.life }
    }
}

impl<T: ?Sized> fmt::Debug for WeakShared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(WeakShared)")
    }
}

impl<T: ?Sized> fmt::Debug for Lease<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lease").field("alive", &self.get().is_some()).finish()
    }
}
