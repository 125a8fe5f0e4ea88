//! Taking owned items: the functions at the crate root.

mod builder;
mod pool;

pub use builder::PoolBuilder;
pub use pool::Pool;

use crate::engine::bulk::top_up;
use crate::engine::global::Global;
use crate::item::erase::erase_box;
use crate::item::{Class, Erased, Handle, Pooled};
use crate::typed::shell;

/// Takes an idle `T` of `sign`, if any thread has left one.
///
/// While only one thread uses the sign, it is the last one recovered. Between threads there is no
/// order. Items of other types stay where they are.
///
/// ```
/// use laya_pool::{get_item, recover};
///
/// assert!(get_item::<u32>("score").is_none());
/// recover("score", Box::new(5_u32));
/// assert_eq!(get_item::<u32>("score").as_deref(), Some(&5));
/// ```
#[doc(alias = "getItem")]
#[must_use = "dropping an item destroys it"]
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn get_item<T: Send + 'static>(sign: impl AsRef<str>) -> Option<Pooled<T>> {
    shell::take(sign.as_ref())
}

/// Takes an idle `T` of `sign`, or makes one with `create`.
///
/// A reused item is as it was recovered, so set its fields after the take.
///
/// ```
/// use laya_pool::{get_item_by_create_fn, recover};
///
/// recover("score", get_item_by_create_fn("score", || 1));
/// assert_eq!(*get_item_by_create_fn("score", || 2), 1);
/// ```
///
/// Any thread may get the item next, so it must be `Send`. Pool others as [`shared`](crate::shared).
///
/// ```compile_fail,E0277
/// laya_pool::get_item_by_create_fn("score", || std::rc::Rc::new(1));
/// ```
#[doc(alias = "getItemByCreateFun")]
#[must_use = "dropping an item destroys it"]
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn get_item_by_create_fn<T: Send + 'static>(
    sign: impl AsRef<str>,
    create: impl FnOnce() -> T,
) -> Pooled<T> {
    shell::take_or_make(sign.as_ref(), || erase_box(Box::new(create())))
}

/// As [`get_item_by_create_fn`], for a factory that can fail.
///
/// # Errors
///
/// The factory's. The take then counts as a miss, and nothing as in use.
///
/// ```
/// use laya_pool::try_get_item_by_create_fn;
///
/// assert!(try_get_item_by_create_fn("score", || "many".parse::<u32>()).is_err());
/// ```
#[inline]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn try_get_item_by_create_fn<T: Send + 'static, E>(
    sign: impl AsRef<str>,
    create: impl FnOnce() -> Result<T, E>,
) -> Result<Pooled<T>, E> {
    shell::try_take_or_make(sign.as_ref(), || Ok(erase_box(Box::new(create()?))))
}

/// Takes an idle `T` of `sign`, or makes the default one.
///
/// ```
/// assert_eq!(*laya_pool::get_item_by_class::<u32>("score"), 0);
/// ```
#[doc(alias = "getItemByClass")]
#[must_use = "dropping an item destroys it"]
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn get_item_by_class<T: Default + Send + 'static>(sign: impl AsRef<str>) -> Pooled<T> {
    shell::take_or_make(sign.as_ref(), make_default::<T>)
}

/// As [`get_item_by_class`], under the class's own sign; see [`register_class`](crate::register_class).
///
/// ```
/// use laya_pool::{create_by_class, recover_by_class};
///
/// recover_by_class(Box::new(5_u32));
/// assert_eq!(*create_by_class::<u32>(), 5);
/// ```
#[doc(alias = "createByClass")]
#[must_use = "dropping an item destroys it"]
#[inline]
#[cfg_attr(feature = "track-sites", track_caller)]
pub fn create_by_class<T: Default + Send + 'static>() -> Pooled<T> {
    shell::take_by_class(make_default::<T>)
}

/// Out of line, so that each type has one copy and not each call site.
#[inline(never)]
fn make_default<T: Default + Send + 'static>() -> Erased<Pooled<T>> {
    erase_box(Box::<T>::default())
}

/// Tops `sign` up to `count` idle `T`s, and returns how many it added.
///
/// It makes no more than were missing at the start. It stops at the pool's `max_size`, at the first
/// item that `keep_if` refuses, and if the sign is removed. If `create` panics, what was made is
/// kept. [`Prewarm`](crate::Prewarm) does this in slices.
///
/// The next trim spares `count` items, whether this made them or found them idle.
///
/// # Panics
///
/// If `count` is over 100,000,000 and the pool has no lower `max_size`, at once and with nothing
/// made.
///
/// ```
/// use laya_pool::prewarm;
///
/// assert_eq!(prewarm("Bullet", 3, u32::default), 3);
/// assert_eq!(prewarm("Bullet", 10, u32::default), 7);
/// ```
pub fn prewarm<T: Send + 'static>(
    sign: impl AsRef<str>,
    count: usize,
    mut create: impl FnMut() -> T,
) -> usize {
    top_up::prewarm::<Global>(sign.as_ref(), Pooled::<T>::TYPE, count, &mut || {
        erase_box(Box::new(create()))
    })
}

/// Moves the items that `is_done` picks out of `items` and [releases](Pooled::release) them.
///
/// `Vec::retain` would destroy them. The others keep their order, and `is_done` may update them.
/// Returns the number picked.
///
/// ```
/// use laya_pool::{get_item_by_create_fn, recover_if, stats};
///
/// let mut heights = Vec::from([1, 9].map(|y| get_item_by_create_fn("Bullet", || y)));
/// recover_if(&mut heights, |y| {
///     *y -= 5;
///     *y < 0
/// });
/// assert_eq!((*heights[0], stats("Bullet").idle), (4, 1));
/// ```
pub fn recover_if<T: ?Sized + Class>(
    items: &mut Vec<Pooled<T>>,
    mut is_done: impl FnMut(&mut T) -> bool,
) -> usize {
    let mut count = 0;
    for item in items.extract_if(.., |item| is_done(item)) {
        Pooled::release(item);
        count += 1;
    }
    count
}
