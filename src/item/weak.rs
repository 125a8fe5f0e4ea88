//! Handles that do not keep a shared item alive.

use std::fmt;
use std::rc::{Rc, Weak};

use super::Shared;
use crate::kind::Node;

/// A handle that does not keep its [`Shared`] item alive, for links to oneself or to a parent.
///
/// It follows the item through all of its lives. The default one is dead.
///
/// ```
/// let item = laya_pool::Shared::new(1);
/// let weak = item.downgrade();
/// assert!(weak.upgrade().is_some());
/// drop(item);
/// assert!(weak.upgrade().is_none());
/// ```
pub struct WeakShared<T: ?Sized>(pub(super) Option<Weak<Node<T>>>);

/// A weak handle to one life of a [`Shared`] item, such as a missile's target.
///
/// It dies when the item is recovered, and stays dead when the item is taken again.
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
    item: WeakShared<T>,
    life: u64,
}

impl<T: ?Sized> Shared<T> {
    /// Makes a handle that does not keep the item alive.
    pub fn downgrade(&self) -> WeakShared<T> {
        WeakShared(Some(Rc::downgrade(&self.0)))
    }

    /// Names the item's present life. A lease made while it is in a pool is dead for good.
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
}

impl<T: ?Sized> Lease<T> {
    /// The item, while the life that this names lasts.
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
