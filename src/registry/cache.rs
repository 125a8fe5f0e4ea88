//! A thread's shortcut past the table.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use super::{ItemType, LanePtr, Route, Stamp, Store};

/// Signs of up to this many words are cached. They are compared whole, never by hash alone.
const WORDS: usize = 4;
const SPILL_SLOTS: usize = 64;

/// What a lane was asked for by. For a literal sign it is a constant, and so is its slot.
#[derive(Clone, Copy)]
pub struct Key {
    /// The type's bits, mixed with the sign's length or with a number past any such length.
    tag: u64,
    words: [u64; WORDS],
}

#[derive(Clone, Copy)]
pub struct Probe {
    key: Key,
    /// The bytes that the key stands for. Words beyond them are zero, and need no comparing.
    len: usize,
    home: u8,
}

impl Key {
    #[inline(always)]
    pub fn sign(sign: &str, item_type: ItemType) -> Option<Probe> {
        let bytes = sign.as_bytes();
        let len = bytes.len();
        let word = |at: usize| u64::from_le_bytes(chunk(bytes, at));
        let half = |at: usize| u64::from(u32::from_le_bytes(chunk(bytes, at)));
        let byte = |at: usize| u64::from(bytes[at]);
        // Reads from both ends cover every byte, without a loop or a call to `memcpy`.
        let words = match len {
            17..=32 => [word(0), word(8), word(len - 16), word(len - 8)],
            9..=16 => [word(0), word(len - 8), 0, 0],
            4..=8 => [half(0) | half(len - 4) << 32, 0, 0, 0],
            1..=3 => [byte(0) | byte(len / 2) << 8 | byte(len - 1) << 16, 0, 0, 0],
            0 => [0; WORDS],
            _ => return None,
        };
        let key = Self { tag: item_type.bits() ^ len as u64, words };
        Some(Probe { key, len, home: (key.hash() >> 56) as u8 })
    }

    #[inline(always)]
    pub fn class(epoch: u64, item_type: ItemType) -> Probe {
        Self::number(64, epoch, 0, item_type)
    }

    #[inline(always)]
    pub fn origin(stamp: Stamp, item_type: ItemType) -> Probe {
        Self::number(65, stamp.bits(), stamp.index() as u8, item_type)
    }

    #[inline(always)]
    pub fn handle(serial: u64, item_type: ItemType) -> Probe {
        Self::number(66, serial, serial as u8, item_type)
    }

    /// Numbers are handed out in order, so `spread` does as well as a hash of them.
    #[inline(always)]
    fn number(space: u8, number: u64, spread: u8, item_type: ItemType) -> Probe {
        let key = Self { tag: item_type.bits() ^ u64::from(space), words: [number, 0, 0, 0] };
        let start = (key.tag >> 56) as u8 ^ space << 6;
        Probe { key, len: size_of::<u64>(), home: start.wrapping_add(spread) }
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d] = self.words;
        let folded = self.tag ^ a ^ b.rotate_left(17) ^ c.rotate_left(31) ^ d.rotate_left(47);
        // 2^64 over the golden ratio, which spreads near numbers evenly over the top bits.
        folded.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    #[inline]
    fn spill(&self) -> usize {
        (self.hash() >> 48) as usize % SPILL_SLOTS
    }
}

#[inline(always)]
fn chunk<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    *bytes[at..].first_chunk().expect("the length was matched")
}

impl Probe {
    #[inline(always)]
    fn matches(&self, other: &Key) -> bool {
        let Self { key, len, .. } = self;
        let same = |at: usize| other.words[at] == key.words[at];
        other.tag == key.tag
            && same(0)
            && if *len > 16 { same(1) && same(2) && same(3) } else { *len <= 8 || same(1) }
    }

