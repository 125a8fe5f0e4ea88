//! Turning an item into a trait object, which stable Rust does for `Box` and `Rc` only.

use std::rc::{Rc, Weak};

use super::{Class, Lease, Pooled, Shared, WeakShared, cast};
use crate::engine::{ItemType, Marker, Node, note_upcast};

/// Turns a [`Pooled`], [`Shared`], [`WeakShared`] or [`Lease`] into one of a trait object.
///
/// For an owned item the trait must have [`Class`] as a supertrait; for a shared one any trait will
/// do. The item can still be taken as its own type, and `downcast` goes back to that. From then on a
/// shared item can also be [taken as the trait](crate::SharedType). If it is idle, it gets the recover
/// hook and the cap that its sign has for the trait.
///
/// ```
/// use laya_pool::shared::*;
/// use std::fmt::Display;
///
/// let label: Shared<dyn Display> = upcast!(Shared::new(5_u8) => dyn Display);
/// recover("label", label);
/// assert_eq!(*get_item::<u8>("label").unwrap().borrow(), 5);
/// ```
///
/// It works on `me` inside [`Construct::construct`](crate::Construct::construct) too, so a base
/// struct can hold a `WeakShared<dyn Node>`. The [porting guide](crate::guide::porting) shows how.
#[macro_export]
macro_rules! upcast {
    ($item:expr => $target:ty) => {
        $crate::__private::Upcast::<$target>::upcast($item, |pointer| pointer)
    };
}

/// The macro's closure is where the compiler sees both types, and coerces the pointer.
#[doc(hidden)]
pub trait Upcast<U: ?Sized> {
    type From;
    type To;
    type Output;

    fn upcast(item: Self, coerce: fn(Self::From) -> Self::To) -> Self::Output;
}

impl<T: ?Sized, U: ?Sized + Class> Upcast<U> for Pooled<T> {
    type From = Box<T>;
    type To = Box<U>;
    type Output = Pooled<U>;

    fn upcast(item: Self, coerce: fn(Box<T>) -> Box<U>) -> Pooled<U> {
        Pooled { ticket: item.ticket, value: coerce(item.value) }
    }
}

impl<T: ?Sized, U: ?Sized + 'static> Upcast<U> for Shared<T> {
    type From = Rc<Node<T>>;
    type To = Rc<Node<U>>;
    type Output = Shared<U>;

    fn upcast(item: Self, coerce: fn(Rc<Node<T>>) -> Rc<Node<U>>) -> Shared<U> {
        let item = Shared(coerce(item.0));
        keep_view(Some(item.marker()), || Rc::downgrade(&item.0));
        item
    }
}

impl<T: ?Sized, U: ?Sized + 'static> Upcast<U> for WeakShared<T> {
    type From = Weak<Node<T>>;
    type To = Weak<Node<U>>;
    type Output = WeakShared<U>;

    fn upcast(item: Self, coerce: fn(Self::From) -> Self::To) -> WeakShared<U> {
        let weak = WeakShared(item.0.map(coerce));
        if let Some(view) = &weak.0 {
            keep_view(weak.upgrade().as_ref().map(Shared::marker), || Weak::clone(view));
        }
        weak
    }
}

impl<T: ?Sized, U: ?Sized + 'static> Upcast<U> for Lease<T> {
    type From = Weak<Node<T>>;
    type To = Weak<Node<U>>;
    type Output = Lease<U>;

    fn upcast(lease: Self, coerce: fn(Self::From) -> Self::To) -> Lease<U> {
        Lease { item: WeakShared::upcast(lease.item, coerce), life: lease.life }
    }
}

/// Notes that an item can be seen as a `U`. It has no marker while it is being made, or once dropped.
#[inline]
fn keep_view<U: ?Sized + 'static>(marker: Option<&Marker>, view: impl FnOnce() -> Weak<Node<U>>) {
    let of_trait = ItemType::of::<U>();
    if of_trait.is_trait() && marker.is_none_or(|marker| !marker.has_view(of_trait.tag())) {
        let view = view();
        note_upcast(marker, view.as_ptr().addr(), of_trait.tag(), cast::erase_view(Box::new(view)));
    }
}
