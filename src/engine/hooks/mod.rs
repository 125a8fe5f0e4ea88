//! A pool's hooks and checks. They judge an item, and the lifecycle acts on that.
//!
//! Hooks are user code, so whoever runs them must hold no lock.

pub mod examine;
mod linked;
mod set;
pub mod settings;
mod verdict;

pub use linked::{Came, Found, JudgedFor, Linked, Past, Runs, SetUp};
pub use set::{Hooked, Hooks};
pub use settings::{Closures, Rule, Step};
pub use verdict::Verdict;
