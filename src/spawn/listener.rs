//! Hearing of spawns and despawns.

use super::SpawnId;

/// Hears of each spawn and despawn of a [`Spawner`](super::Spawner), whose items are `I`s.
///
/// For a closure, use `on_spawn` or `on_despawn`. A pair of listeners is a listener.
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
    /// in its next life by now. That call comes by the next tick.
    fn despawned(&mut self, id: SpawnId, item: Option<&mut I>) {
        let _ = (id, item);
    }
}

impl<I> Listener<I> for () {}

impl<I, A: Listener<I>, B: Listener<I>> Listener<I> for (A, B) {
    fn spawned(&mut self, id: SpawnId, item: &mut I) {
        self.0.spawned(id, item);
        self.1.spawned(id, item);
    }

    fn despawned(&mut self, id: SpawnId, mut item: Option<&mut I>) {
        self.0.despawned(id, item.as_deref_mut());
        self.1.despawned(id, item);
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
