//! What the lifecycle asks in order to take items as a trait.

use crate::engine::registry::Home;
use crate::engine::util::{ItemType, TypeTag};

/// Only shared items are taken as traits. The bodies here are for owned items, which use none of it.
pub trait Upcasts: Home {
    /// Returns the class of an item that may have been made as a trait.
    fn class(_item: &Self::Item) -> Option<ItemType> {
        None
    }

    /// Returns what a new pool keeps of its class.
    fn record(_class: TypeTag) -> Self::Class {
        Self::Class::default()
    }

    /// Lets the record of one class, or of each, end with its last item and pool.
    fn release_classes(_only: Option<TypeTag>) {}

    /// Tells whether this thread has upcast an item of the class to the trait.
    fn has_cast(_class: TypeTag, _of_trait: TypeTag) -> bool {
        false
    }

    /// A *stamp* is larger the later an item entered a pool. It orders the items of different classes.
    fn stamp(_item: &Self::Item) -> u64 {
        0
    }

    /// Gives an item that is about to enter a pool the newest stamp.
    #[inline]
    fn restamp(_item: &Self::Item) {}

    /// Given a trait's pool, finds the class that has the last recovered item which `is_ready` accepts.
    /// If none has such an item, it gives any.
    #[inline]
    fn newest_class(
        _of_trait: &Self::Ptr,
        _is_ready: fn(&Self::Item) -> bool,
    ) -> Option<Self::Ptr> {
        None
    }
}
