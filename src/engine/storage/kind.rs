//! What a pool needs to know of the kind of item that it holds, and of its hooks.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};

use super::label::Label;

/// A kind of item, which is owned or shared.
pub trait Kind: Sized + 'static {
    /// An item whose type has been erased.
    type Item: 'static;
    /// A pool's hooks, which this layer only keeps.
    type Hooks;
    /// A counted pointer to a pool's rules.
    type Rules: Clone + Deref<Target = Rules<Self>> + From<Rules<Self>> + 'static;
    /// The cheapest pointer that keeps a pool's memory alive.
    type Ptr: Clone + Deref + 'static;
    /// What a pool needs in order to hand out its items as a trait.
    type Class: Default;

    const IS_SHARED: bool;

    /// Returns the size of the item's own value, in bytes.
    fn size(item: &Self::Item) -> usize;
}

pub type Item<K> = <K as Kind>::Item;

/// The hooks of one pool, with all that a caller must know to run them without that pool's lock.
pub struct Rules<K: Kind> {
    pub hooks: K::Hooks,
    pub duties: Duties,
    /// A copy of the pool's.
    pub label: Label,
    is_outdated: AtomicBool,
}

/// What there is to do for a take or a recover.
#[derive(Clone, Copy, Default)]
pub struct Duties {
    pub has_take_hook: bool,
    pub has_keep_if: bool,
    pub has_weigh: bool,
    /// Whether an item that enters needs a hook, a check, a weight or a look at its traits' caps.
    pub judges: bool,
}

impl Duties {
    #[inline]
    pub fn delay_a_take(self) -> bool {
        self.has_take_hook | self.has_keep_if
    }
}

impl<K: Kind> Rules<K> {
    pub fn new(hooks: K::Hooks, duties: Duties, label: Label) -> Self {
        Self { hooks, duties, label, is_outdated: AtomicBool::new(false) }
    }

    /// They are current until a build replaces them, or their sign is removed.
    #[inline]
    pub fn are_current(&self) -> bool {
        !self.is_outdated.load(Ordering::Acquire)
    }

    pub fn outdate(&self) {
        self.is_outdated.store(true, Ordering::Release);
    }

    #[inline]
    pub fn are(&self, other: Option<&K::Rules>) -> bool {
        other.is_some_and(|other| std::ptr::eq(self, &raw const **other))
    }
}
