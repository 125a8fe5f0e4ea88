//! The handle of a recycled value.

use std::mem;
use std::ops::{Deref, DerefMut};

use super::account::{SMALL, Size};
use super::inline;
use super::lists::{self, Lists, with_lists};
use super::pooled;
use super::reset::Reset;
use super::seal::Seal;
use crate::engine::life::{ByClass, BySign};
use crate::engine::tools::Share;
use crate::item::{Erased, Handle, Item, Pooled};
use crate::panics::{Tripwire, is_unwinding};

/// A `T` that is [reset](Reset) and goes back to its pool when dropped. See [the module](super).
///
/// It has the traits that `T` has, so a struct that holds one can still derive them. During a panic it
/// may be half edited, so the pool destroys it instead, with the destroy hook.
///
/// Its helpers are associated functions, so they never shadow the methods of `T`.
pub struct Recycled<T: Reset + Send + 'static> {
    held: Held<T>,
    /// The bytes of storage that it got without asking, which count towards the type's bound.
    lent: u32,
    seal: Option<Seal>,
    /// Only a value from a pool needs it, since no other has hooks.
    tripwire: Tripwire,
}

/// A tag of its own is quicker to test than one that is hidden in the value.
#[repr(u8)]
enum Held<T> {
    Inline(T),
    Pooled(Pooled<T>),
    Gone,
}

impl<T: Reset + Send + 'static> Recycled<T> {
    #[inline]
    fn taken((mut value, lent): (T, usize)) -> Self {
        // It is empty already. Saying so keeps the processor from waiting for the length that the last
        // drop wrote, which is a quarter of a warm trip.
        if T::laya_pool_storage().is_some_and(|it| it.is_reset_quiet && it.keys.is_none()) {
            value.reset();
        }
        let (seal, held) = (Seal::of(&value), Held::Inline(value));
        Self { held, lent: lent as u32, seal, tripwire: Tripwire::ARMED }
    }

    fn pooled((item, lent): (Pooled<T>, usize)) -> Self {
        let (seal, held) = (Seal::of(&*item), Held::Pooled(item));
        Self { held, lent: lent as u32, seal, tripwire: Tripwire::from_now() }
    }

    #[cold]
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn with_capacity_slowly(capacity: usize, bytes: usize) -> Self
    where
        T: Default,
    {
        let mut this = if lists::is_tended::<T>() {
            Self::pooled(pooled::take(ByClass, bytes))
        } else {
            let found = with_lists(|lists: &mut Lists<T>| lists.pop(bytes));
            Self::taken(found.flatten().unwrap_or_default())
        };
        if let Some(storage) = T::laya_pool_storage().filter(|it| (it.capacity)(&this) < capacity) {
            // Growing would copy what the old storage once held.
            (storage.shrink_to)(&mut this, 0);
            (storage.reserve)(&mut this, capacity);
        }
        this
    }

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
        Self::with_capacity(0)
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
        let bytes = T::laya_pool_storage().map_or(capacity, |it| (it.bytes_for)(capacity));
        match with_lists(|lists: &mut Lists<T>| lists.pop_small(bytes)).flatten() {
            Some(found) => Self::taken(found),
            None => Self::with_capacity_slowly(capacity, bytes),
        }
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
        Self::pooled(pooled::take(BySign(sign.as_ref()), 0))
    }

    /// Takes the value out for good. The pool stops counting it, without calling it dropped. A
    /// collection gives up the storage that it got without asking, if it has not grown into that.
    ///
    /// ```
    /// use laya_pool::recycle::Recycled;
    ///
    /// assert_eq!(Recycled::into_inner(Recycled::from(vec![1])), [1]);
    /// ```
    pub fn into_inner(mut this: Self) -> T {
        let mut value = match mem::replace(&mut this.held, Held::Gone) {
            Held::Inline(value) => value,
            Held::Pooled(item) => Pooled::into_inner(item),
            Held::Gone => gone(),
        };
        // Otherwise values that are kept for good could pin any amount, outside the bound.
        if let (Some(storage), lent @ 1..) = (T::laya_pool_storage(), this.lent as usize) {
            let (len, capacity) = ((storage.len)(&value), (storage.capacity)(&value));
            let asked = capacity.saturating_sub(lent / (storage.bytes_for)(1).max(1));
            if capacity / 2 > len {
                (storage.shrink_to)(&mut value, asked);
            }
        }
        value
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
        let sign = match &self.held {
            Held::Pooled(item) => Pooled::pool_sign(item).sign,
            _ => None,
        };
        let mut copy = match (sign, T::laya_pool_storage()) {
            (Some(sign), _) => Self::take(sign),
            // A table's clone has its source's keys, and so could never pass its storage on.
            (None, Some(storage)) if storage.keys.is_some() => {
                Seal::break_all::<T>();
                return Self::from(T::clone(self));
            }
            (None, Some(storage)) => Self::with_capacity((storage.len)(self)),
            (None, None) => Self::with_capacity(T::heap_bytes(self)),
        };
        copy.clone_from(self);
        copy
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        Seal::break_all::<T>();
        self.seal = None;
        T::clone_from(self, source);
    }
}

