//! The sign that each class has as its own.

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::engine::item_type::ItemType;
use crate::engine::stock::{RwLock, global};

// A list will do, since a thread keeps a hint of each class's lane.
global! { static NAMES: RwLock<Vec<(TypeId, Arc<str>)>> = RwLock::new(Vec::new()); }

/// A class's own lane is marked with this, so raising it outdates the marks on all threads.
static EPOCH: AtomicU64 = AtomicU64::new(1);

#[inline]
pub fn epoch() -> u64 {
    EPOCH.load(Ordering::Acquire)
}

pub fn register(class: ItemType, sign: &str) {
    let mut names = NAMES.write();
    if !names.iter().any(|(id, name)| *id == class.id() && **name == *sign) {
        names.retain(|(id, _)| *id != class.id());
        names.push((class.id(), sign.into()));
        EPOCH.fetch_add(1, Ordering::Release);
    }
}

pub fn with_sign<R>(class: ItemType, look: impl FnOnce(&str) -> R) -> R {
    let wanted = class.id();
    let name = NAMES.read().iter().find(|(id, _)| *id == wanted).map(|(_, name)| name.clone());
    look(name.as_deref().unwrap_or(class.name()))
}
