//! What a thread knows of each class of shared items: the traits that it can be cast to.
//!
//! Rust cannot turn an erased item into a trait object. So `upcast!`, which sees both the class and the
//! trait, leaves a *cast* here that can do so for any item of the class.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::{Rc, Weak};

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

/// A thread's records, sorted by tag. The items and the pools of a class keep its record alive.
pub struct Classes(Vec<Entry>);

struct Entry {
    tag: TypeTag,
    record: Weak<ClassRecord>,
    /// Keeps the record even without those, until a removal. A cast points into the library that made it,
    /// and a game may unload that after the removal.
    keeper: Option<Rc<ClassRecord>>,
}

impl Classes {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    fn place(&self, tag: TypeTag) -> Result<usize, usize> {
        self.0.binary_search_by_key(&tag, |entry| entry.tag)
    }

    pub fn find(&self, tag: TypeTag) -> Option<Rc<ClassRecord>> {
        self.0[self.place(tag).ok()?].record.upgrade()
    }

    pub fn all(&self) -> Vec<Rc<ClassRecord>> {
        self.0.iter().filter_map(|entry| entry.record.upgrade()).collect()
    }

    pub fn add(&mut self, class: &Rc<ClassRecord>) {
        let entry =
            Entry { tag: class.tag, record: Rc::downgrade(class), keeper: Some(Rc::clone(class)) };
        match self.place(class.tag) {
            Ok(at) => self.0[at] = entry,
            Err(at) => self.0.insert(at, entry),
        }
    }

    pub fn release(&mut self, only: Option<TypeTag>) {
        for entry in self.0.iter_mut().filter(|entry| only.is_none_or(|tag| tag == entry.tag)) {
            entry.keeper = None;
        }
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
