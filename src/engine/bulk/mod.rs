//! The calls on whole pools, as ordinary code on a locked pool.

pub mod bytes;
pub mod clear;
pub mod look;
mod survey;
pub mod top_up;
pub mod visit;
mod warmers;

pub use look::Signs;
pub use survey::{Survey, survey};
pub use top_up::{Goal, MOST_ITEMS, Removals, TopUp};
pub use visit::{Outcome, Visit};
