//! Borrowing the value of a shared item.

use std::any::type_name;
use std::ops::{Deref, DerefMut};
use std::panic::Location;
use std::{cell, fmt};

use super::shared::Shared;
use crate::engine::local::{Marker, Settle};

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

impl<'a, T: ?Sized> Ref<'a, T> {
    /// Narrows the borrow to a part of the value, as `std::cell::Ref::map` does.
    ///
    /// ```
    /// use laya_pool::shared::*;
    ///
    /// let node = Shared::new(("imp", 3));
    /// let name = Ref::map(node.borrow(), |node| node.0);
    /// assert_eq!(name.to_string(), "imp");
    /// ```
    pub fn map<U: ?Sized>(this: Self, part: impl FnOnce(&T) -> &U) -> Ref<'a, U> {
        Ref { value: cell::Ref::map(this.value, part), _settle: this._settle }
    }
}

impl<'a, T: ?Sized> RefMut<'a, T> {
    /// Narrows the borrow to a part of the value, as `std::cell::RefMut::map` does.
    ///
    /// ```
    /// use laya_pool::shared::*;
    ///
    /// let node = Shared::new(("imp", 3));
    /// *RefMut::map(node.borrow_mut(), |node| &mut node.1) -= 1;
    /// assert_eq!(node.borrow().1, 2);
    /// ```
    pub fn map<U: ?Sized>(this: Self, part: impl FnOnce(&mut T) -> &mut U) -> RefMut<'a, U> {
        RefMut { value: cell::RefMut::map(this.value, part), _settle: this._settle }
    }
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

impl<T: ?Sized> Shared<T> {
    /// Borrows the value.
    ///
    /// # Panics
    ///
    /// If it is mutably borrowed. A debug build says where that borrow began.
    #[inline]
    #[track_caller]
    pub fn borrow(&self) -> Ref<'_, T> {
        match self.try_borrow() {
            Ok(value) => value,
            Err(error) => error.raise(self.marker()),
        }
    }

    /// Borrows the value mutably.
    ///
    /// # Panics
    ///
    /// If it is borrowed. A debug build says where that borrow began.
    #[inline]
    #[track_caller]
    pub fn borrow_mut(&self) -> RefMut<'_, T> {
        match self.try_borrow_mut() {
            Ok(value) => value,
            Err(error) => error.raise(self.marker()),
        }
    }

    /// Borrows the value.
    ///
    /// # Errors
    ///
    /// If it is mutably borrowed.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn try_borrow(&self) -> Result<Ref<'_, T>, BorrowError> {
        self.0.note_borrow(Some(Location::caller()));
        let value = self.0.value.try_borrow().map_err(|_| self.conflict())?;
        Ok(Ref { value, _settle: Settle(self.marker()) })
    }

    /// Borrows the value mutably.
    ///
    /// # Errors
    ///
    /// If it is borrowed.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn try_borrow_mut(&self) -> Result<RefMut<'_, T>, BorrowError> {
        self.0.note_borrow(Some(Location::caller()));
        let value = self.0.value.try_borrow_mut().map_err(|_| self.conflict())?;
        Ok(RefMut { value, _settle: Settle(self.marker()) })
    }

    #[cold]
    fn conflict(&self) -> BorrowError {
        BorrowError { type_name: type_name::<T>(), mutably: self.0.value.try_borrow().is_err() }
    }
}

impl BorrowError {
    #[cold]
    #[track_caller]
    fn raise(self, _marker: &Marker) -> ! {
        #[cfg(debug_assertions)]
        match _marker.borrowed_at.get() {
            Some(at) => panic!("{self}, since {at}"),
            None => panic!("{self}, by one of its pool's hooks or visits"),
        }
        #[cfg(not(debug_assertions))]
        panic!("{self}")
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

macro_rules! format_as_value {
    ($($format:ident for $borrow:ident,)*) => {$(
        impl<T: ?Sized + fmt::$format> fmt::$format for $borrow<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                T::fmt(self, f)
            }
        }
    )*};
}

format_as_value! {
    Debug for Ref,
    Debug for RefMut,
    Display for Ref,
    Display for RefMut,
}

impl fmt::Display for BorrowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.mutably { "mutably " } else { "" };
        write!(f, "Shared<{}> is already {how}borrowed", self.type_name)
    }
}

impl std::error::Error for BorrowError {}
