//! A plan leaves a [`Load`] in each lane that it fills, and learns from [`Removals`] which signs to
//! skip.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::stock::{Lock, Mutex};

/// This is the entry of the plan that last filled a lane.
#[derive(Clone, Copy)]
pub struct Load {
    pub count: usize,
    /// This is set if the count came from a report.
    pub is_learned: bool,
    pub keeps_through_trims: bool,
}

/// These are the signs that were removed from a table since a load started. A large plan cannot
/// register all of its signs within one slice, and must not bring these back when it gets to them.
pub struct Removals(Mutex<BTreeSet<Arc<str>>>);

impl Removals {
    pub fn new() -> Self {
        Self(Mutex::new(BTreeSet::new()))
    }

    pub fn add(&self, sign: &str) {
        self.0.lock().insert(sign.into());
    }

    pub fn has(&self, sign: &str) -> bool {
        self.0.lock().contains(sign)
    }
}

// No user code runs under its lock.
impl std::panic::RefUnwindSafe for Removals {}
