//! Taking turns, for the test programs whose calls reach every sign.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Turn(
    #[expect(dead_code, reason = "it is held until the test ends")] MutexGuard<'static, ()>,
);

fn remove_all() {
    laya_pool::signs().iter().for_each(|sign| _ = laya_pool::remove_by_sign(sign));
}

/// Has the tests take turns, each with no sign left from the others.
pub fn alone() -> Turn {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    remove_all();
    Turn(turn)
}

/// What the thread still keeps would be freed as it exits, during the next test's turn.
impl Drop for Turn {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            remove_all();
            laya_pool::clear_all();
        }
    }
}
