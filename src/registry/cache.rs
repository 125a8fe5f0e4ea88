//! A thread's shortcut past the table.

use std::cell::Cell;

use super::{ItemType, Route, Stamp, Store};

/// Signs of up to this many words are cached. They are compared whole, never by hash alone.
const WORDS: usize = 4;
/// At one cache line each, few enough to sit in every thread's own storage.
const HOME_BITS: u32 = 8;
const SPILL_BITS: u32 = 6;

/// What a lane was asked for by. For a literal sign it is a constant, and so is its slot.
#[derive(Clone, Copy)]
pub struct Key {
    /// The type's bits, mixed with the sign's length or with a number past any such length.
    tag: u64,
    words: [u64; WORDS],
}

/// A key, and how many of its words can differ between keys with its tag.
#[derive(Clone, Copy)]
pub struct Probe(Key, usize);

impl Key {
    #[inline(always)]
    pub fn sign(sign: &str, item_type: ItemType) -> Option<Probe> {
        let bytes = sign.as_bytes();
        let len = bytes.len();
        let word = |at: usize| u64::from_le_bytes(chunk(bytes, at));
        let half = |at: usize| u64::from(u32::from_le_bytes(chunk(bytes, at)));
        let byte = |at: usize| u64::from(bytes[at]);
        // Reads from both ends cover every byte, without a loop or a call to `memcpy`.
        let (words, used) = match len {
            17..=32 => ([word(0), word(8), word(len - 16), word(len - 8)], 4),
            9..=16 => ([word(0), word(len - 8), 0, 0], 2),
            4..=8 => ([half(0) | half(len - 4) << 32, 0, 0, 0], 1),
            1..=3 => ([byte(0) | byte(len / 2) << 8 | byte(len - 1) << 16, 0, 0, 0], 1),
            0 => ([0; WORDS], 0),
            _ => return None,
        };
        Some(Probe(Self { tag: item_type.bits() ^ len as u64, words }, used))
    }

    #[inline(always)]
    pub fn class(epoch: u64, item_type: ItemType) -> Probe {
        Self::number(64, epoch, item_type)
    }

    #[inline(always)]
    pub fn origin(stamp: Stamp, item_type: ItemType) -> Probe {
        Self::number(65, stamp.bits(), item_type)
    }

    #[inline(always)]
    pub fn handle(serial: u64, item_type: ItemType) -> Probe {
        Self::number(66, serial, item_type)
    }

    #[inline(always)]
    fn number(space: u64, number: u64, item_type: ItemType) -> Probe {
        Probe(Self { tag: item_type.bits() ^ space, words: [number, 0, 0, 0] }, 1)
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d] = self.words;
        let folded = self.tag ^ a ^ b.rotate_left(17) ^ c.rotate_left(31) ^ d.rotate_left(47);
        // 2^64 over the golden ratio, which spreads near numbers evenly over the top bits.
        folded.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

#[inline(always)]
fn chunk<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    *bytes[at..].first_chunk().expect("the length was matched")
}

struct Entry<K: Store> {
    key: Cell<Key>,
    route: Cell<Option<Route<K>>>,
}

impl<K: Store> Entry<K> {
    const fn empty() -> Self {
        Self { key: Cell::new(Key { tag: 0, words: [0; WORDS] }), route: Cell::new(None) }
    }

    #[inline(always)]
    fn get(&self, Probe(key, used): &Probe) -> Option<Route<K>> {
        let own = self.key.get();
        let differs = |at: usize| at < *used && own.words[at] != key.words[at];
        if own.tag != key.tag || differs(0) || differs(1) || differs(2) || differs(3) {
            return None;
        }
        let route = self.route.take();
        let copy = route.clone();
        self.route.set(route);
        copy
    }
}

/// Entries are never invalidated: a stale route fails at its lock, and is then replaced.
pub struct Cache<K: Store> {
    home: [Entry<K>; 1 << HOME_BITS],
    /// Where an entry goes that another pushed out of its home, so that two can share one.
    spill: [Entry<K>; 1 << SPILL_BITS],
}

impl<K: Store> Cache<K> {
    pub const fn new() -> Self {
        Self {
            home: [const { Entry::empty() }; 1 << HOME_BITS],
            spill: [const { Entry::empty() }; 1 << SPILL_BITS],
        }
    }

    #[inline(always)]
    fn home(&self, key: &Key) -> &Entry<K> {
        &self.home[(key.hash() >> (64 - HOME_BITS)) as usize]
    }

    #[inline]
    fn spill(&self, key: &Key) -> &Entry<K> {
        &self.spill[(key.hash() >> (64 - HOME_BITS - SPILL_BITS)) as usize % self.spill.len()]
    }

    #[inline(always)]
    pub fn at_home(&self, probe: &Probe) -> Option<Route<K>> {
        self.home(&probe.0).get(probe)
    }

    #[inline]
    pub fn get(&self, probe: &Probe) -> Option<Route<K>> {
        self.at_home(probe).or_else(|| self.spill(&probe.0).get(probe))
    }

    pub fn insert(&self, probe: &Probe, route: Route<K>) {
        let home = self.home(&probe.0);
        let replaces_itself = home.get(probe).is_some();
        let old_key = home.key.replace(probe.0);
        if let Some(old) = home.route.replace(Some(route)).filter(|_| !replaces_itself) {
            let spill = self.spill(&old_key);
            spill.key.set(old_key);
            spill.route.set(Some(old));
        }
    }
}
