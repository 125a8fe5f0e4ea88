//! Stands in for `name.rs` in a debug build, where hashing a `TypeId` costs half an allocation.

use std::sync::Arc;

use super::ItemType;

#[derive(Clone, Copy)]
pub struct TypeTag(ItemType);

impl TypeTag {
    #[inline(always)]
    pub fn of(item_type: ItemType) -> Self {
        Self(item_type)
    }

    /// What a sign's hash starts from. A type with two addresses merely gets two hints.
    #[inline(always)]
    pub fn seed(self) -> u64 {
        self.0.0 as usize as u64
    }
}

/// The default one is blank: it stands for no sign and no type.
#[derive(Clone, Default)]
pub struct Name {
    /// Of the function behind `item_type`. Equal addresses mean equal types, but not the reverse.
    address: usize,
    item_type: Option<ItemType>,
    pub sign: Arc<str>,
}

impl Name {
    pub fn new(sign: Arc<str>, tag: TypeTag) -> Self {
        Self { address: tag.0.0 as usize, item_type: Some(tag.0), sign }
    }

    pub fn is_blank(&self) -> bool {
        self.item_type.is_none()
    }

    /// Whether both stem from one registration of a sign, and have one type.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sign, &other.sign)
            && other.item_type.is_some_and(|other| self.has_type(TypeTag(other)))
    }

    pub fn has_type(&self, tag: TypeTag) -> bool {
        self.address == tag.0.0 as usize || self.item_type.is_some_and(|own| own.id() == tag.0.id())
    }

    #[inline(always)]
    pub fn is(&self, sign: &str, tag: TypeTag) -> bool {
        (self.address == tag.0.0 as usize || self.has_type(tag)) && *self.sign == *sign
    }
}
