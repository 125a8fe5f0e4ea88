//! Erasing an item's type and getting it back, without the virtual call that `Any` makes.
//!
//! That call would be a quarter of a round trip. Each downcast here first compares the item's vtable
//! with the type's own. Where they are equal the optimiser knows the callee, and folds the call away.
//! Both branches run the same checked downcast, so only speed depends on this.
//!
//! Every codegen unit has its own copy of a vtable, so all these conversions must be compiled in
//! one. rustc does that with a module's generic functions unless it inlines them, which `late`
//! prevents. An item that was erased in another crate takes the virtual call.

use std::any::Any;
use std::ptr;
use std::rc::{Rc, Weak};

use crate::engine::local::{AnyNode, Node};

type AnyBox = Box<dyn Any + Send>;

/// Calls through a pointer, which only LLVM sees through.
#[inline(always)]
fn late<A, R>(function: fn(A) -> R, argument: A) -> R {
    function(argument)
}

/// Calls `$downcast` in one of two branches, so that the one for `$type`'s own vtable can be
/// optimised by itself.
macro_rules! split {
    ($raw:ident, $type:ty, $any:ident, $downcast:expr) => {{
        if ptr::eq($raw, $raw as *const $type as _) {
            $downcast($any)
        } else {
            elsewhere($any, $downcast)
        }
    }};
}

#[cold]
#[inline(never)]
fn elsewhere<A, R>(any: A, downcast: impl FnOnce(A) -> R) -> R {
    downcast(any)
}

/// Takes the item so that callers, which are inlined, need no code to drop it.
#[cold]
#[inline(never)]
fn wrong_type<T>(_item: T) -> ! {
    unreachable!("the item's type is known")
}

macro_rules! erase {
    ($(fn $name:ident<T: $bound:ident>($from:ty) -> $to:ty;)*) => {$(
        #[inline]
        pub(crate) fn $name<T: $bound + 'static>(value: $from) -> $to {
            // A function that calls no other would be copied into each unit that uses it.
            fn here<T: $bound + 'static>(value: $from) -> $to {
                late::<$from, $to>(|value| value, value)
            }
            late(here, value)
        }
    )*};
}

erase! {
    fn erase_box<T: Send>(Box<T>) -> AnyBox;
    fn erase_local<T: Sized>(Box<T>) -> Box<dyn Any>;
    fn erase_node<T: Sized>(Weak<Node<T>>) -> Weak<dyn AnyNode>;
}

/// Panics unless the item is a `T`.
#[inline]
pub fn to_box<T: Send + 'static>(any: AnyBox) -> Box<T> {
    #[inline]
    fn downcast<T: 'static>(any: AnyBox) -> Box<T> {
        match <Box<dyn Any>>::downcast(any) {
            Ok(value) => value,
            Err(other) => wrong_type(other),
        }
    }
    fn here<T: Send + 'static>(any: AnyBox) -> Box<T> {
        let raw: *const (dyn Any + Send) = &*any;
        split!(raw, T, any, downcast)
    }
    late(here, any)
}

#[inline]
pub fn to_ref<T: 'static>(any: &dyn Any) -> Option<&T> {
    fn here<T: 'static>(any: &dyn Any) -> Option<&T> {
        let raw: *const dyn Any = any;
        split!(raw, T, any, <dyn Any>::downcast_ref)
    }
    late(here, any)
}

#[inline]
pub fn to_mut<T: 'static>(any: &mut dyn Any) -> Option<&mut T> {
    fn here<T: 'static>(any: &mut dyn Any) -> Option<&mut T> {
        let raw: *const dyn Any = any;
        split!(raw, T, any, <dyn Any>::downcast_mut)
    }
    late(here, any)
}

/// Panics unless the item is a `T`.
#[inline]
pub(crate) fn to_node<T: 'static>(any: Rc<dyn AnyNode>) -> Rc<Node<T>> {
    #[inline]
    fn downcast<T: 'static>(any: Rc<dyn AnyNode>) -> Rc<Node<T>> {
        match Rc::<dyn Any>::downcast(any) {
            Ok(node) => node,
            Err(other) => wrong_type(other),
        }
    }
    fn here<T: 'static>(any: Rc<dyn AnyNode>) -> Rc<Node<T>> {
        let raw = Rc::as_ptr(&any);
        split!(raw, Node<T>, any, downcast)
    }
    late(here, any)
}

#[cfg(all(test, not(laya_pool_loom)))]
mod tests {
    use super::*;

    /// As another crate would, with a vtable of its own.
    trait Other: Any + Send {}
    impl Other for u32 {}

    #[test]
    fn an_item_comes_back_wherever_it_was_erased() {
        let other: Box<dyn Other> = Box::new(7_u32);
        for mut any in [erase_box(Box::new(7_u32)), other] {
            assert_eq!(to_mut::<i32>(&mut *any), None);
            assert_eq!(to_mut::<u32>(&mut *any), Some(&mut 7));
            assert_eq!(*to_box::<u32>(any), 7);
        }
    }

    #[test]
    #[should_panic(expected = "the item's type is known")]
    fn a_type_of_the_same_layout_is_not_taken_for_it() {
        to_box::<i32>(erase_box(Box::new(7_u32)));
    }
}
