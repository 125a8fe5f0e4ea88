//! Misses on signs that were not registered then, as a read registers nothing.
//!
//! Ported code makes an item by hand after such a miss, and recovers it. Only these notes then tell
//! what was asked for, and that the sign is no typo.

use crate::engine::item_type::TypeTag;
use crate::engine::text;

/// Far more signs than a game has asked for and not yet recovered to. It bounds the memory.
const MOST: usize = 1024;

/// A hash of each sign and type, with its number of misses. It is sorted.
pub struct Strays(Vec<(u64, u64)>);

impl Strays {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// The hash, and where it is or would be.
    #[inline(never)]
    fn find(&self, sign: &str, tag: TypeTag) -> (u64, Result<usize, usize>) {
        let hash = text::hash(sign) ^ tag.0;
        (hash, self.0.binary_search_by_key(&hash, |stray| stray.0))
    }

    pub fn has(&self, sign: &str, tag: TypeTag) -> bool {
        self.find(sign, tag).1.is_ok()
    }

    pub fn note(&mut self, sign: &str, tag: TypeTag) {
        match self.find(sign, tag) {
            (_, Ok(at)) => self.0[at].1 += 1,
            (hash, Err(_)) if self.0.len() == MOST => self.0 = vec![(hash, 1)],
            (hash, Err(at)) => self.0.insert(at, (hash, 1)),
        }
    }

    /// Forgets a sign and type, and returns its misses.
    pub fn claim(&mut self, sign: &str, tag: TypeTag) -> u64 {
        self.find(sign, tag).1.map_or(0, |at| self.0.remove(at).1)
    }
}
