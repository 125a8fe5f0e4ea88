//! Telling whether two handles are to the same shared item.

use std::ops::Deref;
use std::rc::Rc;

use super::shared::Shared;
use super::weak::WeakShared;

impl<T: ?Sized> Shared<T> {
    /// Whether `other`, a [`Shared`] or a [`WeakShared`] of any type, is to the same item.
    ///
    /// ```
    /// use laya_pool::{Shared, upcast};
    ///
    /// let item = Shared::new(5_u8);
    /// assert!(upcast!(item.clone() => dyn std::fmt::Debug).is(&item));
    /// assert!(item.is(&item.downgrade()));
    /// assert!(!Shared::new(5_u8).is(&item));
    /// ```
    #[expect(private_bounds, reason = "only the crate's handles have an identity")]
    pub fn is(&self, other: &(impl Identity + ?Sized)) -> bool {
        Identity::address(self) == other.address()
    }
}

#[diagnostic::on_unimplemented(message = "`{Self}` is not a `Shared` or a `WeakShared`")]
trait Identity {
    fn address(&self) -> Option<usize>;
}

impl<T: ?Sized> Identity for Shared<T> {
    fn address(&self) -> Option<usize> {
        Some(Rc::as_ptr(&self.0).addr())
    }
}

impl<T: ?Sized> Identity for WeakShared<T> {
    fn address(&self) -> Option<usize> {
        WeakShared::address(self)
    }
}

/// A generic argument is not dereferenced by itself, as in `list.iter().find(|it| node.is(it))`.
#[diagnostic::do_not_recommend]
impl<P: Deref<Target: Identity>> Identity for P {
    fn address(&self) -> Option<usize> {
        P::Target::address(self)
    }
}
