//! Where a selector's seed comes from when the user gives none.

#[cfg(not(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time"))))]
pub use by_chance::*;
#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time")))]
pub use by_hand::*;

#[cfg(not(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time"))))]
mod by_chance {
    use std::hash::{BuildHasher, RandomState};

    /// A selector as `new` gives it.
    pub type Fresh<S> = S;

    pub fn fresh<S>(with_seed: impl FnOnce(u64) -> S) -> S {
        // In a browser std has no source of chance, so only the time tells two page loads apart.
        #[cfg(feature = "web-time")]
        let now = web_time::SystemTime::now();
        #[cfg(not(feature = "web-time"))]
        let now = "no clock";
        with_seed(RandomState::new().hash_one(now))
    }
}

#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time")))]
mod by_hand {
    /// A selector that cannot choose until it is given a seed, since this target has no source of
    /// chance. Write `Random::new().seeded(7)`, or turn on the feature `web-time`.
    #[derive(Clone, Debug)]
    #[must_use]
    pub struct NeedsSeed<S>(pub(crate) S);

    pub type Fresh<S> = NeedsSeed<S>;

    pub fn fresh<S>(with_seed: impl FnOnce(u64) -> S) -> NeedsSeed<S> {
        NeedsSeed(with_seed(0))
    }
}
