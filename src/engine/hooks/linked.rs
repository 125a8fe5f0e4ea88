//! The ways into the code that runs hooks.

use super::verdict::Verdict;
use crate::engine::marked::{InUse, Marked};
use crate::engine::registry::{Home, Key, Ticket, Ticketed};
use crate::engine::storage::Item;
use crate::engine::util::ItemType;
use crate::panics::Panics;
use crate::stats::Recovered;

/// Only a builder names these functions, so a program that builds no pool links none of them.
#[expect(clippy::type_complexity, reason = "each is the signature of its namesake")]
pub struct Linked<H: Marked> {
    pub hand_out: fn(Found<H>, Option<&mut SetUp<'_, H>>) -> Option<InUse<H>>,
    pub judge: fn(H::Rules, JudgedFor<'_, H>, Ticket<H>, H::Item) -> Recovered,
    pub on_destroy: fn(&H::Rules, &mut H::Item),
    pub catch_up:
        fn(&H::Rules, Option<&H::Rules>, &mut H::Item, Verdict, Past, &mut Panics) -> Verdict,
    /// Passes on the hooks of a trait's pool to the new, empty pool of a class.
    pub inherit: fn(&H::Ptr),
    /// The same for a class that has just got the trait, and may have idle items. This runs user code.
    pub spread: fn(&H::Ptr, &mut Panics),
}

impl<H: Marked> Clone for Linked<H> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

/// Prepares the item of a take, before its take hook.
pub struct SetUp<'a, H: Home> {
    pub run: &'a mut dyn FnMut(&mut Item<H>),
    pub runs: Runs,
}

/// Whether a set-up can run on the next item too, if a take hook discards the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    /// The take panics then.
    Once,
    /// The take goes on.
    OnEachItem,
}

/// The pool whose rules judge an item.
pub enum JudgedFor<'a, H: Home> {
    /// The one that the item's ticket names, which holds this type.
    Origin(ItemType),
    Key(&'a Key<'a, H>),
    Removed,
}

/// An item that has yet to meet the hooks and to begin its life.
pub struct Found<H: Home> {
    pub ticketed: Ticketed<H>,
    pub loan: Option<H::Rules>,
    pub from: Came,
}

pub enum Came {
    /// If `keep_if` refuses the item, a peak that it has set must be undone.
    FromPool {
        has_set_peak: bool,
    },
    FromFactory,
}

/// Whether any take has had an item. One that none has is owed no recover hook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Past {
    Used,
    NeverUsed,
}
