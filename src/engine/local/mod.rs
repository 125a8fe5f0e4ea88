//! What only shared items need: a home on each thread, the marker, casts to traits, and timers.

pub mod calls;
pub mod classes;
pub mod clock;
pub mod home;
pub mod node;
