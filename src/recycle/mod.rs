//! A pooled value that fits in any struct, with no static, builder or closure.
//!
//! ```
//! use laya_pool::recycle::Recycled;
//!
//! #[derive(Clone, Debug, Default, PartialEq)]
//! struct Frame { inputs: Recycled<Vec<u8>>, log: Recycled<String> }
//!
//! let mut frame = Frame::default();
//! frame.inputs.extend([1, 2, 3]);
//! drop(frame);
//!
//! // The next one is empty, and has the storage of the last.
//! let frame = Frame::default();
//! assert!(frame.inputs.is_empty() && frame.inputs.capacity() >= 3);
//! ```
//!
//! # What is kept
//!
//! A program gives the same results with a `Recycled<T>` as with a `T`, and its memory stays bounded:
//!
//! - `new` and `default` get storage of at most 4 KiB.
//! - A take that knows its size gets storage that fits, and is at most four times that size or 4 KiB.
//!   Those are `with_capacity`, `clone`, `from` a slice, and `collect` from a sized iterator. A large
//!   size that no take asks for is not kept.
//! - A type keeps at most about 32 MiB idle, over all threads and sizes. What goes over that is freed.
//! - A sign that you name with [`take`](Recycled::take) keeps storage of any size, and 32 MiB of its own.
//!
//! The values wait in the ordinary pools of `T`, so trims and the report see their real bytes. A pool
//! that you pre-warm or configure has none of these limits, and its own settings instead. Empty vectors
//! are free to make, so pre-warm them with a capacity:
//!
//! ```
//! use laya_pool::{prewarm, recycle::Recycled, register_class};
//!
//! register_class::<Vec<u32>>("path");
//! prewarm("path", 8, || Vec::<u32>::with_capacity(256));
//! assert!(Recycled::<Vec<u32>>::default().capacity() >= 256);
//! ```
//!
//! With the feature `serde`, a `Recycled<T>` is written as `T` is, and read into a recycled value.

mod compare;
mod convert;
mod forward;
mod iter;
pub(crate) mod reset;
mod store;

use std::ops::{Deref, DerefMut};

pub use iter::IntoIter;
pub use reset::Reset;
use store::Home;

use crate::engine::To;
use crate::item::{Item, Pooled};
use crate::panics::is_unwinding;

/// A `T` that is [reset](Reset) and goes back to its pool when dropped. See [the module](self).
///
/// It has the traits that `T` has, so a struct that holds one can still derive them. During a panic it
/// may be half edited, so the pool destroys it instead, with the destroy hook.
///
/// Its helpers are associated functions, so they never shadow the methods of `T`.
pub struct Recycled<T: Reset + Send + 'static>(Option<Pooled<T>>, Home);

const HELD: &str = "it holds its value until it is consumed";

impl<T: Reset + Send + 'static> Recycled<T> {
    /// Takes an empty value with little storage from the class's own pool, or makes the default one.
    ///
    /// ```
    /// assert_eq!(laya_pool::recycle::Recycled::<String>::new(), "");
    /// ```
    #[must_use]
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn new() -> Self
    where
        T: Default,
    {
        Self(Some(store::take(&To::Class)), Home::Class)
    }

    /// Takes an empty collection with room for at least `capacity` elements. For a type of your own,
    /// it prefers a value with about that many [heap bytes](Reset::heap_bytes).
    ///
    /// # Panics
    ///
    /// Where the collection's own `with_capacity` does.
    ///
    /// ```
    /// use laya_pool::recycle::Recycled;
    ///
    /// let storage = Recycled::<Vec<u8>>::with_capacity(100_000).as_ptr();
    /// assert_eq!(Recycled::<Vec<u8>>::new().capacity(), 0);
    /// assert_eq!(Recycled::<Vec<u8>>::with_capacity(90_000).as_ptr(), storage);
    /// ```
    #[must_use]
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn with_capacity(capacity: usize) -> Self
    where
        T: Default,
    {
        let (item, home) = store::take_for(capacity);
        Self(Some(item), home)
    }

    /// Takes an empty value from the pool of `sign`, or makes the default one.
    ///
    /// That pool keeps storage of any size, so use it for a large buffer that grows by pushing. Clones of
    /// the value belong to `sign` too.
    ///
    /// ```
    /// use laya_pool::{recycle::Recycled, stats};
    ///
    /// Recycled::<String>::take("log").push_str("a line");
    /// assert_eq!(stats("log").idle, 1);
    /// assert_eq!(*Recycled::<String>::take("log"), "");
    /// ```
    #[must_use]
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn take(sign: impl AsRef<str>) -> Self
    where
        T: Default,
    {
        Self(Some(store::take(&To::Sign(sign.as_ref()))), Home::Named)
    }

    /// Takes the value out for good. The pool stops counting it, without calling it dropped.
    ///
    /// ```
    /// use laya_pool::recycle::Recycled;
    ///
    /// assert_eq!(Recycled::into_inner(Recycled::from(vec![1])), [1]);
    /// ```
    pub fn into_inner(mut this: Self) -> T {
        Pooled::into_inner(this.0.take().expect(HELD))
    }
}

impl<T: Reset + Default + Send + 'static> Default for Recycled<T> {
    /// The same as [`new`](Self::new).
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Reset + Clone + Default + Send + 'static> Clone for Recycled<T> {
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn clone(&self) -> Self {
        let named = self.0.as_ref().filter(|_| self.1 == Home::Named);
        let mut copy = match named.and_then(|item| item.ticket.lane()?.sign()) {
            Some(sign) => Self::take(sign),
            None => Self::with_capacity(match T::laya_pool_storage() {
                Some(storage) => (storage.to_clone)(self),
                None => T::heap_bytes(self),
            }),
        };
        copy.clone_from(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        T::clone_from(self, source);
    }
}

impl<T: Reset + Send + 'static> From<T> for Recycled<T> {
    /// Keeps `value` as it is, and offers it to the class's own pool when dropped.
    fn from(value: T) -> Self {
        Self(Some(Pooled::new(value)), Home::Class)
    }
}

impl<T: Reset + Send + 'static> Drop for Recycled<T> {
    #[inline]
    fn drop(&mut self) {
        match self.0.take() {
            Some(item) if is_unwinding() => item.abandon(),
            Some(item) => store::give_back(item, self.1),
            None => {}
        }
    }
}

impl<T: Reset + Send + 'static> Deref for Recycled<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().expect(HELD)
    }
}

impl<T: Reset + Send + 'static> DerefMut for Recycled<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect(HELD)
    }
}
