//! A `Recycled<T>` is a `T`: it gives the same results, and the memory that it adds is bounded.

#[path = "../counting/mod.rs"]
mod counting;
mod limits;
mod oracle;
#[path = "../turns/mod.rs"]
mod turns;

const BOUND: isize = 32 << 20;
const SMALL: usize = 4 << 10;
