//! The casts that a class of shared items has, with their types put back on.

use std::any::Any;
use std::rc::Rc;

use super::erase;
use crate::engine::lifecycle::signs;
use crate::engine::local::{AnyNode, ClassRecord, Local, Node, Ptr};
use crate::engine::util::{ItemType, TypeTag};

/// Makes a handle of the trait `T` for any item of one class.
type Cast<T> = Box<dyn Fn(Rc<dyn AnyNode>) -> Rc<Node<T>>>;

fn erase<T: ?Sized + 'static>(cast: Cast<T>) -> Box<dyn Any> {
    erase::erase_local(Box::new(cast))
}

/// Panics unless the item's class has the cast. With the `pool` that the item has just left, the cast is
/// the only virtual call.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn to_trait<T: ?Sized + 'static>(item: Rc<dyn AnyNode>, pool: Option<&Ptr>) -> Rc<Node<T>> {
    let pool = pool.map(|pool| pool.borrow());
    let Some(class) = pool.as_ref().and_then(|pool| pool.class.as_ref()) else {
        return by_marker(item);
    };
    cast_in(class)(item)
}

fn by_marker<T: ?Sized + 'static>(item: Rc<dyn AnyNode>) -> Rc<Node<T>> {
    cast_in(&item.marker().class)(Rc::clone(&item))
}

#[inline]
fn cast_in<T: ?Sized + 'static>(class: &ClassRecord) -> &Cast<T> {
    let cast = class.cast_to_trait(ItemType::of::<T>().tag()).and_then(erase::to_ref);
    cast.expect("only items whose class has the cast are taken as a trait")
}

/// Notes that an item was upcast from `T` to `U`.
///
/// Without the `item`, as while that is being made, every class that can be seen as a `T` gets the cast.
#[inline]
pub fn learn<T: ?Sized + 'static, U: ?Sized + 'static>(
    item: Option<&Node<U>>,
    cast: impl Fn(Rc<dyn AnyNode>) -> Rc<Node<U>> + Copy + 'static,
) {
    let to = ItemType::of::<U>();
    if to.is_trait() && item.is_none_or(|item| !item.marker.class.has_cast(to.tag())) {
        let class = item.map(|item| Rc::clone(&item.marker.class));
        teach(class, ItemType::of::<T>().tag(), to.tag(), &|| erase::<U>(Box::new(cast)));
    }
}

#[cold]
fn teach(
    class: Option<Rc<ClassRecord>>,
    from: TypeTag,
    to: TypeTag,
    cast: &dyn Fn() -> Box<dyn Any>,
) {
    let mut classes =
        class.or_else(|| ClassRecord::find(from)).map_or_else(ClassRecord::all, |it| vec![it]);
    classes.retain(|class| (class.tag == from || class.has_cast(from)) && !class.has_cast(to));
    if !classes.is_empty() {
        classes.iter().for_each(|class| class.add_cast(to, cast()));
        signs::renew_trait::<Local>(to);
    }
}

/// Makes sure that an item can be cast back to the type of this handle.
///
/// Only late in a thread's exit can it lack the cast. It then has a record of its class to itself, which
/// an upcast during its making could not find.
#[inline]
pub fn keep_reachable<T: ?Sized + 'static>(item: &Rc<Node<T>>) {
    let of_trait = ItemType::of::<T>();
    if of_trait.is_trait() && !item.marker.class.has_cast(of_trait.tag()) {
        let weak = Rc::downgrade(item);
        let cast = move |_| weak.upgrade().expect("the caller has a handle to the same item");
        item.marker.class.add_cast(of_trait.tag(), erase::<T>(Box::new(cast)));
    }
}
