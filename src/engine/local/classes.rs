//! What a thread knows of each class of shared items: the traits that it can be cast to.
//!
//! Rust cannot turn an erased item into a trait object. So `upcast!`, which sees both the class and the
//! trait, leaves a *cast* here that can do so for any item of the class.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use crate::engine::util::TypeTag;

pub struct ClassRecord {
    pub tag: TypeTag,
    to_traits: OnceCell<Cast>,
}

/// A list that only grows, so that a cast can be read without a borrow.
struct Cast {
    to: TypeTag,
    /// Only the typed shell knows what type it has.
    cast: Box<dyn Any>,
    next: Box<OnceCell<Cast>>,
}

/// A thread's records, sorted by tag.
pub struct Classes(Vec<(TypeTag, Rc<ClassRecord>)>);

impl Classes {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn find(&self, tag: TypeTag) -> Option<Rc<ClassRecord>> {
        let at = self.0.binary_search_by_key(&tag, |(tag, _)| *tag).ok()?;
        let (_, class) = &self.0[at];
        Some(Rc::clone(class))
    }

    pub fn all(&self) -> Vec<Rc<ClassRecord>> {
        self.0.iter().map(|(_, class)| Rc::clone(class)).collect()
    }

    pub fn add(&mut self, class: &Rc<ClassRecord>) {
        let tag = class.tag;
        let at = self.0.partition_point(|(other, _)| *other < tag);
        self.0.insert(at, (tag, Rc::clone(class)));
    }
}

impl ClassRecord {
    pub fn new(tag: TypeTag) -> Self {
        Self { tag, to_traits: OnceCell::new() }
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