    /// Gives `job` the route in the key's home slot, if it is there. The slot may be empty
    /// meanwhile, so `job` must not use the cache.
    #[inline(always)]
    pub fn at_home<K: Store, R>(&self, job: impl FnOnce(Option<&Route<K>>) -> R) -> R {
        let slot = usize::from(self.home);
        // Only closures this small get the thread-local access inlined.
        let route = K::cache(move |cache| Some(cache.home[slot].key.get()))
            .filter(|key| self.matches(key))
            .and_then(|_| K::cache(move |cache| K::LanePtr::check_out(&cache.home[slot].route)));
        // No job panics, so the caller is spared the code that would drop it.
        let Some(route) = route.map(ManuallyDrop::new) else { return job(None) };
        let result = job(Some(&route));
        K::cache(move |cache| {
            K::LanePtr::check_in(&cache.home[slot].route, ManuallyDrop::into_inner(route));
            Some(())
        });
        result
    }
}

struct Entry<K: Store> {
    key: Cell<Key>,
    route: Cell<Option<Route<K>>>,
}

impl<K: Store> Entry<K> {
    const fn empty() -> Self {
        Self { key: Cell::new(Key { tag: 0, words: [0; WORDS] }), route: Cell::new(None) }
    }

    #[inline]
    fn replace(&self, key: Key, route: Route<K>) -> Option<(Key, Route<K>)> {
        Some((self.key.replace(key), self.route.replace(Some(route))?))
    }
}

/// Entries are never invalidated: a stale route fails at its lock, and is then replaced.
pub struct Cache<K: Store> {
    /// At one cache line each, few enough to sit in every thread's own storage.
    home: [Entry<K>; 1 << u8::BITS],
    /// Where an entry goes that another pushed out of its home, so that the two can take turns.
    spill: [Entry<K>; SPILL_SLOTS],
}

impl<K: Store> Cache<K> {
    pub const fn new() -> Self {
        Self {
            home: [const { Entry::empty() }; 1 << u8::BITS],
            spill: [const { Entry::empty() }; SPILL_SLOTS],
        }
    }

    pub fn clear(&self) {
        self.home.iter().chain(&self.spill).for_each(|entry| entry.route.set(None));
    }

    /// Brings an entry that was pushed out back to its home.
    #[inline]
    pub fn promote(&self, probe: &Probe) -> Option<Route<K>> {
        let spill = &self.spill[probe.key.spill()];
        let route = probe.matches(&spill.key.get()).then(|| spill.route.take())??;
        self.insert(probe, route.clone());
        Some(route)
    }

    #[inline]
    pub fn insert(&self, probe: &Probe, route: Route<K>) {
        let old = self.home[usize::from(probe.home)].replace(probe.key, route);
        if let Some((key, route)) = old.filter(|(key, _)| !probe.matches(key)) {
            self.spill[key.spill()].replace(key, route);
        }
    }
}

#[cfg(all(test, not(laya_pool_loom)))]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::kind::Global;

    fn probe(sign: &str) -> Probe {
        Key::sign(sign, ItemType::of::<u8>()).unwrap()
    }

    #[test]
    fn signs_that_differ_in_any_one_word_spread_over_the_slots() {
        for at in [0, 8, 16, 24] {
            let sign =
                |number: usize| format!("{}{number:08}{}", "x".repeat(at), "x".repeat(24 - at));
            let homes: HashSet<u8> = (0..256).map(|number| probe(&sign(number)).home).collect();
            assert!(homes.len() > 80, "{} slots for word {at}", homes.len());
        }
    }

    #[test]
    fn two_keys_with_one_home_take_turns_in_it() {
        let first = probe("first");
        let mut others = (0..).map(|number: u32| probe(&number.to_string()));
        let second = others.find(|other| other.home == first.home).unwrap();
        let cache = Cache::<Global>::new();
        cache.insert(&first, Route::new(LanePtr::new(), Stamp::new(1, 1)));
        assert!(cache.promote(&second).is_none());
        cache.insert(&second, Route::new(LanePtr::new(), Stamp::new(2, 1)));
        let promoted = [&first, &second, &first]
            .map(|probe| cache.promote(probe).map(|route| route.stamp.index()));
        assert_eq!(promoted, [Some(1), Some(2), Some(1)]);
    }
}
