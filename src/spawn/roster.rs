//! A spawner's live items, with their ids, timers and listeners.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::id::SpawnId;
use super::lineup::Lineup;
use super::listener::Listener;
use super::source::Tracked;
use crate::engine::lifecycle::Destination;
use crate::engine::marked::Life;
use crate::engine::util::warn;
use crate::panics::{Panics, Tripwire};
use crate::timers::{TimerId, Timers};

/// What a spawner knows of one of its items.
#[derive(Clone, Copy)]
struct Spawn {
    /// The item is in another life once it was recovered without the spawner.
    life: Life,
    serial: u64,
    timer: Option<TimerId>,
}

struct Entries<I: Tracked> {
    spawner: u64,
    next_serial: u64,
    slots: Lineup<I, Spawn>,
    timers: Timers<(usize, I::LayaPoolTimer)>,
    inbox: I::LayaPoolInbox,
    tripwire: Tripwire,
}

impl<I: Tracked> Default for Entries<I> {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let spawner = NEXT.fetch_add(1, Ordering::Relaxed);
        Self {
            spawner,
            next_serial: 0,
            slots: Lineup::default(),
            timers: Timers::new(),
            inbox: I::LayaPoolInbox::default(),
            tripwire: Tripwire::from_now(),
        }
    }
}

pub(super) struct Roster<I: Tracked, L: Listener<I>> {
    entries: Entries<I>,
    /// `None` only after `map_listener` has moved everything out.
    listener: Option<L>,
}

const LISTENING: &str = "a roster in use has its listener";

impl<I: Tracked> Roster<I, ()> {
    pub fn new() -> Self {
        Self { entries: Entries::default(), listener: Some(()) }
    }
}

impl<I: Tracked, L: Listener<I>> Roster<I, L> {
    pub fn map_listener<M: Listener<I>>(mut self, map: impl FnOnce(L) -> M) -> Roster<I, M> {
        Roster {
            entries: std::mem::take(&mut self.entries),
            listener: self.listener.take().map(map),
        }
    }

    pub fn listener(&self) -> &L {
        self.listener.as_ref().expect(LISTENING)
    }

    pub fn listener_mut(&mut self) -> &mut L {
        self.listener.as_mut().expect(LISTENING)
    }

    pub fn len(&self) -> usize {
        self.entries.slots.len().saturating_sub(I::unread(&self.entries.inbox))
    }

    #[inline(always)]
    pub fn insert(&mut self, item: I) -> SpawnId {
        let entries = &mut self.entries;
        let (serial, life) = (entries.next_serial, item.life());
        entries.next_serial += 1;
        let slot = entries.slots.push(item, Spawn { life, serial, timer: None });
        let id = SpawnId { spawner: entries.spawner, serial, slot };
        if let Some((item, _)) = entries.slots.get_mut(slot) {
            item.watch(&entries.inbox, slot);
            let listener = self.listener.as_mut().expect(LISTENING);
            listener.laya_pool_spawned(id, item, &|item| !item.is_in_later_life(life));
        }
        id
    }

    /// Gets ready for a spawn, and tells whether there is no room for it.
    #[inline]
    pub fn is_full(&mut self, max_live: usize) -> bool {
        if I::unread(&self.entries.inbox) > 0 {
            // So that listeners hear of an item's despawn before its next spawn.
            self.change(Self::read_inbox);
        }
        self.entries.slots.len() >= max_live
    }

    /// Despawns the oldest items until fewer than `max_live` are left.
    pub fn make_room(&mut self, max_live: usize) {
        self.change(|roster, panics| {
            roster.read_inbox(panics);
            while roster.entries.slots.len() >= max_live {
                let Some(oldest) = roster.entries.slots.first() else { break };
                roster.end(oldest, panics);
                roster.read_inbox(panics);
            }
        });
    }

    pub fn oldest(&mut self) -> Option<&I> {
        let slot = self.entries.slots.first()?;
        Some(self.entries.slots.get(slot)?.0)
    }

    /// Runs a job that ends spawns, and leaves the list in order even if its callbacks panic.
    #[inline]
    fn change<R>(&mut self, job: impl FnOnce(&mut Self, &mut Panics) -> R) -> R {
        Panics::defer(|panics| {
            let result = job(self, panics);
            self.entries.slots.tidy();
            result
        })
    }

    pub fn get(&self, id: SpawnId) -> Option<&I> {
        let (item, spawn) = self.entries.slots.get(id.slot)?;
        let is_same = id.spawner == self.entries.spawner && id.serial == spawn.serial;
        (is_same && item.is_in_life(spawn.life)).then_some(item)
    }

