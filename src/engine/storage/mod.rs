//! One pool, as one thread sees it: the idle items of one sign and type, with their counts.
//!
//! Nothing here has a lock or runs user code. Items that leave a pool are handed to the caller.

mod books;
mod history;
mod kind;
mod label;
mod lows;
mod pool;
pub mod refills;
mod stack;
mod weights;

pub use books::{Books, Counts};
pub use history::{History, Load};
pub use kind::{Duties, Item, Kind, Rules};
pub use label::Label;
pub use pool::{Departure, Pool};
pub use stack::Stack;
pub use weights::{Spread, Weights};
