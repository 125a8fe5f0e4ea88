//! Numbers that are never used twice, to tell one build, sign or thread from every other.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

/// A later serial is larger.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Serial(NonZeroU64);

impl Serial {
    /// Earlier than any that `next` gives.
    pub const FIRST: Self = Self(NonZeroU64::MIN);

    pub fn next() -> Self {
        static GIVEN: AtomicU64 = AtomicU64::new(1);
        Self(Self::FIRST.0.saturating_add(GIVEN.fetch_add(1, Ordering::Relaxed)))
    }
}

/// An `Option<Serial>` that any thread can read without a lock.
pub struct AtomicSerial(AtomicU64);

impl AtomicSerial {
    pub const fn new(serial: Serial) -> Self {
        Self(AtomicU64::new(serial.0.get()))
    }

    #[inline]
    pub fn get(&self) -> Option<Serial> {
        NonZeroU64::new(self.0.load(Ordering::Acquire)).map(Serial)
    }

    pub fn set(&self, serial: Option<Serial>) {
        self.0.store(serial.map_or(0, |serial| serial.0.get()), Ordering::Release);
    }
}
