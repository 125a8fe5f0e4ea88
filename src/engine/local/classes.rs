//! What a thread knows of each class of shared items: the types that it can be cast to.
//!
//! Rust cannot turn an erased item into a trait object. So `upcast!`, which sees both the class and the
//! trait, leaves a *cast* here that can do so for any item of the class.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use crate::engine::tools::{ItemType, TypeTag};

pub struct Class {
    pub item_type: ItemType,
    /// Only the typed shell knows what type a cast has.
    to_itself: Box<dyn Any>,
    to_traits: OnceCell<Cast>,
}

/// A list that only grows, so that a cast can be read without a borrow.
struct Cast {
    to: TypeTag,
    cast: Box<dyn Any>,
    next: Box<OnceCell<Cast>>,
}

thread_local! {
    /// Sorted by tag.
    static CLASSES: RefCell<Vec<(TypeTag, Rc<Class>)>> = const { RefCell::new(Vec::new()) };
}

impl Class {
    /// Returns the thread's record of a class. Late in the thread's exit, each item gets its own.
    pub fn of(item_type: ItemType, cast_to_itself: fn() -> Box<dyn Any>) -> Rc<Self> {
        let tag = item_type.tag();
        Self::find(tag).unwrap_or_else(|| {
            let class = Rc::new(Self {
                item_type,
                to_itself: cast_to_itself(),
                to_traits: OnceCell::new(),
            });
            _ = CLASSES.try_with(|classes| {
                let mut classes = classes.borrow_mut();
                let at = classes.partition_point(|(other, _)| *other < tag);
                classes.insert(at, (tag, Rc::clone(&class)));
            });
            class
        })
    }

    pub fn find(tag: TypeTag) -> Option<Rc<Self>> {
        let find = |classes: &RefCell<Vec<(TypeTag, Rc<Self>)>>| {
            let classes = classes.borrow();
            let at = classes.binary_search_by_key(&tag, |(tag, _)| *tag).ok()?;
            Some(Rc::clone(&classes[at].1))
        };
        CLASSES.try_with(find).ok()?
    }

    pub fn all() -> Vec<Rc<Self>> {
        let list = |classes: &RefCell<Vec<(TypeTag, Rc<Self>)>>| {
            classes.borrow().iter().map(|(_, class)| Rc::clone(class)).collect()
        };
        CLASSES.try_with(list).unwrap_or_default()
    }

    /// Returns the cast to the class itself, or to one of its traits.
    pub fn cast(&self, to: TypeTag) -> Option<&dyn Any> {
        if to == self.item_type.tag() { Some(&*self.to_itself) } else { self.cast_to_trait(to) }
    }

    #[inline]
    pub fn cast_to_trait(&self, to: TypeTag) -> Option<&dyn Any> {
        let mut link = self.to_traits.get()?;
        while link.to != to {
            link = link.next.get()?;
        }
        Some(&*link.cast)
    }

    #[inline]
    pub fn has_cast(&self, of_trait: TypeTag) -> bool {
        self.cast_to_trait(of_trait).is_some()
    }

    pub fn add_cast(&self, to: TypeTag, cast: Box<dyn Any>) {
        let mut end = &self.to_traits;
        while let Some(link) = end.get() {
            end = &link.next;
        }
        _ = end.set(Cast { to, cast, next: Box::default() });
    }
}
