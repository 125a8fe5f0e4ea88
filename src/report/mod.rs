//! What the pools did, and how to size them.

mod across;
mod diagnosis;
mod facts;
mod remark;
mod rows;
mod sizes;
mod table;

pub use remark::{Remark, RemarkKind};
pub use rows::{Report, SignReport, report};
