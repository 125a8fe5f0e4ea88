//! The free functions that serve both kinds of item.

use crate::engine::bulk::{Signs, bytes, clear, look};
use crate::engine::lifecycle::{Destination, class_names};
use crate::engine::util::ItemType;
use crate::item::Recoverable;
use crate::stats::{Recovered, Stats};

/// Puts an item in the pool of `sign`, with its state untouched.
///
/// The item may come from another sign, or from no pool at all; see [`Recoverable`]. A second
/// recover of a shared item is ignored.
///
/// # Panics
///
/// If it is given a [`WeakShared`](crate::WeakShared) that was never set, since the node that was
/// meant would leak.
///
/// ```
/// use laya_pool::{get_item, get_item_by_create_fn, recover};
///
/// let bullet = get_item_by_create_fn("Bullet", || 3);
/// recover("Bullet", bullet);
/// recover("Bullet", Box::new(4));
/// assert_eq!(get_item::<i32>("Bullet").as_deref(), Some(&4));
/// ```
///
/// A second recover of an owned item does not compile:
///
/// ```compile_fail,E0382
/// let bullet = laya_pool::get_item_by_class::<i32>("Bullet");
/// laya_pool::recover("Bullet", bullet);
/// laya_pool::recover("Bullet", bullet);
/// ```
#[cfg_attr(not(debug_assertions), inline(always))]
#[track_caller]
pub fn recover(sign: impl AsRef<str>, item: impl Recoverable) -> Recovered {
    item.recover_at(Destination::Sign(sign.as_ref()))
}

/// Puts an item back under the sign that it came from, or else under its class's own sign.
///
/// It is filed by its type at run time, so it may be a trait object; see [`upcast!`](crate::upcast).
/// An item of a [private](crate::PoolBuilder::private) pool that has ended is discarded, after that
/// pool's recover and destroy hooks.
///
/// ```
/// use laya_pool::{get_item_by_class, recover_by_class, stats};
///
/// recover_by_class(get_item_by_class::<String>("label"));
/// assert_eq!(stats("label").idle, 1);
/// ```
#[doc(alias = "recoverByClass")]
#[inline]
#[track_caller]
pub fn recover_by_class(item: impl Recoverable) -> Recovered {
    item.recover_at(Destination::OriginOrClass)
}

/// Names the own sign of the class `T`, for both kinds of item and all threads.
///
/// Until then it is [`type_name::<T>()`](std::any::type_name). Items that wait under an earlier
/// name stay there, so register a class before you use it. A type's name can change with the
/// compiler, so register the classes whose sizes you save.
///
/// ```
/// use laya_pool::{create_by_class, register_class, stats};
///
/// register_class::<String>("Label");
/// let label = create_by_class::<String>();
/// assert_eq!(stats("Label").in_use, 1);
/// ```
#[doc(alias = "__className")]
pub fn register_class<T: 'static>(sign: impl AsRef<str>) {
    class_names::register(ItemType::of::<T>(), sign.as_ref());
}

/// Destroys the idle items of `sign`, frees their storage, and returns their number.
///
/// Items in use, settings and counts stay.
///
/// # Panics
///
/// If a destructor or destroy hook does, after all items are gone.
///
/// ```
/// use laya_pool::{clear_by_sign, prewarm};
///
/// prewarm("Bullet", 10, u32::default);
/// assert_eq!(clear_by_sign("Bullet"), 10);
/// ```
#[doc(alias = "clearBySign")]
pub fn clear_by_sign(sign: impl AsRef<str>) -> usize {
    clear::clear(sign.as_ref())
}

/// Does [`clear_by_sign`] for every sign, and returns the number of items destroyed.
///
/// Parts that those items give back as they are destroyed, through a guard or a hook, go too, however
/// long the chain. If hooks or destructors keep making new items, it gives up with a warning once it has
/// destroyed 100,000 more than there were at its start.
///
/// ```
/// use laya_pool::{clear_all, prewarm};
///
/// prewarm("Bullet", 10, u32::default);
/// prewarm("Enemy", 5, u32::default);
/// assert_eq!(clear_all(), 15);
/// ```
pub fn clear_all() -> usize {
    clear::clear_all()
}

