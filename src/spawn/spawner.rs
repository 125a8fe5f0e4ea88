//! The spawner's public face.

use std::fmt;
use std::time::Duration;

use super::error::SpawnError;
use super::id::SpawnId;
use super::listener::{Listener, OnDespawn, OnSpawn};
use super::multi_pool::{Leaf, MultiPool};
use super::points::{Place, Placement, Points};
use super::roster::Roster;
use super::selector::Selector;
use super::source::{Source, Spawnable};
use crate::engine::hooks::Runs;
use crate::typed::shell;

type Value<S> = <<S as Source>::Item as Spawnable>::Value;

/// Draws items from a [`Source`], and holds them until they are despawned.
///
/// `L` is its [`Listener`] and `P` its [`Points`]. Spawning and despawning take constant time
/// on average, and allocate nothing once warm. Any recover of a shared item ends its spawn. Dropping
/// the spawner despawns what is live, except during a panic, when the pool destroys the items.
///
/// ```
/// use laya_pool::Pool;
/// use laya_pool::spawn::Spawner;
///
/// let mut sparks = Spawner::new(Pool::builder("Spark", || 0).on_take(|age| *age = 0).build());
/// let id = sparks.spawn();
/// for _frame in 0..3 {
///     sparks.retain(|_, age| {
///         **age += 1;
///         **age < 3
///     });
/// }
/// assert!(sparks.is_empty() && !sparks.despawn(id));
/// ```
pub struct Spawner<S: Source, L: Listener<S::Item> = (), P = ()> {
    roster: Roster<S::Item, L>,
    source: S,
    points: P,
    max_live: usize,
}

impl<S: Source> Spawner<S> {
    /// A spawner without spawn points or listeners.
    pub fn new(source: S) -> Self {
        Self { roster: Roster::new(), source, points: (), max_live: usize::MAX }
    }
}

impl<S: Source, P> Spawner<S, (), P> {
    /// Sets the first listener, which [`listener`](Self::listener) then gives back.
    pub fn with_listener<L: Listener<S::Item>>(self, listener: L) -> Spawner<S, L, P> {
        self.map_listener(|()| listener)
    }
}

impl<S: Source, L: Listener<S::Item>, P> Spawner<S, L, P> {
    /// Has [`spawn`](Self::spawn) place each item at the point that `selector` picks.
    ///
    /// # Errors
    ///
    /// If there are no points, or `selector` does not suit their number.
    pub fn with_points<Q: Clone, C: Selector>(
        self,
        points: impl IntoIterator<Item = Q>,
        selector: C,
    ) -> Result<Spawner<S, L, Points<Q, C>>, SpawnError>
    where
        Value<S>: Place<Q>,
    {
        let points = Points::new(points.into_iter().collect(), selector)?;
        Ok(Spawner { roster: self.roster, source: self.source, points, max_live: self.max_live })
    }

    /// Adds a closure that hears of spawns, as [`Listener::spawned`] does.
    ///
    /// ```
    /// use laya_pool::{Pool, spawn::Spawner};
    ///
    /// let mut heard = 0;
    /// let coins = Pool::builder("Coin", || 5).build();
    /// Spawner::new(coins).on_spawn(|_, coin| heard += **coin).spawn();
    /// assert_eq!(heard, 5);
    /// ```
    pub fn on_spawn<F: FnMut(SpawnId, &mut S::Item)>(
        self,
        hear: F,
    ) -> Spawner<S, (L, OnSpawn<F>), P> {
        self.map_listener(|earlier| (earlier, OnSpawn(hear)))
    }

    /// Adds a closure that hears of despawns, as [`Listener::despawned`] does.
    pub fn on_despawn<F: FnMut(SpawnId, Option<&mut S::Item>)>(
        self,
        hear: F,
    ) -> Spawner<S, (L, OnDespawn<F>), P> {
        self.map_listener(|earlier| (earlier, OnDespawn(hear)))
    }

    fn map_listener<M: Listener<S::Item>>(self, map: impl FnOnce(L) -> M) -> Spawner<S, M, P> {
        let Self { roster, source, points, max_live } = self;
        Spawner { roster: roster.map_listener(map), source, points, max_live }
    }

