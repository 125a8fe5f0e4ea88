//! The calls on whole pools, as ordinary code on a locked pool.

pub mod bytes;
pub mod clear;
pub mod look;
pub mod survey;
pub mod top_up;
pub mod visit;
mod warmers;
