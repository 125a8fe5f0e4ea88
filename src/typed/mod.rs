//! The takes, builders and pools that users call, as twins for the two kinds of item.

pub mod owned;
pub mod shared;
pub mod shell;