    pub fn get_mut(&mut self, id: SpawnId) -> Option<&mut I> {
        self.get(id)?;
        Some(self.entries.slots.get_mut(id.slot)?.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SpawnId, &I)> {
        let spawner = self.entries.spawner;
        let live = self.entries.slots.iter().filter(|(_, item, spawn)| item.is_in_life(spawn.life));
        live.map(move |(slot, item, spawn)| (SpawnId { spawner, serial: spawn.serial, slot }, item))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (SpawnId, &mut I)> {
        let spawner = self.entries.spawner;
        let live =
            self.entries.slots.iter_mut().filter(|(_, item, spawn)| item.is_in_life(spawn.life));
        live.map(move |(slot, item, spawn)| (SpawnId { spawner, serial: spawn.serial, slot }, item))
    }

    /// Whether `id` is live. If not, this warns.
    fn check(&self, id: SpawnId) -> bool {
        let is_live = self.get(id).is_some();
        if !is_live {
            let why = if id.spawner == self.entries.spawner {
                "was already despawned"
            } else {
                "belongs to another spawner"
            };
            // A spawner has no sign, so the reason stands in for one.
            warn(why, format_args!("a spawner ignored the despawn of {id:?}, which {why}"));
        }
        is_live
    }

    pub fn despawn(&mut self, id: SpawnId) -> bool {
        let is_live = self.check(id);
        if is_live {
            self.change(|roster, panics| roster.end(id.slot, panics));
        }
        is_live
    }

    pub fn despawn_after(&mut self, id: SpawnId, delay: Duration) -> bool {
        let is_live = self.check(id);
        let Entries { slots, timers, .. } = &mut self.entries;
        if let Some((item, spawn)) = slots.get_mut(id.slot).filter(|_| is_live) {
            let timer = timers.set(delay, (id.slot, item.count_timer()));
            if let Some(earlier) = spawn.timer.replace(timer) {
                timers.cancel(earlier);
            }
        }
        is_live
    }

    pub fn retain(&mut self, mut keep: impl FnMut(SpawnId, &mut I) -> bool) -> usize {
        self.change(|roster, panics| {
            let (spawner, mut start, mut ended) = (roster.entries.spawner, 0, 0);
            let mut is_refused = |slot, item: &mut I, spawn: &Spawn| {
                let id = SpawnId { spawner, serial: spawn.serial, slot };
                item.is_in_life(spawn.life) && !keep(id, item)
            };
            while let Some(slot) =
                panics.catch(|| roster.entries.slots.find(&mut start, &mut is_refused)).flatten()
            {
                roster.end(slot, panics);
                ended += 1;
            }
            roster.read_inbox(panics);
            ended
        })
    }

    pub fn tick(&mut self, dt: Duration) {
        self.change(|roster, panics| {
            roster.read_inbox(panics);
            let tick = roster.entries.timers.advance(dt);
            while let Some((slot, _)) = roster.entries.timers.pop_due(tick) {
                if let Some((_, spawn)) = roster.entries.slots.get_mut(slot) {
                    spawn.timer = None;
                }
                roster.end(slot, panics);
            }
            roster.read_inbox(panics);
        });
    }

    /// Ends the spawns whose items were recovered without the spawner. Whatever else may end such a
    /// spawn must call this afterwards, since `len` takes each unread key for a spawn.
    #[inline]
    fn read_inbox(&mut self, panics: &mut Panics) {
        while let Some(slot) = I::read(&self.entries.inbox) {
            // The spawn may have been ended another way since.
            if self
                .entries
                .slots
                .get(slot)
                .is_some_and(|(item, spawn)| !item.is_in_life(spawn.life))
            {
                self.end(slot, panics);
            }
        }
    }

    /// Tells the listener, and recovers the item unless someone else has.
    #[inline]
    fn end(&mut self, slot: usize, panics: &mut Panics) {
        let Some((mut item, Spawn { life, serial, timer })) = self.entries.slots.remove(slot)
        else {
            return;
        };
        if let Some(timer) = timer {
            self.entries.timers.cancel(timer);
        }
        if item.is_in_life(life) {
            item.unwatch();
        }
        let id = SpawnId { spawner: self.entries.spawner, serial, slot };
        let is_ours = &|item: &I| item.is_in_life(life);
        panics.catch(|| self.listener_mut().laya_pool_despawned(id, Some(&mut item), is_ours));
        // Asked again, as the listener may have recovered it.
        panics.catch(move || is_ours(&item).then(|| item.recover_to(Destination::Origin)));
    }
}

impl<I: Tracked, L: Listener<I>> Drop for Roster<I, L> {
    fn drop(&mut self) {
        // As with a guard, items that a panic may have left half edited do not go back.
        if !self.entries.tripwire.is_tripped() {
            self.retain(|_, _| false);
        }
        while let Some((item, spawn)) =
            self.entries.slots.first().and_then(|at| self.entries.slots.remove(at))
        {
            if item.is_in_life(spawn.life) {
                item.abandon();
            }
        }
    }
}
