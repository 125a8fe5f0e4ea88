//! The sign that each class has as its own.

use std::sync::Arc;

use crate::engine::util::{AtomicSerial, ItemType, LastingType, RwLock, Serial, TypeTag, global};

// A list will do, since a thread keeps a hint of each class's pool.
global! { static NAMES: RwLock<Vec<(TypeTag, Arc<str>)>> = RwLock::new(Vec::new()); }

/// A class's own pool is marked with this, so changing it outdates the marks on all threads.
static VERSION: AtomicSerial = AtomicSerial::new(Serial::FIRST);

#[inline]
pub fn version() -> Option<Serial> {
    VERSION.get()
}

pub fn register(class: ItemType, sign: &str) {
    let mut names = NAMES.write();
    if !names.iter().any(|(tag, name)| *tag == class.tag() && **name == *sign) {
        names.retain(|(tag, _)| *tag != class.tag());
        names.push((class.tag(), sign.into()));
        VERSION.set(Some(Serial::next()));
    }
}

pub fn sign_of(class: LastingType) -> Arc<str> {
    let name =
        NAMES.read().iter().find(|(tag, _)| *tag == class.tag()).map(|(_, name)| name.clone());
    name.unwrap_or_else(|| class.name().into())
}
