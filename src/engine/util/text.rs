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

    #[inline(always)]
    pub fn is(&self, sign: &str) -> bool {
        let (ours, theirs, len) = (self.sign.as_bytes(), sign.as_bytes(), sign.len());
        if ours.len() != len {
            return false;
        }
        if len < 16 {
            return self.tail == tail(theirs) && (len <= 8 || head(ours) == head(theirs));
        }
        fold_pairs(len, 0, |bits, at| bits | pair(&ours[..len], at) ^ pair(theirs, at)) == 0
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

/// The first eight bytes, or 0 if there are fewer.
#[inline]
fn head(bytes: &[u8]) -> u64 {
    bytes.first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
}

#[inline(always)]
fn pair(bytes: &[u8], at: usize) -> u128 {
    bytes[at..].first_chunk().map_or(0, |pair| u128::from_le_bytes(*pair))
}

/// Gives `step` the place of each pair of words in a sign of 16 bytes or more. The last pair may overlap
/// the one before.
#[inline(always)]
fn fold_pairs<T>(len: usize, start: T, step: impl Fn(T, usize) -> T) -> T {
    let (mut at, last) = (16, len - 16);
    let mut sum = step(step(start, 0), last);
    while at < last {
        sum = step(sum, at);
        at += 16;
    }
    sum
}

/// Every byte is mixed in, since paths often differ only in the middle. The top bits are the best.
#[inline(always)]
pub fn hash(sign: &str) -> u64 {
    // 2^64 over the golden ratio spreads near numbers evenly over the top bits.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(SPREAD);
    let (bytes, len) = (sign.as_bytes(), sign.len());
    if len < 16 {
        return mix(mix(len as u64, tail(bytes)), head(bytes));
    }
    // The two halves do not wait for each other.
    let (low, high) = fold_pairs(len, (len as u64, 0), |(low, high), at| {
        let pair = pair(bytes, at);
        (mix(low, pair as u64), mix(high, (pair >> 64) as u64))
    });
    low.wrapping_add(high)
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
