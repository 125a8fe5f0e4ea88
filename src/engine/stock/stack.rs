//! A stack of items that knows what they weigh.
//!
//! Beside the items it keeps running sums of their weights. The sum at the stack's height is then
//! the weight of all of it, so a pop has nothing to update. A stack whose items are never weighed
//! has no sums, and every item in it weighs 0.

use std::ops::{Deref, Range};

pub struct Stack<T> {
    items: Vec<T>,
    /// The scale is boxed so that a shard still fits in a pair of cache lines.
    scale: Option<Box<Scale>>,
}

#[derive(Default)]
struct Scale {
    /// `sums[n]` is the weight of the lowest `n` items. Those above the stack's height are left over
    /// from items that were popped.
    sums: Vec<usize>,
    /// The bytes that the stack may grow to by [`Stack::weigh_next_if_allowed`].
    allowance: usize,
}

impl<T> Deref for Stack<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> Stack<T> {
    pub const fn new() -> Self {
        Self { items: Vec::new(), scale: None }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        /// Growing is a call, and a call in the usual push would make the compiler move the item
        /// from its registers to memory.
        #[cold]
        #[inline(never)]
        fn grow_and_push<T>(items: &mut Vec<T>, item: T) {
            items.push(item);
        }
        let items = &mut self.items;
        if items.len() == items.capacity() { grow_and_push(items, item) } else { items.push(item) }
    }

    /// Notes the weight of the item that is pushed next.
    #[inline]
    pub fn weigh_next(&mut self, bytes: usize) {
        if bytes > 0 || self.scale.is_some() {
            let height = self.items.len();
            self.scale.get_or_insert_default().set(height, bytes);
        }
    }

    /// Notes the weight of the next item, and tells whether the stack stays within its allowance
    /// with it. Each item also counts `own_size`.
    #[inline]
    pub fn weigh_next_if_allowed(&mut self, bytes: usize, own_size: usize) -> bool {
        let height = self.items.len();
        let Some(scale) = &mut self.scale else { return false };
        let Some([below, with]) = scale.sums.get_mut(height..height + 2) else { return false };
        *with = below.saturating_add(bytes);
        with.saturating_add((height + 1) * own_size) <= scale.allowance
    }

    /// Returns the bytes that the stack has, or may grow to without asking.
    pub fn claim(&self, own_size: usize) -> usize {
        let allowance = self.scale.as_ref().map_or(0, |scale| scale.allowance);
        self.footprint(self.len(), own_size).max(allowance)
    }

    pub fn set_allowance(&mut self, bytes: usize) {
        if bytes > 0 || self.scale.is_some() {
            let (scale, room) = (self.scale.get_or_insert_default(), self.items.capacity());
            scale.allowance = bytes;
            // With a sum for each place, the stack can fill its storage without asking again.
            if scale.sums.len() <= room {
                scale.up_to(room);
            }
        }
    }

    /// The weight of the lowest `height` items.
    fn bytes_below(&self, height: usize) -> usize {
        let sums = self.scale.as_ref().map_or(&[][..], |scale| &scale.sums);
        sums.get(height).or(sums.last()).copied().unwrap_or(0)
    }

    pub fn bytes(&self) -> usize {
        self.bytes_below(self.len())
    }

    /// Returns the weight of the lowest `height` items, if each also counts `own_size`.
    pub fn footprint(&self, height: usize, own_size: usize) -> usize {
        self.bytes_below(height).saturating_add(height * own_size)
    }

    pub fn weight(&self, at: usize) -> usize {
        self.bytes_below(at + 1).saturating_sub(self.bytes_below(at))
    }

    /// Returns how many of the oldest items it takes to weigh `bytes` together, if each also counts
    /// `own_size`. That is all of them if they weigh less.
    pub fn count_for(&self, bytes: usize, own_size: usize) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            let is_enough = self.footprint(middle, own_size) >= bytes;
            if is_enough { high = middle } else { low = middle + 1 }
        }
        low
    }

    /// Hands the items in `range` to `sink`, each with its weight, and closes the gap.
    pub fn drain(&mut self, range: Range<usize>, mut sink: impl FnMut(T, usize)) {
        let height = self.len();
        let Some(scale) = &mut self.scale else {
            return self.items.drain(range).for_each(|item| sink(item, 0));
        };
        let sums = scale.up_to(height);
        for (item, at) in self.items.drain(range.clone()).zip(range.clone()) {
            sink(item, sums[at + 1].saturating_sub(sums[at]));
        }
        let gone = sums[range.end].saturating_sub(sums[range.start]);
        sums.drain(range.start + 1..=range.end);
        sums[range.start + 1..].iter_mut().for_each(|sum| *sum = sum.saturating_sub(gone));
    }

    /// Takes out one item, and returns it with its weight.
    pub fn remove(&mut self, at: usize) -> (T, usize) {
        let mut removed = None;
        self.drain(at..at + 1, |item, bytes| removed = Some((item, bytes)));
        removed.expect("the range has one item")
    }

    /// Puts items with their weights above the lowest `depth`, and beneath all others.
    pub fn insert(&mut self, depth: usize, items: impl IntoIterator<Item = (T, usize)>) {
        let (height, below, before) = (self.len(), self.bytes_below(depth), self.bytes());
        for (item, bytes) in items {
            self.weigh_next(bytes);
            self.push(item);
        }
        let (newer, added) = (height - depth, self.bytes().saturating_sub(before));
        self.items[depth..].rotate_left(newer);
        if let Some(scale) = &mut self.scale {
            let moved = &mut scale.up_to(self.items.len())[depth + 1..];
            let (newer_sums, added_sums) = moved.split_at_mut(newer);
            newer_sums.iter_mut().for_each(|sum| *sum = sum.saturating_add(added));
            added_sums.iter_mut().for_each(|sum| *sum = sum.saturating_sub(before) + below);
            moved.rotate_left(newer);
        }
    }

    /// Moves the oldest `count` items of `other` onto this stack.
    pub fn take_from(&mut self, other: &mut Self, count: usize) {
        self.items.reserve(count);
        other.drain(0..count, |item, bytes| {
            self.weigh_next(bytes);
            self.push(item);
        });
        // Otherwise the other stack could fill up again, and the bytes that moved would be allowed
        // twice.
        other.set_allowance(0);
    }

    /// Returns all but the oldest `keep` items, and frees the storage that they needed.
    pub fn truncate(&mut self, keep: usize) -> Vec<T> {
        let mut rest = std::mem::take(&mut self.items);
        self.items = rest.drain(..keep.min(rest.len())).collect();
        self.shrink();
        rest
    }

    /// Frees the storage beyond twice what the items need.
    pub fn shrink(&mut self) {
        let height = self.len();
        self.items.shrink_to(2 * height);
        self.scale.take_if(|_| height == 0);
        if let Some(scale) = &mut self.scale {
            scale.up_to(height).shrink_to(2 * height);
        }
    }
}

impl Scale {
    /// Sets the weight of the item that has `height` items beneath it.
    #[inline]
    fn set(&mut self, height: usize, bytes: usize) {
        if self.sums.len() <= height + 1 {
            self.up_to(height + 1);
        }
        self.sums[height + 1] = self.sums[height].saturating_add(bytes);
    }

    /// The sums of a stack that is `height` high. Items that were pushed unweighed weigh 0.
    #[cold]
    fn up_to(&mut self, height: usize) -> &mut Vec<usize> {
        self.sums.resize(height + 1, self.sums.last().copied().unwrap_or(0));
        &mut self.sums
    }
}
