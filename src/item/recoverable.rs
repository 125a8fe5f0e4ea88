//! Everything that `recover` accepts.

use super::{Class, Item, Lease, Pooled, Shared, WeakShared};
use crate::registry::ItemType;

/// What [`recover`](crate::recover()) accepts. It cannot be implemented elsewhere.
///
/// | kind | accepted |
/// |---|---|
/// | owned | [`Pooled<T>`], `Box<T>` |
/// | shared | [`Shared<T>`], `&Shared<T>`, [`&WeakShared<T>`](WeakShared), [`&Lease<T>`](Lease) |
///
/// A bare value must be boxed first:
///
/// ```compile_fail,E0277
/// laya_pool::recover("score", 5);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be recovered as it is",
    label = "box it: `Box::new(…)`",
    note = "a pool takes `Pooled<T>` and `Box<T>` where `T: Send`, and `Shared<T>`, `&Shared<T>`, `&WeakShared<T>` and `&Lease<T>`"
)]
pub trait Recoverable: IntoItem {}

pub trait IntoItem {
    type Item: Item;

    /// A dead handle gives only the type that it had.
    fn into_item(self) -> Result<Self::Item, ItemType>;
}

macro_rules! recoverable {
    ($($bound:tt: $from:ty => $item:ident, |$this:ident| $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: ?Sized + $bound> Recoverable for $from {}

        impl<T: ?Sized + $bound> IntoItem for $from {
            type Item = $item<T>;

            #[inline(always)]
            fn into_item(self) -> Result<$item<T>, ItemType> {
                let $this = self;
                $convert
            }
        }
    )*};
}

recoverable! {
    Class: Pooled<T> => Pooled, |item| Ok(item);
    Class: Box<T> => Pooled, |value| Ok(value.into());
    'static: Shared<T> => Shared, |item| Ok(item);
    'static: &Shared<T> => Shared, |item| Ok(item.clone());
    'static: &WeakShared<T> => Shared, |weak| weak.upgrade().ok_or(ItemType::of::<T>());
    'static: &Lease<T> => Shared, |lease| lease.get().ok_or(ItemType::of::<T>());
}
