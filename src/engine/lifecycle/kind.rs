//! All that the lifecycle needs of a kind of item, and the calls that each kind has a compiled copy of.

use super::hooks::{Hooks, SetUp};
use super::marked::{InUse, Marked};
use super::upcasts::Upcasts;
use crate::engine::registry::{Home, Key, Table, Ticket, Ticketed};
use crate::engine::storage::{Item, Label};
use crate::engine::util::{Caller, ItemType};
use crate::stats::Recovered;

pub trait ItemKind: Home<Hooks: Hooks<Self>> + Marked + Upcasts + Precompiled {}

impl<H: Home<Hooks: Hooks<H>> + Marked + Upcasts + Precompiled> ItemKind for H {}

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

/// An item that has left its pool, and has yet to meet the hooks and to begin its life.
pub struct Found<H: Home> {
    pub ticketed: Ticketed<H>,
    pub loan: Option<H::Rules>,
    /// If `keep_if` refuses the item, that peak must be undone.
    pub has_set_peak: bool,
}

/// What the take's shortcut has done.
pub enum Popped<H: Marked> {
    /// The item needs no hook. Its life is to begin, unless it is borrowed.
    Plain(H::Item, Ticket<H>, Option<H::Rules>),
    Hooked(InUse<H>),
    Nothing,
}

/// Rust compiles a generic function again in each crate that calls it, and one that a plain function
/// wraps only here. That keeps a game's build quick. Each of these wraps its namesake in this layer.
pub trait Precompiled: Marked {
    fn enlist();

    fn open(table: &mut Table<Self::Ptr>, sign: &str, item_type: ItemType) -> Self::Ptr;

    fn pop_by_sign(sign: &str, item_type: ItemType) -> Popped<Self>;

    fn hand_out(found: Found<Self>, set_up: Option<&mut SetUp<'_, Self>>) -> Option<InUse<Self>>;

    fn take(
        key: &Key<'_, Self>,
        make: Make<'_, Self>,
        set_up: Option<&mut SetUp<'_, Self>>,
        caller: Caller,
    ) -> Option<InUse<Self>>;

    fn recover(
        to: &Destination<'_>,
        item_type: ItemType,
        ticket: Ticket<Self>,
        item: Self::Item,
        loan: Option<Self::Rules>,
    ) -> Recovered;
}

/// Implements [`Precompiled`]. A release build inlines the shortcut. A debug build calls this crate's
/// copy, which can be optimised even when the user's crate is not.
macro_rules! precompile {
    ($kind:ty) => {
        const _: () = {
            use $crate::engine::lifecycle::*;
            use $crate::engine::registry::{Key, Table, Ticket};
            use $crate::engine::util::{Caller, ItemType, LastingType};
            use $crate::stats::Recovered;

            impl Precompiled for $kind {
                /// The pointers that it keeps must lead into this crate, and not into a caller's library.
                #[inline(never)]
                fn enlist() {
                    signs::enlist::<Self>();
                }

                fn open(
                    table: &mut Table<Self::Ptr>,
                    sign: &str,
                    item_type: ItemType,
                ) -> Self::Ptr {
                    signs::open::<Self>(table, sign, LastingType::of(item_type))
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn pop_by_sign(sign: &str, item_type: ItemType) -> Popped<Self> {
                    take::pop(&BySign(sign), item_type, None)
                }

                fn hand_out(
                    found: Found<Self>,
                    set_up: Option<&mut SetUp<'_, Self>>,
                ) -> Option<InUse<Self>> {
                    take::hand_out(found, set_up)
                }

                fn take(
                    key: &Key<'_, Self>,
                    make: Make<'_, Self>,
                    set_up: Option<&mut SetUp<'_, Self>>,
                    caller: Caller,
                ) -> Option<InUse<Self>> {
                    take::take(key, make, set_up, caller)
                }

                fn recover(
                    to: &Destination<'_>,
                    item_type: ItemType,
                    ticket: Ticket<Self>,
                    item: Self::Item,
                    loan: Option<Self::Rules>,
                ) -> Recovered {
                    recover::recover(to, item_type, ticket, item, loan)
                }
            }
        };
    };
}
pub(crate) use precompile;
