//! The sign that each class has as its own.

use std::any::TypeId;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use ahash::AHashMap;
use once_cell::sync::Lazy;

use super::ItemType;

static NAMES: Lazy<RwLock<AHashMap<TypeId, Arc<str>>>> = Lazy::new(RwLock::default);

/// A class's own lane is marked with this, so raising it outdates the marks on all threads.
static EPOCH: AtomicU64 = AtomicU64::new(1);

#[inline(always)]
pub fn epoch() -> u64 {
    EPOCH.load(Ordering::Acquire)
}

pub fn register(class: ItemType, sign: &str) {
    let mut names = NAMES.write().unwrap_or_else(PoisonError::into_inner);
    if names.get(&class.id()).is_none_or(|name| **name != *sign) {
        names.insert(class.id(), sign.into());
        EPOCH.fetch_add(1, Ordering::Release);
    }
}

pub fn with_sign<R>(class: ItemType, look: impl FnOnce(&str) -> R) -> R {
    let name = NAMES.read().unwrap_or_else(PoisonError::into_inner).get(&class.id()).cloned();
    look(name.as_deref().unwrap_or(class.name()))
}
