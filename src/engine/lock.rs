//! One interface over the lock of owned items and the `RefCell` of shared ones.

use std::cell::{RefCell, RefMut};
use std::ops::DerefMut;

use super::sync;

pub trait Lock<T> {
    type Guard<'a>: DerefMut<Target = T>
    where
        Self: 'a;

    fn new(value: T) -> Self;
    fn try_lock(&self) -> Option<Self::Guard<'_>>;
    fn lock(&self) -> Self::Guard<'_>;
}

/// Costs one atomic operation where `std::sync::Mutex` costs two, as unlocking wakes nobody.
pub struct SpinLock<T>(sync::Mutex<T>);

impl<T> SpinLock<Vec<T>> {
    #[cfg(not(laya_pool_loom))]
    pub const fn empty() -> Self {
        Self(sync::Mutex::new(Vec::new()))
    }

    #[cfg(laya_pool_loom)]
    pub fn empty() -> Self {
        Self::default()
    }
}

impl<T: Default> Default for SpinLock<T> {
    fn default() -> Self {
        Lock::new(T::default())
    }
}

impl<T> Lock<T> for SpinLock<T> {
    type Guard<'a>
        = sync::MutexGuard<'a, T>
    where
        T: 'a;

    fn new(value: T) -> Self {
        Self(sync::Mutex::new(value))
    }

    #[inline(always)]
    fn try_lock(&self) -> Option<Self::Guard<'_>> {
        sync::try_lock(&self.0)
    }

    #[inline(always)]
    fn lock(&self) -> Self::Guard<'_> {
        match self.try_lock() {
            Some(guard) => guard,
            None => sync::wait(&self.0),
        }
    }
}

impl<T> Lock<T> for RefCell<T> {
    type Guard<'a>
        = RefMut<'a, T>
    where
        T: 'a;

    fn new(value: T) -> Self {
        RefCell::new(value)
    }

    #[inline(always)]
    fn try_lock(&self) -> Option<Self::Guard<'_>> {
        self.try_borrow_mut().ok()
    }

    #[inline(always)]
    fn lock(&self) -> Self::Guard<'_> {
        self.borrow_mut()
    }
}

/// Calls `try_at` for each of `0..count`, and again for those where it found a lock taken.
///
/// Waiting at one lock would be slower: its holder may have lost its core, and may not get one back
/// until the other locks are taken and their threads sleep.
#[inline]
pub fn wait_for_each(count: usize, mut try_at: impl FnMut(usize) -> bool) {
    let mut left = (0..count).fold(0_u32, |left, index| left | u32::from(!try_at(index)) << index);
    if left != 0 {
        sync::retry(|| {
            for index in 0..count {
                if left & 1 << index != 0 && try_at(index) {
                    left &= !(1 << index);
                }
            }
            (left == 0).then_some(())
        });
    }
}
