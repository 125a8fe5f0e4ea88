//! Recovering a shared item later, by the game's clock.

use std::time::Duration;

use crate::engine::lifecycle::BySign;
use crate::engine::local::clock;
use crate::item::{Recoverable, Shared};

/// Recovers a shared item under `sign` once this thread's [`tick`]s add up to `delay`.
///
/// Zero means at the next tick. The timer is due when about a millionth of `delay` is left, so that a
/// step which was rounded down, such as 1/60 s, does not make it a frame late.
///
/// The timer keeps the item alive, and never hits it after a reuse:
/// any earlier recover cancels it, and a later call replaces it. Returns `false`, and does nothing,
/// if the item is already recovered or the handle is dead. If the sign is removed meanwhile, the
/// timer discards the item, with the hooks that the sign had.
///
/// # Panics
///
/// As [`recover`](crate::recover()) does.
///
/// ```
/// use laya_pool::shared::*;
/// use std::time::Duration;
///
/// let spark = get_item_by_class::<u32>("spark");
/// recover_after("spark", &spark, Duration::from_secs(3));
/// tick(Duration::from_secs(2));
/// assert!(!spark.in_pool());
/// tick(Duration::from_secs(1));
/// assert!(spark.in_pool());
/// ```
pub fn recover_after<T: ?Sized + 'static>(
    sign: impl AsRef<str>,
    item: impl Recoverable<Item = Shared<T>>,
    delay: Duration,
) -> bool {
    item.into_item()
        .is_some_and(|item| clock::schedule(item.marker(), &BySign(sign.as_ref()), delay))
}

/// Stops the timer that [`recover_after`] set for an item, and tells whether there was one.
///
/// The item stays in use. If the timer held the last handle to it, it is dropped.
///
/// ```
/// use laya_pool::shared::*;
/// use std::time::Duration;
///
/// let coin = get_item_by_class::<u32>("coin");
/// recover_after("coin", &coin, Duration::from_secs(3));
/// assert!(cancel_recover(&coin));
/// tick(Duration::from_secs(3));
/// assert!(!coin.in_pool());
/// ```
pub fn cancel_recover<T: ?Sized + 'static>(item: impl Recoverable<Item = Shared<T>>) -> bool {
    item.peek().is_some_and(|item| clock::cancel(item.marker()))
}

/// Advances this thread's game clock, and recovers the items that are due, earliest first.
///
/// Call it once a frame. Timers that are set meanwhile wait for the next tick, and so do those that
/// are still due when a hook panics. See [`recover_after`] for an example.
pub fn tick(dt: Duration) {
    clock::tick(dt);
}
