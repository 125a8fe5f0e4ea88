//! A sum of bytes that many owners contribute to.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// One owner's part of a sum. Dropping it takes that part out.
pub struct Share {
    sum: &'static AtomicUsize,
    bytes: usize,
}

impl Share {
    pub fn of(sum: &'static AtomicUsize) -> Self {
        Self { sum, bytes: 0 }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn set(&mut self, bytes: usize) {
        if bytes != self.bytes {
            self.sum.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
            self.bytes = bytes;
        }
    }

    /// Changes the part, unless that would raise the sum to more than `bound`. Tells whether it did.
    pub fn try_set(&mut self, bytes: usize, bound: usize) -> bool {
        if bytes <= self.bytes {
            self.set(bytes);
            return true;
        }
        let raise = |sum: usize| sum.checked_add(bytes - self.bytes).filter(|&sum| sum <= bound);
        let fits = self.sum.fetch_update(Relaxed, Relaxed, raise).is_ok();
        if fits {
            self.bytes = bytes;
        }
        fits
    }

    /// Takes over `bytes` that the sum has already, and that no other part has any longer.
    #[inline]
    pub fn receive(&mut self, bytes: usize) {
        self.bytes += bytes;
    }

    /// Gives up `bytes` of the part, and leaves them in the sum for another to `receive`.
    #[inline]
    pub fn pass_on(&mut self, bytes: usize) {
        self.bytes -= bytes;
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.set(0);
    }
}
