//! The traits that a shared item has been upcast to.
//!
//! Rust cannot turn an erased item into a trait object. So `upcast!`, which sees both the class and
//! the trait, leaves a *view* with the item: a weak handle of that trait.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::mem::ManuallyDrop;

use super::node::Marker;
use crate::engine::census::Census;
use crate::engine::item_type::TypeTag;
use crate::engine::kind::{Kind, LanePtr, SharedKind};
use crate::engine::lane::Lane;
use crate::engine::settings;
use crate::engine::visit::Visit;
use crate::panics::Panics;

/// A list that only grows, so that a view can be read without a borrow. Most items have at most one
/// view, so the first link is part of the marker, and is empty until the first upcast.
#[derive(Default)]
pub struct Views {
    tag: Cell<u64>,
    handle: OnceCell<Box<dyn Any>>,
    next: OnceCell<Box<Views>>,
}

impl Views {
    #[inline]
    fn find(&self, tag: TypeTag) -> Option<&Self> {
        if self.tag.get() == tag.0 { Some(self) } else { self.find_later(tag) }
    }

    #[cold]
    fn find_later(&self, tag: TypeTag) -> Option<&Self> {
        self.next.get()?.find(tag)
    }

    fn add(&self, tag: TypeTag, handle: Box<dyn Any>) {
        match self.handle.set(handle) {
            Ok(()) => self.tag.set(tag.0),
            Err(handle) => self.next.get_or_init(Box::default).add(tag, handle),
        }
    }
}

impl Marker {
    #[inline]
    pub fn has_view(&self, tag: TypeTag) -> bool {
        self.views.find(tag).is_some()
    }

    #[inline]
    pub fn view(&self, tag: TypeTag) -> Option<&dyn Any> {
        self.views.find(tag)?.handle.get().map(|handle| &**handle)
    }

    /// Makes the item's lane a member of the families of the item's traits.
    pub(super) fn tell_views_to(&self, lane: &Lane<SharedKind>) {
        let views =
            std::iter::successors(Some(&self.views), |view| view.next.get().map(|it| &**it));
        for tag in
            views.filter(|view| view.handle.get().is_some()).map(|view| TypeTag(view.tag.get()))
        {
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
    marker.views.add(tag, handle);
    if let Some(lane) = marker.lane() {
        marker.tell_views_to(&lane);
        if !marker.is_live() {
            lane.notes().censuses.iter_mut().for_each(Census::forget);
            apply_settings_of_trait(marker, &lane, tag);
        }
    }
}

/// Gives an idle item the recover hook, the weight and the cap of a trait that is new to it.
fn apply_settings_of_trait(marker: &Marker, lane: &LanePtr<SharedKind>, tag: TypeTag) {
    let Some(sign) = lane.sign() else { return };
    let Some(of_trait) = SharedKind::read(|table| table.find(&sign, tag)).flatten() else { return };
    Panics::defer(|panics| {
        // An item whose hooks wait for a borrow, or are running, gets the trait's along with those.
        if let Some(owed) = of_trait.hooks().filter(|_| marker.pending.is_clear()) {
            let place = lane.stock.enter().items().iter().rposition(|item| marker.is_of(item));
            if let Some(at) = place {
                let visit = Visit::start(lane, &mut lane.lock(), at..at + 1);
                settings::run_late(&owed, visit, panics);
            }
        }
        settings::apply_cap_of_trait(&of_trait, &sign, panics);
    });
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
                    marker.views.add(tag, handle);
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
