//! An item's type, in the form that the engine's tables keep.

use super::item_type::{ItemType, TypeTag};
use super::sync::{Mutex, global};

/// An [`ItemType`] points into the library that named it, which a game may unload. This is a copy that the
/// crate owns. Each type gets one, which is never freed.
#[derive(Clone, Copy)]
pub struct LastingType(&'static Facts);

struct Facts {
    tag: TypeTag,
    name: &'static str,
    is_trait: bool,
}

// Sorted by tag.
global! { static ALL: Mutex<Vec<LastingType>> = Mutex::new(Vec::new()); }

impl LastingType {
    /// The type of a pool that serves no sign.
    pub fn blank() -> Self {
        static BLANK: Facts = Facts { tag: TypeTag::BLANK, name: "", is_trait: false };
        Self(&BLANK)
    }

    pub fn of(item_type: ItemType) -> Self {
        let (tag, mut all) = (item_type.tag(), ALL.lock());
        let at = all.partition_point(|it| it.tag() < tag);
        if all.get(at).is_none_or(|it| it.tag() != tag) {
            let (name, is_trait) =
                (Box::<str>::leak(item_type.name().into()), item_type.is_trait());
            all.insert(at, Self(Box::leak(Box::new(Facts { tag, name, is_trait }))));
        }
        all[at]
    }

    pub fn tag(self) -> TypeTag {
        self.0.tag
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    #[inline]
    pub fn is_trait(self) -> bool {
        self.0.is_trait
    }
}
