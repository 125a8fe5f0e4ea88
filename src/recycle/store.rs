//! Which lane a recycled value is taken from, and which it goes back to.

use std::sync::atomic::Ordering::Relaxed;

use super::Reset;
use crate::engine::recycling::{self, BOUND, OVERHEAD, SMALL};
use crate::engine::{Key, Kind, OwnedKind, To};
use crate::item::{Erased, Handle, Pooled, cast};
use crate::owned::make_default;
use crate::typed;

/// Where a value was taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// A sign that the user named, which keeps values of any size.
    Named,
    /// The class's own lane. That keeps only small values, unless it was pre-warmed or configured.
    Class,
    /// The class's lane for the large values whose capacity is from 2 to this power up to twice that.
    Size(u8),
}

impl Home {
    /// The home that an empty value belongs to, if the user has not asked for another.
    #[inline]
    fn of<T: Reset>(value: &T, bytes: usize) -> Self {
        if bytes <= SMALL {
            return Self::Class;
        }
        let capacity = T::laya_pool_storage().map_or(bytes, |storage| (storage.capacity)(value));
        Self::Size(capacity.ilog2() as u8)
    }

    fn to(self) -> To<'static, OwnedKind> {
        match self {
            Self::Named => To::Origin,
            Self::Class => To::Class,
            Self::Size(power) => To::ClassOfSize(power),
        }
    }
}

/// Takes an empty value. It resets it again, since a plain recover or a pre-warm can pool a full one.
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn take<T: Reset + Default + Send + 'static>(to: &To<'_, OwnedKind>) -> Pooled<T> {
    let make = || {
        recycling::enlist(&Key::new(*to, Pooled::<T>::TYPE), None, weigh::<T>);
        make_default::<T>()
    };
    typed::take_with(to, make, |value: &mut T| match T::laya_pool_storage() {
        // A hasher can have a state too, so this needs more than a reset.
        Some(storage) if !storage.is_reusable => *value = T::default(),
        _ => value.reset(),
    })
}

/// Takes an empty value with room for `count` elements. For a type of the user's, `count` is in bytes,
/// and the value only probably has that room.
#[inline]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn take_for<T: Reset + Default + Send + 'static>(count: usize) -> (Pooled<T>, Home) {
    let storage = T::laya_pool_storage();
    // Any value in the lane of a rounded capacity is large enough, and less than four times that.
    let (bytes, rounded) = match &storage {
        None => (count, count),
        Some(storage) if !storage.is_reusable => (0, count),
        Some(storage) => {
            let bytes = (storage.bytes_for)(count);
            let limit = if bytes <= SMALL { SMALL } else { BOUND - OVERHEAD - size_of::<T>() };
            let rounded = count.checked_next_power_of_two().filter(|_| count > 0);
            match rounded.filter(|&rounded| (storage.bytes_for)(rounded) <= limit) {
                Some(rounded) => (bytes, rounded),
                None => (0, count),
            }
        }
    };
    let (mut item, home) = if bytes > SMALL && !recycling::is_class_tended(Pooled::<T>::TYPE) {
        let power = rounded.ilog2() as u8;
        (take_large::<T>(power), Home::Size(power))
    } else {
        (take::<T>(&To::Class), Home::Class)
    };
    if let Some(storage) = storage.filter(|storage| (storage.capacity)(&item) < count) {
        (storage.reserve)(&mut item, rounded);
    }
    (item, home)
}

/// Filling a large value takes far longer than a call, so this is kept out of the callers' code.
#[inline(never)]
#[cfg_attr(feature = "track-sites", track_caller)]
fn take_large<T: Reset + Default + Send + 'static>(power: u8) -> Pooled<T> {
    take(&To::ClassOfSize(power))
}

/// Empties a value and pools it. Most go straight back to the lane that they came from.
#[inline]
pub fn give_back<T: Reset + Send + 'static>(mut item: Pooled<T>, home: Home) {
    let lane = item.ticket.lane().copied().filter(|lane| !lane.has_user_hooks.load(Relaxed));
    let is_displaced =
        matches!(home, Home::Size(_)) && recycling::is_class_tended(Pooled::<T>::TYPE);
    if let (Some(lane), false) = (lane, is_displaced) {
        item.reset();
        let bytes = item.heap_bytes();
        if home == Home::of(&*item, bytes) || home == Home::Named || lane.is_tended() {
            let Err(live) = recycling::put_back(item.into_live(), bytes, size_of::<T>()) else {
                return;
            };
            item = Pooled::from_live(live);
        }
    }
    give_back_any(item, home);
}

#[inline(never)]
fn give_back_any<T: Reset + Send + 'static>(mut item: Pooled<T>, home: Home) {
    let key = |home: Home| Key::new(home.to(), Pooled::<T>::TYPE);
    let origin = item.ticket.lane().copied();
    // The value of a sign that was removed must not bring that back, and ends with its hooks.
    let is_removed = origin.is_some_and(|lane| !lane.is_open());
    let first = if home == Home::Named || is_removed { Home::Named } else { Home::Class };
    let hold = recycling::enlist(&key(first), origin.as_ref(), weigh::<T>);
    let Some(hold) = hold.filter(|hold| !hold.lane().has_user_hooks.load(Relaxed)) else {
        let reset = |item: &mut Erased<Pooled<T>>| _ = cast::to_mut(&mut **item).map(T::reset);
        (OwnedKind::calls().recover)(&key(first), item.into_live(), Some(reset));
        return;
    };
    item.reset();
    let bytes = item.heap_bytes();
    let is_any_size = first == Home::Named || hold.lane().is_tended();
    let home = if is_any_size { first } else { Home::of(&*item, bytes) };
    let sized = (home != first).then(|| recycling::enlist(&key(home), None, weigh::<T>)).flatten();
    recycling::keep(
        &key(home),
        sized.as_ref().unwrap_or(&hold),
        item.into_live(),
        bytes,
        size_of::<T>(),
    );
}

fn weigh<T: Reset + Send + 'static>(item: &Erased<Pooled<T>>) -> usize {
    Pooled::look(item, T::heap_bytes).unwrap_or(0)
}
