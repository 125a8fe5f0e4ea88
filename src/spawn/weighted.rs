//! Picking by priority.

use super::error::SpawnError;
use super::rng::{Rng, Stream};
use super::seed::{Fresh, fresh};
use super::selector::Selector;

/// Picks each choice in proportion to its weight, and never one whose weight is zero.
///
/// ```
/// use laya_pool::spawn::{Selector, Weighted};
///
/// let mut selector = Weighted::new([0, 3])?.seeded(7);
/// assert_eq!(selector.select(2), 1);
/// # Ok::<(), laya_pool::spawn::SpawnError>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "priority")]
pub struct Weighted {
    /// Where each choice's part of the range from 0 to 1 ends. The last ends at exactly 1.
    ends: Vec<f64>,
    rng: Rng,
}

/// Turns weights into the ends of their parts.
fn ends_of(mut ends: Vec<f64>) -> Result<Vec<f64>, SpawnError> {
    if let Some(index) = ends.iter().position(|weight| !(0.0..=f64::MAX).contains(weight)) {
        return Err(SpawnError::InvalidWeight { index, weight: ends[index] });
    }
    let largest = ends.iter().copied().reduce(f64::max).ok_or(SpawnError::NoWeights)?;
    if largest == 0.0 {
        return Err(SpawnError::AllWeightsZero);
    }
    let mut sum = 0.0;
    for end in &mut ends {
        // Scaled first, since large weights could add up to infinity.
        sum += *end / largest;
        *end = sum;
    }
    ends.iter_mut().for_each(|end| *end /= sum);
    Ok(ends)
}

impl Weighted {
    /// Takes one weight for each choice. It is seeded as [`Random::new`](super::Random::new) is.
    ///
    /// # Errors
    ///
    /// If there are no weights, all are zero, or one is negative, NaN or infinite.
    pub fn new(weights: impl IntoIterator<Item: Into<f64>>) -> Result<Fresh<Self>, SpawnError> {
        let ends = ends_of(weights.into_iter().map(Into::into).collect())?;
        Ok(fresh(|seed| Self { ends, rng: Rng::new(seed, Stream::Weighted) }))
    }

    /// Makes the choices depend on `seed` alone, on every platform.
    ///
    /// Any two seeds give unrelated choices, and so does a [`Random`](super::Random) with the same seed.
    /// Two `Weighted`s with one seed draw the same numbers, so give each its own.
    #[must_use]
    pub fn seeded(self, seed: u64) -> Self {
        Self { rng: Rng::new(seed, Stream::Weighted), ..self }
    }

    /// Changes the odds. The generator goes on where it was, so a seeded game stays repeatable.
    ///
    /// A multi-pool that no longer has one weight for each member gives an error at each take.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new). The old weights then stay.
    ///
    /// ```
    /// use laya_pool::spawn::{Selector, Weighted};
    ///
    /// let mut selector = Weighted::new([1, 0])?.seeded(7);
    /// selector.set_weights([0, 1])?;
    /// assert_eq!(selector.select(2), 1);
    /// # Ok::<(), laya_pool::spawn::SpawnError>(())
    /// ```
    pub fn set_weights(
        &mut self,
        weights: impl IntoIterator<Item: Into<f64>>,
    ) -> Result<(), SpawnError> {
        self.ends = ends_of(weights.into_iter().map(Into::into).collect())?;
        Ok(())
    }

    fn choice_for(&self, bits: u64) -> usize {
        let digits = f64::MANTISSA_DIGITS;
        let below_one = (bits >> (64 - digits)) as f64 / (1_u64 << digits) as f64;
        self.ends.partition_point(|&end| end <= below_one)
    }
}

#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time")))]
impl Fresh<Weighted> {
    /// See [`Weighted::seeded`].
    pub fn seeded(self, seed: u64) -> Weighted {
        self.0.seeded(seed)
    }
}

impl Selector for Weighted {
    fn select(&mut self, _len: usize) -> usize {
        let bits = self.rng.bits();
        self.choice_for(bits)
    }

    fn check(&self, len: usize) -> Result<(), SpawnError> {
        if self.ends.len() == len {
            return Ok(());
        }
        Err(SpawnError::WeightCount { weights: self.ends.len(), choices: len })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zero_weight_is_not_picked_at_either_extreme_of_the_generator() {
        for weights in [&[0.0, 1.0][..], &[0.0, 0.1, 0.0], &[0.0, f64::MIN_POSITIVE, 0.0]] {
            let selector = Weighted::new(weights.iter().copied()).unwrap();
            assert_eq!([0, u64::MAX].map(|bits| selector.choice_for(bits)), [1, 1]);
        }
    }
}
