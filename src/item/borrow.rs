//! Borrowing the value of a shared item.

use std::any::type_name;
use std::ops::{Deref, DerefMut};
use std::{cell, fmt};

use super::Shared;
use crate::kind::{Node, Settle};

/// A borrow of a shared item's value, from [`Shared::borrow`].
///
/// If the item is recovered meanwhile, its hooks run when its last borrow ends.
pub struct Ref<'a, T: ?Sized> {
    value: cell::Ref<'a, T>,
    /// After `value`, since fields are dropped in order.
    _settle: Settle<'a>,
}

/// A mutable borrow of a shared item's value, from [`Shared::borrow_mut`].
///
/// If the item is recovered meanwhile, its hooks run when this is dropped.
pub struct RefMut<'a, T: ?Sized> {
    value: cell::RefMut<'a, T>,
    /// After `value`, since fields are dropped in order.
    _settle: Settle<'a>,
}

/// A borrow of a shared item conflicted with another.
///
/// ```
/// let item = laya_pool::Shared::new(5_u8);
/// let _editing = item.borrow_mut();
/// let error = item.try_borrow().unwrap_err();
/// assert_eq!(error.to_string(), "Shared<u8> is already mutably borrowed");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BorrowError {
    type_name: &'static str,
    mutably: bool,
}

impl<T: ?Sized> Node<T> {
    #[inline]
    pub(crate) fn try_borrow(&self) -> Result<Ref<'_, T>, BorrowError> {
        let value = self.value.try_borrow().map_err(|_| self.conflict())?;
        Ok(Ref { value, _settle: self.marker.settle_after() })
    }

    #[inline]
    pub(crate) fn try_borrow_mut(&self) -> Result<RefMut<'_, T>, BorrowError> {
        let value = self.value.try_borrow_mut().map_err(|_| self.conflict())?;
        Ok(RefMut { value, _settle: self.marker.settle_after() })
    }

    #[cold]
    fn conflict(&self) -> BorrowError {
        BorrowError { type_name: type_name::<T>(), mutably: self.value.try_borrow().is_err() }
    }
}

impl<T: ?Sized> Shared<T> {
    /// Borrows the value.
    ///
    /// # Panics
    ///
    /// If it is mutably borrowed.
    #[inline]
    #[track_caller]
    pub fn borrow(&self) -> Ref<'_, T> {
        or_panic(self.try_borrow())
    }

    /// Borrows the value mutably.
    ///
    /// # Panics
    ///
    /// If it is borrowed.
    #[inline]
    #[track_caller]
    pub fn borrow_mut(&self) -> RefMut<'_, T> {
        or_panic(self.try_borrow_mut())
    }

    /// Borrows the value.
    ///
    /// # Errors
    ///
    /// If it is mutably borrowed.
    #[inline]
    pub fn try_borrow(&self) -> Result<Ref<'_, T>, BorrowError> {
        self.0.try_borrow()
    }

    /// Borrows the value mutably.
    ///
    /// # Errors
    ///
    /// If it is borrowed.
    #[inline]
    pub fn try_borrow_mut(&self) -> Result<RefMut<'_, T>, BorrowError> {
        self.0.try_borrow_mut()
    }
}

#[inline]
#[track_caller]
fn or_panic<G>(borrow: Result<G, BorrowError>) -> G {
    match borrow {
        Ok(guard) => guard,
        Err(error) => panic!("{error}"),
    }
}

impl<T: ?Sized> Deref for Ref<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: ?Sized> Deref for RefMut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: ?Sized> DerefMut for RefMut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Ref<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for RefMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl fmt::Display for BorrowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.mutably { "mutably " } else { "" };
        write!(f, "Shared<{}> is already {how}borrowed", self.type_name)
    }
}

impl std::error::Error for BorrowError {}
