//! Hashing a sign: for nothing where it is a literal, and cheaply where it is not.
//!
//! Slice patterns keep a short sign cheap in a debug build too, where ahash costs more than an allocation.

/// The last eight bytes, or all that there are.
#[inline(always)]
pub fn tail(bytes: &[u8]) -> u64 {
    match *bytes {
        [.., a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        [a, b, c, d, ..] => {
            let [.., e, f, g, h] = *bytes else { return 0 };
            (u32::from_le_bytes([a, b, c, d]) as u64) << 32
                | u32::from_le_bytes([e, f, g, h]) as u64
        }
        [a, b, c] => u32::from_le_bytes([a, b, c, 0]) as u64,
        [a, b] => u16::from_le_bytes([a, b]) as u64,
        [a] => a as u64,
        [] => 0,
    }
}

/// Mixes in every byte, since paths often differ only in the middle.
#[inline(always)]
pub fn hash(sign: &str, seed: u64) -> u64 {
    // 2^64 over the golden ratio, which spreads near numbers evenly over the top bits.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let bytes = sign.as_bytes();
    let end = (seed ^ bytes.len() as u64 ^ tail(bytes)).wrapping_mul(SPREAD);
    if bytes.len() <= 8 {
        return end;
    }
    // No product waits for another, and each pair of words has its own key.
    let (mut hash, mut key, mut rest) = (end, SPREAD, bytes);
    while let Some((pair, later)) = rest.split_first_chunk::<16>() {
        let pair = u128::from_le_bytes(*pair);
        hash ^= fold(pair as u64 ^ key, (pair >> 64) as u64 ^ !SPREAD);
        (key, rest) = (key.wrapping_add(SPREAD), later);
    }
    match rest.first_chunk() {
        Some(word) => hash ^ fold(u64::from_le_bytes(*word) ^ key, !SPREAD),
        None => hash,
    }
}

/// Both halves of a product, so that every bit of either factor reaches the top bits.
#[inline(always)]
fn fold(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::cache::slot;
    use super::super::{ItemType, Name, TypeTag};
    use super::*;

    #[test]
    fn signs_that_differ_anywhere_spread_over_the_slots() {
        for (before, after) in (0..20).flat_map(|before| (0..20).map(move |after| (before, after)))
        {
            let sign =
                |number: u32| format!("{}{number:03}{}", "x".repeat(before), "x".repeat(after));
            let hashes: HashSet<_> = (0..256).map(|number| hash(&sign(number), 7)).collect();
            let slots: HashSet<_> = hashes.iter().copied().map(slot).collect();
            assert!(hashes.len() == 256 && slots.len() > 64, "{} for {}", slots.len(), sign(0));
        }
    }

    #[test]
    fn a_name_differs_from_any_other_by_one_byte_its_length_or_its_type() {
        let [tag, other] = [ItemType::of::<u8>(), ItemType::of::<i8>()].map(TypeTag::of);
        for len in 0..70 {
            let sign = "~".repeat(len);
            let name = Name::new(sign.as_str().into(), tag);
            assert!(name.is(&sign, tag) && !name.is(&sign, other) && !name.is_blank());
            assert!(!name.is(&"~".repeat(len + 1), tag));
            for at in 0..len {
                assert!(!name.is(&format!("{}!{}", &sign[..at], &sign[at + 1..]), tag));
            }
        }
    }
}
