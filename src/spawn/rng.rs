//! The generator behind the selectors.
//!
//! Replays depend on its sequences, so it is written out here: a library can change them in any
//! release. It is wyrand, version 4.2, with Lemire's method for a range.

#[derive(Clone, Debug)]
pub struct Rng(pub u64);

/// The high and the low half of a product.
fn multiply(left: u64, right: u64) -> (u64, u64) {
    let product = u128::from(left) * u128::from(right);
    ((product >> 64) as u64, product as u64)
}

impl Rng {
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
