//! Turning an item into a trait object, which stable Rust does for `Box` and `Rc` only.

use std::rc::{Rc, Weak};

use super::casts;
use super::class::Class;
use super::pooled::Pooled;
use super::shared::Shared;
use super::weak::{Lease, WeakShared};
use crate::engine::local::Node;

/// Turns a [`Pooled`], [`Shared`], [`WeakShared`] or [`Lease`] into one of a trait object.
///
/// For an owned item the trait must have [`Class`] as a supertrait; for a shared one any trait will
/// do. The item can still be taken as its own type, and `downcast` goes back to that. From then on, this
/// thread can [take](crate::SharedType) all shared items of that class as the trait. They get the hooks
/// and the cap that their signs have for the trait, even those that are idle.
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

    fn upcast(item: Self, coerce: impl Fn(Self::From) -> Self::To + Copy + 'static)
    -> Self::Output;
}

impl<T: ?Sized, U: ?Sized + Class> Upcast<U> for Pooled<T> {
    type From = Box<T>;
    type To = Box<U>;
    type Output = Pooled<U>;

    fn upcast(item: Self, coerce: impl Fn(Box<T>) -> Box<U>) -> Pooled<U> {
        Pooled { ticket: item.ticket, value: coerce(item.value), loan: item.loan }
    }
}

impl<T: ?Sized + 'static, U: ?Sized + 'static> Upcast<U> for Shared<T> {
    type From = Rc<Node<T>>;
    type To = Rc<Node<U>>;
    type Output = Shared<U>;

    fn upcast(item: Self, coerce: impl Fn(Self::From) -> Self::To + Copy + 'static) -> Shared<U> {
        let item = Shared(coerce(item.0));
        casts::learn(Some(&item.0), coerce);
        item
    }
}

impl<T: ?Sized + 'static, U: ?Sized + 'static> Upcast<U> for WeakShared<T> {
    type From = Weak<Node<T>>;
    type To = Weak<Node<U>>;
    type Output = WeakShared<U>;

    fn upcast(
        item: Self,
        coerce: impl Fn(Self::From) -> Self::To + Copy + 'static,
    ) -> WeakShared<U> {
        let weak = WeakShared(item.0.map(coerce));
        if let Some(link) = &weak.0 {
            let upcast = move |node: Rc<Node<T>>| {
                coerce(Rc::downgrade(&node)).upgrade().expect("the node is still held")
            };
            casts::learn(link.upgrade().as_deref(), upcast);
        }
        weak
    }
}

impl<T: ?Sized + 'static, U: ?Sized + 'static> Upcast<U> for Lease<T> {
    type From = Weak<Node<T>>;
    type To = Weak<Node<U>>;
    type Output = Lease<U>;

    fn upcast(lease: Self, coerce: impl Fn(Self::From) -> Self::To + Copy + 'static) -> Lease<U> {
        Lease { item: WeakShared::upcast(lease.item, coerce), life: lease.life }
    }
}
