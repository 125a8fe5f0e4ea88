//! Filing a shared item as a trait object, and not by its class.

use std::any::Any;
use std::cell::OnceCell;

use super::node::Marker;
use crate::engine::item_type::ItemType;
use crate::engine::kind::{Kind, SharedKind};
use crate::engine::registry::{Key, To};

/// The ways back from an item to the traits that it was filed as. Each is a weak handle of that
/// trait. None is ever dropped, since a hook that is owed may still need it.
#[derive(Default)]
pub struct Views(OnceCell<Box<(Box<dyn Any>, Views)>>);

impl Views {
    #[inline]
    fn find<V: 'static>(&self) -> Option<&V> {
        let (first, later) = &**self.0.get()?;
        first.downcast_ref().or_else(|| later.find())
    }
}

impl Marker {
    #[inline]
    pub fn view<V: 'static>(&self) -> Option<&V> {
        self.views.find()
    }

    pub fn add_view(&self, view: Box<dyn Any>) {
        let mut views = &self.views;
        while let Some(link) = views.0.get() {
            views = &link.1;
        }
        _ = views.0.set(Box::new((view, Views::default())));
    }

    fn has_sign(&self) -> bool {
        self.lane().is_some_and(|lane| lane.is_open())
    }

    /// Files a live item without a sign as a trait if that is asked for at `to`, and tells whether it did.
    pub fn try_to_file_as(
        &self,
        Key { to, item_type: trait_type, .. }: Key<'_, SharedKind>,
    ) -> bool {
        let is_joining = self.is_live() && !self.has_sign() && is_asked_for(trait_type, to);
        if is_joining {
            self.file_as(trait_type);
        }
        is_joining
    }

    /// Where a recover at `to` goes, when that is a typed pool of another type than the item's.
    #[cold]
    pub(super) fn aim<'a>(&self, to: To<'a, SharedKind>) -> To<'a, SharedKind> {
        match to {
            To::Pool(config) if self.key(to).tag != config.tag && self.has_sign() => {
                return To::Sign(&config.sign);
            }
            To::Pool(config) => self.file_as(config.item_type),
            _ => {}
        }
        to
    }

    /// A trait has no sign of its own, so an item that has lost its sign goes by its class again.
    #[inline]
    pub(super) fn file_as_class_unless_signed(&self) {
        if self.views.0.get().is_some() && !self.has_sign() {
            self.file_as(self.node().class());
        }
    }
}

/// Whether items of this type are taken, pre-warmed or configured at `to`.
pub fn is_asked_for(item_type: ItemType, to: To<'_, SharedKind>) -> bool {
    let To::Sign(sign) = to else { return matches!(to, To::Pool(_)) };
    SharedKind::read(|table| table.find(sign, item_type.tag()).is_some()) == Some(true)
        || SharedKind::early_misses(|all| all.notes(sign).any(|it| it.0.id() == item_type.id()))
            == Some(true)
}
