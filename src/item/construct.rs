//! Making a shared item.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::erase;
use super::shared::Shared;
use super::weak::WeakShared;
use crate::engine::local::{ClassRecord, Marker, Node};
use crate::engine::util::ItemType;

/// A type that [`shared::get_item_by_class`](crate::shared::get_item_by_class) can make.
///
/// Every `Default` type has it. Implement it for a type that keeps a handle to itself, and do not
/// derive `Default` there: that leaves the handle empty, and a recover through it panics.
///
/// ```
/// use laya_pool::shared::*;
///
/// struct Role { me: WeakShared<Role> }
/// impl Construct for Role {
///     fn construct(me: WeakShared<Self>) -> Self { Role { me } }
/// }
///
/// let role = get_item_by_class::<Role>("role");
/// recover("role", &role.borrow().me);
/// assert!(role.in_pool());
/// ```
#[diagnostic::on_unimplemented(
    message = "the pool does not know how to make a `{Self}`",
    label = "needs `Construct`",
    note = "if `{Self}` keeps a handle to itself, write `impl Construct for {Self}` with `fn construct(me: WeakShared<Self>) -> Self`, and store `me`",
    note = "only a type without such a handle may derive `Default` instead, since that leaves the handle empty"
)]
pub trait Construct: Sized + 'static {
    /// Makes a value. `me` leads to it once this has returned.
    fn construct(me: WeakShared<Self>) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default + 'static> Construct for T {
    fn construct(_: WeakShared<Self>) -> Self {
        T::default()
    }
}

impl<T: 'static> Shared<T> {
    /// Makes an item that belongs to no sign yet.
    pub fn new(value: T) -> Self {
        Self::new_cyclic(|_| value)
    }

    /// Makes an item that holds a weak handle to itself, which is dead until `make` returns.
    ///
    /// ```
    /// use laya_pool::{Shared, WeakShared};
    ///
    /// struct Role { me: WeakShared<Role> }
    /// let role = Shared::new_cyclic(|me| Role { me });
    /// assert!(role.borrow().me.upgrade() == Some(role.clone()));
    /// ```
    pub fn new_cyclic(make: impl FnOnce(WeakShared<T>) -> T) -> Self {
        // The class is known first, so that `make` can upcast its handle.
        let class = ClassRecord::of(ItemType::of::<T>().tag());
        Self(Rc::new_cyclic(|me: &Weak<Node<T>>| {
            let value = RefCell::new(make(WeakShared(Some(me.clone()))));
            Node { marker: Marker::new(erase::erase_node(me.clone()), class), value }
        }))
    }
}

/// Constructs an item, which makes `Shared::<T>::default` the factory of any [`Construct`] type.
impl<T: Construct> Default for Shared<T> {
    fn default() -> Self {
        Self::new_cyclic(T::construct)
    }
}
