//! The report. Some of its rules compare all signs, so these tests take turns in a process of their own.

#[path = "../support/mod.rs"]
#[macro_use]
#[allow(dead_code, unused_imports, unused_macros, reason = "each test program uses a part of it")]
mod support;
#[path = "../turns/mod.rs"]
mod turns;

#[macro_use]
mod as_trait;

mod across;
mod diagnosis;
mod games;
mod leaks;
mod losses;
mod sites;
mod sizes;
mod table;
mod traits;
