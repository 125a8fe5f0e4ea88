//! Recovering a shared item later, by the game's clock.

use std::sync::Arc;
use std::time::Duration;

use crate::item::{Item, Recoverable, Shared};
use crate::kind::{Local, clock};
use crate::lifecycle::{self, Target};
use crate::registry::Store;

/// Recovers a shared item under `sign` once this thread's [`tick`]s add up to `delay`.
///
/// Zero means at the next tick. The timer keeps the item alive, and belongs to its present life:
/// any earlier recover cancels it, and a later call replaces it. Returns `false`, and does nothing,
/// if the item is already recovered or the handle is dead.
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
    let sign = sign.as_ref();
    item.into_item().is_ok_and(|item| {
        // Sharing the table's copy of a known sign saves an allocation.
        let known = Local::read(|table| table.name(sign).cloned()).flatten();
        item.is_live()
            && clock::schedule(item.marker(), known.unwrap_or_else(|| Arc::from(sign)), delay)
    })
}

/// Advances this thread's game clock, and recovers the items that are due, earliest first.
///
/// Call it once a frame. Timers that are set meanwhile wait for the next tick, and so do those that
/// are still due when a hook panics. See [`recover_after`] for an example.
pub fn tick(dt: Duration) {
    let Some(tick) = clock::advance(dt) else { return };
    while let Some((node, sign)) = clock::pop_due(tick) {
        let ticket = node.marker().end();
        let target = Target::<Local, _>::new(&*sign, node.item_type());
        lifecycle::recover_erased(target, node, ticket);
    }
}
