//! Everything that `recover` accepts.

use super::class::Class;
use super::guard::Guard;
use super::handle::Item;
use super::pooled::Pooled;
use super::shared::Shared;
use super::weak::{Lease, WeakShared};
use crate::engine::lifecycle::Destination;
use crate::engine::local::ignore;
use crate::engine::util::ItemType;
use crate::stats::Recovered;

/// What [`recover`](crate::recover()) accepts. It cannot be implemented elsewhere.
///
/// | kind | accepted |
/// |---|---|
/// | owned | [`Pooled<T>`], [`Guard<T>`], `Box<T>` |
/// | shared | [`Shared<T>`], `&Shared<T>`, [`&WeakShared<T>`](WeakShared), [`&Lease<T>`](Lease) |
///
/// A bare value must be boxed first:
///
/// ```compile_fail,E0277
/// laya_pool::recover("score", 5);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be recovered as it is",
    label = "pass the item's handle, such as `&self.me`, or box a new value: `Box::new(…)`",
    note = "a node that recovers itself keeps `me: WeakShared<Self>`, sets it in `Construct::construct`, and passes `&self.me`",
    note = "a pool takes `Pooled<T>`, `Guard<T>` and `Box<T>` where `T: Send`, and `Shared<T>`, `&Shared<T>`, `&WeakShared<T>` and `&Lease<T>`"
)]
#[expect(private_bounds, reason = "they seal the trait")]
pub trait Recoverable: AnyHandle<Self::Item> {
    /// The handle that this stands for: a [`Pooled<T>`] or a [`Shared<T>`].
    type Item: Item;
}

pub(crate) trait AnyHandle<I: Item> {
    fn recover_at(self, to: Destination<'_>) -> Recovered;

    /// The item, unless the handle is dead. It panics for a weak handle that was never set.
    fn into_item(self) -> Option<I>;

    /// The same, without the panic.
    fn peek(self) -> Option<I>
    where
        Self: Sized,
    {
        self.into_item()
    }
}

/// The handles that always lead to an item.
macro_rules! strong {
    ($($bound:tt: $from:ty => $item:ident, |$this:ident| $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: ?Sized + $bound> Recoverable for $from {
            type Item = $item<T>;
        }

        impl<T: ?Sized + $bound> AnyHandle<$item<T>> for $from {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn recover_at(self, to: Destination<'_>) -> Recovered {
                let $this = self;
                $convert.recover_to(to)
            }

            fn into_item(self) -> Option<$item<T>> {
                let $this = self;
                Some($convert)
            }
        }
    )*};
}

strong! {
    Class: Pooled<T> => Pooled, |item| item;
    Class: Guard<T> => Pooled, |guard| Guard::into_pooled(guard);
    Class: Box<T> => Pooled, |value| Pooled::<T>::from(value);
    'static: Shared<T> => Shared, |item| item;
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + 'static> Recoverable for &Shared<T> {
    type Item = Shared<T>;
}

impl<T: ?Sized + 'static> AnyHandle<Shared<T>> for &Shared<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn recover_at(self, to: Destination<'_>) -> Recovered {
        self.marker().recover(to)
    }

    fn into_item(self) -> Option<Shared<T>> {
        Some(self.clone())
    }
}

macro_rules! weak {
    ($($from:ty: $to_recover:path, $peek:path;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: ?Sized + 'static> Recoverable for $from {
            type Item = Shared<T>;
        }

        impl<T: ?Sized + 'static> AnyHandle<Shared<T>> for $from {
            #[inline]
            #[track_caller]
            fn recover_at(self, to: Destination<'_>) -> Recovered {
                match self.into_item() {
                    Some(item) => item.recover_to(to),
                    None => ignore(to, ItemType::of::<T>(), None),
                }
            }

            #[inline]
            #[track_caller]
            fn into_item(self) -> Option<Shared<T>> {
                $to_recover(self)
            }

            fn peek(self) -> Option<Shared<T>> {
                $peek(self)
            }
        }
    )*};
}

weak! {
    &WeakShared<T>: WeakShared::upgrade_to_recover, WeakShared::upgrade;
    &Lease<T>: Lease::get, Lease::get;
}
