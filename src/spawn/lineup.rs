//! A list that keeps the order of insertion, and removes by key in amortised constant time.

use slab::Slab;

use crate::timers::is_bloated;

/// Gaps that are allowed besides one for each value, so that a short list is not closed up often.
const SPARE_GAPS: usize = 8;

/// Each value has a note, which a pass seldom reads. So the notes are in a list of their own, and the
/// values lie close together.
pub struct Lineup<T, N> {
    /// A removal leaves a gap until `tidy` closes it.
    values: Vec<Option<T>>,
    /// The key and the note of each value and each gap.
    notes: Vec<(usize, N)>,
    /// For each key, its index in both lists.
    indices: Slab<usize>,
    /// There are only gaps before this index.
    front: usize,
}

impl<T, N> Default for Lineup<T, N> {
    fn default() -> Self {
        Self { values: Vec::new(), notes: Vec::new(), indices: Slab::new(), front: 0 }
    }
}

impl<T, N: Copy> Lineup<T, N> {
    #[inline]
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Appends a value, and returns its key.
    #[inline(always)]
    pub fn push(&mut self, value: T, note: N) -> usize {
        self.values.push(Some(value));
        let key = self.indices.insert(self.notes.len());
        self.notes.push((key, note));
        // With room for the gaps too, it allocates only at a new peak.
        let most = 2 * self.len() + SPARE_GAPS;
        if self.values.capacity() < most {
            self.values.reserve(most - self.values.len());
            self.notes.reserve(self.values.capacity() - self.notes.len());
        }
        key
    }

    #[inline]
    pub fn get(&self, key: usize) -> Option<(&T, &N)> {
        let index = *self.indices.get(key)?;
        Some((self.values[index].as_ref()?, &self.notes[index].1))
    }

    #[inline]
    pub fn get_mut(&mut self, key: usize) -> Option<(&mut T, &mut N)> {
        let index = *self.indices.get(key)?;
        Some((self.values[index].as_mut()?, &mut self.notes[index].1))
    }

    /// The other values keep their indices until `tidy`.
    #[inline]
    pub fn remove(&mut self, key: usize) -> Option<(T, N)> {
        let index = self.indices.try_remove(key)?;
        let note = self.notes[index].1;
        Some((self.values[index].take()?, note))
    }

    /// Keeps the gaps from outnumbering the values, so that a pass costs by what is there now.
    #[inline]
    pub fn tidy(&mut self) {
        if let Some(None) = self.values.last() {
            self.values.pop();
            self.notes.pop();
            self.front = self.front.min(self.values.len());
        }
        if self.values.len() > 2 * self.len() + SPARE_GAPS
            || is_bloated(self.len(), self.values.capacity())
        {
            self.close_gaps();
        }
    }

    #[inline(never)]
    fn close_gaps(&mut self) {
        let mut is_filled = self.values.iter().map(Option::is_some);
        self.notes.retain(|_| is_filled.next() == Some(true));
        self.values.retain(Option::is_some);
        self.front = 0;
        for (index, (key, _)) in self.notes.iter().enumerate() {
            self.indices[*key] = index;
        }
        if is_bloated(self.len(), self.values.capacity()) {
            self.values.shrink_to_fit();
            self.notes.shrink_to_fit();
        }
        if is_bloated(self.len(), self.indices.capacity()) {
            self.indices.shrink_to_fit();
        }
    }

    /// The key of the oldest value.
    pub fn first(&mut self) -> Option<usize> {
        self.front += self.values[self.front..].iter().position(Option::is_some)?;
        Some(self.notes[self.front].0)
    }

    /// Returns the key of the first value from the index `start` on that `pick` chooses, and moves
    /// `start` past it.
    #[inline]
    pub fn find(
        &mut self,
        start: &mut usize,
        mut pick: impl FnMut(usize, &mut T, &N) -> bool,
    ) -> Option<usize> {
        let from = self.front.max(*start);
        let mut places = self.values[from..].iter_mut().zip(&self.notes[from..]);
        let picks = |(value, (key, note)): (&mut Option<T>, &(usize, N))| {
            value.as_mut().is_some_and(|value| pick(*key, value, note))
        };
        let index = from + places.position(picks)?;
        *start = index + 1;
        Some(self.notes[index].0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &T, &N)> {
        let places = self.values[self.front..].iter().zip(&self.notes[self.front..]);
        places.filter_map(|(value, (key, note))| Some((*key, value.as_ref()?, note)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (usize, &mut T, &N)> {
        let places = self.values[self.front..].iter_mut().zip(&self.notes[self.front..]);
        places.filter_map(|(value, (key, note))| Some((*key, value.as_mut()?, note)))
    }
}
