//! The generator behind the selectors.
//!
//! Replays depend on its sequences, so it is written out here: a library can change them in any
//! release. It is wyrand, version 4.2, with Lemire's method for a range.

#[derive(Clone, Debug)]
pub struct Rng(u64);

/// Sets apart the sequences that two types of selector get from one seed.
#[derive(Clone, Copy)]
#[repr(u64)]
pub enum Stream {
    Random = 0x243f_6a88_85a3_08d3,
    Weighted = 0x1319_8a2e_0370_7344,
}

/// The high and the low half of a product.
fn multiply(left: u64, right: u64) -> (u64, u64) {
    let product = u128::from(left) * u128::from(right);
    ((product >> 64) as u64, product as u64)
}

impl Rng {
    /// States that are near each other give choices that move together, so the seed is mixed. Each step
    /// can be undone, which the changelog relies on.
    pub fn new(seed: u64, stream: Stream) -> Self {
        let fold = |bits: u64| bits ^ bits >> 32;
        let mix = |bits: u64| fold(bits).wrapping_mul(0xd6e8_feb8_6659_fd93);
        Self(fold(mix(mix(seed ^ stream as u64))))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let (high, low) = multiply(self.0, self.0 ^ 0x8bb8_4b93_962e_acc9);
        high ^ low
    }

    /// `end` must not be 0.
    pub fn below(&mut self, end: u64) -> u64 {
        loop {
            // A few draws are thrown away, since they would make some answers likelier than others.
            let (answer, rest) = multiply(self.bits(), end);
            if rest >= end || rest >= end.wrapping_neg() % end {
                return answer;
            }
        }
    }
}
