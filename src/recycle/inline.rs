//! The values of a class that the user has left to the crate. They come from the thread's own lists.

use super::account::Size;
use super::batches::Idle;
use super::lists::{Lists, with_lists};
use super::reset::Reset;
use crate::engine::life::Evicted;

/// Tells whether a value with these heap bytes is worth keeping. One of std's collections is free to
/// make, so only its storage is.
#[inline]
pub fn is_of_use<T: Reset>(bytes: usize) -> bool {
    bytes > 0 || T::laya_pool_storage().is_none()
}

/// Keeps an empty value, or frees it. Sizes that are not its own make way for it at the bound.
#[inline]
pub fn keep<T: Reset + Send + 'static>(value: T) {
    let bytes = value.heap_bytes();
    let Some(size) = Size::of(bytes).filter(|_| is_of_use::<T>(bytes)) else { return };
    // Values are dropped only once the lists are no longer borrowed.
    let (mut left, mut evicted) = (Some(Idle { value, bytes }), Evicted::default());
    with_lists(|lists: &mut Lists<T>| {
        if let Some(idle) = left.take_if(|_| lists.wants(size)) {
            left = lists.push(size, idle, &mut evicted);
        }
    });
    evicted.finish();
}
