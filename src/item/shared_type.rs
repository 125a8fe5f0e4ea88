//! The types that shared items are taken as, and the way back to each from an erased item.

use std::any::Any;
use std::rc::Rc;

use super::{erase, trait_casts};
use crate::engine::local::{AnyNode, Node, Ptr};

/// A type that shared items can be taken as: any sized type, or a trait object that you name.
///
/// One line lets a trait's objects be taken. An item can be seen as its class, and as each trait that
/// this thread has [upcast](crate::upcast) any item of that class to. A take gives the last recovered
/// item that can be seen as the type that it asks for, whichever handle recovered it.
///
/// ```
/// use laya_pool::shared::*;
///
/// trait Node {}
/// impl SharedType for dyn Node {}
///
/// struct Orc;
/// impl Node for Orc {}
///
/// let create = || upcast!(Shared::new(Orc) => dyn Node);
/// let node: Shared<dyn Node> = get_item_by_create_fn("orc.lh", create);
/// recover("orc.lh", node.clone().downcast::<Orc>().ok().unwrap());
/// assert!(get_item::<dyn Node>("orc.lh") == Some(node));
/// ```
// The compiler shows only the message where it has inferred the type from a closure.
#[diagnostic::on_unimplemented(
    message = "to take shared items as this trait, write `impl laya_pool::SharedType for {Self} {{}}`",
    label = "needs `SharedType`"
)]
pub trait SharedType: 'static {
    #[doc(hidden)]
    const LAYA_POOL_CASTS: Casts<Self> = Casts::OF_TRAIT;
}

#[diagnostic::do_not_recommend]
impl<T: 'static> SharedType for T {
    const LAYA_POOL_CASTS: Casts<Self> = Casts::OF_CLASS;
}

/// Takes an erased item, and the pool that it has just left, if that is at hand.
type ToNode<T> = fn(Rc<dyn AnyNode>, Option<&Ptr>) -> Rc<Node<T>>;

/// What differs between a class and a trait object. Code over `T: ?Sized` cannot call `Rc::downcast`,
/// and the trait objects' way would make a class's take a quarter slower.
#[doc(hidden)]
pub struct Casts<T: ?Sized> {
    pub(crate) to_node: ToNode<T>,
    /// For the value of an owned item, which is never taken as a trait object.
    pub(crate) to_owned_value: fn(&mut dyn Any) -> Option<&mut T>,
}

impl<T: 'static> Casts<T> {
    pub(super) const OF_CLASS: Self =
        Self { to_node: |item, _| erase::to_node(item), to_owned_value: <dyn Any>::downcast_mut };
}

impl<T: ?Sized + 'static> Casts<T> {
    pub(super) const OF_TRAIT: Self =
        Self { to_node: trait_casts::to_trait::<T>, to_owned_value: |_| None };
}
