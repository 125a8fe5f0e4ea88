//! One interface over the lock of many threads and the `RefCell` of one.

use std::cell::{RefCell, RefMut};
use std::ops::DerefMut;

use super::sync;

pub trait Lock<T> {
    type Held<'a>: DerefMut<Target = T>
    where
        Self: 'a;

    fn from_value(value: T) -> Self;
    fn try_lock(&self) -> Option<Self::Held<'_>>;
    fn lock(&self) -> Self::Held<'_>;
    /// Tells whether another thread holds the lock. The answer can be out of date at once.
    fn is_busy(&self) -> bool;
}

pub struct Mutex<T>(sync::Mutex<T>);

impl<T> Mutex<T> {
    #[cfg(not(laya_pool_loom))]
    pub const fn new(value: T) -> Self {
        Self(sync::Mutex::new(value))
    }

    #[cfg(laya_pool_loom)]
    pub fn new(value: T) -> Self {
        Self(sync::Mutex::new(value))
    }

    #[cold]
    fn wait(&self) -> sync::MutexGuard<'_, T> {
        sync::retry(|| if self.is_busy() { None } else { self.try_lock() })
    }
}

impl<T> Lock<T> for Mutex<T> {
    type Held<'a>
        = sync::MutexGuard<'a, T>
    where
        T: 'a;

    fn from_value(value: T) -> Self {
        Self::new(value)
    }

    #[inline]
    fn try_lock(&self) -> Option<Self::Held<'_>> {
        self.0.try_lock()
    }

    #[inline]
    fn lock(&self) -> Self::Held<'_> {
        self.try_lock().unwrap_or_else(|| self.wait())
    }

    #[inline]
    fn is_busy(&self) -> bool {
        self.0.is_locked()
    }
}

impl<T> Lock<T> for RefCell<T> {
    type Held<'a>
        = RefMut<'a, T>
    where
        T: 'a;

    fn from_value(value: T) -> Self {
        RefCell::new(value)
    }

    #[inline]
    fn try_lock(&self) -> Option<Self::Held<'_>> {
        self.try_borrow_mut().ok()
    }

    #[inline]
    fn lock(&self) -> Self::Held<'_> {
        self.borrow_mut()
    }

    #[inline]
    fn is_busy(&self) -> bool {
        false
    }
}
