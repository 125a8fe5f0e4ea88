//! Telling a client that keeps values outside the pools when it must look at its pools again.

use once_cell::race::OnceRef;

use super::sync::global;

/// Gets the sign that is concerned, or `None` for all. It is called under no lock.
pub type Listener = fn(Option<&str>);

global! { static LISTENER: OnceRef<'static, Listener> = OnceRef::new(); }

/// The crate has one such client, which links its code only by calling this.
pub fn listen(listener: &'static Listener) {
    _ = LISTENER.set(listener);
}

/// Called before a sign is cleared, trimmed or removed. Also called after it is removed, is first
/// pre-warmed or built, or becomes a class's own.
pub fn give(sign: Option<&str>) {
    if let Some(listener) = LISTENER.get() {
        listener(sign);
    }
}
