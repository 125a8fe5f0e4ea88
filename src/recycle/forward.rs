//! The traits that a `Recycled` passes on to its value.

use std::borrow::{Borrow, BorrowMut};
use std::fmt;
use std::hash::{Hash, Hasher};

use super::reset::Reset;
use super::value::Recycled;
use crate::item::forward::forward_streams;

impl<T: Reset + Send + 'static> Reset for Recycled<T> {
    fn reset(&mut self) {
        T::reset(self);
    }

    fn heap_bytes(&self) -> usize {
        T::heap_bytes(self)
    }
}

impl<T: Reset + fmt::Debug + Send + 'static> fmt::Debug for Recycled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: Reset + fmt::Display + Send + 'static> fmt::Display for Recycled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

forward_streams!([Reset + Send + 'static] Recycled);

impl<T: Reset + Hash + Send + 'static> Hash for Recycled<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        T::hash(self, state);
    }
}

impl<T: Reset + AsRef<U> + Send + 'static, U: ?Sized> AsRef<U> for Recycled<T> {
    fn as_ref(&self) -> &U {
        T::as_ref(self)
    }
}

impl<T: Reset + AsMut<U> + Send + 'static, U: ?Sized> AsMut<U> for Recycled<T> {
    fn as_mut(&mut self) -> &mut U {
        T::as_mut(self)
    }
}

impl<T: Reset + Send + 'static> Borrow<T> for Recycled<T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T: Reset + Send + 'static> BorrowMut<T> for Recycled<T> {
    fn borrow_mut(&mut self) -> &mut T {
        self
    }
}

impl Borrow<str> for Recycled<String> {
    fn borrow(&self) -> &str {
        self
    }
}

impl<T: Send + 'static> Borrow<[T]> for Recycled<Vec<T>> {
    fn borrow(&self) -> &[T] {
        self
    }
}

#[cfg(feature = "serde")]
impl<T: Reset + serde::Serialize + Send + 'static> serde::Serialize for Recycled<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, T: Reset + Default + serde::Deserialize<'de> + Send + 'static> serde::Deserialize<'de>
    for Recycled<T>
{
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut this = Self::default();
        T::deserialize_in_place(deserializer, &mut this)?;
        Ok(this)
    }
}
