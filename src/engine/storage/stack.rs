//! The part of a pool that a take or a recover needs when nothing unusual happens.

use std::ops::Deref;
use std::sync::Arc;

use crate::engine::util::{Name, Serial, TypeTag};

/// A kind of item, which is owned or shared.
pub trait Kind: Sized + 'static {
    /// An item whose type has been erased.
    type Item: 'static;
    /// A counted pointer to a pool's hooks.
    type Rules: Clone + 'static;
    /// The cheapest pointer that keeps a pool's memory alive.
    type Ptr: Clone + Deref + 'static;

    const IS_SHARED: bool;
}

/// Says which pool a stack belongs to, and whether a call must stop there for hooks.
#[derive(Clone)]
pub struct Label {
    pub tag: TypeTag,
    pub name: Name,
    /// Names the hooks that a take must run, if there are any. If they all come from one build, it is
    /// that build's serial.
    pub take_rules: Option<Serial>,
    /// The same for a recover.
    pub recover_rules: Option<Serial>,
    /// The same for all pools of one sign and kind, until that is removed.
    pub sign_id: Option<Serial>,
    /// If the sign is the class's own, the version of the class names in which that was found.
    pub class_names: Option<Serial>,
}

impl Label {
    /// The label of a pool that serves no sign. No way of naming a pool matches it.
    pub fn blank() -> Self {
        Self {
            tag: TypeTag::BLANK,
            name: Name::blank(),
            take_rules: None,
            recover_rules: None,
            sign_id: None,
            class_names: None,
        }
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

/// The fields that every call needs come first, so that they share a cache line with the lock.
#[repr(C)]
pub struct Stack<K: Kind> {
    /// The newest item is last.
    pub items: Vec<K::Item>,
    /// Items may be pushed up to this many without asking the pool.
    pub limit: u32,
    /// The most items that there have been since the last miss. Only the search for leaks reads it.
    pub high: u32,
    /// The fewest items that a pop has left, since the pool last looked.
    pub low: usize,
    /// The pops since the pool last looked.
    pub hits: u64,
    pub label: Label,
    /// They stay after a removal, for the items that are still in use.
    pub rules: Option<K::Rules>,
}

impl<K: Kind> Stack<K> {
    pub fn new() -> Self {
        Self {
            items: Vec::new(),
            limit: 0,
            high: 0,
            low: 0,
            hits: 0,
            label: Label::blank(),
            rules: None,
        }
    }

    /// Takes the newest item, which then counts as in use.
    #[inline]
    pub fn pop(&mut self) -> Option<K::Item> {
        let item = self.items.pop()?;
        self.low = self.low.min(self.items.len());
        self.hits += 1;
        Some(item)
    }

    /// Returns the rules, if they have anything to do for a take.
    #[inline]
    pub fn rules_for_take(&self) -> Option<K::Rules> {
        self.label.take_rules.and_then(|_| self.rules.clone())
    }

    /// Returns the rules, if they have anything to do for an item that enters, and are not those that
    /// `vetted_by` names.
    #[cold]
    pub fn rules_due(&self, vetted_by: Option<Serial>) -> Option<K::Rules> {
        let current = self.label.recover_rules;
        if current.is_some() && current != vetted_by { self.rules.clone() } else { None }
    }

    /// Tells whether an item that is in use may be pushed, and that would not allocate.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.items.len() < self.limit as usize && self.items.len() != self.items.capacity()
    }

    #[inline]
    pub fn push(&mut self, item: K::Item) {
        self.items.push(item);
        self.high = self.high.max(self.items.len() as u32);
    }
}
