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
//! The values wait in the ordinary pools of `T`, so pre-warming, `max_size`, `keep_if`, `weigh`, trims
//! and the report all apply. Empty vectors are free to make, so pre-warm them with a capacity:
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

mod forward;
mod iter;
mod reset;

use std::ops::{Deref, DerefMut};

pub use iter::IntoIter;
pub use reset::Reset;

use crate::engine::{OwnedKind, To};
use crate::item::{Item, Pooled};
use crate::owned::make_default;
use crate::panics::is_unwinding;
use crate::typed;

/// A `T` that is [reset](Reset) and goes back to its pool when dropped. See [the module](self).
///
/// It has the traits that `T` has, so a struct that holds one can still derive them. `default`,
/// `clone` and `collect` take from the class's own pool. During a panic it is destroyed instead,
/// since it may be half edited.
///
/// Its helpers are associated functions, so they never shadow the methods of `T`.
pub struct Recycled<T: Reset + Send + 'static>(Option<Pooled<T>>);

const HELD: &str = "it holds its value until it is consumed";

impl<T: Reset + Send + 'static> Recycled<T> {
    /// Takes an empty value from the pool of `sign`, or makes the default one.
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
        Self::take_at(&To::Sign(sign.as_ref()))
    }

    /// It resets again, since a plain recover or a pre-warm can put a full value in the pool.
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn take_at(to: &To<'_, OwnedKind>) -> Self
    where
        T: Default,
    {
        Self(Some(typed::take_with(to, make_default::<T>, T::reset)))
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
    /// Takes an empty value from the class's own pool, or makes the default one.
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn default() -> Self {
        Self::take_at(&To::Class)
    }
}

impl<T: Reset + Send + 'static> From<T> for Recycled<T> {
    /// Keeps `value` as it is, and gives it to the class's own pool when dropped.
    fn from(value: T) -> Self {
        Self(Some(Pooled::new(value)))
    }
}

impl<T: Reset + Send + 'static> Drop for Recycled<T> {
    #[inline]
    fn drop(&mut self) {
        let Some(mut item) = self.0.take() else { return };
        if is_unwinding() {
            return item.abandon();
        }
        T::reset(&mut item);
        if item.ticket.lane().is_some() {
            Pooled::release(item);
        } else {
            adopt(item);
        }
    }
}

#[cold]
fn adopt<T: Send + 'static>(item: Pooled<T>) {
    item.recover_to(&To::Class);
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
