//! Hashing and comparing signs. For a literal sign this costs next to nothing, and a long sign goes
//! 16 bytes at a time. The standard ways are slow on wasm, where `memcmp` goes byte by byte and a
//! 128-bit product is a call.

use std::sync::Arc;

/// A sign, in the form that is quickest to compare.
#[derive(Clone)]
pub struct Name {
    /// The sign's last bytes, which are all of a short sign. They spare a look at the heap.
    tail: u64,
    pub sign: Arc<str>,
}

impl Name {
    /// Returns a name that matches no sign, not even the empty one.
    pub fn blank() -> Self {
        Self { tail: u64::MAX, sign: Arc::default() }
    }

    pub fn new(sign: Arc<str>) -> Self {
        Self { tail: tail(sign.as_bytes()), sign }
    }

    #[inline]
    pub fn is(&self, sign: &str) -> bool {
        self.sign.len() == sign.len() && is_same(self.sign.as_bytes(), self.tail, sign.as_bytes())
    }
}

/// The last eight bytes, or all that there are.
#[inline]
fn tail(bytes: &[u8]) -> u64 {
    match *bytes {
        [.., a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        [a, b, c, d, ..] => {
            let [.., e, f, g, h] = *bytes else { return 0 };
            u64::from_le_bytes([a, b, c, d, e, f, g, h])
        }
        _ => bytes.iter().fold(0, |tail, &byte| tail << 8 | u64::from(byte)),
    }
}

#[inline]
fn word(bytes: &[u8], at: usize) -> u64 {
    bytes[at..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
}

#[inline]
fn pair(bytes: &[u8], at: usize) -> u128 {
    bytes[at..].first_chunk().map_or(0, |pair| u128::from_le_bytes(*pair))
}

/// Every byte is mixed in, since paths often differ only in the middle. The top bits are the best.
#[inline(always)]
pub fn hash(sign: &str) -> u64 {
    // 2^64 over the golden ratio spreads near numbers evenly over the top bits.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(SPREAD);
    let mix_pair = |hash, pair: u128| mix(mix(hash, pair as u64), (pair >> 64) as u64);
    let (bytes, len) = (sign.as_bytes(), sign.len());
    if len <= 16 {
        let hash = (len as u64 ^ tail(bytes)).wrapping_mul(SPREAD);
        return if len <= 8 { hash } else { mix(hash, word(bytes, 0)) };
    }
    // The last pair may overlap the one before.
    let (mut at, last) = (16, len - 16);
    let mut hash = mix_pair(len as u64, pair(bytes, 0));
    while at < last {
        hash = mix_pair(hash, pair(bytes, at));
        at += 16;
    }
    mix_pair(hash, pair(bytes, last))
}

/// Whether two signs of one length are the same. `our_tail` is the [`tail`] of `ours`.
#[inline]
fn is_same(ours: &[u8], our_tail: u64, theirs: &[u8]) -> bool {
    let len = theirs.len();
    if len <= 24 {
        return our_tail == tail(theirs)
            && match len {
                ..=8 => true,
                9..=16 => ours.len() >= 8 && word(ours, 0) == word(theirs, 0),
                _ => ours.len() >= 16 && pair(ours, 0) == pair(theirs, 0),
            };
    }
    let Some(ours) = ours.get(..len) else { return false };
    let agrees = |at| pair(ours, at) == pair(theirs, at);
    // The last pair ends where the tail starts, and may overlap the one before.
    let (mut at, last) = (16, len - 24);
    while at < last {
        if !agrees(at) {
            return false;
        }
        at += 16;
    }
    our_tail == tail(theirs) && agrees(0) && agrees(last)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_name_differs_from_any_other_by_one_byte_or_its_length() {
        for len in 0..70 {
            let sign = "~".repeat(len);
            let name = Name::new(sign.as_str().into());
            assert!(!Name::blank().is(&sign) && name.is(&sign) && !name.is(&"~".repeat(len + 1)));
            for at in 0..len {
                assert!(!name.is(&format!("{}!{}", &sign[..at], &sign[at + 1..])));
            }
        }
    }

    #[test]
    fn signs_that_differ_anywhere_spread_over_the_top_bits() {
        for before in 0..70 {
            for after in (0..40).step_by(3) {
                let sign = |at: u32| format!("{}{at:03}{}", "x".repeat(before), "x".repeat(after));
                let hashes: HashSet<_> = (0..256).map(|at| hash(&sign(at))).collect();
                let slots: HashSet<_> = hashes.iter().map(|hash| hash >> 55).collect();
                assert!(hashes.len() == 256 && slots.len() > 64, "{} for {}", slots.len(), sign(0));
            }
        }
    }
}
