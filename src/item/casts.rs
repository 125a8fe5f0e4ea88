//! The casts that a class of shared items has, with their types put back on.

use std::rc::Rc;

use super::erase;
use crate::engine::lifecycle::signs;
use crate::engine::local::{AnyNode, ClassRecord, Local, Node};
use crate::engine::util::ItemType;

/// Makes a handle of the type `T` for any item of one class.
type Cast<T> = Rc<dyn Fn(&Rc<dyn AnyNode>) -> Rc<Node<T>>>;

fn erase<T: ?Sized + 'static>(cast: Cast<T>) -> Box<dyn std::any::Any> {
    erase::erase_local(Box::new(cast))
}

pub fn class_of<T: 'static>() -> Rc<ClassRecord> {
    ClassRecord::of(ItemType::of::<T>(), || {
        erase(Rc::new(|item| erase::to_node::<T>(Rc::clone(item))))
    })
}

/// Panics unless the item's class has the cast.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn to_trait<T: ?Sized + 'static>(item: Rc<dyn AnyNode>) -> Rc<Node<T>> {
    let erased = item.marker().class.cast_to_trait(ItemType::of::<T>().tag());
    let cast = erased.and_then(erase::to_ref::<Cast<T>>);
    cast.expect("only items whose class has the cast are taken as a trait")(&item)
}

/// Notes that an item was upcast from `T` to `U`.
///
/// Without the `item`, as while that is being made, every class that can be seen as a `T` gets the cast.
#[inline]
pub fn learn<T: ?Sized + 'static, U: ?Sized + 'static>(
    item: Option<&Node<U>>,
    upcast: impl Fn(Rc<Node<T>>) -> Rc<Node<U>> + Copy + 'static,
) {
    let to = ItemType::of::<U>();
    if to.is_trait() && item.is_none_or(|item| !item.marker.class.has_cast(to.tag())) {
        teach(item.map(|item| Rc::clone(&item.marker.class)), upcast);
    }
}

#[cold]
fn teach<T: ?Sized + 'static, U: ?Sized + 'static>(
    class: Option<Rc<ClassRecord>>,
    upcast: impl Fn(Rc<Node<T>>) -> Rc<Node<U>> + Copy + 'static,
) {
    let (from, to, mut is_new) = (ItemType::of::<T>().tag(), ItemType::of::<U>().tag(), false);
    let mut teach = |class: Rc<ClassRecord>| {
        let first = class.cast(from).and_then(|cast| cast.downcast_ref::<Cast<T>>().cloned());
        if let Some(first) = first.filter(|_| !class.has_cast(to)) {
            class.add_cast(to, erase::<U>(Rc::new(move |item| upcast(first(item)))));
            is_new = true;
        }
    };
    match class.or_else(|| ClassRecord::find(from)) {
        Some(class) => teach(class),
        None => ClassRecord::all().into_iter().for_each(teach),
    }
    if is_new {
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
        let cast = move |_: &_| weak.upgrade().expect("the caller has a handle to the same item");
        item.marker.class.add_cast(of_trait.tag(), erase::<T>(Rc::new(cast)));
    }
}