    /// Limits the live items to `count`; 0 means no limit.
    ///
    /// At the limit, a spawn despawns the oldest item. Listeners hear of that, and its timer is
    /// cancelled. The oldest goes first, so that it can be reused, unless the source says that the take
    /// [may fail](Source::may_fail). A pool says so if the oldest is not its own.
    ///
    /// ```
    /// use laya_pool::{Pool, spawn::Spawner, stats};
    ///
    /// let mut voices = Spawner::new(Pool::builder("Voice", || 0).build()).max_live(16);
    /// let ids = voices.spawn_many(100);
    /// assert!(voices.get(ids[83]).is_none() && voices.get(ids[84]).is_some());
    /// assert_eq!(stats("Voice").total, 16);
    /// ```
    #[must_use]
    pub fn max_live(mut self, count: usize) -> Self {
        self.set_max_live(count);
        self
    }

    /// Changes [`max_live`](Self::max_live) during play, and despawns any excess at once, oldest first.
    ///
    /// ```
    /// use laya_pool::{Pool, spawn::Spawner};
    ///
    /// let mut voices = Spawner::new(Pool::builder("Voice", || 0).build());
    /// let ids = voices.spawn_many(10);
    /// voices.set_max_live(4);
    /// assert!(voices.iter().map(|(id, _)| id).eq(ids[6..].iter().copied()));
    /// ```
    pub fn set_max_live(&mut self, count: usize) {
        self.max_live = if count == 0 { usize::MAX } else { count };
        self.roster.make_room(self.max_live.saturating_add(1));
    }

    /// What it draws from.
    ///
    /// ```
    /// use laya_pool::{Pool, spawn::Spawner};
    ///
    /// let mut coins = Spawner::new(Pool::builder("Coin", || 5).build());
    /// coins.spawn();
    /// assert_eq!(coins.source().stats().in_use, 1);
    /// ```
    pub fn source(&self) -> &S {
        &self.source
    }

    /// What it draws from, to change it, as with [`MultiPool::selector_mut`]. Live items still
    /// return to the pools that they came from.
    pub fn source_mut(&mut self) -> &mut S {
        &mut self.source
    }

    /// The listener. See [`Listener`] for an example.
    pub fn listener(&self) -> &L {
        self.roster.listener()
    }

    /// The listener, to change it.
    pub fn listener_mut(&mut self) -> &mut L {
        self.roster.listener_mut()
    }

    /// Spawns an item at `point`. See [`Place`] for an example.
    ///
    /// # Panics
    ///
    /// Where [`try_spawn_at`](Self::try_spawn_at) gives an error. Both panic if the take hook discards the
    /// item, as [`get_with`](crate::shared::Pool::get_with) does.
    #[track_caller]
    pub fn spawn_at<Q>(&mut self, point: Q) -> SpawnId
    where
        Value<S>: Place<Q>,
    {
        or_panic(self.try_spawn_at(point))
    }

    /// Spawns an item at `point`.
    ///
    /// # Errors
    ///
    /// If a selector answers out of range, or no longer suits its multi-pool.
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn try_spawn_at<Q>(&mut self, point: Q) -> Result<SpawnId, SpawnError>
    where
        Value<S>: Place<Q>,
    {
        spawn(
            &mut self.roster,
            self.max_live,
            &mut self.source,
            shell::once(|value: &mut Value<S>| value.place(point)),
            Runs::Once,
        )
    }

    /// The item, while this spawn lasts.
    pub fn get(&self, id: SpawnId) -> Option<&S::Item> {
        self.roster.get(id)
    }

    /// The item, to change it, while this spawn lasts.
    pub fn get_mut(&mut self, id: SpawnId) -> Option<&mut S::Item> {
        self.roster.get_mut(id)
    }

    /// The number of live items.
    pub fn len(&self) -> usize {
        self.roster.len()
    }

