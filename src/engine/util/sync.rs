//! The crate's locks, and its one way of waiting. The model checker uses `sync_loom.rs` instead.
//!
//! The locks of std are not used: on wasm with atomics they wait in a way that traps on a browser's
//! main thread. These also cost one atomic operation and not two, as unlocking wakes nobody.

use std::time::Duration;

pub use once_cell::race::OnceBox;
use spin::mutex::SpinMutex;
pub use spin::mutex::SpinMutexGuard as MutexGuard;
use spin::rwlock::{RwLockReadGuard, RwLockWriteGuard};

/// Enough spins to outlast a holder that is running.
const FIRST_SPINS: u32 = 400;
/// Enough spins to catch a busy holder between two of its turns.
const LATER_SPINS: u32 = 20;
/// The shortest sleep there is, which takes about 100 µs on Linux and 500 µs on Windows. It comes only
/// after the spins have shown that the holder is not running, and so must wait for a core in any case.
const NAP: Duration = Duration::from_micros(20);

/// Spins briefly, then sleeps. Yielding instead can starve a holder that lost its core.
#[cold]
fn retry<R>(mut attempt: impl FnMut() -> Option<R>) -> R {
    let mut spins = FIRST_SPINS;
    loop {
        for _ in 0..spins {
            std::hint::spin_loop();
            if let Some(result) = attempt() {
                return result;
            }
        }
        // A browser's main thread may not sleep.
        if !cfg!(target_family = "wasm") {
            std::thread::sleep(NAP);
        }
        spins = LATER_SPINS;
    }
}

pub struct Mutex<T>(SpinMutex<T>);

impl<T> Mutex<T> {
    pub const fn new(value: T) -> Self {
        Self(SpinMutex::new(value))
    }

    #[inline]
    pub fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        self.0.try_lock()
    }

    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        let attempt = || if self.0.is_locked() { None } else { self.try_lock() };
        self.try_lock().unwrap_or_else(|| retry(attempt))
    }
}

pub struct RwLock<T>(spin::rwlock::RwLock<T>);

impl<T> RwLock<T> {
    pub const fn new(value: T) -> Self {
        Self(spin::rwlock::RwLock::new(value))
    }

    #[inline]
    pub fn read(&self) -> RwLockReadGuard<'_, T> {
        self.0.try_read().unwrap_or_else(|| retry(|| self.0.try_read()))
    }

    /// While this holds the upgradeable lock, spin turns new readers away. That usually lets a
    /// writer in soon, but spin does not promise it: a reader's failed try can spoil the upgrade.
    pub fn write(&self) -> RwLockWriteGuard<'_, T> {
        let mut turn = Some(retry(|| self.0.try_upgradeable_read()));
        retry(|| turn.take()?.try_upgrade().map_err(|back| turn = Some(back)).ok())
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

/// Gives a reference to a static that a thread's destructors use too.
macro_rules! per_process {
    ($type:ty = $init:expr) => {{
        static VALUE: $type = $init;
        &VALUE
    }};
}

pub(crate) use {global, per_process, per_thread};
