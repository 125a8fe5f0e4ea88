//! Notes about signs that have no pool to keep them in.

use std::ops::Range;

use super::text;

/// A ledger forgets half of its notes when it has this many. That is far more signs than a game asks
/// for without filling them, and it keeps a program that makes up signs from using memory for them.
const MOST: usize = 2048;

/// Notes, sorted by the hash of their sign. The sign itself is not kept.
pub struct Ledger<T>(Vec<Entry<T>>);

struct Entry<T> {
    hash: u64,
    note: T,
}

impl<T> Ledger<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    #[inline(never)]
    fn places(&self, sign: &str) -> (u64, Range<usize>) {
        let hash = text::hash(sign);
        let start = self.0.partition_point(|it| it.hash < hash);
        (hash, start..start + self.0[start..].iter().take_while(|it| it.hash == hash).count())
    }

    pub fn notes(&mut self, sign: &str) -> impl Iterator<Item = &mut T> {
        let (_, places) = self.places(sign);
        self.0[places].iter_mut().map(|it| &mut it.note)
    }

    pub fn add(&mut self, sign: &str, note: T) {
        if self.0.len() == MOST {
            let mut stays = (0..).map(|place: usize| place.is_multiple_of(2));
            self.0.retain(|_| stays.next() == Some(true));
        }
        let (hash, places) = self.places(sign);
        self.0.insert(places.end, Entry { hash, note });
    }

    /// Forgets a sign, and returns its notes.
    pub fn remove(&mut self, sign: &str) -> Vec<T> {
        let (_, places) = self.places(sign);
        self.0.drain(places).map(|it| it.note).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_ledger_forgets_half_and_finds_the_rest() {
        let mut ledger = Ledger::new();
        (0..=MOST).for_each(|number| ledger.add(&number.to_string(), number));
        let is_found = |number: &usize| ledger.remove(&number.to_string()) == [*number];
        assert_eq!((0..=MOST).filter(is_found).count(), MOST / 2 + 1);
    }
}
