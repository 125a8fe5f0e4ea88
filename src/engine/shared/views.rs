//! The traits that a shared item has been upcast to.
//!
//! Rust cannot turn an erased item into a trait object. So `upcast!`, which sees both the class and
//! the trait, leaves a *view* with the item: a weak handle of that trait.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::mem::ManuallyDrop;

use super::node::Marker;
use crate::engine::census::Census;
use crate::engine::item_type::TypeTag;
use crate::engine::kind::SharedKind;
use crate::engine::lane::Lane;

/// A list that only grows, so that a view can be read without a borrow.
#[derive(Default)]
pub struct Views(OnceCell<Box<(TypeTag, Box<dyn Any>, Views)>>);

impl Marker {
    fn views(&self) -> impl Iterator<Item = &(TypeTag, Box<dyn Any>, Views)> {
        std::iter::successors(self.views.0.get(), |view| view.2.0.get()).map(|view| &**view)
    }

    #[inline]
    pub fn view(&self, tag: TypeTag) -> Option<&dyn Any> {
        let mut view = self.views.0.get()?;
        while view.0 != tag {
            view = view.2.0.get()?;
        }
        Some(&*view.1)
    }

    fn add_view(&self, tag: TypeTag, handle: Box<dyn Any>) {
        if self.view(tag).is_none() {
            let end = self.views().last().map_or(&self.views, |last| &last.2);
            _ = end.0.set(Box::new((tag, handle, Views::default())));
        }
    }

    /// Makes the item's lane a member of the families of the item's traits.
    pub(super) fn tell_views_to(&self, lane: &Lane<SharedKind>) {
        for &(tag, ..) in self.views() {
            let censuses = &mut lane.notes().censuses;
            if censuses.iter().all(|census| census.tag != tag) {
                censuses.push(Census::new(tag));
            }
        }
    }
}

/// An item can be upcast through its handle to itself while it is being made, and has no marker yet.
struct Nursery {
    /// The number of items that are being made, one inside the making of another.
    births: usize,
    /// Their views, each with the address of its item.
    views: Vec<(usize, TypeTag, Box<dyn Any>)>,
}

thread_local! {
    // It owns nothing between births, so it needs no destructor and works while the thread exits.
    static NURSERY: ManuallyDrop<RefCell<Nursery>> =
        const { ManuallyDrop::new(RefCell::new(Nursery { births: 0, views: Vec::new() })) };
}

/// Leaves a view with the item at `address`. Without a marker, that is being made or was dropped.
#[cold]
pub fn note_upcast(marker: Option<&Marker>, address: usize, tag: TypeTag, handle: Box<dyn Any>) {
    let Some(marker) = marker else {
        return NURSERY.with(|nursery| {
            let mut nursery = nursery.borrow_mut();
            if nursery.births > 0 {
                nursery.views.push((address, tag, handle));
            }
        });
    };
    marker.add_view(tag, handle);
    if let Some(lane) = marker.lane() {
        marker.tell_views_to(&lane);
        if !marker.is_live() {
            lane.notes().censuses.iter_mut().for_each(Census::forget);
        }
    }
}

/// It lives while an item's value is being made.
pub struct Birth(usize);

impl Birth {
    pub fn start() -> Self {
        NURSERY.with(|nursery| {
            let mut nursery = nursery.borrow_mut();
            nursery.births += 1;
            Self(nursery.views.len())
        })
    }

    /// Gives the item at `address` the views that it got meanwhile.
    pub fn end(self, address: usize, marker: &Marker) {
        NURSERY.with(|nursery| {
            let views = &mut nursery.borrow_mut().views;
            for at in (self.0..views.len()).rev() {
                if views[at].0 == address {
                    let (_, tag, handle) = views.remove(at);
                    marker.add_view(tag, handle);
                }
            }
        });
    }
}

impl Drop for Birth {
    fn drop(&mut self) {
        NURSERY.with(|nursery| {
            let mut nursery = nursery.borrow_mut();
            nursery.births -= 1;
            if nursery.births == 0 {
                nursery.views = Vec::new();
            }
        });
    }
}