impl<T: Reset + Send + 'static> From<T> for Recycled<T> {
    /// Keeps `value` as it is, and offers its storage to the class when dropped.
    #[inline]
    fn from(value: T) -> Self {
        let held = Held::Inline(value);
        Self { held, lent: 0, seal: None, tripwire: Tripwire::ARMED }
    }
}

impl<T: Reset + Send + 'static> Drop for Recycled<T> {
    #[inline]
    fn drop(&mut self) {
        if is_unwinding() || !self.try_drop_quickly() {
            self.drop_slowly();
        }
    }
}

impl<T: Reset + Send + 'static> Recycled<T> {
    /// The drop's shortcut, for a small value of the class. It tells whether the value is dealt with,
    /// and otherwise leaves `drop_slowly` able to go on.
    #[inline]
    fn try_drop_quickly(&mut self) -> bool {
        let Held::Inline(value) = &mut self.held else { return false };
        // A pool's recover hook must see the value as it is, and no user code may run under the lists.
        let is_quiet = T::laya_pool_storage().is_some_and(|storage| storage.is_reset_quiet);
        if !is_quiet {
            if lists::is_tended::<T>() {
                return false;
            }
            value.reset();
        }
        let (bytes, lent) = (value.heap_bytes(), self.lent as usize);
        let is_of_use = inline::is_of_use::<T>(bytes) && Seal::holds(self.seal, value);
        let take = || {
            let Held::Inline(mut value) = mem::replace(&mut self.held, Held::Gone) else { gone() };
            if is_quiet {
                value.reset();
            }
            value
        };
        let finish = |lists: &mut Lists<T>| {
            let is_wanted = is_of_use && lists.wants(Size::SMALL);
            lists.are_in_charge()
                && if is_wanted { lists.push_small(bytes, lent, take) } else { lent == 0 }
        };
        bytes <= SMALL && with_lists(finish) == Some(true)
    }

    #[cold]
    fn drop_slowly(&mut self) {
        let (seal, held) = (self.seal, mem::replace(&mut self.held, Held::Gone));
        let lent = (self.lent > 0).then(|| {
            let mut lent = Share::of(&lists::account::<T>().bytes);
            lent.receive(self.lent as usize);
            lent
        });
        match held {
            Held::Pooled(item) if self.tripwire.is_tripped() => item.abandon(),
            Held::Pooled(item) => give_back(item, seal, lent),
            Held::Inline(_) if is_unwinding() => {}
            Held::Inline(value) if lists::is_tended::<T>() => {
                give_back(Pooled::new(value), seal, lent)
            }
            Held::Inline(mut value) => {
                drop(lent);
                let is_sealed = Seal::holds(seal, &value);
                empty(&mut value, is_sealed);
                inline::keep(value);
            }
            Held::Gone => {}
        }
    }
}

#[inline(never)]
fn give_back<T: Reset + Send + 'static>(item: Pooled<T>, seal: Option<Seal>, lent: Option<Share>) {
    let tidy: fn(&mut Erased<Pooled<T>>) = match Seal::holds(seal, &*item) {
        true => |item| Pooled::<T>::edit_erased(item, |value| empty(value, true)),
        false => |item| Pooled::<T>::edit_erased(item, |value| empty(value, false)),
    };
    pooled::give_back(item, tidy, lent);
}

/// A table whose seal is broken loses its storage too.
#[inline]
fn empty<T: Reset>(value: &mut T, is_sealed: bool) {
    value.reset();
    if let Some(storage) = T::laya_pool_storage().filter(|_| !is_sealed) {
        (storage.shrink_to)(value, 0);
    }
}

impl<T: Reset + Send + 'static> Deref for Recycled<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match &self.held {
            Held::Inline(value) => value,
            Held::Pooled(item) => item,
            Held::Gone => gone(),
        }
    }
}

impl<T: Reset + Send + 'static> DerefMut for Recycled<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        match &mut self.held {
            Held::Inline(value) => value,
            Held::Pooled(item) => item,
            Held::Gone => gone(),
        }
    }
}

#[cold]
fn gone() -> ! {
    unreachable!("it holds its value until it is consumed")
}
