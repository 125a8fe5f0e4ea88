//! The sign that each class has as its own.

use std::any::TypeId;
use std::sync::Arc;

use crate::engine::util::{AtomicSerial, ItemType, RwLock, Serial, global};

// A list will do, since a thread keeps a hint of each class's pool.
global! { static NAMES: RwLock<Vec<(TypeId, Arc<str>)>> = RwLock::new(Vec::new()); }

/// A class's own pool is marked with this, so changing it outdates the marks on all threads.
static VERSION: AtomicSerial = AtomicSerial::new(Serial::FIRST);

#[inline]
pub fn version() -> Option<Serial> {
    VERSION.get()
}

pub fn register(class: ItemType, sign: &str) {
    let mut names = NAMES.write();
    if !names.iter().any(|(id, name)| *id == class.id() && **name == *sign) {
        names.retain(|(id, _)| *id != class.id());
        names.push((class.id(), sign.into()));
        VERSION.set(Some(Serial::next()));
    }
}

pub fn with_sign<R>(class: ItemType, look: impl FnOnce(&str) -> R) -> R {
    let wanted = class.id();
    let name = NAMES.read().iter().find(|(id, _)| *id == wanted).map(|(_, name)| name.clone());
    look(name.as_deref().unwrap_or(class.name()))
}
