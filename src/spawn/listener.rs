//! Hearing of spawns and despawns.

use super::id::SpawnId;
use crate::panics::Panics;

/// Hears of each spawn and despawn of a [`Spawner`](super::Spawner), whose items are `I`s.
///
/// For a closure, use `on_spawn` or `on_despawn`. A pair of listeners is a listener, and so is
/// a list of [`Listeners`](super::Listeners). Each of them is called even if an earlier one panics,
/// and none is given a shared item that an earlier one recovered and took again.
///
/// ```
/// use laya_pool::spawn::{Listener, SpawnId, Spawner};
/// use laya_pool::{Pool, Pooled};
///
/// struct Score(u32);
///
/// impl Listener<Pooled<u32>> for Score {
///     fn despawned(&mut self, _: SpawnId, coin: Option<&mut Pooled<u32>>) {
///         self.0 += coin.map_or(0, |value| **value);
///     }
/// }
///
/// let mut coins = Spawner::new(Pool::builder("Coin", || 5).build()).with_listener(Score(0));
/// coins.spawn_many(2);
/// coins.despawn_all();
/// assert_eq!(coins.listener().0, 10);
/// ```
pub trait Listener<I> {
    /// Called after the item was placed, and after its take hook.
    fn spawned(&mut self, id: SpawnId, item: &mut I) {
        let _ = (id, item);
    }

    /// Called before the item is recovered.
    ///
    /// `item` is `None` for a shared item that was recovered without the spawner, since it may be
    /// in use elsewhere by now. That call comes by the next tick.
    fn despawned(&mut self, id: SpawnId, item: Option<&mut I>) {
        let _ = (id, item);
    }

    /// What a spawner calls, so that a group can check the item again before each of its listeners.
    #[doc(hidden)]
    #[inline]
    fn laya_pool_spawned(&mut self, id: SpawnId, item: &mut I, is_ours: &dyn Fn(&I) -> bool) {
        if is_ours(item) {
            self.spawned(id, item);
        }
    }

    #[doc(hidden)]
    #[inline]
    fn laya_pool_despawned(
        &mut self,
        id: SpawnId,
        item: Option<&mut I>,
        is_ours: &dyn Fn(&I) -> bool,
    ) {
        self.despawned(id, item.filter(|item| is_ours(item)));
    }
}

impl<I> Listener<I> for () {}

impl<I, A: Listener<I>, B: Listener<I>> Listener<I> for (A, B) {
    fn spawned(&mut self, id: SpawnId, item: &mut I) {
        self.laya_pool_spawned(id, item, &|_| true);
    }

    fn despawned(&mut self, id: SpawnId, item: Option<&mut I>) {
        self.laya_pool_despawned(id, item, &|_| true);
    }

    #[inline]
    fn laya_pool_spawned(&mut self, id: SpawnId, item: &mut I, is_ours: &dyn Fn(&I) -> bool) {
        Panics::defer(|panics| {
            panics.catch(|| self.0.laya_pool_spawned(id, item, is_ours));
            panics.catch(|| self.1.laya_pool_spawned(id, item, is_ours));
        });
    }

    #[inline]
    fn laya_pool_despawned(
        &mut self,
        id: SpawnId,
        mut item: Option<&mut I>,
        is_ours: &dyn Fn(&I) -> bool,
    ) {
        Panics::defer(|panics| {
            panics.catch(|| self.0.laya_pool_despawned(id, item.as_deref_mut(), is_ours));
            panics.catch(|| self.1.laya_pool_despawned(id, item, is_ours));
        });
    }
}

/// The listener that [`Spawner::on_spawn`](super::Spawner::on_spawn) makes of a closure.
#[derive(Debug)]
pub struct OnSpawn<F>(pub(super) F);

impl<I, F: FnMut(SpawnId, &mut I)> Listener<I> for OnSpawn<F> {
    fn spawned(&mut self, id: SpawnId, item: &mut I) {
        self.0(id, item);
    }
}

/// The listener that [`Spawner::on_despawn`](super::Spawner::on_despawn) makes of a closure.
#[derive(Debug)]
pub struct OnDespawn<F>(pub(super) F);

impl<I, F: FnMut(SpawnId, Option<&mut I>)> Listener<I> for OnDespawn<F> {
    fn despawned(&mut self, id: SpawnId, item: Option<&mut I>) {
        self.0(id, item);
    }
}
