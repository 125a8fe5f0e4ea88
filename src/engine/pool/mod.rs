//! One pool, as one thread sees it: the idle items of one sign and type, with their counts.
//!
//! Nothing here has a lock or runs user code. Items that leave a pool are handed to the caller.

pub mod books;
pub mod history;
mod lows;
pub mod plain;
pub mod refills;
pub mod stack;
pub mod weights;
