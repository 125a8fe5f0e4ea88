//! Finding out which signs get items back while a clear of all pools destroys others.
//!
//! Without this, each link of a chain of parts would cost another pass over every sign.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use crate::engine::util::per_thread;

// It owns nothing outside `during`, so it needs no destructor and works while the thread exits.
per_thread! {
    static SIGNS: ManuallyDrop<RefCell<Option<Vec<Arc<str>>>>> = ManuallyDrop::new(RefCell::new(None));
}

/// A pool calls this for the first item that it gets after [`watch`](super::pool::Pool::watch).
#[cold]
pub fn note(sign: &Arc<str>) {
    _ = SIGNS.try_with(|signs| {
        if let Some(signs) = &mut *signs.borrow_mut() {
            signs.push(Arc::clone(sign));
        }
    });
}

/// Returns the signs whose watched or new pools got an item from this thread during `job`.
pub fn during(job: impl FnOnce()) -> Vec<Arc<str>> {
    let swap = |list| SIGNS.try_with(|signs| signs.replace(list)).ok().flatten();
    let outer = swap(Some(Vec::new()));
    job();
    swap(outer).unwrap_or_default()
}