/// Does [`SignPool::trim_unused`](crate::SignPool::trim_unused) for every sign, and returns the
/// number of items destroyed.
///
/// Call it every few seconds. The first call frees nothing, so for a warning of low memory use
/// [`trim_to_bytes`].
///
/// ```
/// use laya_pool::{get_item_by_class, prewarm, recover, trim_unused};
///
/// prewarm("Bullet", 100, u32::default);
/// assert_eq!(trim_unused(), 0);
/// recover("Bullet", get_item_by_class::<u32>("Bullet"));
/// assert_eq!(trim_unused(), 99);
/// ```
pub fn trim_unused() -> usize {
    clear::trim_unused(None)
}

/// Destroys idle items until those left weigh at most `budget` bytes, and returns the bytes freed.
///
/// Call it on a warning of low memory. It reaches what [`clear_all`] reaches. An item
/// weighs its own size, plus what its pool's [`weigh`](crate::PoolBuilder::weigh) gives.
///
/// Items that no take has needed since the last [`trim_unused`] go first. It starts with the heaviest
/// pool, and with the items that have waited longest there. Parts that they give back count too.
/// `initial_size` and `keep_through_trims` spare nothing here, but
/// [`get_idle`](crate::Pool::get_idle) makes its fixed set again. The pools' own lists shrink too.
///
/// # Panics
///
/// If a destructor or destroy hook does, after the trim.
///
/// ```
/// use laya_pool::{prewarm, stats, trim_to_bytes};
///
/// prewarm("tile", 10, || [0_u8; 1000]);
/// assert_eq!(trim_to_bytes(2500), 8000);
/// assert_eq!(stats("tile").idle, 2);
/// ```
pub fn trim_to_bytes(budget: usize) -> usize {
    bytes::trim_to(budget)
}

/// Does [`SignPool::reset_stats`](crate::SignPool::reset_stats) for every sign.
///
/// Call it when a level starts, so that the [`report`](crate::report()) is about that level alone.
///
/// ```
/// use laya_pool::{get_item_by_class, recover, reset_stats, stats};
///
/// recover("Bullet", get_item_by_class::<u32>("Bullet"));
/// reset_stats();
/// assert_eq!((stats("Bullet").misses, stats("Bullet").peak_in_use, stats("Bullet").idle), (0, 0, 1));
/// ```
pub fn reset_stats() {
    look::reset_stats(None);
}

/// Does [`clear_by_sign`], then forgets the sign, its settings and its counts.
///
/// Items that are in use lose their sign and count nowhere. `release`, a guard, a spawner or a timer
/// then discards them, after the recover and destroy hooks that the sign had. [`recover`] adopts
/// them. A pre-warm that is under way ends.
///
/// From then on, this thread remembers the [upcasts](crate::upcast) of a class only while that class has an
/// item or a pool. So nothing is left that points into a library which a game unloads.
///
/// ```
/// use laya_pool::{prewarm, remove_by_sign, signs};
///
/// prewarm("audio:a.ogg", 2, Vec::<f32>::new);
/// assert_eq!(remove_by_sign("audio:a.ogg"), 2);
/// assert!(signs().is_empty());
/// ```
pub fn remove_by_sign(sign: impl AsRef<str>) -> usize {
    clear::remove_and_release(sign.as_ref())
}

/// The counts of `sign`, summed over its types. All are zero for an unknown sign.
///
/// See [`Stats`] for an example.
pub fn stats(sign: impl AsRef<str>) -> Stats {
    look::stats(sign.as_ref())
}

/// The signs of all owned items and of this thread's shared ones, sorted.
///
/// ```
/// use laya_pool::{get_item, prewarm, signs};
///
/// prewarm("Bullet", 1, u32::default);
/// assert!(get_item::<u32>("unknown").is_none());
/// assert_eq!(signs(), ["Bullet"]);
/// ```
pub fn signs() -> Vec<String> {
    Signs::now().iter().map(String::from).collect()
}

/// Calls `visit` with each of the [`signs`] and its [`stats`], in that order, under no lock.
///
/// It is meant for an overlay that is drawn every frame: it moves no item, and allocates nothing once
/// it has been called on this thread with as many signs.
///
/// ```
/// use laya_pool::{for_each_sign, prewarm};
///
/// prewarm("Bullet", 10, u32::default);
/// prewarm("Enemy", 5, u32::default);
/// let mut overlay = String::new();
/// for_each_sign(|sign, stats| overlay += &format!("{sign}: {} idle. ", stats.idle));
/// assert_eq!(overlay, "Bullet: 10 idle. Enemy: 5 idle. ");
/// ```
pub fn for_each_sign(mut visit: impl FnMut(&str, Stats)) {
    Signs::now().iter().for_each(|sign| visit(sign, look::stats(sign)));
}
