//! Where pools live: how they are found and locked, and what keeps a removed one alive.

pub mod address;
pub mod hands;
pub mod hints;
pub mod place;
pub mod table;
pub mod ticket;
