//! Iterating over a recycled collection, and collecting into one.

use std::collections::VecDeque;
use std::iter::FusedIterator;
use std::{fmt, mem};

use super::{Recycled, Reset};

impl<T: Reset + Default + Extend<A> + Send + 'static, A> FromIterator<A> for Recycled<T> {
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn from_iter<I: IntoIterator<Item = A>>(items: I) -> Self {
        let mut this = Self::default();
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

/// Moves the elements out of a recycled `Vec` or `VecDeque`, whose storage then goes back to its pool.
///
/// ```
/// use laya_pool::recycle::Recycled;
///
/// assert_eq!(Recycled::from(vec![1_u8, 2]).into_iter().sum::<u8>(), 3);
/// assert!(Recycled::<Vec<u8>>::default().capacity() >= 2);
/// ```
pub struct IntoIter<T: Send + 'static> {
    /// A `Vec` becomes a deque, and an empty deque a `Vec`, without moving anything.
    items: VecDeque<T>,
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
        IntoIter { items: mem::take(&mut *self).into(), home: Home::Vec(self) }
    }
}

impl<T: Send + 'static> IntoIterator for Recycled<VecDeque<T>> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(mut self) -> IntoIter<T> {
        IntoIter { items: mem::take(&mut *self), home: Home::Deque(self) }
    }
}

impl<T: Send + 'static> Drop for IntoIter<T> {
    fn drop(&mut self) {
        self.items.clear();
        match &mut self.home {
            Home::Vec(home) => **home = mem::take(&mut self.items).into(),
            Home::Deque(home) => **home = mem::take(&mut self.items),
        }
    }
}

impl<T: Send + 'static> Iterator for IntoIter<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.items.pop_front()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.iter().size_hint()
    }
}

impl<T: Send + 'static> DoubleEndedIterator for IntoIter<T> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        self.items.pop_back()
    }
}

impl<T: Send + 'static> ExactSizeIterator for IntoIter<T> {}

impl<T: Send + 'static> FusedIterator for IntoIter<T> {}

impl<T: fmt::Debug + Send + 'static> fmt::Debug for IntoIter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("IntoIter").field(&self.items).finish()
    }
}
