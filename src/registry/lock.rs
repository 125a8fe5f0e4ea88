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

pub enum Visit {
    Next,
    Stop,
}

/// Visits `0..count` in any order, coming back to each index for which `visit` found a lock taken.
///
/// Waiting at one lock would be slower: its holder may have lost its core, and may not get one back
/// until the other locks are taken and their threads sleep.
#[inline]
pub fn visit_each(count: usize, mut visit: impl FnMut(usize) -> Option<Visit>) {
    let mut left = (1_u32 << count) - 1;
    let mut pass = || {
        for index in 0..count {
            match (left & 1 << index != 0).then(|| visit(index)).flatten() {
                Some(Visit::Stop) => return Some(()),
                Some(Visit::Next) => left &= !(1 << index),
                None => {}
            }
        }
        (left == 0).then_some(())
    };
    pass().unwrap_or_else(|| sync::retry(pass));
}
