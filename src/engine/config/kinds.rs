//! What differs between the handles of the two kinds of pool. Those of owned items are thread-safe.

use std::ops::Deref;
use std::rc::{self, Rc};
use std::sync::{self, Arc};

use crate::engine::global::Global;
use crate::engine::lifecycle::ItemKind;
use crate::engine::local::Local;

pub trait Buildable: ItemKind {
    type Factory: ?Sized + Fn() -> Self::Item;
    /// `Arc` or `Rc`.
    type Counted<T: 'static>: Clone + Deref<Target = T> + 'static;
    type Weak<T: 'static>;

    fn counted<T>(value: T) -> Self::Counted<T>;
    fn downgrade<T>(counted: &Self::Counted<T>) -> Self::Weak<T>;
    fn upgrade<T>(weak: &Self::Weak<T>) -> Option<Self::Counted<T>>;
}

impl Buildable for Global {
    type Factory = dyn Fn() -> Self::Item + Send + Sync;
    type Counted<T: 'static> = Arc<T>;
    type Weak<T: 'static> = sync::Weak<T>;

    fn counted<T: 'static>(value: T) -> Arc<T> {
        Arc::new(value)
    }

    fn downgrade<T: 'static>(counted: &Arc<T>) -> sync::Weak<T> {
        Arc::downgrade(counted)
    }

    fn upgrade<T: 'static>(weak: &sync::Weak<T>) -> Option<Arc<T>> {
        weak.upgrade()
    }
}

impl Buildable for Local {
    type Factory = dyn Fn() -> Self::Item;
    type Counted<T: 'static> = Rc<T>;
    type Weak<T: 'static> = rc::Weak<T>;

    fn counted<T: 'static>(value: T) -> Rc<T> {
        Rc::new(value)
    }

    fn downgrade<T: 'static>(counted: &Rc<T>) -> rc::Weak<T> {
        Rc::downgrade(counted)
    }

    fn upgrade<T: 'static>(weak: &rc::Weak<T>) -> Option<Rc<T>> {
        weak.upgrade()
    }
}
