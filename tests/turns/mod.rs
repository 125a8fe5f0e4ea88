//! Taking turns, for the test programs whose calls reach every sign.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Has the tests take turns, each with no sign left from the others.
pub fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    laya_pool::signs().iter().for_each(|sign| _ = laya_pool::remove_by_sign(sign));
    turn
}
