//! The values that a thread has too many of. They wait in an ordinary pool, many to an item.
//!
//! That pool has the class's own sign, and batches of all sizes. So the oldest there is the one that
//! has been of least use. An empty batch stays for its storage, and a warm program allocates none.

use std::marker::PhantomData;
use std::sync::Arc;

use super::account::{Account, Size};
use crate::engine::global::Global;
use crate::engine::home::{Address, Key};
use crate::engine::life::{ByKnownSign, BySign, Evicted};
use crate::engine::pool::Pool;
use crate::engine::tools::{ItemType, Share};
use crate::item::cast;

/// An empty value, with the bytes that it owns on the heap.
pub struct Idle<T> {
    pub value: T,
    pub bytes: usize,
}

impl<T> Idle<T> {
    /// Keeping a value also costs its place in a list, and what the allocator adds to its block.
    pub const OVERHEAD: usize = size_of::<Self>() + 2 * size_of::<usize>();

    pub fn cost_of(values: &[Self]) -> usize {
        values.iter().map(|idle| idle.bytes + Self::OVERHEAD).sum()
    }
}

struct Batch<T> {
    /// It is `None` while the batch is empty.
    size: Option<Size>,
    values: Vec<Idle<T>>,
}

/// The pool of a type's batches. No call here runs user code.
pub struct Batches<T> {
    pub account: &'static Account,
    pub sign: Arc<str>,
    pub value: PhantomData<T>,
}

impl<T: Send + 'static> Batches<T> {
    const TYPE: ItemType = ItemType::of::<Batch<T>>();

    /// Moves `values` to the pool.
    pub fn put(&self, size: Size, mut values: impl Iterator<Item = Idle<T>>) {
        with_pool(&BySign(&self.sign), Self::TYPE, &mut |pool| {
            let new = || Box::new(Batch { size: None, values: Vec::new() });
            let mut batch = Self::withdraw(pool, None).unwrap_or_else(new);
            batch.size = Some(size);
            batch.values.extend(&mut values);
            self.add(pool, batch);
            self.account.waiting.add(size);
        });
    }

    /// Moves the values of the newest batch of `size` to `list`, if there is one.
    pub fn take(&self, size: Size, list: &mut Vec<Idle<T>>) {
        let take = |pool: &mut Pool<Global>| {
            let Some(mut batch) = Self::withdraw(pool, Some(size)) else {
                return self.account.waiting.remove(size);
            };
            batch.size = None;
            list.append(&mut batch.values);
            self.add(pool, batch);
        };
        if !self.with_pool(take) {
            self.account.waiting.remove(size);
        }
    }

    /// Evicts the oldest batches that are not of `size`, if that can free `bytes`. So sizes that are no
    /// longer used do not crowd out those that are.
    pub fn evict_for(&self, size: Size, bytes: usize, evicted: &mut Evicted) {
        self.with_pool(|pool| {
            let is_other = |at: &usize| Self::size_of(&pool.stack.items[*at]) != Some(size);
            let (mut places, mut freed) = (Vec::new(), 0);
            for at in (0..pool.idle()).filter(is_other) {
                places.push(at);
                freed += pool.books.weights.of(at);
                if freed >= bytes {
                    return places.iter().rev().for_each(|&at| evicted.take_from(pool, at..at + 1));
                }
            }
            if places.is_empty() {
                self.account.waiting.remove_all_but(size);
            }
        });
    }

    pub fn evict_all(&self, evicted: &mut Evicted) {
        self.with_pool(|pool| evicted.take_from(pool, 0..pool.idle()));
    }

    /// Looking registers nothing.
    fn with_pool(&self, mut job: impl FnMut(&mut Pool<Global>)) -> bool {
        with_pool(&ByKnownSign(&self.sign), Self::TYPE, &mut job)
    }

    fn size_of(item: &Box<dyn std::any::Any + Send>) -> Option<Size> {
        cast::to_ref::<Batch<T>>(&**item)?.size
    }

    fn withdraw(pool: &mut Pool<Global>, size: Option<Size>) -> Option<Box<Batch<T>>> {
        let at = pool.stack.items.iter().rposition(|item| Self::size_of(item) == size)?;
        Some(cast::to_box(pool.withdraw(at)))
    }

    fn add(&self, pool: &mut Pool<Global>, batch: Box<Batch<T>>) {
        let spare = (batch.values.capacity() - batch.values.len()) * size_of::<Idle<T>>();
        let bytes = Idle::cost_of(&batch.values) + spare;
        pool.add(cast::erase_box(batch), bytes);
        pool.books.is_weighed = true;
        let sum = pool.books.surplus_bytes(pool.idle(), size_of::<Batch<T>>());
        pool.books.share.get_or_insert_with(|| Share::of(&self.account.bytes)).set(sum);
    }
}

/// Tells whether there was a pool. It is not generic, so that it is not compiled again for each type.
fn with_pool(
    address: &dyn Address<Global>,
    item_type: ItemType,
    job: &mut dyn FnMut(&mut Pool<Global>),
) -> bool {
    Key::new(address, item_type).with_pool(|_, pool| job(pool)).is_some()
}
