//! A spawner's live items, with their ids, timers and listeners.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use slab::Slab;

use super::Listener;
use super::source::Tracked;
use crate::lifecycle::release;
use crate::panics::Panics;
use crate::timers::{TimerId, Timers};

/// Names one spawn of one [`Spawner`](super::Spawner). It is never valid for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SpawnId {
    spawner: u64,
    /// Counts the spawner's spawns, and is too wide to wrap.
    serial: u64,
    slot: usize,
}

struct Entry<I: Tracked> {
    item: I,
    life: I::Life,
    serial: u64,
    timer: Option<TimerId>,
}

impl<I: Tracked> Entry<I> {
    /// False once a shared item was recovered without the spawner.
    fn is_live(&self) -> bool {
        self.item.is_live() && self.item.life() == self.life
    }
}

struct Entries<I: Tracked> {
    spawner: u64,
    next_serial: u64,
    slots: Slab<Entry<I>>,
    timers: Timers<usize>,
    inbox: I::Inbox,
}

impl<I: Tracked> Default for Entries<I> {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let spawner = NEXT.fetch_add(1, Ordering::Relaxed);
        Self {
            spawner,
            next_serial: 0,
            slots: Slab::new(),
            timers: Timers::new(),
            inbox: I::Inbox::default(),
        }
    }
}

pub struct Roster<I: Tracked, L: Listener<I>> {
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

    pub fn insert(&mut self, item: I) -> SpawnId {
        let entries = &mut self.entries;
        let vacant = entries.slots.vacant_entry();
        let id =
            SpawnId { spawner: entries.spawner, serial: entries.next_serial, slot: vacant.key() };
        entries.next_serial += 1;
        item.watch(&entries.inbox, id.slot);
        let entry =
            vacant.insert(Entry { life: item.life(), item, serial: id.serial, timer: None });
        self.listener.as_mut().expect(LISTENING).spawned(id, &mut entry.item);
        id
    }

    pub fn get(&self, id: SpawnId) -> Option<&I> {
        let entry = self.entries.slots.get(id.slot)?;
        (id.spawner == self.entries.spawner && id.serial == entry.serial && entry.is_live())
            .then_some(&entry.item)
    }

    pub fn get_mut(&mut self, id: SpawnId) -> Option<&mut I> {
        self.get(id)?;
        Some(&mut self.entries.slots[id.slot].item)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SpawnId, &I)> {
        let spawner = self.entries.spawner;
        let live = self.entries.slots.iter().filter(|(_, entry)| entry.is_live());
        live.map(move |(slot, entry)| {
            (SpawnId { spawner, serial: entry.serial, slot }, &entry.item)
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (SpawnId, &mut I)> {
        let spawner = self.entries.spawner;
        let live = self.entries.slots.iter_mut().filter(|(_, entry)| entry.is_live());
        live.map(move |(slot, entry)| {
            (SpawnId { spawner, serial: entry.serial, slot }, &mut entry.item)
        })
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
            log::warn!("a spawner ignored the despawn of {id:?}, which {why}");
        }
        is_live
    }

    pub fn despawn(&mut self, id: SpawnId) -> bool {
        let is_live = self.check(id);
        if is_live {
            Panics::defer(|panics| self.end(id.slot, panics));
        }
        is_live
    }

    pub fn despawn_after(&mut self, id: SpawnId, delay: Duration) -> bool {
        let is_live = self.check(id);
        if is_live {
            let Entries { slots, timers, .. } = &mut self.entries;
            if let Some(earlier) = slots[id.slot].timer.replace(timers.set(delay, id.slot)) {
                timers.cancel(earlier);
            }
        }
        is_live
    }

    pub fn retain(&mut self, mut keep: impl FnMut(SpawnId, &mut I) -> bool) -> usize {
        Panics::defer(|panics| {
            let mut ended = 0;
            let mut unvisited = self.entries.slots.len();
            let mut slots = 0..;
            while let Some(slot) = slots.next().filter(|_| unvisited > 0) {
                let Some(entry) = self.entries.slots.get_mut(slot) else { continue };
                unvisited -= 1;
                let id = SpawnId { spawner: self.entries.spawner, serial: entry.serial, slot };
                if entry.is_live() && !keep(id, &mut entry.item) {
                    self.end(slot, panics);
                    ended += 1;
                }
            }
            self.read_inbox(panics);
            ended
        })
    }

    pub fn tick(&mut self, dt: Duration) {
        Panics::defer(|panics| {
            self.read_inbox(panics);
            let tick = self.entries.timers.advance(dt);
            while let Some(slot) = self.entries.timers.pop_due(tick) {
                self.entries.slots[slot].timer = None;
                self.end(slot, panics);
            }
            self.read_inbox(panics);
        });
    }

    /// Ends the spawns whose items were recovered without the spawner.
    pub fn read_inbox(&mut self, panics: &mut Panics) {
        while let Some(slot) = I::read(&self.entries.inbox) {
            // The spawn may have been ended another way since.
            if self.entries.slots.get(slot).is_some_and(|entry| !entry.is_live()) {
                self.end(slot, panics);
            }
        }
    }

    /// Tells the listener, and recovers the item unless someone else has.
    fn end(&mut self, slot: usize, panics: &mut Panics) {
        let mut entry = self.entries.slots.remove(slot);
        if let Some(timer) = entry.timer {
            self.entries.timers.cancel(timer);
        }
        let id = SpawnId { spawner: self.entries.spawner, serial: entry.serial, slot };
        let item = entry.is_live().then_some(&mut entry.item);
        if let Some(item) = &item {
            item.unwatch();
        }
        panics.catch(|| self.listener_mut().despawned(id, item));
        // Asked again, as the listener may have recovered it.
        panics.catch(move || entry.is_live().then(|| release(entry.item)));
    }
}

impl<I: Tracked, L: Listener<I>> Drop for Roster<I, L> {
    fn drop(&mut self) {
        // As with a guard, items that a panic may have left half edited do not go back.
        if !std::thread::panicking() {
            self.retain(|_, _| false);
        }
    }
}
