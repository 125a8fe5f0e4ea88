//! Finishing a job although the user code in it panics.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Whether a panic is running destructors now. On wasm none does, and `panicking` stays true for good
/// once JavaScript has caught the trap and called in again.
#[inline]
pub fn is_unwinding() -> bool {
    cfg!(panic = "unwind") && std::thread::panicking()
}

/// Whether a panic has ended an earlier call without unwinding, which only wasm survives.
#[inline]
pub fn has_trapped() -> bool {
    cfg!(not(panic = "unwind")) && std::thread::panicking()
}

/// Tells a handle that returns its item when dropped whether a panic may have left that half edited.
///
/// A panic that was under way already has not. If a destroy hook's own guard were destroyed for it, the
/// hook would run for ever.
#[derive(Clone, Copy)]
pub struct Tripwire {
    was_unwinding: bool,
}

impl Tripwire {
    #[inline]
    pub fn from_now() -> Self {
        Self { was_unwinding: is_unwinding() }
    }

    #[inline]
    pub fn is_tripped(self) -> bool {
        is_unwinding() && !self.was_unwinding
    }
}

/// Holds back the first panic of a series of callbacks until the pool is in order again.
#[derive(Default)]
pub struct Panics(Option<Box<dyn Any + Send>>);

impl Panics {
    /// Runs `job` to its end, then resumes the first panic that it caught.
    #[inline]
    pub fn defer<R>(job: impl FnOnce(&mut Self) -> R) -> R {
        let mut panics = Self::default();
        let result = job(&mut panics);
        panics.resume();
        result
    }

    /// Resumes the first panic, if there was one.
    #[inline]
    pub fn resume(self) {
        // A destructor that runs during a panic would abort the process by resuming another.
        if let Some(payload) = self.0.filter(|_| !is_unwinding()) {
            resume_unwind(payload);
        }
    }

    pub fn has_caught(&self) -> bool {
        self.0.is_some()
    }

    /// Runs user code, and returns `None` if it panicked.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn catch<R>(&mut self, call: impl FnOnce() -> R) -> Option<R> {
        catch_unwind(AssertUnwindSafe(call)).map_err(|payload| self.0.get_or_insert(payload)).ok()
    }

    /// Drops a value whose destructor is user code.
    #[inline]
    pub fn drop<T>(&mut self, value: T) {
        self.catch(|| drop(value));
    }
}
