//! What can be wrong with a selector, a multi-pool or spawn points.

use std::fmt;

/// Bad input to a selector, multi-pool or spawner. No item is taken or lost for it.
///
/// ```
/// use laya_pool::spawn::Weighted;
///
/// let error = Weighted::new([1.0, -2.0]).unwrap_err();
/// assert_eq!(error.to_string(), "weight 1 is negative (-2)");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SpawnError {
    /// A multi-pool was built without members.
    NoPools,
    /// The list of spawn points is empty.
    NoPoints,
    /// The list of weights is empty.
    NoWeights,
    /// Every weight is zero.
    AllWeightsZero,
    /// A weight is negative, NaN or infinite.
    InvalidWeight {
        /// Its position.
        index: usize,
        /// Its value.
        weight: f64,
    },
    /// There is not one weight for each pool or spawn point.
    WeightCount {
        /// The number of weights.
        weights: usize,
        /// The number of pools or spawn points.
        choices: usize,
    },
    /// The caller named a member that the multi-pool does not have.
    IndexOutOfRange {
        /// The index given.
        index: usize,
        /// The number of members.
        len: usize,
    },
    /// A selector picked a pool or spawn point that does not exist.
    SelectorOutOfRange {
        /// The selector's answer.
        index: usize,
        /// The number of choices.
        len: usize,
    },
}

impl fmt::Display for SpawnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoPools => f.write_str("the multi-pool has no pools"),
            Self::NoPoints => f.write_str("the list of spawn points is empty"),
            Self::NoWeights => f.write_str("the list of weights is empty"),
            Self::AllWeightsZero => f.write_str("all weights are zero"),
            Self::InvalidWeight { index, weight } if weight.is_nan() => {
                write!(f, "weight {index} is NaN")
            }
            Self::InvalidWeight { index, weight } if weight.is_infinite() => {
                write!(f, "weight {index} is infinite")
            }
            Self::InvalidWeight { index, weight } => {
                write!(f, "weight {index} is negative ({weight})")
            }
            Self::WeightCount { weights, choices } => {
                write!(
                    f,
                    "the number of weights is {weights}, but the number of choices is {choices}"
                )
            }
            Self::IndexOutOfRange { index, len } => {
                write!(f, "index {index} is out of range 0..{len}")
            }
            Self::SelectorOutOfRange { index, len } => {
                write!(f, "the selector answered {index}, which is out of range 0..{len}")
            }
        }
    }
}

impl std::error::Error for SpawnError {}
