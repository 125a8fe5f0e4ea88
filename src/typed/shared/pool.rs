//! The typed handle to a pool of shared items.

use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;
use std::time::Duration;

use crate::engine::config::Config;
use crate::engine::hooks::Runs;
use crate::engine::local::{Local, clock};
use crate::item::{Item, Recoverable, Shared, SharedType, ignore_in};
use crate::stats::{Recovered, Stats};
use crate::typed::shell;

/// As [`laya_pool::Pool`](crate::Pool), for this thread's shared `T`s of one sign.
///
/// ```
/// use laya_pool::shared::*;
///
/// let nodes = Pool::builder("node", || Shared::new(0)).max_size(1).build();
/// let (first, second) = (nodes.get(), nodes.get());
/// assert_eq!(nodes.recover(&first), Recovered::Kept);
/// assert_eq!(nodes.recover(&second), Recovered::Discarded);
/// ```
pub struct Pool<T: ?Sized> {
    pub(crate) config: Rc<Config<Local>>,
    /// Invariant, since coercing `T` would change its type id.
    pub(super) item: PhantomData<fn(&T) -> &T>,
}

impl<T: ?Sized + SharedType> Pool<T> {
    /// Takes an idle item, or makes one.
    #[must_use = "dropping an item destroys it"]
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn get(&self) -> Shared<T> {
        shell::take_plain_from(&self.config)
    }

    /// Takes an idle item, if there is one. With `initial_size`, this is a pool of fixed size.
    ///
    /// It makes an item only while fewer than `initial_size` exist, as after a drop, a refusal or a clear.
    #[must_use = "dropping an item destroys it"]
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn get_idle(&self) -> Option<Shared<T>> {
        shell::take_idle_from(&self.config)
    }

    /// As [`get`](Self::get), with `place` run before the take hook.
    ///
    /// # Panics
    ///
    /// If that hook discards the item, since `place` cannot run on another. Refuse broken items with
    /// [`keep_if`](super::PoolBuilder::keep_if), which is asked first.
    #[must_use = "dropping an item destroys it"]
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn get_with(&self, place: impl FnOnce(&mut T)) -> Shared<T> {
        shell::take_from(&self.config, shell::once(place), Runs::Once)
    }

    /// Appends `count` items to `out`.
    ///
    /// # Panics
    ///
    /// If a hook or the factory does. `out` then has the items that were made ready. Also, before
    /// any take, if `out` cannot grow by `count`.
    #[track_caller]
    pub fn get_many(&self, count: usize, out: &mut Vec<Shared<T>>) {
        shell::take_many(&self.config, count, out);
    }

    /// Puts an item back, or adopts one that has no sign.
    ///
    /// Unlike [`recover`](crate::recover()), this is strict: another sign's item stays as it is.
    /// That and a second recover give a warning through `log`, or on stderr in a debug build
    /// that has no logger.
    #[inline]
    #[track_caller]
    pub fn recover(&self, item: impl Recoverable<Item = Shared<T>>) -> Recovered {
        match item.into_item() {
            Some(item) => item.recover_in(&self.config),
            None => ignore_in(&self.config),
        }
    }

    /// As [`recover_after`](super::recover_after) under this pool's sign, and as strict as
    /// [`recover`](Self::recover): another sign's item gets no timer, but a warning and `false`.
    ///
    /// ```
    /// use laya_pool::shared::*;
    /// use std::time::Duration;
    ///
    /// let sparks = Pool::builder("spark", || Shared::new(0)).build();
    /// assert!(sparks.recover_after(sparks.get(), Duration::from_secs(3)));
    /// tick(Duration::from_secs(3));
    /// assert_eq!(sparks.stats().idle, 1);
    /// ```
    pub fn recover_after(&self, item: impl Recoverable<Item = Shared<T>>, delay: Duration) -> bool {
        let item = item.into_item().filter(|item| !self.refuses(item));
        item.is_some_and(|item| clock::schedule(item.marker(), &*self.config, delay))
    }

    /// [Recovers](Self::recover) `items` in order, and returns how many this pool kept.
    ///
    /// Only other signs' items are left in `items`.
    pub fn recover_many(&self, items: &mut Vec<Shared<T>>) -> usize {
        shell::recover_many(&self.config, items, |item| !self.refuses(item))
    }

    #[inline]
    fn refuses(&self, item: &Shared<T>) -> bool {
        !item.in_pool() && self.config.refuses(item.marker().pool().as_ref())
    }

    /// Does [`prewarm`](super::prewarm()) with this handle's factory.
    pub fn prewarm(&self, count: usize) -> usize {
        self.config.prewarm(count)
    }

    /// Changes the cap on idle items, and destroys those above it at once; 0 means no limit.
    ///
    /// The hooks stay. The new cap binds clones of this handle and the free functions too.
    pub fn set_max_size(&self, count: usize) {
        self.config.set_max_size(count);
    }

    /// Destroys this pool's idle items, and returns their number. The sign's other types stay.
    pub fn clear(&self) -> usize {
        self.config.clear()
    }

    /// The counts of this thread's shared `T`s of this sign.
    pub fn stats(&self) -> Stats {
        self.config.stats()
    }

    /// The sign, for use with the free functions.
    pub fn sign(&self) -> &str {
        &self.config.sign
    }
}

impl<T: ?Sized> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self { config: self.config.clone(), item: PhantomData }
    }
}

impl<T: ?Sized> fmt::Debug for Pool<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pool").field(&self.config.sign).finish()
    }
}
