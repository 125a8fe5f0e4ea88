//! The primitives of `sync.rs`, as the model checker sees them.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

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

    pub fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        (!self.0.swap(true, Acquire)).then(|| MutexGuard {
            value: self.1.try_lock().expect("the flag excludes others"),
            _unlock: Unlock(&self.0),
        })
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        loop {
            match self.try_lock() {
                Some(guard) => return guard,
                None => loom::thread::yield_now(),
            }
        }
    }
}

impl Drop for Unlock<'_> {
    fn drop(&mut self) {
        self.0.swap(false, Release);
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

/// The flag shows loom that the value was written before another thread reads it.
pub struct OnceBox<T>(AtomicBool, std::sync::OnceLock<Box<T>>);

impl<T> Default for OnceBox<T> {
    fn default() -> Self {
        Self(AtomicBool::new(false), std::sync::OnceLock::new())
    }
}

impl<T> OnceBox<T> {
    pub fn get(&self) -> Option<&T> {
        self.0.compare_exchange(true, true, Acquire, Relaxed).ok()?;
        self.1.get().map(|value| &**value)
    }

    pub fn set(&self, value: Box<T>) -> Result<(), Box<T>> {
        self.1.set(value).map(|()| _ = self.0.swap(true, Release))
    }
}

pub struct RwLock<T>(loom::sync::RwLock<T>);

impl<T> RwLock<T> {
    pub fn new(value: T) -> Self {
        Self(loom::sync::RwLock::new(value))
    }

    pub fn read(&self) -> impl Deref<Target = T> {
        self.0.read().expect("no holder panics")
    }

    pub fn write(&self) -> impl DerefMut<Target = T> {
        self.0.write().expect("no holder panics")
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

/// Loom's statics are gone before a thread's destructors run, and each model has a real thread.
macro_rules! per_process {
    ($type:ty = $init:expr) => {{
        std::thread_local!(static VALUE: &'static $type = Box::leak(Box::new($init)));
        VALUE.with(|value| *value)
    }};
}

pub(crate) use {global, per_process, per_thread};
