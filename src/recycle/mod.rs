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
//! A program gives the same results with a `Recycled<T>` as with a `T`, and needs at most about 32 MiB
//! more for each such type. That is one bound over all signs, sizes and threads. It counts the storage
//! that is idle, and the storage that values in use got without asking for it. At the bound, a take gets
//! a new value and a drop frees.
//!
//! - `new` and `default` get storage of at most 4 KiB.
//! - A take that knows its size gets storage that fits, and is at most twice that size or 4 KiB. Those
//!   are `with_capacity`, `clone`, `from` a slice, and `collect` from a sized iterator. A size that no take
//!   asks for is not kept.
//! - A sign that you name with [`take`](Recycled::take) keeps storage of any size.
//!
//! A thread keeps up to 256 KiB of a type at hand, so most takes and drops need no lock. The rest wait in
//! batches under the class's own sign, where other threads, the report and trims find them. A trim or a
//! clear also empties the calling thread's own lists, and those of any other thread at its next use.
//!
//! The values of a named sign, and of a class whose pool you pre-warm or build, go through that pool one
//! at a time. That is slower, and its hooks and counts see each of them. Such a pool keeps as many values
//! as you pre-warmed, or its `max_size`, on top of the bound. Empty vectors are free to make, so pre-warm
//! them with a capacity:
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

mod account;
mod batches;
mod compare;
mod convert;
mod forward;
mod inline;
mod iter;
mod lists;
mod pooled;
pub(crate) mod reset;
mod seal;
mod value;

pub use iter::IntoIter;
pub use reset::Reset;
pub use value::Recycled;
