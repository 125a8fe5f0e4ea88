//! Telling the user of a call that did not do what it was asked.

use std::fmt;
use std::io::Write;
use std::panic::Location;

use super::ledger::Ledger;
use super::sync::{Mutex, global};
use super::text;

// For each sign, the places in this crate whose warning has been printed, by the hash of their file and their
// line. A `Location` can point into a library that is unloaded later.
global! { static PRINTED: Mutex<Ledger<(u64, u32)>> = Mutex::new(Ledger::new()); }

/// Logs a warning about `sign`. A newcomer has set up no logger, so a debug build then prints it,
/// once for each sign. A logger is user code, so the caller must hold no lock.
#[cold]
#[track_caller]
pub fn warn(sign: &str, message: fmt::Arguments<'_>) {
    log::warn!("{message}");
    if cfg!(debug_assertions) && !has_logger() && is_first(sign, Location::caller()) {
        // `eprintln!` would panic if the stream is closed.
        _ = writeln!(std::io::stderr(), "laya-pool: {message}");
    }
}

/// `log` does not say whether it has a logger. Its stand-in for none has no fields and enables nothing,
/// so that is all that tells it from a logger which is switched off.
fn has_logger() -> bool {
    let (logger, error) =
        (log::logger(), log::Metadata::builder().level(log::Level::Error).build());
    log::max_level() != log::LevelFilter::Off || size_of_val(logger) > 0 || logger.enabled(&error)
}

fn is_first(sign: &str, at: &Location<'_>) -> bool {
    let place = (text::hash(at.file()), at.line());
    let mut printed = PRINTED.lock();
    let is_first = !printed.notes(sign).any(|other| *other == place);
    if is_first {
        printed.add(sign, place);
    }
    is_first
}
