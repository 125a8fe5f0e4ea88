//! A list that keeps the order of insertion, and removes by key in amortised constant time.

use slab::Slab;

use crate::timers::is_bloated;

/// Gaps that are allowed besides one for each value, so that a short list is not closed up often.
const SPARE_GAPS: usize = 8;

pub struct Lineup<T> {
    /// A removal leaves a gap until `tidy` closes it.
    places: Vec<Option<Keyed<T>>>,
    /// For each key, its index in `places`.
    indices: Slab<usize>,
    /// There are only gaps before this index.
    front: usize,
}

struct Keyed<T> {
    key: usize,
    value: T,
}

impl<T> Default for Lineup<T> {
    fn default() -> Self {
        Self { places: Vec::new(), indices: Slab::new(), front: 0 }
    }
}

impl<T> Lineup<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// The key that the next value will get.
    #[inline]
    pub fn next_key(&self) -> usize {
        self.indices.vacant_key()
    }

    /// Appends a value.
    #[inline]
    pub fn push(&mut self, value: T) -> Option<&mut T> {
        // With room for the gaps too, it allocates only at a new peak.
        let most = 2 * self.len() + SPARE_GAPS + 1;
        if self.places.capacity() < most {
            self.places.reserve(most - self.places.len());
        }
        let key = self.indices.insert(self.places.len());
        self.places.push(Some(Keyed { key, value }));
        Some(&mut self.places.last_mut()?.as_mut()?.value)
    }

    #[inline]
    pub fn get(&self, key: usize) -> Option<&T> {
        Some(&self.places[*self.indices.get(key)?].as_ref()?.value)
    }

    #[inline]
    pub fn get_mut(&mut self, key: usize) -> Option<&mut T> {
        Some(&mut self.places[*self.indices.get(key)?].as_mut()?.value)
    }

    /// The other values keep their indices until `tidy`.
    #[inline]
    pub fn remove(&mut self, key: usize) -> Option<T> {
        Some(self.places[self.indices.try_remove(key)?].take()?.value)
    }

    /// Keeps the gaps from outnumbering the values, so that a pass costs by what is there now.
    #[inline]
    pub fn tidy(&mut self) {
        if let Some(None) = self.places.last() {
            self.places.pop();
            self.front = self.front.min(self.places.len());
        }
        if self.places.len() > 2 * self.len() + SPARE_GAPS
            || is_bloated(self.len(), self.places.capacity())
        {
            self.close_gaps();
        }
    }

    #[inline(never)]
    fn close_gaps(&mut self) {
        self.places.retain(Option::is_some);
        self.front = 0;
        for (index, Keyed { key, .. }) in self.places.iter().flatten().enumerate() {
            self.indices[*key] = index;
        }
        if is_bloated(self.places.len(), self.places.capacity()) {
            self.places.shrink_to_fit();
        }
        if is_bloated(self.len(), self.indices.capacity()) {
            self.indices.shrink_to_fit();
        }
    }

    /// The key of the oldest value.
    pub fn first(&mut self) -> Option<usize> {
        self.front += self.places[self.front..].iter().position(Option::is_some)?;
        Some(self.places[self.front].as_ref()?.key)
    }

    /// The indices to pass to `at`, oldest first.
    pub fn indices(&self) -> std::ops::Range<usize> {
        self.front..self.places.len()
    }

    #[inline]
    pub fn at(&mut self, index: usize) -> Option<(usize, &mut T)> {
        self.places[index].as_mut().map(|Keyed { key, value }| (*key, value))
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.places[self.front..].iter().flatten().map(|Keyed { key, value }| (*key, value))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (usize, &mut T)> {
        self.places[self.front..].iter_mut().flatten().map(|Keyed { key, value }| (*key, value))
    }
}
