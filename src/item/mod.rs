//! The handles that users hold, and what the pools need of them.

mod borrow;
mod class;
mod construct;
pub mod erase;
mod forward;
mod guard;
mod handle;
mod identity;
mod pool_sign;
mod pooled;
mod recoverable;
mod shared;
mod shared_type;
mod trait_casts;
pub mod upcast;
mod weak;

pub use borrow::{BorrowError, Ref, RefMut};
pub use class::Class;
pub use construct::Construct;
pub use guard::Guard;
pub(crate) use handle::{Erased, Handle, Item, KindOf};
pub use pool_sign::{POOLSIGN, PoolSign};
pub use pooled::Pooled;
pub use recoverable::Recoverable;
pub use shared::Shared;
pub(crate) use shared::ignore_in;
pub use shared_type::{Casts, SharedType};
pub use weak::{Lease, WeakShared};
