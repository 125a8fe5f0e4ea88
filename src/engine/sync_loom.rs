//! The primitives of `sync.rs`, as the model checker sees them.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering;

pub use loom::sync::RwLock;
use loom::sync::atomic::AtomicBool;

/// The spin lock's protocol. Loom's own mutex never lets a `try_lock` meet a short holder.
pub struct Mutex<T>(AtomicBool, std::sync::Mutex<T>);

pub struct MutexGuard<'a, T> {
    value: std::sync::MutexGuard<'a, T>,
    _unlock: Unlock<'a>,
}

struct Unlock<'a>(&'a AtomicBool);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(AtomicBool::new(false), value.into())
    }
}

impl Drop for Unlock<'_> {
    fn drop(&mut self) {
        self.0.swap(false, Ordering::Release);
    }
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

pub fn try_lock<T>(Mutex(locked, value): &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    (!locked.swap(true, Ordering::Acquire)).then(|| MutexGuard {
        value: value.try_lock().expect("the flag excludes others"),
        _unlock: Unlock(locked),
    })
}

pub fn wait<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    retry(|| try_lock(mutex))
}

pub fn retry<R>(mut attempt: impl FnMut() -> Option<R>) -> R {
    loop {
        loom::thread::yield_now();
        if let Some(result) = attempt() {
            return result;
        }
    }
}

macro_rules! global {
    (static $name:ident: $type:ty = $init:expr;) => {
        loom::lazy_static! { static ref $name: $type = $init; }
    };
}

macro_rules! per_thread {
    (static $name:ident: $type:ty = $init:expr;) => {
        loom::thread_local!(static $name: $type = $init);
    };
}

pub(crate) use {global, per_thread};
