//! Emptying a value for its next use, and telling what storage it keeps.

use std::any::TypeId;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};
use std::ffi::OsString;
use std::hash::{BuildHasher, Hash, RandomState};
use std::mem::needs_drop;
use std::path::PathBuf;

/// Empties a value and keeps its storage.
///
/// A [`Recycled`](super::Recycled) calls it when dropped, after any recover hook, so that the elements
/// are dropped then. It may call it again when taken, before any take hook, so it should be cheap on a
/// value that is empty already. If it panics, the value is destroyed.
///
/// A `HashMap` or `HashSet` keeps its storage only with std's `RandomState`. With any other hasher a
/// program could tell a reused table by its order, so there it starts afresh. So does a table that may
/// share its random keys with another: one that you made yourself, or that was in use during a clone of any
/// recycled table.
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
///
///     fn heap_bytes(&self) -> usize {
///         self.steps.heap_bytes()
///     }
/// }
///
/// Recycled::<Route>::new().cost = 5;
/// assert_eq!(Recycled::<Route>::new().cost, 0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be recycled, because it does not implement `Reset`",
    label = "needs `Reset`",
    note = "a `BTreeMap`, `BTreeSet` or `LinkedList` keeps no storage when it is emptied, so use it without `Recycled`",
    note = "for a type of your own, write `impl Reset for {Self}` with `fn reset(&mut self)`, and `fn heap_bytes(&self) -> usize`"
)]
pub trait Reset {
    /// Makes the value like a new one, but for its storage.
    fn reset(&mut self);

    /// The bytes that the value keeps on the heap when it is empty.
    ///
    /// The pool goes by this to bound its memory, and to keep large storage from takes that need
    /// little. For a type that owns no buffer, it is 0.
    fn heap_bytes(&self) -> usize;

    #[doc(hidden)]
    #[inline]
    fn laya_pool_storage() -> Option<Storage<Self>>
    where
        Self: Sized,
    {
        None
    }
}

/// How one of std's collections is sized, in elements.
#[doc(hidden)]
pub struct Storage<T> {
    pub(super) capacity: fn(&T) -> usize,
    pub(super) len: fn(&T) -> usize,
    pub(super) bytes_for: fn(usize) -> usize,
    /// Gives an empty value this capacity, and no more than the plain type would.
    pub(super) reserve: fn(&mut T, usize),
    pub(super) shrink_to: fn(&mut T, usize),
    /// For a hash table, this gives a digest of its hasher's keys.
    pub(super) keys: Option<fn(&T) -> u64>,
    /// Whether `reset` runs no code of the user's.
    pub(super) is_reset_quiet: bool,
    /// Whether no program can tell a reused value from a new one.
    pub(super) is_reusable: bool,
}

macro_rules! lists {
    ($($name:ident $(<$parameter:ident>)? of $element:ty, $len:expr;)*) => {$(
        impl $(<$parameter>)? Reset for $name $(<$parameter>)? {
            #[inline]
            fn reset(&mut self) {
                self.clear();
            }

            #[inline]
            fn heap_bytes(&self) -> usize {
                self.capacity() * size_of::<$element>()
            }

            #[inline]
            fn laya_pool_storage() -> Option<Storage<Self>> {
                Some(Storage {
                    capacity: Self::capacity,
                    len: $len,
                    bytes_for: |count| count.saturating_mul(size_of::<$element>()),
                    reserve: Self::reserve_exact,
                    shrink_to: Self::shrink_to,
                    keys: None,
                    is_reset_quiet: !needs_drop::<$element>(),
                    is_reusable: true,
                })
            }
        }
    )*};
}

lists! {
    String of u8, Self::len;
    OsString of u8, |text| text.len();
    PathBuf of u8, |path| path.as_os_str().len();
    Vec<T> of T, Self::len;
    VecDeque<T> of T, Self::len;
    BinaryHeap<T> of T, Self::len;
}

/// About the bytes of a hash table for `count` entries. It is at most seven eighths full, and has a
/// power of two of places, each with one byte beside its entry.
#[inline]
fn table_bytes<Entry>(count: usize) -> usize {
    let places = count.saturating_add(count.div_ceil(7)).checked_next_power_of_two();
    if count == 0 {
        0
    } else {
        places.map_or(usize::MAX, |it| it.saturating_mul(size_of::<Entry>() + 1))
    }
}

#[inline]
fn is_random<S: 'static>() -> bool {
    TypeId::of::<S>() == TypeId::of::<RandomState>()
}

macro_rules! tables {
    ($($name:ident<K $(, $value:ident)?>;)*) => {$(
        impl<K: Eq + Hash, $($value,)? S: BuildHasher + 'static> Reset for $name<K, $($value,)? S> {
            #[inline]
            fn reset(&mut self) {
                // `clear` skips a table that was emptied by removals, which then understates its capacity.
                self.drain();
                if !is_random::<S>() {
                    self.shrink_to_fit();
                }
            }

            #[inline]
            fn heap_bytes(&self) -> usize {
                table_bytes::<(K, $($value)?)>(self.capacity())
            }

            #[inline]
            fn laya_pool_storage() -> Option<Storage<Self>> {
                Some(Storage {
                    capacity: Self::capacity,
                    len: Self::len,
                    bytes_for: table_bytes::<(K, $($value)?)>,
                    reserve: Self::reserve,
                    shrink_to: Self::shrink_to,
                    keys: Some(|table| if is_random::<S>() { table.hasher().hash_one(()) } else { 0 }),
                    is_reset_quiet: is_random::<S>() && !needs_drop::<(K, $($value)?)>(),
                    is_reusable: is_random::<S>(),
                })
            }
        }
    )*};
}

tables! {
    HashMap<K, V>;
    HashSet<K>;
}
