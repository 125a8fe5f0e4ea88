//! LayaAir's pool as a user would port it in ten minutes: a map of lists, and a marker on each item.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

pub struct Marked<T: ?Sized> {
    in_pool: Cell<bool>,
    pub value: RefCell<T>,
}

pub fn new<T: Default>() -> Rc<Marked<T>> {
    Rc::new(Marked { in_pool: Cell::new(false), value: RefCell::default() })
}

type Idle<T> = Vec<Rc<Marked<T>>>;

pub struct Port<T: ?Sized>(RefCell<HashMap<String, Idle<T>, ahash::RandomState>>);

impl<T: ?Sized> Port<T> {
    /// Returns two handles to a new one: for the takes, and for the recovers.
    pub fn twice() -> (Rc<Self>, Rc<Self>) {
        let hasher = ahash::RandomState::with_seeds(1, 2, 3, 4);
        let port = Rc::new(Self(RefCell::new(HashMap::with_hasher(hasher))));
        (Rc::clone(&port), port)
    }

    pub fn take(&self, sign: &str, make: impl FnOnce() -> Rc<Marked<T>>) -> Rc<Marked<T>> {
        let idle = self.0.borrow_mut().get_mut(sign).and_then(Vec::pop);
        let item = idle.unwrap_or_else(make);
        item.in_pool.set(false);
        item
    }

    pub fn recover(&self, sign: &str, item: &Rc<Marked<T>>) {
        if item.in_pool.replace(true) {
            return;
        }
        let mut pools = self.0.borrow_mut();
        match pools.get_mut(sign) {
            Some(pool) => pool.push(Rc::clone(item)),
            None => _ = pools.insert(sign.into(), vec![Rc::clone(item)]),
        }
    }
}
