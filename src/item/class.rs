//! Finding an owned item's type behind a trait object.

use std::any::Any;

use super::erase;
use crate::engine::util::ItemType;

/// A supertrait that lets an owned item be recovered through a trait of yours.
///
/// Every `'static + Send` type implements it, so there is nothing to write.
///
/// ```
/// use laya_pool::{Class, Pooled, create_by_class, recover_by_class, upcast};
///
/// trait Component: Class {}
/// #[derive(Default)]
/// struct Mover(u32);
/// impl Component for Mover {}
///
/// let mut mover = create_by_class::<Mover>();
/// mover.0 = 7;
/// let component: Pooled<dyn Component> = upcast!(mover => dyn Component);
/// recover_by_class(component);
/// assert_eq!(create_by_class::<Mover>().0, 7);
/// ```
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Class: Erase {}

impl<T: Send + 'static> Class for T {}

/// The methods are named so as not to collide with those of a user's subtrait.
pub(crate) trait Erase: Send + 'static {
    fn laya_pool_type(&self) -> ItemType;
    fn laya_pool_erase(self: Box<Self>) -> Box<dyn Any + Send>;
}

impl<T: Send + 'static> Erase for T {
    #[inline]
    fn laya_pool_type(&self) -> ItemType {
        ItemType::of::<T>()
    }

    #[inline]
    fn laya_pool_erase(self: Box<Self>) -> Box<dyn Any + Send> {
        erase::erase_box(self)
    }
}
