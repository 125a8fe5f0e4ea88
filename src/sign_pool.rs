//! The live view of one sign.

use crate::engine::bulk::{Outcome, clear, look, visit};
use crate::engine::global::Global;
use crate::engine::local::Local;
use crate::engine::util::{Caller, ItemType};
use crate::item::{Erased, Handle, Recoverable, Shared, SharedType};
use crate::panics::Panics;
use crate::signs::{clear_by_sign, recover};
use crate::stats::Recovered;

/// A live view of the idle items of `sign`. Looking at an unknown sign does not register it.
///
/// ```
/// use laya_pool::get_pool_by_sign;
///
/// let pool = get_pool_by_sign("Bullet");
/// if pool.is_empty() {
///     pool.push(Box::new(3));
/// }
/// assert_eq!(pool.len(), 1);
/// ```
#[doc(alias = "getPoolBySign")]
pub fn get_pool_by_sign(sign: impl AsRef<str>) -> SignPool {
    SignPool { sign: sign.as_ref().into() }
}

/// The idle items of one sign, of all types, from [`get_pool_by_sign`].
///
/// It holds no lock. It sees the owned items of all threads, and the calling thread's shared ones.
#[derive(Clone, Debug)]
pub struct SignPool {
    sign: Box<str>,
}

impl SignPool {
    /// The sign that this is a view of.
    pub fn sign(&self) -> &str {
        &self.sign
    }

    /// The same as [`recover`] under this sign.
    #[inline]
    pub fn push(&self, item: impl Recoverable) -> Recovered {
        recover(&self.sign, item)
    }

    /// The number of idle items.
    pub fn len(&self) -> usize {
        look::idle(&self.sign, None)
    }

    /// Whether no item is idle.
    pub fn is_empty(&self) -> bool {
        look::is_empty(&self.sign)
    }

