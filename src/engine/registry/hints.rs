//! A thread's notes of the pools that its signs led to, which spare a take the table.
//!
//! A hint is only a guess. Whoever uses one checks the pool's label, under the lock that it needs
//! anyway. So a hint can be wrong or out of date, and never has to be corrected from outside.

use std::cell::Cell;

use super::home::Home;
use crate::engine::util::TypeTag;

/// `N` is a power of two. The top bits of a hash choose its place. A newer hash with the same place moves
/// it next door, so two signs that meet there do not push each other out.
pub struct Hints<P, const N: usize> {
    /// The top half of each hash, which tells at once that a place has another's hint.
    prints: [Cell<u32>; N],
    pools: [Cell<Option<P>>; N],
}

impl<P: Clone, const N: usize> Hints<P, N> {
    pub const fn new() -> Self {
        Self { prints: [const { Cell::new(0) }; N], pools: [const { Cell::new(None) }; N] }
    }

    #[inline]
    fn print_and_place(hash: u64) -> (u32, usize) {
        ((hash >> u32::BITS) as u32, (hash >> (u64::BITS - N.ilog2())) as usize)
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<P> {
        let (print, at) = Self::print_and_place(hash);
        if self.prints[at].get() == print {
            clone_in(&self.pools[at])
        } else {
            self.next_door(print, at)
        }
    }

    #[cold]
    fn next_door(&self, print: u32, at: usize) -> Option<P> {
        if self.prints[at ^ 1].get() == print { clone_in(&self.pools[at ^ 1]) } else { None }
    }

    pub fn set(&self, hash: u64, pool: P) {
        let (print, at) = Self::print_and_place(hash);
        if ![0, print].contains(&self.prints[at].get()) {
            self.prints[at].swap(&self.prints[at ^ 1]);
            self.pools[at].swap(&self.pools[at ^ 1]);
        }
        self.prints[at].set(print);
        self.pools[at].set(Some(pool));
    }

    pub fn retain(&self, keep: impl Fn(&P) -> bool) {
        self.pools.iter().for_each(|cell| cell.set(cell.take().filter(&keep)));
    }
}

/// Clones the pointer in a cell.
#[inline]
pub fn clone_in<P: Clone>(cell: &Cell<Option<P>>) -> Option<P> {
    let pointer = cell.take()?;
    // The cell is empty. Saying so spares the code that would drop its content.
    std::mem::forget(cell.replace(Some(pointer.clone())));
    Some(pointer)
}

/// Asks the table, and keeps its answer as the hint for `hash`.
pub fn refresh<H: Home>(hash: u64, sign: &str, tag: TypeTag) -> Option<H::Ptr> {
    let pool = H::read(|table| table.find(sign, tag).cloned())??;
    H::set_hint(hash, &pool);
    Some(pool)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_hashes_with_one_place_both_keep_their_hints() {
        let (hints, [first, second]) = (Hints::<u8, 8>::new(), [1 << 40, 2 << 40]);
        [(first, 1), (second, 2), (first, 3), (first, 4)]
            .into_iter()
            .for_each(|(it, pool)| hints.set(it, pool));
        assert_eq!([first, second, 3 << 40].map(|hash| hints.get(hash)), [Some(4), Some(2), None]);
    }
}
