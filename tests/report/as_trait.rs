//! The shared kind's face, with takes by sign and pre-warming done as a trait. Each class has a trait of its
//! own, so that tests with two types still have two.

use laya_pool::{Shared, SharedType, shared, upcast};

pub use crate::support::as_shared::*;

trait Holds<T> {}
impl<T> Holds<T> for T {}
impl<T: 'static> SharedType for dyn Holds<T> {}

fn up<T: 'static>(item: Shared<T>) -> Shared<dyn Holds<T>> {
    upcast!(item => dyn Holds<T>)
}

fn down<T: 'static>(item: Shared<dyn Holds<T>>) -> Shared<T> {
    item.downcast().ok().unwrap()
}

pub fn get_item<T: Default + 'static>(sign: impl AsRef<str>) -> Option<Shared<T>> {
    // Items that a test makes by hand must have the trait too.
    up(Shared::<T>::default());
    shared::get_item(sign).map(down)
}

pub fn get_item_by_class<T: Default + 'static>(sign: impl AsRef<str>) -> Shared<T> {
    down(shared::get_item_by_create_fn(sign, || up(Shared::default())))
}

pub fn prewarm<T: 'static>(
    sign: impl AsRef<str>,
    count: usize,
    mut make: impl FnMut() -> Shared<T>,
) -> usize {
    shared::prewarm(sign, count, || up(make()))
}

pub fn made<T: 'static>(value: T) -> Shared<T> {
    down(up(Shared::new(value)))
}

/// Runs the tests inside it for each kind of item, and for shared items that are taken as a trait.
macro_rules! for_kinds_and_traits {
    ($($test:item)*) => {
        for_both_kinds! { $($test)* }
        mod as_trait {
            use super::*;
            use crate::as_trait::*;
            $($test)*
        }
    };
}
