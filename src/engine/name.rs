//! A lane's sign and type, in the form that is quickest to compare.
//!
//! A debug build uses `name_debug.rs` instead, since what is quickest here is slowest unoptimised.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::ItemType;
use super::text::tail;

/// 64 bits of a type's id, which is a hash already. It is a constant wherever the type is known, and
/// no cast relies on it.
#[derive(Clone, Copy)]
pub struct TypeTag(u64);

impl TypeTag {
    #[inline(always)]
    pub fn of(item_type: ItemType) -> Self {
        let mut tag = Self(0);
        item_type.id().hash(&mut tag);
        tag
    }

    /// What a sign's hash starts from.
    #[inline(always)]
    pub fn seed(self) -> u64 {
        self.0
    }
}

impl Hasher for TypeTag {
    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0 = self.0.rotate_left(1) ^ word;
    }

    // Unused by today's `TypeId`, which does not promise how it hashes.
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = self.0.rotate_left(8) ^ u64::from(byte);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The default one is blank: it stands for no sign and no type.
#[derive(Clone, Default)]
pub struct Name {
    /// The type's tag, mixed with the sign's length. With `tail`, it is all of a short sign.
    head: u64,
    tail: u64,
    pub sign: Arc<str>,
}

impl Name {
    pub fn new(sign: Arc<str>, tag: TypeTag) -> Self {
        Self { head: tag.0 ^ sign.len() as u64, tail: tail(sign.as_bytes()), sign }
    }

    pub fn is_blank(&self) -> bool {
        self.has_type(TypeTag(0))
    }

    /// Whether both stem from one registration of a sign, and have one type.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sign, &other.sign) && self.head == other.head
    }

    #[inline(always)]
    pub fn has_type(&self, tag: TypeTag) -> bool {
        self.head ^ self.sign.len() as u64 == tag.0
    }

    #[inline(always)]
    pub fn is(&self, sign: &str, tag: TypeTag) -> bool {
        let (ours, theirs) = (self.sign.as_bytes(), sign.as_bytes());
        self.head == tag.0 ^ theirs.len() as u64
            && self.tail == tail(theirs)
            // A fixed size needs no call to `memcmp`.
            && match theirs.len() {
                ..=8 => true,
                9..=16 => ours.first_chunk::<8>() == theirs.first_chunk(),
                17..=24 => ours.first_chunk::<16>() == theirs.first_chunk(),
                25..=32 => ours.first_chunk::<24>() == theirs.first_chunk(),
                33..=64 => {
                    ours.first_chunk::<32>() == theirs.first_chunk() && ours.last_chunk::<32>() == theirs.last_chunk()
                }
                _ => ours == theirs,
            }
    }
}
