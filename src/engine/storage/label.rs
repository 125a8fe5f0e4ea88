//! Which sign and type a pool serves.

use std::sync::Arc;

use crate::engine::util::{Name, Serial, TypeTag};

#[derive(Clone)]
pub struct Label {
    pub tag: TypeTag,
    pub name: Name,
    /// The same for all pools of one sign and kind, until that is removed.
    pub sign_id: Option<Serial>,
    /// If the sign is the class's own, the version of the class names in which that was found.
    pub class_names: Option<Serial>,
}

impl Label {
    /// The label of a pool that serves no sign. No way of naming a pool matches it.
    pub fn blank() -> Self {
        Self { tag: TypeTag::BLANK, name: Name::blank(), sign_id: None, class_names: None }
    }

    pub fn sign(&self) -> Option<Arc<str>> {
        self.is_open().then(|| Arc::clone(&self.name.sign))
    }

    /// A pool is open until its sign is removed.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.sign_id.is_some()
    }
}
