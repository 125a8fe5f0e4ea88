//! A locked pool of either kind, so that the calls on whole signs are compiled once, for neither.

use std::ops::Range;

use super::destroy::{Evicted, item_size};
use super::kind::ItemKind;
use super::traits;
use crate::engine::storage::{Books, Duties, Label, Pool, Weights};
use crate::engine::util::TypeTag;

pub trait ErasedPool {
    fn is_shared(&self) -> bool;
    fn label(&self) -> &Label;
    fn books(&mut self) -> &mut Books;
    fn duties(&self) -> Duties;
    fn weights(&self) -> &Weights;
    fn idle(&self) -> usize;
    fn timers(&self) -> usize;
    /// For a trait, this counts the items in the pools of its classes.
    fn idle_of_type(&self) -> usize;
    /// Tells whether the pool is that of the type, or of a class that can be seen as it.
    fn serves(&self, tag: TypeTag) -> bool;
    fn item_size(&self) -> usize;
    /// The storage of the list of items, in bytes.
    fn list_bytes(&self) -> usize;
    fn count_as_needed(&mut self, count: usize);
    fn evict(&mut self, range: Range<usize>, into: &mut Evicted);
    fn shrink(&mut self, useful: usize);
    fn watch(&mut self);
}

impl<H: ItemKind> ErasedPool for Pool<H> {
    fn is_shared(&self) -> bool {
        H::IS_SHARED
    }

    fn label(&self) -> &Label {
        self.label()
    }

    fn books(&mut self) -> &mut Books {
        &mut self.books
    }

    fn duties(&self) -> Duties {
        self.duties()
    }

    fn weights(&self) -> &Weights {
        self.stack.weights()
    }

    fn idle(&self) -> usize {
        self.idle()
    }

    fn timers(&self) -> usize {
        self.stack.timers as usize
    }

    fn idle_of_type(&self) -> usize {
        traits::sum(self, Pool::idle)
    }

    fn serves(&self, tag: TypeTag) -> bool {
        self.label().tag == tag || H::has_cast(self.label().tag, tag)
    }

    fn item_size(&self) -> usize {
        item_size(self)
    }

    fn list_bytes(&self) -> usize {
        self.stack.items.capacity() * size_of::<H::Item>()
    }

    fn count_as_needed(&mut self, count: usize) {
        traits::count_as_needed(self, count);
    }

    fn evict(&mut self, range: Range<usize>, into: &mut Evicted) {
        into.take_from(self, range);
    }

    fn shrink(&mut self, useful: usize) {
        self.shrink(useful);
    }

    fn watch(&mut self) {
        self.watch();
    }
}
