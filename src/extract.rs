//! Moving chosen elements out of a `Vec`, in order and without allocating.
//!
//! `Vec::extract_if` does this, but is newer than the oldest Rust that the crate supports.

use std::collections::VecDeque;

/// One pass over a vector. What is not extracted stays, in order, also after a panic.
pub struct Extract<'a, T> {
    vec: &'a mut Vec<T>,
    /// The unvisited elements, then the ones that stay. It reuses the vector's buffer.
    queue: VecDeque<T>,
    unvisited: usize,
}

impl<'a, T> Extract<'a, T> {
    pub fn new(vec: &'a mut Vec<T>) -> Self {
        let queue = VecDeque::from(std::mem::take(vec));
        Self { vec, unvisited: queue.len(), queue }
    }

    /// Moves out the next element that `pick` chooses.
    pub fn next_if(&mut self, mut pick: impl FnMut(&mut T) -> bool) -> Option<T> {
        while self.unvisited > 0 {
            let picked = pick(self.queue.front_mut()?);
            self.unvisited -= 1;
            let element = self.queue.pop_front()?;
            if picked {
                return Some(element);
            }
            self.queue.push_back(element);
        }
        None
    }
}

impl<T> Drop for Extract<'_, T> {
    fn drop(&mut self) {
        self.queue.rotate_left(self.unvisited);
        *self.vec = std::mem::take(&mut self.queue).into();
    }
}
