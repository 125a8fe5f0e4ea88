//! Which thread last pre-warmed a sign's shared items, so that a report can tell when it was another.

use std::cell::Cell;

use super::ledger::Ledger;
use super::settings::next_serial;
use super::stock::{Lock, Mutex, global};

global! { static WARMERS: Mutex<Ledger<u64>> = Mutex::new(Ledger::new()); }

/// The id that std gives a thread cannot always be read while the thread exits.
fn this_thread() -> u64 {
    thread_local!(static NUMBER: Cell<u64> = const { Cell::new(0) });
    if NUMBER.get() == 0 {
        NUMBER.set(next_serial());
    }
    NUMBER.get()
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
