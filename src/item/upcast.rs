//! Turning an item into a trait object, which stable Rust does for `Box` and `Rc` only.

use std::ops::Deref;
use std::rc::{Rc, Weak};

use super::class::Class;
use super::pooled::Pooled;
use super::shared::Shared;
use super::shared_type::Casts;
use super::trait_casts;
use super::weak::{Lease, WeakShared};
use crate::engine::local::{AnyNode, Node};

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
        $crate::__private::Upcast::<$target>::upcast(
            $item,
            |pointer| pointer,
            |source| source.casts(),
        )
    };
}

/// The type that an upcast starts from. Generic code cannot tell whether that is a class or a trait, but
/// the macro can: for a class it finds the `casts` below, and for a trait the one behind `Deref`.
#[doc(hidden)]
pub struct UpcastFrom<T: ?Sized>(Casts<T>);

impl<T: 'static> UpcastFrom<T> {
    pub fn casts(&self) -> Casts<T> {
        Casts::OF_CLASS
    }
}

impl<T: ?Sized + 'static> Casts<T> {
    #[doc(hidden)]
    pub fn casts(&self) -> Self {
        Self::OF_TRAIT
    }
}

impl<T: ?Sized> Deref for UpcastFrom<T> {
    type Target = Casts<T>;

    fn deref(&self) -> &Casts<T> {
        &self.0
    }
}

/// The macro's closures are where the compiler sees both types. The first coerces the pointer.
#[doc(hidden)]
pub trait Upcast<U: ?Sized> {
    type Value: ?Sized;
    type From;
    type To;
    type Output;

    fn upcast(
        item: Self,
        coerce: impl Fn(Self::From) -> Self::To + Copy + 'static,
        casts: impl Fn(UpcastFrom<Self::Value>) -> Casts<Self::Value> + Copy + 'static,
    ) -> Self::Output;
}

impl<T: ?Sized, U: ?Sized + Class> Upcast<U> for Pooled<T> {
    type Value = ();
    type From = Box<T>;
    type To = Box<U>;
    type Output = Pooled<U>;

    fn upcast(
        item: Self,
        coerce: impl Fn(Box<T>) -> Box<U>,
        _: impl Fn(UpcastFrom<()>) -> Casts<()>,
    ) -> Pooled<U> {
        Pooled { ticket: item.ticket, value: coerce(item.value), loan: item.loan }
    }
}

/// Makes a handle of the type that an upcast starts from.
#[inline]
fn to_source<T: ?Sized + 'static>(
    item: Rc<dyn AnyNode>,
    casts: impl Fn(UpcastFrom<T>) -> Casts<T>,
) -> Rc<Node<T>> {
    (casts(UpcastFrom(Casts::OF_TRAIT)).to_node)(item, None)
}

impl<T: ?Sized + 'static, U: ?Sized + 'static> Upcast<U> for Shared<T> {
    type Value = T;
    type From = Rc<Node<T>>;
    type To = Rc<Node<U>>;
    type Output = Shared<U>;

    fn upcast(
        item: Self,
        coerce: impl Fn(Self::From) -> Self::To + Copy + 'static,
        casts: impl Fn(UpcastFrom<T>) -> Casts<T> + Copy + 'static,
    ) -> Shared<U> {
        let item = Shared(coerce(item.0));
        trait_casts::learn::<T, U>(Some(&item.0), move |item| coerce(to_source(item, casts)));
        item
    }
}

impl<T: ?Sized + 'static, U: ?Sized + 'static> Upcast<U> for WeakShared<T> {
    type Value = T;
    type From = Weak<Node<T>>;
    type To = Weak<Node<U>>;
    type Output = WeakShared<U>;

    fn upcast(
        item: Self,
        coerce: impl Fn(Self::From) -> Self::To + Copy + 'static,
        casts: impl Fn(UpcastFrom<T>) -> Casts<T> + Copy + 'static,
    ) -> WeakShared<U> {
        let weak = WeakShared(item.0.map(coerce));
        if let Some(link) = &weak.0 {
            let cast = move |item| {
                let node = to_source(item, casts);
                coerce(Rc::downgrade(&node)).upgrade().expect("the node is still held")
            };
            trait_casts::learn::<T, U>(link.upgrade().as_deref(), cast);
        }
        weak
    }
}

impl<T: ?Sized + 'static, U: ?Sized + 'static> Upcast<U> for Lease<T> {
    type Value = T;
    type From = Weak<Node<T>>;
    type To = Weak<Node<U>>;
    type Output = Lease<U>;

    fn upcast(
        lease: Self,
        coerce: impl Fn(Self::From) -> Self::To + Copy + 'static,
        casts: impl Fn(UpcastFrom<T>) -> Casts<T> + Copy + 'static,
    ) -> Lease<U> {
        Lease { item: WeakShared::upcast(lease.item, coerce, casts), life: lease.life }
    }
}