    /// The number of idle items, owned or shared, that can be seen as a `T`.
    ///
    /// ```
    /// let pool = laya_pool::get_pool_by_sign("mixed");
    /// pool.push(Box::new(1_u8));
    /// pool.push(Box::new("text"));
    /// assert_eq!((pool.len(), pool.len_of::<u8>()), (2, 1));
    /// ```
    pub fn len_of<T: ?Sized + 'static>(&self) -> usize {
        look::idle(&self.sign, Some(ItemType::of::<T>().tag()))
    }

    /// Destroys all but `len` idle items, frees their storage, and returns their number.
    ///
    /// Of one type and thread, the items that have waited longest stay.
    ///
    /// ```
    /// laya_pool::prewarm("Bullet", 100, u32::default);
    /// assert_eq!(laya_pool::get_pool_by_sign("Bullet").truncate(10), 90);
    /// ```
    #[doc(alias = "PoolCache")]
    pub fn truncate(&self, len: usize) -> usize {
        clear::truncate(self.sign(), len)
    }

    /// Destroys as many idle items as no take has needed since the previous call, and returns
    /// their number.
    ///
    /// Those that have waited longest go first. It sees all use, however brief and on whichever
    /// thread. The first call destroys nothing, items that were pre-warmed since the previous one
    /// are spared, and a pool keeps `initial_size` items idle.
    ///
    /// ```
    /// let pool = laya_pool::get_pool_by_sign("Bullet");
    /// laya_pool::prewarm("Bullet", 10, u32::default);
    /// assert_eq!((pool.trim_unused(), pool.trim_unused()), (0, 10));
    /// ```
    pub fn trim_unused(&self) -> usize {
        clear::trim_unused(Some(self.sign()))
    }

    /// Starts the counts and the report's remarks afresh. Items and settings stay.
    ///
    /// The peak becomes the number in use now, and the idle items count as pre-warmed.
    ///
    /// ```
    /// use laya_pool::{get_item_by_class, get_pool_by_sign, recover, stats};
    ///
    /// let [first, _second] = [(); 2].map(|()| get_item_by_class::<u32>("Bullet"));
    /// recover("Bullet", first);
    /// get_pool_by_sign("Bullet").reset_stats();
    /// assert_eq!((stats("Bullet").peak_in_use, stats("Bullet").misses), (1, 0));
    /// ```
    pub fn reset_stats(&self) {
        look::reset_stats(Some(self.sign()));
    }

    /// Destroys the idle `T`s that `keep` refuses, and returns their number.
    ///
    /// Until it returns, takes may not find the `T`s. Other types stay,
    /// and so does a shared item that is mutably borrowed.
    ///
    /// # Panics
    ///
    /// If `keep` does. The items that it has not refused stay.
    ///
    /// ```
    /// let pool = laya_pool::get_pool_by_sign("buffer");
    /// pool.push(Box::new(vec![0_u8; 16]));
    /// pool.push(Box::new(vec![0_u8; 4096]));
    /// assert_eq!(pool.retain(|buffer: &Vec<u8>| buffer.len() < 1024), 1);
    /// ```
    pub fn retain<T: ?Sized + SharedType>(&self, mut keep: impl FnMut(&T) -> bool) -> usize {
        fn outcome(stays: bool) -> Outcome {
            if stays { Outcome::Untouched } else { Outcome::Refused }
        }
        self.visit(
            &mut keep,
            |keep, value| outcome(keep(value)),
            |keep, item| outcome(Shared::look(item, keep) != Some(false)),
        )
    }

    /// Runs `edit` on each idle `T`, owned or shared, oldest first. It changes no count and no order.
    ///
    /// As in [`retain`](Self::retain), takes may not find the `T`s until it returns. It passes over
    /// a shared item that is borrowed.
    ///
    /// # Panics
    ///
    /// If `edit` does. All items stay.
    ///
    /// ```
    /// let pool = laya_pool::get_pool_by_sign("score");
    /// pool.push(Box::new(1_u32));
    /// pool.for_each::<u32>(|score| *score += 1);
    /// assert_eq!(laya_pool::get_item::<u32>("score").as_deref(), Some(&2));
    /// ```
    pub fn for_each<T: ?Sized + SharedType>(&self, mut edit: impl FnMut(&mut T)) {
        self.visit(
            &mut edit,
            |edit, value| {
                edit(value);
                Outcome::Edited
            },
            |edit, item| {
                Shared::edit_erased(item, edit);
                Outcome::Edited
            },
        );
    }

    /// Shows the idle `T`s of both kinds to `visitor`, and destroys those that are not to stay.
    fn visit<T: ?Sized + SharedType, V>(
        &self,
        visitor: &mut V,
        show_owned: fn(&mut V, &mut T) -> Outcome,
        show_shared: fn(&mut V, &mut Erased<Shared<T>>) -> Outcome,
    ) -> usize {
        let (sign, tag) = (self.sign(), ItemType::of::<T>().tag());
        Panics::defer(|panics| {
            let show = &mut |item: &mut Box<dyn std::any::Any + Send>| {
                let value = (T::LAYA_POOL_CASTS.to_owned_value)(&mut **item);
                value.map_or(Outcome::Untouched, |value| show_owned(visitor, value))
            };
            let count = visit::sift::<Global>(sign, tag, show, panics);
            count + visit::sift::<Local>(sign, tag, &mut |item| show_shared(visitor, item), panics)
        })
    }

    /// Makes a shared item that waits here live again, without a take hook, and tells if it did.
    ///
    /// This clears the item's marker, which a `splice` in LayaAir does not. It searches the pool,
    /// from the newest item.
    ///
    /// ```
    /// use laya_pool::{Shared, get_pool_by_sign};
    ///
    /// let (pool, node) = (get_pool_by_sign("node"), Shared::new(1));
    /// pool.push(&node);
    /// assert!(pool.remove(&node) && !node.in_pool() && pool.is_empty());
    /// ```
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn remove<T: ?Sized>(&self, item: &Shared<T>) -> bool {
        item.in_pool()
            && item.pool_sign().sign() == Some(self.sign())
            && item.marker().pick_out(Caller::here())
    }

    /// The same as [`clear_by_sign`].
    pub fn clear(&self) -> usize {
        clear_by_sign(&self.sign)
    }
}
