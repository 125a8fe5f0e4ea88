//! What only shared items need: a home on each thread, the marker, casts to traits, and timers.

mod calls;
mod classes;
pub mod clock;
mod home;
mod marker;
mod node;
mod owed;

pub use calls::{ignore, ignore_at};
pub use classes::ClassRecord;
#[cfg(feature = "spawn")]
pub use marker::Watch;
pub use marker::{AnyNode, Local, Marker, Ptr, Settle};
pub use node::Node;
