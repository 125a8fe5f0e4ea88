//! A `Recycled<T>` is a `T`: it gives the same results, and the memory that it adds is bounded.

#[path = "../counting/mod.rs"]
mod counting;
mod limits;
mod oracle;
#[path = "../support/mod.rs"]
#[macro_use]
#[allow(dead_code, unused_imports, unused_macros, reason = "each test program uses a part of it")]
mod support;
#[path = "../turns/mod.rs"]
mod turns;
mod value;

const BOUND: isize = 32 << 20;
const SMALL: usize = 4 << 10;
