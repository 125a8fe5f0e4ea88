//! An item's type, as a value.

use std::any::{TypeId, type_name};
use std::hash::{Hash, Hasher};

/// The type of a class or of a trait object. It is one word wide, and a constant wherever the type is
/// known.
#[derive(Clone, Copy)]
pub struct ItemType(&'static Facts);

/// The id and the name are functions, since they cannot be constants on the oldest Rust that the
/// crate supports.
struct Facts {
    id: fn() -> TypeId,
    name: fn() -> &'static str,
    is_trait: bool,
}

impl ItemType {
    #[inline]
    pub const fn of<T: ?Sized + 'static>() -> Self {
        Self(
            const {
                &Facts {
                    id: TypeId::of::<T>,
                    name: type_name::<T>,
                    // Only a pointer to a sized type is one word wide.
                    is_trait: size_of::<&T>() != size_of::<&()>(),
                }
            },
        )
    }

    #[inline]
    pub const fn is_trait(self) -> bool {
        self.0.is_trait
    }

    #[inline]
    pub fn id(self) -> TypeId {
        (self.0.id)()
    }

    pub fn name(self) -> &'static str {
        (self.0.name)()
    }

    #[inline]
    pub fn tag(self) -> TypeTag {
        let mut tag = TypeTag::BLANK;
        self.id().hash(&mut tag);
        tag
    }
}

/// A tag is 64 bits of a type's id, which is a hash already. No cast relies on it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeTag(u64);

impl TypeTag {
    /// The tag of no type.
    pub const BLANK: Self = Self(0);

    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }
}

impl Hasher for TypeTag {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = self.0.rotate_left(1) ^ word;
    }

    // `TypeId` does not call this today, but it does not promise how it hashes.
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = self.0.rotate_left(8) ^ u64::from(byte);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