    /// Whether no item is live.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The live items, oldest first. A pass costs by their number, however many there once were.
    pub fn iter(&self) -> impl Iterator<Item = (SpawnId, &S::Item)> {
        self.roster.iter()
    }

    /// The live items, oldest first, to change them.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (SpawnId, &mut S::Item)> {
        self.roster.iter_mut()
    }

    /// Returns an item to the pool that it came from.
    ///
    /// A stale id, or another spawner's, gives `false` and a warning through `log`.
    pub fn despawn(&mut self, id: SpawnId) -> bool {
        self.roster.despawn(id)
    }

    /// Despawns an item once this spawner's [`tick`](Self::tick)s add up to `delay`.
    ///
    /// Zero means at the next tick. The timer is due when about a millionth of `delay` is left, so that a
    /// step which was rounded down, such as 1/60 s, does not make it a frame late.
    ///
    /// An earlier despawn or recover cancels the timer, and a later
    /// call replaces it. It treats a bad id as [`despawn`](Self::despawn) does.
    pub fn despawn_after(&mut self, id: SpawnId, delay: Duration) -> bool {
        self.roster.despawn_after(id, delay)
    }

    /// Visits the live items, oldest first, despawns those that `keep` refuses, and returns their
    /// number. If `keep` panics, the items that it has not refused stay.
    pub fn retain(&mut self, keep: impl FnMut(SpawnId, &mut S::Item) -> bool) -> usize {
        self.roster.retain(keep)
    }

    /// Despawns every live item, and returns their number.
    pub fn despawn_all(&mut self) -> usize {
        self.retain(|_, _| false)
    }

    /// Advances this spawner's clock, and despawns the items that are due, earliest first.
    ///
    /// It costs by the timers that are due, not by those that wait.
    pub fn tick(&mut self, dt: Duration) {
        self.roster.tick(dt);
    }
}

impl<S: Source, L: Listener<S::Item>, P: Placement<Value<S>>> Spawner<S, L, P> {
    /// Spawns an item, at one of the spawn points if there are any.
    ///
    /// # Panics
    ///
    /// Where [`try_spawn`](Self::try_spawn) gives an error.
    #[track_caller]
    pub fn spawn(&mut self) -> SpawnId {
        or_panic(self.try_spawn())
    }

    /// Spawns an item, at one of the spawn points if there are any.
    ///
    /// # Errors
    ///
    /// If a selector answers out of range, or no longer suits its multi-pool.
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn try_spawn(&mut self) -> Result<SpawnId, SpawnError> {
        spawn(
            &mut self.roster,
            self.max_live,
            &mut self.source,
            self.points.next()?,
            Runs::OnEachItem,
        )
    }

    /// As [`spawn`](Self::spawn), with `set_up` run on the value: after the spawn point, if there is
    /// one, and before the pool's take hook.
    ///
    /// # Panics
    ///
    /// As `spawn` and [`get_with`](crate::shared::Pool::get_with) do.
    ///
    /// ```
    /// use laya_pool::{Pool, spawn::Spawner};
    ///
    /// let mut labels = Spawner::new(Pool::builder("Label", String::new).build());
    /// let id = labels.spawn_with(|text| text.push_str("+5"));
    /// assert_eq!(**labels.get(id).unwrap(), "+5");
    /// ```
    #[track_caller]
    pub fn spawn_with(&mut self, set_up: impl FnOnce(&mut Value<S>)) -> SpawnId {
        let mut place = or_panic(self.points.next());
        let both = shell::once(|value: &mut Value<S>| {
            place(value);
            set_up(value);
        });
        or_panic(spawn(&mut self.roster, self.max_live, &mut self.source, both, Runs::Once))
    }

    /// Does [`spawn`](Self::spawn) `count` times. Only the list of ids is allocated.
    ///
    /// # Panics
    ///
    /// As `spawn` does. The items spawned so far stay live. Also, before any spawn, if there is no
    /// memory for `count` ids.
    #[track_caller]
    pub fn spawn_many(&mut self, count: usize) -> Vec<SpawnId> {
        let mut ids = Vec::new();
        shell::reserve(&mut ids, count);
        for _ in 0..count {
            ids.push(self.spawn());
        }
        ids
    }
}

