//! What a pool's idle items weigh. Asking does not look at each.

use std::ops::Range;

/// The medians are those of this many evenly spaced samples.
const SAMPLES: u128 = 15;

/// Running sums of the bytes that the items own on the heap: the `n`th is that of the oldest `n` items.
///
/// So a pop has nothing to update, and the sums above the pool's height are simply left over. Items
/// past the last sum weigh nothing, which lets a pool that weighs no item do without any.
#[derive(Default)]
pub struct Weights(Vec<usize>);

/// Bytes of idle items, with their own sizes.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    pub sum: usize,
    /// Half of the items weigh at most this much each.
    pub usual: usize,
    /// Half of the bytes are in items that weigh at least this much each.
    pub large: usize,
}

impl Weights {
    pub const NONE: Self = Self(Vec::new());

    #[inline]
    fn are_kept(&self) -> bool {
        !self.0.is_empty()
    }

    /// The weight of the oldest `count` items, if each also counts `own_size`.
    pub fn of_oldest(&self, count: usize, own_size: usize) -> usize {
        let heap = self.0.get(count).or(self.0.last()).copied().unwrap_or(0);
        heap.saturating_add(count * own_size)
    }

    pub fn of(&self, at: usize) -> usize {
        self.of_oldest(at + 1, 0).saturating_sub(self.of_oldest(at, 0))
    }

    /// Notes the weight of an item that goes on top of `height` others.
    #[inline]
    pub fn push(&mut self, height: usize, bytes: usize) {
        if bytes > 0 || self.are_kept() {
            let below = self.of_oldest(height, 0);
            self.0.resize(height + 1, below);
            self.0.push(below.saturating_add(bytes));
        }
    }

    /// Replaces the weights in `range`, of the `height` that there are, with any number of `new` ones.
    pub fn replace(
        &mut self,
        range: Range<usize>,
        height: usize,
        new: impl Iterator<Item = usize>,
    ) {
        let above: Vec<_> = (range.end..height).map(|at| self.of(at)).collect();
        for (at, bytes) in (range.start..).zip(new.chain(above)) {
            self.push(at, bytes);
        }
    }

    /// Forgets the items in `range`, of the `height` that there are.
    pub fn remove(&mut self, range: Range<usize>, height: usize) {
        if self.are_kept() {
            self.0.resize(height + 1, self.of_oldest(height, 0));
            let gone = self.0[range.end] - self.0[range.start];
            self.0.drain(range.start + 1..range.end + 1);
            self.0[range.start + 1..].iter_mut().for_each(|sum| *sum -= gone);
        }
    }

    pub fn shrink_to(&mut self, height: usize) {
        self.0.truncate(height + 1);
        self.0.shrink_to(2 * height);
    }

    /// How many of the oldest items it takes to weigh `bytes`. That is all `height` if they weigh less.
    pub fn count_for(&self, bytes: usize, height: usize, own_size: usize) -> usize {
        let (mut low, mut high) = (0, height);
        while low < high {
            let middle = low.midpoint(high);
            if self.of_oldest(middle, own_size) >= bytes { high = middle } else { low = middle + 1 }
        }
        low
    }

    pub fn spread(&self, height: usize, own_size: usize) -> Spread {
        let sum = self.of_oldest(height, own_size);
        if sum == 0 {
            return Spread::default();
        }
        let median = |end: usize, item_at: &dyn Fn(usize) -> usize| {
            let place = |sample| (end as u128 * (2 * sample + 1) / (2 * SAMPLES)) as usize;
            let mut samples: Vec<_> = (0..SAMPLES).map(|it| self.of(item_at(place(it)))).collect();
            samples.sort_unstable();
            samples[samples.len() / 2].saturating_add(own_size)
        };
        let usual = median(height, &|index| index);
        let large = median(sum, &|byte| self.count_for(byte + 1, height, own_size) - 1);
        Spread { sum, usual, large }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_medians_come_from_the_middles_of_equal_parts() {
        let mut weights = Weights::default();
        (0..300).for_each(|at| weights.push(at, at + 1));
        let Spread { sum, usual, large } = weights.spread(300, 0);
        // The 212 lightest weigh 22,578, which is just over half.
        assert_eq!((sum, usual, large), (45_150, 151, 212));
    }
}
