//! Taking shared items: the functions of the module `shared`.

mod builder;
mod delay;
mod pool;

pub use builder::PoolBuilder;
pub use delay::{cancel_recover, recover_after, tick};
pub use pool::Pool;

use std::cell::Cell;

use crate::engine::bulk::top_up;
use crate::engine::lifecycle::Destination;
use crate::engine::local::Local;
use crate::engine::marked::Life;
use crate::item::{Construct, Erased, Handle, Shared, SharedType};
use crate::stats::Recovered;
use crate::typed::shell;

/// Takes the idle shared `T` of `sign` that this thread recovered last.
///
/// Like every take, it passes over items that are still borrowed, and looks at each of them to do
/// so. A few cost nothing, but keep thousands borrowed in a pool and every take is that much slower.
///
/// ```
/// use laya_pool::shared::*;
///
/// assert_eq!(get_item::<u32>("node"), None);
/// let node = Shared::new(5_u32);
/// recover("node", &node);
/// assert_eq!(get_item::<u32>("node"), Some(node));
/// ```
#[doc(alias = "getItem")]
#[must_use = "dropping an item destroys it"]
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn get_item<T: ?Sized + SharedType>(sign: impl AsRef<str>) -> Option<Shared<T>> {
    shell::take(sign.as_ref())
}

/// Takes an idle shared `T` of `sign`, or makes one with `create`.
///
/// `T` can be a trait object, as a prefab's node is: see [`SharedType`].
///
/// If `create` puts its item in a pool and returns it too, the item is withdrawn from that pool.
///
/// ```
/// use laya_pool::shared::*;
///
/// let node = get_item_by_create_fn("node", || Shared::new(5));
/// assert_eq!(*node.borrow(), 5);
/// ```
#[doc(alias = "getItemByCreateFun")]
#[must_use = "dropping an item destroys it"]
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn get_item_by_create_fn<T: ?Sized + SharedType>(
    sign: impl AsRef<str>,
    create: impl FnOnce() -> Shared<T>,
) -> Shared<T> {
    shell::take_or_make(sign.as_ref(), || create().erase())
}

/// As [`get_item_by_create_fn`], for a factory that can fail.
///
/// # Errors
///
/// The factory's. The take then counts as a miss, and nothing as in use.
///
/// ```
/// use laya_pool::shared::*;
///
/// assert!(try_get_item_by_create_fn("node", || "many".parse::<u32>().map(Shared::new)).is_err());
/// ```
#[inline]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn try_get_item_by_create_fn<T: ?Sized + SharedType, E>(
    sign: impl AsRef<str>,
    create: impl FnOnce() -> Result<Shared<T>, E>,
) -> Result<Shared<T>, E> {
    shell::try_take_or_make(sign.as_ref(), || Ok(create()?.erase()))
}

/// Takes an idle shared `T` of `sign`, or constructs one. See [`Construct`] for an example.
#[doc(alias = "getItemByClass")]
#[must_use = "dropping an item destroys it"]
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn get_item_by_class<T: Construct>(sign: impl AsRef<str>) -> Shared<T> {
    shell::take_or_make(sign.as_ref(), construct::<T>)
}

/// As [`get_item_by_class`], under the class's own sign; see [`register_class`](crate::register_class).
///
/// ```
/// use laya_pool::shared::*;
///
/// let label = create_by_class::<String>();
/// recover_by_class(&label);
/// assert_eq!(create_by_class::<String>(), label);
/// ```
#[doc(alias = "createByClass")]
#[must_use = "dropping an item destroys it"]
#[inline]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn create_by_class<T: Construct>() -> Shared<T> {
    shell::take_by_class(construct::<T>)
}

/// Out of line, so that each type has one copy and not each call site.
#[inline(never)]
fn construct<T: Construct>() -> Erased<Shared<T>> {
    Shared::<T>::default().erase()
}

/// As [`laya_pool::prewarm`](crate::prewarm()), for this thread's shared items.
///
/// ```
/// use laya_pool::shared::*;
///
/// assert_eq!(prewarm("node", 3, || Shared::new(0)), 3);
/// ```
pub fn prewarm<T: ?Sized + SharedType>(
    sign: impl AsRef<str>,
    count: usize,
    mut create: impl FnMut() -> Shared<T>,
) -> usize {
    top_up::prewarm::<Local>(sign.as_ref(), Shared::<T>::TYPE, count, &mut || create().erase())
}

/// Moves the items that `is_done` picks out of `items` and [releases](Shared::release) them.
///
/// The others keep their order, and `is_done` may update them. An item that is already in a pool,
/// or that recovers itself inside `is_done`, leaves the list too. Returns the number that left.
///
/// # Panics
///
/// If `is_done` does, or a live item is borrowed. The items that were not picked stay in the list.
///
/// ```
/// use laya_pool::shared::*;
///
/// let mut heights = Vec::from([1, 9].map(|y| get_item_by_create_fn("Bullet", || Shared::new(y))));
/// recover_if(&mut heights, |y| {
///     *y -= 5;
///     *y < 0
/// });
/// assert_eq!((*heights[0].borrow(), stats("Bullet").idle), (4, 1));
/// ```
pub fn recover_if<T: ?Sized + 'static>(
    items: &mut Vec<Shared<T>>,
    mut is_done: impl FnMut(&mut T) -> bool,
) -> usize {
    // The life in which the last item was picked. `is_done` may recover the item, and even take it again.
    let life = Cell::new(Life::FIRST);
    let is_picked = |item: &mut Shared<T>| {
        life.set(item.marker().life());
        item.in_pool() || is_done(&mut item.borrow_mut()) || item.marker().life() != life.get()
    };
    let mut count = 0;
    for item in items.extract_if(.., is_picked) {
        count += 1;
        if !item.in_pool() && item.marker().life() == life.get() {
            item.release();
        }
    }
    count
}

impl<T: ?Sized + 'static> Shared<T> {
    /// Recovers the item under the sign that it came from. Without one, it is discarded.
    ///
    /// ```
    /// use laya_pool::shared::*;
    ///
    /// assert_eq!(get_item_by_class::<u32>("node").release(), Recovered::Kept);
    /// ```
    #[inline]
    pub fn release(&self) -> Recovered {
        self.marker().recover(Destination::Origin)
    }
}
