//! Keeping a hash table's keys from passing to a second table.
//!
//! Two plain tables share their random keys only if one is a clone of the other. Filling a table in the
//! order of another with the same keys takes quadratic time. A recycled table keeps its keys with its
//! storage, so that storage is kept only if no other table can have got them.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::reset::Reset;

/// How often a recycled table has been cloned. A clone cannot mark its source, so it changes all seals.
static CLONES: AtomicU32 = AtomicU32::new(0);

/// A digest of a table's keys when it was taken, and of the count of clones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Seal(NonZeroU32);

impl Seal {
    /// It is `None` for a value that is no hash table.
    #[inline]
    pub fn of<T: Reset>(value: &T) -> Option<Self> {
        let keys = T::laya_pool_storage()?.keys?;
        let digest = (keys(value) as u32).wrapping_add(CLONES.load(Relaxed));
        Some(Self(NonZeroU32::MIN.saturating_add(digest)))
    }

    /// Tells whether a value may pass its storage on. A table that the user made has no seal.
    #[inline]
    pub fn holds<T: Reset>(seal: Option<Self>, value: &T) -> bool {
        Self::of(value).is_none_or(|now| seal == Some(now))
    }

    #[inline]
    pub fn break_all<T: Reset>() {
        if T::laya_pool_storage().is_some_and(|storage| storage.keys.is_some()) {
            CLONES.fetch_add(1, Relaxed);
        }
    }
}
