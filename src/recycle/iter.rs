//! Iterating over a recycled collection, and collecting into one.

use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::iter::FusedIterator;
use std::{fmt, mem, vec};

use super::reset::Reset;
use super::value::Recycled;

impl<T: Reset + Default + Extend<A> + Send + 'static, A> FromIterator<A> for Recycled<T> {
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn from_iter<I: IntoIterator<Item = A>>(items: I) -> Self {
        let items = items.into_iter();
        // A table that starts afresh must grow just as the plain one does, since its order shows that.
        let is_sized = T::laya_pool_storage().is_some_and(|storage| storage.is_reusable);
        let (at_least, _) = items.size_hint();
        let mut this = Self::with_capacity(if is_sized { at_least } else { 0 });
        this.extend(items);
        this
    }
}

impl<T: Reset + Extend<A> + Send + 'static, A> Extend<A> for Recycled<T> {
    #[inline]
    fn extend<I: IntoIterator<Item = A>>(&mut self, items: I) {
        T::extend(self, items);
    }
}

impl<'a, T: Reset + Send + 'static> IntoIterator for &'a Recycled<T>
where
    &'a T: IntoIterator,
{
    type Item = <&'a T as IntoIterator>::Item;
    type IntoIter = <&'a T as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        <&T>::into_iter(self)
    }
}

impl<'a, T: Reset + Send + 'static> IntoIterator for &'a mut Recycled<T>
where
    &'a mut T: IntoIterator,
{
    type Item = <&'a mut T as IntoIterator>::Item;
    type IntoIter = <&'a mut T as IntoIterator>::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        <&mut T>::into_iter(self)
    }
}

/// Moves the elements out of a recycled collection, whose storage then goes back to its pool.
///
/// ```
/// use laya_pool::recycle::Recycled;
///
/// assert_eq!(Recycled::from(vec![1_u8, 2]).into_iter().sum::<u8>(), 3);
/// assert!(Recycled::<Vec<u8>>::default().capacity() >= 2);
/// ```
pub struct IntoIter<T: Send + 'static> {
    items: vec::IntoIter<T>,
    home: Home<T>,
}

enum Home<T: Send + 'static> {
    Vec(Recycled<Vec<T>>),
    Deque(Recycled<VecDeque<T>>),
}

impl<T: Send + 'static> IntoIterator for Recycled<Vec<T>> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(mut self) -> IntoIter<T> {
        IntoIter { items: mem::take(&mut *self).into_iter(), home: Home::Vec(self) }
    }
}

impl<T: Send + 'static> IntoIterator for Recycled<VecDeque<T>> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(mut self) -> IntoIter<T> {
        IntoIter { items: Vec::from(mem::take(&mut *self)).into_iter(), home: Home::Deque(self) }
    }
}

/// These cannot be taken apart and put together again, so their elements move to a recycled vector.
macro_rules! by_drain {
    ($([$($generics:tt)*] $collection:ty => $element:ty;)*) => {$(
        impl<$($generics)*> IntoIterator for Recycled<$collection> {
            type Item = $element;
            type IntoIter = IntoIter<$element>;

            fn into_iter(mut self) -> Self::IntoIter {
                self.drain().collect::<Recycled<Vec<_>>>().into_iter()
            }
        }
    )*};
}

by_drain! {
    [T: Send + 'static] BinaryHeap<T> => T;
    [T: Eq + Hash + Send + 'static, S: BuildHasher + Send + 'static] HashSet<T, S> => T;
    [K: Eq + Hash + Send + 'static, V: Send + 'static, S: BuildHasher + Send + 'static] HashMap<K, V, S> => (K, V);
}

impl<T: Send + 'static> Drop for IntoIter<T> {
    fn drop(&mut self) {
        // std collects a vector's own iterator in place, so this is the storage that it came with.
        // If that ever changes, only the storage is lost.
        let storage: Vec<T> = mem::take(&mut self.items).filter(|_| false).collect();
        match &mut self.home {
            Home::Vec(home) => **home = storage,
            Home::Deque(home) => **home = storage.into(),
        }
    }
}

impl<T: Send + 'static> Iterator for IntoIter<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.items.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }
}

impl<T: Send + 'static> DoubleEndedIterator for IntoIter<T> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        self.items.next_back()
    }
}

impl<T: Send + 'static> ExactSizeIterator for IntoIter<T> {}

impl<T: Send + 'static> FusedIterator for IntoIter<T> {}

impl<T: fmt::Debug + Send + 'static> fmt::Debug for IntoIter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("IntoIter").field(&self.items.as_slice()).finish()
    }
}
