//! The primitives that the model checker replaces with those in `sync_loom.rs`.

pub use std::sync::RwLock;

pub use spin::mutex::{SpinMutex as Mutex, SpinMutexGuard as MutexGuard};

/// Enough to outlast a critical section whose holder is running.
const FIRST_SPINS: u32 = 400;
/// Enough to catch a gap between a busy holder's critical sections.
const LATER_SPINS: u32 = 20;

#[inline(always)]
pub fn try_lock<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    mutex.try_lock()
}

#[cold]
pub fn wait<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    retry(|| (!mutex.is_locked()).then(|| mutex.try_lock())?)
}

/// Spins briefly, then sleeps. Yielding instead can starve a holder that lost its core.
#[cold]
pub fn retry<R>(mut attempt: impl FnMut() -> Option<R>) -> R {
    let mut spins = FIRST_SPINS;
    loop {
        for _ in 0..spins {
            if let Some(result) = attempt() {
                return result;
            }
            std::hint::spin_loop();
        }
        // A browser's main thread may not sleep.
        if !cfg!(target_family = "wasm") {
            std::thread::sleep(std::time::Duration::from_micros(20));
        }
        spins = LATER_SPINS;
    }
}

macro_rules! global {
    (static $name:ident: $type:ty = $init:expr;) => {
        static $name: $type = $init;
    };
}

macro_rules! per_thread {
    (static $name:ident: $type:ty = $init:expr;) => {
        std::thread_local!(static $name: $type = const { $init });
    };
}

pub(crate) use {global, per_thread};
