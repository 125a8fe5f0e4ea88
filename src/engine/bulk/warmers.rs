//! Which thread last pre-warmed a sign's shared items, so that a report can tell when it was another.

use std::cell::OnceCell;

use crate::engine::util::{Ledger, Mutex, Serial, global};

global! { static WARMERS: Mutex<Ledger<Serial>> = Mutex::new(Ledger::new()); }

/// The id that std gives a thread cannot always be read while the thread exits.
fn this_thread() -> Serial {
    thread_local!(static SERIAL: OnceCell<Serial> = const { OnceCell::new() });
    SERIAL.with(|serial| *serial.get_or_init(Serial::next))
}

pub fn note(sign: &str) {
    let mut warmers = WARMERS.lock();
    let last = warmers.notes(sign).next();
    match last {
        Some(thread) => *thread = this_thread(),
        None => warmers.add(sign, this_thread()),
    }
}

pub fn forget(sign: &str) {
    WARMERS.lock().remove(sign);
}

pub fn is_another_thread(sign: &str) -> bool {
    WARMERS.lock().notes(sign).any(|thread| *thread != this_thread())
}
