//! Hashing a sign: for nothing where it is a literal, and cheaply where it is not.
//!
//! Slice patterns keep this cheap in a debug build too, where ahash costs more than an allocation.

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
    let (mut hash, mut rest) = (seed ^ bytes.len() as u64, bytes);
    while let [a, b, c, d, e, f, g, h, ref later @ ..] = *rest {
        if later.is_empty() {
            break;
        }
        hash = (hash ^ u64::from_le_bytes([a, b, c, d, e, f, g, h])).wrapping_mul(SPREAD);
        (hash, rest) = (hash.rotate_left(23), later);
    }
    (hash ^ tail(bytes)).wrapping_mul(SPREAD)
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
