//! Emptying a value for its next use.

use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};
use std::ffi::OsString;
use std::path::PathBuf;

/// Empties a value and keeps its storage.
///
/// A [`Recycled`](super::Recycled) calls it when dropped, so that the elements are dropped then, and
/// again when taken, before any take hook. It should be cheap on a value that is empty already. If
/// it panics, the value is destroyed.
///
/// ```
/// use laya_pool::recycle::{Recycled, Reset};
///
/// #[derive(Default)]
/// struct Route { steps: Vec<u32>, cost: u32 }
///
/// impl Reset for Route {
///     fn reset(&mut self) {
///         self.steps.clear();
///         self.cost = 0;
///     }
/// }
///
/// Recycled::<Route>::default().cost = 5;
/// assert_eq!(Recycled::<Route>::default().cost, 0);
/// ```
pub trait Reset {
    /// Makes the value like a new one, but for its storage.
    fn reset(&mut self);
}

macro_rules! by_clear {
    ($($name:ident $(<$($parameter:ident),*>)?),*) => {$(
        impl $(<$($parameter),*>)? Reset for $name $(<$($parameter),*>)? {
            #[inline]
            fn reset(&mut self) {
                self.clear();
            }
        }
    )*};
}

by_clear!(String, OsString, PathBuf, Vec<T>, VecDeque<T>, BinaryHeap<T>);
by_clear!(HashMap<K, V, S>, HashSet<T, S>);
