//! An item's type, as a value.

use std::any::{TypeId, type_name};

/// One word wide, and a constant wherever the type is known.
#[derive(Clone, Copy)]
pub struct ItemType(pub(super) fn() -> (TypeId, &'static str));

impl ItemType {
    #[inline(always)]
    pub const fn of<T: ?Sized + 'static>() -> Self {
        #[cfg_attr(not(debug_assertions), inline(always))]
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
}
