//! Picking one of several pools or spawn points.

use downcast_rs::Downcast;

use super::error::SpawnError;
use super::rng::{Rng, Stream};
use super::seed::{Fresh, fresh};

/// Picks one of several pools or spawn points. A closure `FnMut(usize) -> usize` is one too.
///
/// ```
/// use laya_pool::spawn::Selector;
///
/// struct Last;
/// impl Selector for Last {
///     fn select(&mut self, len: usize) -> usize { len - 1 }
/// }
/// assert_eq!(Last.select(3), 2);
/// ```
#[diagnostic::on_unimplemented(
    note = "in a browser, `Random` and `Weighted` need `.seeded(seed)`, or the feature `web-time`"
)]
pub trait Selector {
    /// Returns an index below `len`, which is at least 1. Any other answer becomes an error.
    fn select(&mut self, len: usize) -> usize;

    /// Tells whether `len` choices suit it. A multi-pool or spawner asks when it is given the selector,
    /// and again after [`selector_mut`](super::MultiPool::selector_mut).
    ///
    /// # Errors
    ///
    /// If they do not. By default any number does.
    fn check(&self, len: usize) -> Result<(), SpawnError> {
        let _ = len;
        Ok(())
    }
}

impl<F: FnMut(usize) -> usize> Selector for F {
    fn select(&mut self, len: usize) -> usize {
        self(len)
    }
}

/// A selector whose type a multi-pool can get back.
#[doc(hidden)]
pub trait AnySelector: Selector + Downcast {}

impl<S: Selector + 'static> AnySelector for S {}

pub(super) fn pick(
    selector: &mut (impl Selector + ?Sized),
    len: usize,
) -> Result<usize, SpawnError> {
    let index = selector.select(len);
    if index < len { Ok(index) } else { Err(SpawnError::SelectorOutOfRange { index, len }) }
}

/// Picks each choice equally often.
///
/// ```
/// use laya_pool::spawn::{Random, Selector};
///
/// let (mut a, mut b) = (Random::new().seeded(7), Random::new().seeded(7));
/// assert_eq!(a.select(100), b.select(100));
/// ```
#[derive(Clone, Debug)]
pub struct Random(Rng);

impl Random {
    /// Differs from run to run. It neither reads nor advances any generator of yours.
    ///
    /// `wasm32-unknown-unknown` has no source of chance without the feature `web-time`. There this
    /// gives a `NeedsSeed`, which becomes a selector once you call [`seeded`](Self::seeded) on it.
    #[allow(clippy::new_ret_no_self, reason = "it is `Self` wherever there is a source of chance")]
    pub fn new() -> Fresh<Self> {
        fresh(|seed| Self(Rng::new(seed, Stream::Random)))
    }

    /// Makes the choices depend on `seed` alone, on every platform.
    ///
    /// Any two seeds give unrelated choices, and so does a [`Weighted`](super::Weighted) with the same seed.
    /// Two `Random`s with one seed choose alike, so give each its own.
    #[must_use]
    pub fn seeded(self, seed: u64) -> Self {
        Self(Rng::new(seed, Stream::Random))
    }
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time"))))]
impl Default for Random {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time")))]
impl Fresh<Random> {
    /// See [`Random::seeded`].
    pub fn seeded(self, seed: u64) -> Random {
        self.0.seeded(seed)
    }
}

impl Selector for Random {
    fn select(&mut self, len: usize) -> usize {
        // As a `u64`, so that 32-bit targets choose alike.
        self.0.below(len.max(1) as u64) as usize
    }
}

/// Starts at the first choice and steps through them, wrapping around.
///
/// ```
/// use laya_pool::spawn::{Selector, Sequence};
///
/// let mut every_other = Sequence::new().step(2);
/// assert_eq!([(); 4].map(|()| every_other.select(5)), [0, 2, 4, 1]);
/// ```
#[derive(Clone, Debug)]
pub struct Sequence {
    next: usize,
    step: isize,
}

impl Sequence {
    /// Steps by 1.
    pub fn new() -> Self {
        Self { next: 0, step: 1 }
    }

    /// Steps by `step`: backwards if it is negative, and not at all if it is 0.
    #[must_use]
    pub fn step(self, step: isize) -> Self {
        Self { step, ..self }
    }
}

impl Default for Sequence {
    fn default() -> Self {
        Self::new()
    }
}

impl Selector for Sequence {
    fn select(&mut self, len: usize) -> usize {
        let len = len.max(1);
        let index = self.next % len;
        self.next = (index as i128 + self.step as i128).rem_euclid(len as i128) as usize;
        index
    }
}
