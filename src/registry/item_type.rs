//! An item's type, as a value.

use std::any::{TypeId, type_name};
use std::hash::{Hash, Hasher};

/// One word wide, and a constant wherever the type is known.
#[derive(Clone, Copy)]
pub struct ItemType(fn() -> (TypeId, &'static str));

impl ItemType {
    #[inline(always)]
    pub fn of<T: ?Sized + 'static>() -> Self {
        #[inline(always)]
        fn describe<T: ?Sized + 'static>() -> (TypeId, &'static str) {
            (TypeId::of::<T>(), type_name::<T>())
        }
        Self(describe::<T>)
    }

    #[inline(always)]
    pub fn id(self) -> TypeId {
        self.0().0
    }

    pub fn name(self) -> &'static str {
        self.0().1
    }

    /// 64 bits of the id, which is a hash already. No cast relies on them.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        let mut bits = Bits(0);
        self.id().hash(&mut bits);
        bits.finish()
    }
}

struct Bits(u64);

impl Hasher for Bits {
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

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
