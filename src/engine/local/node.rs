//! The allocation behind a shared item: its marker, and its value.

use std::cell::RefCell;
use std::panic::Location;

use super::marker::{AnyNode, Marker};
use crate::engine::util::ItemType;

/// The `upcast!` macro coerces a pointer to this.
#[doc(hidden)]
#[repr(C)]
pub struct Node<T: ?Sized> {
    pub(crate) marker: Marker,
    pub(crate) value: RefCell<T>,
}

impl<T: ?Sized> Node<T> {
    /// Tells whether the item is free of borrows, and has no hook waiting.
    #[inline]
    pub(crate) fn is_ready(&self) -> bool {
        self.value.try_borrow_mut().is_ok() && !self.marker.owes_hooks.get()
    }

    /// Called before each borrow, so that a debug build can say where a conflicting one began.
    #[inline]
    pub(crate) fn note_borrow(&self, _at: Option<&'static Location<'static>>) {
        #[cfg(debug_assertions)]
        if self.value.try_borrow_mut().is_ok() {
            self.marker.borrowed_at.set(_at);
        }
    }
}

impl<T: 'static> AnyNode for Node<T> {
    #[inline]
    fn marker(&self) -> &Marker {
        &self.marker
    }

    fn class(&self) -> ItemType {
        ItemType::of::<T>()
    }

    fn value_size(&self) -> usize {
        size_of::<T>()
    }

    #[inline]
    fn is_borrowed(&self) -> bool {
        self.value.try_borrow_mut().is_err()
    }

    #[inline]
    fn is_ready(&self) -> bool {
        Node::is_ready(self)
    }
}
