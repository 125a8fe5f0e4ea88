//! All that the lifecycle needs of a kind of item, and the calls that each kind has a compiled copy of.

use super::kinds::AnyKind;
use super::upcasts::Upcasts;
use crate::engine::hooks::{Hooked, SetUp};
use crate::engine::marked::{InUse, Marked};
use crate::engine::registry::{Key, Ticket, Ticketed};
use crate::engine::storage::{Item, Label};
use crate::engine::util::{Caller, ItemType};
use crate::stats::Recovered;

pub trait ItemKind: Hooked + Upcasts {
    fn calls() -> &'static Calls<Self>;
}

/// Where a free function or a guard recovers an item to.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Sign(&'a str),
    /// The pool that the item came from.
    Origin,
    /// The same, or else its class's own.
    OriginOrClass,
}

impl Destination<'_> {
    /// Tells whether that is the pool which the item came from, and which has this label.
    #[inline]
    pub fn is_origin(self, label: &Label) -> bool {
        match self {
            Self::Sign(sign) => label.name.is(sign),
            Self::Origin | Self::OriginOrClass => label.is_open(),
        }
    }
}

/// Makes the item for a miss, or fails.
pub type Make<'a, H> = Option<&'a mut dyn FnMut() -> Option<Item<H>>>;

/// What the take's shortcut has done.
pub enum Popped<H: Marked> {
    /// The item needs no hook. Its life is to begin, unless it is borrowed.
    Plain(H::Item, Ticket<H>, Option<H::Rules>),
    Hooked(InUse<H>),
    Nothing,
}

/// Rust compiles a generic function again in each crate that calls it, but one in a static table only here.
/// That keeps a game's build quick, and leaves no pointer into a library that the game may unload.
#[expect(clippy::type_complexity, reason = "each is the signature of its namesake in this layer")]
pub struct Calls<H: Marked> {
    pub any: AnyKind,
    pub look_up: fn(&str, ItemType) -> Option<H::Ptr>,
    pub look_up_known: fn(&str, ItemType) -> Option<H::Ptr>,
    pub look_up_class: fn(ItemType) -> Option<H::Ptr>,
    /// Only a debug build calls this, since it can be optimised even when the user's crate is not.
    #[cfg(debug_assertions)]
    pub pop_by_sign: fn(&str, ItemType) -> Popped<H>,
    pub take: fn(&Key<'_, H>, Make<'_, H>, Option<&mut SetUp<'_, H>>, Caller) -> Option<InUse<H>>,
    pub recover: fn(&Destination<'_>, ItemType, Ticketed<H>) -> Recovered,
}
