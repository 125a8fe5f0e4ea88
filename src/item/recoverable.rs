//! Everything that `recover` accepts.

use super::{Class, Guard, Item, KindOf, Lease, Pooled, Shared, WeakShared};
use crate::engine::{Dead, Kind, To};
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
pub trait Recoverable: IntoItem<Self::Item> {
    /// The handle that this stands for: a [`Pooled<T>`] or a [`Shared<T>`].
    type Item: Item;
}

pub(crate) trait IntoItem<I> {
    fn into_item(self) -> Result<I, Dead>;
}

/// Recovers anything that `recover` accepts.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn recover<R: Recoverable>(to: &To<'_, KindOf<R::Item>>, handle: R) -> Recovered {
    match handle.into_item() {
        Ok(item) => item.recover_to(to),
        Err(dead) => KindOf::<R::Item>::ignore(*to, dead),
    }
}

macro_rules! recoverable {
    ($($bound:tt: $from:ty => $item:ident, |$this:ident| $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: ?Sized + $bound> Recoverable for $from {
            type Item = $item<T>;
        }

        impl<T: ?Sized + $bound> IntoItem<$item<T>> for $from {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn into_item(self) -> Result<$item<T>, Dead> {
                let $this = self;
                $convert
            }
        }
    )*};
}

recoverable! {
    Class: Pooled<T> => Pooled, |item| Ok(item);
    Class: Guard<T> => Pooled, |guard| Ok(Guard::into_pooled(guard));
    Class: Box<T> => Pooled, |value| Ok(value.into());
    'static: Shared<T> => Shared, |item| Ok(item);
    'static: &Shared<T> => Shared, |item| Ok(item.clone());
    'static: &WeakShared<T> => Shared, |weak| weak.upgrade().ok_or_else(|| weak.dead());
    'static: &Lease<T> => Shared, |lease| lease.get().ok_or_else(|| lease.item.dead());
}
