//! Listeners that come and go during play.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use super::id::SpawnId;
use super::listener::{Listener, OnDespawn, OnSpawn};
use super::source::{Spawnable, Tracked};
use crate::engine::marked::Life;
use crate::item::{Pooled, Shared, SharedType};
use crate::panics::Panics;

/// A list of listeners that can change at run time, and that is a [`Listener`] itself.
///
/// It leaves closures out of the spawner's type, so that the type can be written in a struct. They
/// are called in the order in which they were added. For owned items they must be `Send + Sync`.
///
/// ```
/// use laya_pool::spawn::{Listeners, Spawner};
/// use laya_pool::{Pool, Pooled};
///
/// struct Game { coins: Spawner<Pool<u32>, Listeners<Pooled<u32>>> }
///
/// let pool = Pool::builder("Coin", || 1).on_recover(|value| *value = 1).build();
/// let mut game = Game { coins: Spawner::new(pool).with_listener(Listeners::new()) };
///
/// let bonus = game.coins.listener_mut().on_spawn(|_, coin| **coin *= 2);
/// let doubled = game.coins.spawn();
/// game.coins.listener_mut().remove(bonus);
/// let plain = game.coins.spawn();
/// assert_eq!([doubled, plain].map(|id| **game.coins.get(id).unwrap()), [2, 1]);
/// ```
pub struct Listeners<I: Spawnable>(Vec<(ListenerId, Box<<I as Tracked>::LayaPoolListener>)>);

/// Names one listener in one [`Listeners`], to remove it. It is never valid for another.
/// See [`Listeners`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListenerId(u64);

impl<I: Spawnable> Listeners<I> {
    /// An empty list.
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Removes a listener, and tells whether it was in the list.
    pub fn remove(&mut self, id: ListenerId) -> bool {
        let at = self.0.iter().position(|(other, _)| *other == id);
        at.map(|at| self.0.remove(at)).is_some()
    }

    fn push(&mut self, listener: Box<<I as Tracked>::LayaPoolListener>) -> ListenerId {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let id = ListenerId(NEXT.fetch_add(1, Ordering::Relaxed));
        self.0.push((id, listener));
        id
    }
}

macro_rules! adders {
    ($item:ident<T> where [$($bound:tt)*], listeners $(+ $auto:ident)*) => {
        impl<T: $($bound)*> Listeners<$item<T>> {
            /// Adds a listener after the others.
            pub fn add(&mut self, listener: impl Listener<$item<T>> $(+ $auto)* + 'static) -> ListenerId {
                self.push(Box::new(listener))
            }

            /// Adds a closure that hears of spawns, as [`Listener::spawned`] does.
            pub fn on_spawn(
                &mut self,
                hear: impl FnMut(SpawnId, &mut $item<T>) $(+ $auto)* + 'static,
            ) -> ListenerId {
                self.add(OnSpawn(hear))
            }

            /// Adds a closure that hears of despawns, as [`Listener::despawned`] does.
            pub fn on_despawn(
                &mut self,
                hear: impl FnMut(SpawnId, Option<&mut $item<T>>) $(+ $auto)* + 'static,
            ) -> ListenerId {
                self.add(OnDespawn(hear))
            }
        }
    };
}

adders!(Pooled<T> where [Send + 'static], listeners + Send + Sync);
adders!(Shared<T> where [?Sized + SharedType], listeners);

impl<I: Spawnable> Listener<I> for Listeners<I> {
    fn spawned(&mut self, id: SpawnId, item: &mut I) {
        let life = item.life();
        self.laya_pool_spawned(id, item, &|item| !item.is_in_later_life(life));
    }

    fn despawned(&mut self, id: SpawnId, item: Option<&mut I>) {
        let life = item.as_ref().map_or(Life::FIRST, |item| item.life());
        self.laya_pool_despawned(id, item, &|item| item.is_in_life(life));
    }

    fn laya_pool_spawned(&mut self, id: SpawnId, item: &mut I, is_ours: &dyn Fn(&I) -> bool) {
        Panics::defer(|panics| {
            for (_, listener) in &mut self.0 {
                panics.catch(|| listener.laya_pool_spawned(id, item, is_ours));
            }
        });
    }

    fn laya_pool_despawned(
        &mut self,
        id: SpawnId,
        mut item: Option<&mut I>,
        is_ours: &dyn Fn(&I) -> bool,
    ) {
        Panics::defer(|panics| {
            for (_, listener) in &mut self.0 {
                panics.catch(|| listener.laya_pool_despawned(id, item.as_deref_mut(), is_ours));
            }
        });
    }
}

impl<I: Spawnable> Default for Listeners<I> {
    fn default() -> Self {
        Self::new()
    }
}

impl<I: Spawnable> fmt::Debug for Listeners<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listeners").field("len", &self.0.len()).finish()
    }
}
