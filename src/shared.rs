//! The same functions for [`Shared`] items, which have many handles and stay on their thread.
//!
//! Use these for ported object graphs, where a node recovers itself or its owner. Any `'static`
//! type will do, `Send` or not. `use laya_pool::shared::*` is the only import that you need: it also
//! brings in the names that serve both kinds of item. Do not add `use laya_pool::*`, which makes names
//! such as `get_item` ambiguous. For both kinds, import `shared` and write `shared::get_item`.
//!
//! ```
//! use laya_pool::shared::*;
//!
//! struct Role { me: WeakShared<Role>, hp: u32 }
//!
//! impl Construct for Role {
//!     fn construct(me: WeakShared<Self>) -> Self { Role { me, hp: 1 } }
//! }
//!
//! impl Role {
//!     fn die(&mut self) {
//!         self.hp = 0;
//!         recover("role", &self.me);
//!     }
//! }
//!
//! let role = get_item_by_class::<Role>("role");
//! role.borrow_mut().die();
//! role.borrow_mut().die(); // The marker makes a second recover harmless.
//! assert_eq!(stats("role").idle, 1);
//! ```
//!
//! A handle cannot go to another thread:
//!
//! ```compile_fail,E0277
//! let node = laya_pool::Shared::new(1);
//! std::thread::spawn(move || drop(node));
//! ```

pub use crate::item::{BorrowError, Ref, RefMut};
pub use crate::typed::shared::{
    Pool, PoolBuilder, cancel_recover, create_by_class, get_item, get_item_by_class,
    get_item_by_create_fn, prewarm, recover_after, recover_if, tick, try_get_item_by_create_fn,
};
#[doc(no_inline)]
pub use crate::{
    AnyPool, Class, Construct, Lease, Loader, POOLSIGN, PoolSign, Poolable, Prewarm, Progress,
    Recoverable, Recovered, Remark, RemarkKind, Report, Shared, SharedType, SignPool, SignReport,
    Stats, WeakShared, clear_all, clear_by_sign, for_each_sign, get_pool_by_sign, recover,
    recover_by_class, register_class, remove_by_sign, report, reset_stats, signs, stats,
    trim_to_bytes, trim_unused, upcast,
};
