//! What a stock's idle items weigh. Asking takes none of them out, and does not look at each.

use super::state::Whole;
use super::threads::Threads;

/// The medians are those of this many evenly spaced samples.
const SAMPLES: usize = 15;

/// Bytes of idle items.
#[derive(Clone, Copy, Default)]
pub struct Weights {
    pub sum: usize,
    /// Half of the items weigh at most this much each.
    pub usual: usize,
    /// Half of the bytes are in items that weigh at least this much each.
    pub large: usize,
}

impl<S: Threads, P: Clone, T> Whole<'_, S, P, T> {
    /// The sum of the idle items' weights, if each also counts `own_size`.
    pub fn bytes(&self, own_size: usize) -> usize {
        let each = self.shards().map(|it| it.items.footprint(it.items.len(), own_size));
        each.fold(0, usize::saturating_add)
    }

    /// The bytes that the shards have, or may grow to without asking.
    pub fn claim(&self, own_size: usize) -> usize {
        self.shards().map(|shard| shard.items.claim(own_size)).fold(0, usize::saturating_add)
    }

    pub fn withdraw_allowances(&mut self) {
        self.shards_mut().for_each(|shard| shard.items.set_allowance(0));
    }

    pub fn weights(&self, own_size: usize) -> Weights {
        let sum = self.bytes(own_size);
        let median = |end: usize, weight_at: &dyn Fn(usize) -> Option<usize>| {
            let place = |sample| (end as u128 * (2 * sample + 1) / (2 * SAMPLES as u128)) as usize;
            let mut samples: [_; SAMPLES] = std::array::from_fn(|at| weight_at(place(at as u128)));
            samples.sort_unstable();
            samples[SAMPLES / 2].map_or(0, |weight| weight.saturating_add(own_size))
        };
        let usual = median(self.idle(), &|mut index| {
            self.shards().map(|shard| &shard.items).find_map(|items| {
                let weight = (index < items.len()).then(|| items.weight(index));
                index = index.saturating_sub(items.len());
                weight
            })
        });
        let large = median(sum, &|mut byte| {
            self.shards().map(|shard| &shard.items).find_map(|items| {
                let bytes = items.footprint(items.len(), own_size);
                let at = (byte < bytes).then(|| items.count_for(byte + 1, own_size) - 1);
                byte = byte.saturating_sub(bytes);
                Some(items.weight(at?))
            })
        });
        Weights { sum, usual, large }
    }

    /// Changes the weight of the newest idle item that `is_it` picks.
    pub fn reweigh(&mut self, is_it: impl Fn(&T) -> bool, bytes: usize) {
        for items in self.shards_mut().map(|shard| &mut shard.items) {
            if let Some(at) = items.iter().rposition(&is_it) {
                let (item, _) = items.remove(at);
                return items.insert(at, [(item, bytes)]);
            }
        }
    }
}