impl<S: Source, L: Listener<S::Item>, Q, C: Selector> Spawner<S, L, Points<Q, C>> {
    /// Replaces the spawn points and their selector.
    ///
    /// # Errors
    ///
    /// As [`with_points`](Self::with_points). The old ones then stay.
    ///
    /// ```
    /// use laya_pool::Pool;
    /// use laya_pool::spawn::{Place, Sequence, Spawner};
    ///
    /// struct Imp(char);
    /// impl Place<char> for Imp {
    ///     fn place(&mut self, gate: char) { self.0 = gate; }
    /// }
    ///
    /// let imps = Spawner::new(Pool::builder("Imp", || Imp(' ')).build());
    /// let mut imps = imps.with_points(['N'], Sequence::new())?;
    /// imps.set_points(['E', 'W'], Sequence::new())?;
    /// let id = imps.spawn();
    /// assert_eq!(imps.get(id).unwrap().0, 'E');
    /// # Ok::<(), laya_pool::spawn::SpawnError>(())
    /// ```
    pub fn set_points(
        &mut self,
        points: impl IntoIterator<Item = Q>,
        selector: C,
    ) -> Result<(), SpawnError> {
        self.points = Points::new(points.into_iter().collect(), selector)?;
        Ok(())
    }
}

impl<M: Leaf, L: Listener<M::Item>, P: Placement<Value<M>>> Spawner<MultiPool<M>, L, P> {
    /// As [`try_spawn`](Self::try_spawn), from the multi-pool's member at `index`.
    ///
    /// # Errors
    ///
    /// If `index` is out of range, or as `try_spawn`. Nothing is spawned or despawned then.
    ///
    /// ```
    /// use laya_pool::Pool;
    /// use laya_pool::spawn::{MultiPool, Spawner, Weighted};
    ///
    /// let pool = |name: &'static str| Pool::builder(name, move || name).build();
    /// let all = MultiPool::builder().with(pool("imp")).with(pool("boss")).build(Weighted::new([1, 0])?)?;
    /// let mut enemies = Spawner::new(all);
    /// let id = enemies.spawn_from(1)?;
    /// assert_eq!(**enemies.get(id).unwrap(), "boss");
    /// # Ok::<(), laya_pool::spawn::SpawnError>(())
    /// ```
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn spawn_from(&mut self, index: usize) -> Result<SpawnId, SpawnError> {
        spawn(
            &mut self.roster,
            self.max_live,
            self.source.pool_of(index)?,
            self.points.next()?,
            Runs::OnEachItem,
        )
    }
}

#[inline]
#[cfg_attr(feature = "track-sites", track_caller)]
fn spawn<S: Source>(
    roster: &mut Roster<S::Item, impl Listener<S::Item>>,
    max_live: usize,
    source: &mut S,
    place: impl FnMut(&mut Value<S>),
    runs: Runs,
) -> Result<SpawnId, SpawnError> {
    let item = match roster.is_full(max_live) {
        false => source.laya_pool_take(place, runs),
        true => take_at_limit(roster, max_live, source, place, runs),
    };
    Ok(roster.insert(item?))
}

#[inline(never)]
#[cfg_attr(feature = "track-sites", track_caller)]
fn take_at_limit<S: Source>(
    roster: &mut Roster<S::Item, impl Listener<S::Item>>,
    max_live: usize,
    source: &mut S,
    place: impl FnMut(&mut Value<S>),
    runs: Runs,
) -> Result<S::Item, SpawnError> {
    if !roster.oldest().is_some_and(|oldest| source.may_fail(oldest)) {
        roster.make_room(max_live);
    }
    let item = source.laya_pool_take(place, runs)?;
    roster.make_room(max_live);
    Ok(item)
}

#[track_caller]
fn or_panic<T>(result: Result<T, SpawnError>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("cannot spawn: {error}"),
    }
}

impl<S: Source, L: Listener<S::Item>, P> fmt::Debug for Spawner<S, L, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spawner").field("live", &self.len()).finish_non_exhaustive()
    }
}
