//! Hashing and comparing signs: for next to nothing where one is a literal, and a word at a time
//! where it is not. On wasm, `memcmp` goes byte by byte and a 128-bit product is a call.

/// The last eight bytes, or all that there are.
#[inline]
pub fn tail(bytes: &[u8]) -> u64 {
    if let Some(last) = bytes.last_chunk() {
        return u64::from_le_bytes(*last);
    }
    match *bytes {
        [a, b, c, d, ..] => {
            let [.., e, f, g, h] = *bytes else { return 0 };
            u64::from_le_bytes([a, b, c, d, e, f, g, h])
        }
        _ => bytes.iter().fold(0, |tail, &byte| tail << 8 | u64::from(byte)),
    }
}

/// Mixes in every byte, since paths often differ only in the middle. The top bits are the best.
#[inline(always)]
pub fn hash(sign: &str) -> u64 {
    // 2^64 over the golden ratio, which spreads near numbers evenly over the top bits.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut rest = sign.as_bytes();
    let mut hash = (rest.len() as u64 ^ tail(rest)).wrapping_mul(SPREAD);
    while let Some((word, later @ [_, ..])) = rest.split_first_chunk() {
        hash = (hash.rotate_left(29) ^ u64::from_le_bytes(*word)).wrapping_mul(SPREAD);
        rest = later;
    }
    hash
}

/// Whether two signs of one length agree before their tails.
#[inline(always)]
pub fn same_before_tail(ours: &[u8], theirs: &[u8]) -> bool {
    let len = theirs.len();
    if len <= 8 {
        return true;
    }
    let Some(ours) = ours.get(..len) else { return false };
    let word = |bytes: &[u8]| bytes.first_chunk().copied().map(u64::from_le_bytes);
    let pair =
        |bytes: &[u8], at: usize| bytes[at..].first_chunk().copied().map(u128::from_le_bytes);
    match len {
        ..=16 => word(ours) == word(theirs),
        17..=24 => pair(ours, 0) == pair(theirs, 0),
        _ => {
            // The last pair ends where the tail starts, and may overlap the one before.
            let (mut at, last) = (16, len - 24);
            while at < last && pair(ours, at) == pair(theirs, at) {
                at += 16;
            }
            at >= last && pair(ours, 0) == pair(theirs, 0) && pair(ours, last) == pair(theirs, last)
        }
    }
}
