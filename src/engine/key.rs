//! The ways to name a lane, and the check that a lane is the one named.

use std::borrow::Cow;

use super::lane::Lane;
use super::shard::Shard;
use super::{Config, Hooks, ItemType, Kind, LanePtr, TypeTag, class_names, text};

/// Where a take or a recover goes.
pub enum To<'a, K: Kind> {
    Sign(&'a str),
    /// A sign that must not be registered by being asked for.
    KnownSign(&'a str),
    /// The class's own sign.
    Class,
    /// A typed pool's sign, with its settings or newer ones installed.
    Pool(&'a Config<K>),
    /// A lane that a ticket or a hold keeps from being reused.
    Lane(&'a LanePtr<K>),
    /// The sign that a recovered item came from.
    Origin,
    OriginOrClass,
    /// The origin of an item that has none.
    Nowhere,
}

impl<K: Kind> Clone for To<'_, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: Kind> Copy for To<'_, K> {}

impl<'a, K: Kind> To<'a, K> {
    /// Whether this names `lane`. The caller has locked `shard`, so the answer stays true.
    #[inline(always)]
    pub fn matches(&self, tag: TypeTag, lane: &Lane<K>, shard: &Shard<K>) -> bool {
        match *self {
            Self::Sign(sign) | Self::KnownSign(sign) => shard.name.is(sign, tag),
            Self::Class => shard.name.has_type(tag) && lane.class_epoch() == class_names::epoch(),
            Self::Pool(config) => config.rules(lane) || config.was_replaced_in(lane, shard),
            Self::Lane(own) => own.address() == lane.address() && lane.is_open(),
            // Coercion can change an item's type, so that it no longer suits its own lane.
            Self::Origin | Self::OriginOrClass => shard.name.has_type(tag),
            Self::Nowhere => false,
        }
    }

    /// Whether a thread keeps hints on where this leads.
    #[inline(always)]
    pub fn is_hinted(self) -> bool {
        matches!(self, Self::Sign(_) | Self::KnownSign(_) | Self::Class | Self::Pool(_))
    }

    /// Gets a shard's hooks out from under its lock. A typed pool that installed them has its own
    /// copy, which spares the reference count.
    #[inline(always)]
    pub fn fetch(self, lane: &Lane<K>, hooks: &Hooks<K>) -> Cow<'a, Hooks<K>> {
        match self {
            Self::Pool(config @ Config { hooks: Some(own), .. }) if config.rules(lane) => {
                Cow::Borrowed(own)
            }
            _ => Cow::Owned(hooks.clone()),
        }
    }

    /// For a literal sign this is a constant.
    #[inline(always)]
    pub fn hash(&self, tag: TypeTag) -> u64 {
        match *self {
            Self::Sign(sign) | Self::KnownSign(sign) => text::hash(sign, tag.seed()),
            Self::Pool(config) => config.hash,
            _ => text::hash("", !tag.seed()),
        }
    }
}

/// A [`To`] with the type of the items, which together name one lane.
pub struct Key<'a, K: Kind> {
    pub to: To<'a, K>,
    pub item_type: ItemType,
    pub tag: TypeTag,
}

impl<'a, K: Kind> Key<'a, K> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(to: To<'a, K>, item_type: ItemType) -> Self {
        Self { to, item_type, tag: TypeTag::of(item_type) }
    }

    /// The same type, elsewhere.
    #[inline]
    pub fn at<'b>(&self, to: To<'b, K>) -> Key<'b, K> {
        Key { to, item_type: self.item_type, tag: self.tag }
    }
}
