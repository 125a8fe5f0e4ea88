//! Everything that needs an exact view of a whole lane.

use std::sync::atomic::Ordering;

use super::book::Book;
use super::lane::Guard;
use super::lock::{Visit, visit_each};
use super::seat::SEATS;
use super::shard::Shard;
use super::{History, Lane, Lock, Stamp, Store};
use crate::settings::Settings;
use crate::stats::Stats;

/// What a lane let go, for the caller to destroy once it holds no lock.
#[must_use]
pub struct Evicted<K: Store> {
    pub stacks: Vec<Vec<K::Idle>>,
    /// The hooks that the items are owed.
    pub hooks: Option<K::Hooks>,
}

/// A lane with its book and all of its used shards locked.
pub struct Locked<'a, K: Store> {
    lane: &'a Lane<K>,
    shards: [Option<Guard<'a, K, Shard<K>>>; SEATS],
    book: Guard<'a, K, Book<K>>,
    /// The caller's seat, once it has used its shard.
    home: Option<usize>,
    wants_slack: bool,
    wants_room: bool,
}

impl<'a, K: Store> Locked<'a, K> {
    pub(super) fn new(lane: &'a Lane<K>, book: Guard<'a, K, Book<K>>) -> Self {
        let mut shards = [const { None }; SEATS];
        visit_each(lane.shards.as_ref().len(), |seat| {
            if book.seats & 1 << seat != 0 {
                shards[seat] = Some(lane.cell(seat).0.try_lock()?);
            }
            Some(Visit::Next)
        });
        Self { lane, shards, book, home: None, wants_slack: false, wants_room: false }
    }

    fn shards(&mut self) -> impl Iterator<Item = &mut Shard<K>> {
        self.shards.iter_mut().flatten().map(|shard| &mut **shard)
    }

    /// The caller's shard, made fit for use on its own.
    pub fn home(&mut self) -> &mut Shard<K> {
        let seat = *self.home.get_or_insert_with(K::seat);
        let shard = self.shards[seat].get_or_insert_with(|| self.lane.cell(seat).0.lock());
        self.book.enrol(seat, shard);
        shard
    }

    pub fn idle(&self) -> usize {
        self.shards.iter().flatten().map(|shard| shard.items.len()).sum()
    }

    pub fn max_idle(&self) -> usize {
        self.book.settings.max_idle
    }

    pub fn hooks(&self) -> Option<K::Hooks> {
        self.book.settings.hooks.clone()
    }

    pub fn history(&self) -> History {
        self.book.history
    }

    pub fn stats(&self) -> Stats {
        let (book, idle) = (&self.book, self.idle());
        Stats {
            idle,
            in_use: book.total - idle,
            total: book.total,
            peak_in_use: book.peak,
            hits: self.shards.iter().flatten().map(|shard| shard.hits).sum(),
            misses: book.misses,
            discarded: book.discarded,
            dropped: book.dropped,
            ignored: book.ignored,
            mismatches: book.mismatches,
        }
    }

    /// Whether one more item in use would be a new peak.
    pub fn is_at_peak(&self) -> bool {
        self.book.total - self.idle() >= self.book.peak
    }

    /// Takes the caller's newest ready item, stealing first if it has none.
    pub fn take(&mut self, will_edit: bool) -> Option<K::Idle> {
        self.wants_slack = true;
        if self.home().items.is_empty() {
            self.steal();
        }
        let home = self.home();
        let top = home.items.iter().rposition(|idle| K::is_ready(idle, will_edit))?;
        home.hits += 1;
        Some(home.items.remove(top))
    }

    fn steal(&mut self) {
        let Some(seat) = self.home else { return };
        let mut home = self.shards[seat].take();
        let victim = self.shards().max_by_key(|shard| shard.items.len());
        if let (Some(home), Some(victim)) = (&mut home, victim) {
            home.steal_from(victim);
        }
        self.shards[seat] = home;
    }

    /// Undoes the count of a take whose item `keep_if` then refused.
    pub fn refuse_taken(&mut self, raised_peak: bool) {
        self.home().hits -= 1;
        self.book.total -= 1;
        self.book.peak -= usize::from(raised_peak);
        self.book.refuse();
    }

    pub fn ignore(&mut self) {
        self.book.ignored += 1;
    }

    /// Counts a factory's item as in use.
    pub fn admit(&mut self) {
        self.book.total += 1;
        self.book.answer_miss();
    }

    /// Counts an item as in use that is being recovered here, but came from `origin`.
    pub fn adopt(&mut self, origin: Stamp) {
        self.book.total += 1;
        self.book.history.adopted = true;
        if origin == Stamp::NONE {
            self.book.answer_miss();
        }
    }

    /// Takes back an item that counts as in use, or returns it if the lane is full.
    pub fn put(&mut self, idle: K::Idle) -> Result<(), K::Idle> {
        if self.idle() >= self.max_idle() {
            self.book.total -= 1;
            self.book.discarded += 1;
            return Err(idle);
        }
        self.push(idle);
        Ok(())
    }

    /// Takes back an item that counts as in use, and that is known to fit.
    pub fn push(&mut self, idle: K::Idle) {
        self.wants_room |= self.home().room() == 0;
        self.home().items.push(idle);
    }

    /// Of `offered` items, `counted` of them in use here, counts those that fit as in use and the
    /// others as discarded. Returns how many fit.
    pub fn admit_batch(&mut self, offered: usize, counted: usize) -> usize {
        let fit = offered.min(self.shortfall(usize::MAX));
        self.book.total = self.book.total - counted + fit;
        self.book.discarded += (offered - fit) as u64;
        fit
    }

    /// Stops counting an item in use that was refused on its way back.
    pub fn refuse(&mut self) {
        self.book.total -= 1;
        self.book.refuse();
    }

    /// How many more items may wait before there are `goal`, or the lane is full.
    pub fn shortfall(&self, goal: usize) -> usize {
        goal.min(self.max_idle()).saturating_sub(self.idle())
    }

    /// Adds a pre-warmed item that is known to fit.
    pub fn stock(&mut self, idle: K::Idle) {
        self.book.total += 1;
        self.push(idle);
        self.book.history.prewarmed = self.book.history.prewarmed.max(self.idle());
    }

    /// Removes the newest idle item that `is_it` picks. It then counts as in use if `stays`.
    pub fn withdraw(&mut self, is_it: impl Fn(&K::Idle) -> bool, stays: bool) -> Option<K::Idle> {
        let idle = self.shards().find_map(|shard| {
            let at = shard.items.iter().rposition(&is_it)?;
            Some(shard.items.remove(at))
        })?;
        self.book.total -= usize::from(!stays);
        Some(idle)
    }

    /// Lets go of all but `keep` idle items.
    pub fn truncate(&mut self, mut keep: usize) -> Evicted<K> {
        let mut stacks = Vec::new();
        for shard in self.shards() {
            if shard.items.capacity() > keep {
                stacks.push(shard.split_off(keep));
            }
            keep -= shard.items.len();
        }
        self.book.total -= stacks.iter().map(Vec::len).sum::<usize>();
        Evicted { stacks, hooks: self.hooks() }
    }

    /// Puts items that were evicted back beneath the caller's, and returns those that do not fit.
    pub fn restore(&mut self, mut items: Vec<K::Idle>) -> Vec<K::Idle> {
        let overflow = items.split_off(self.admit_batch(items.len(), 0));
        let home = self.home();
        items.append(&mut home.items);
        home.items = items;
        overflow
    }

    /// Installs `settings` unless the lane's are as new. Returns the old hooks and the overflow.
    pub fn configure(
        &mut self,
        serial: u64,
        settings: &Settings<K::Hooks>,
    ) -> Option<[Evicted<K>; 2]> {
        if self.lane.serial.fetch_max(serial, Ordering::Relaxed) >= serial {
            return None;
        }
        let old = std::mem::replace(&mut self.book.settings, settings.clone());
        for shard in self.shards() {
            // `old` outlives these copies, so no user's destructor runs here.
            (shard.generation, shard.hooks) = (0, None);
        }
        self.home();
        Some([self.truncate(settings.max_idle), Evicted { stacks: Vec::new(), hooks: old.hooks }])
    }

    /// Empties the lane and starts `generation`, which voids every stamp and route to it.
    pub(super) fn retire(&mut self, generation: u32) -> Evicted<K> {
        let evicted = self.truncate(0);
        self.shards().for_each(|shard| *shard = Shard::default());
        *self.book = Book::new(generation);
        self.lane.serial.store(0, Ordering::Relaxed);
        evicted
    }
}

impl<K: Store> Drop for Locked<'_, K> {
    /// Records the peak, and shares out anew what the shards may do on their own.
    ///
    /// The others keep their shares as far as there is enough, and the caller gets the rest. If it
    /// ran short they give up half, so threads with steady needs soon stop coming here.
    fn drop(&mut self) {
        let idle = self.idle();
        let in_use = self.book.total - idle;
        self.book.peak = self.book.peak.max(in_use);
        let mut slack = self.book.peak - in_use;
        let mut room = self.max_idle() - idle;

        let home = self.home.and_then(|seat| self.shards[seat].take());
        for shard in self.shards.iter_mut().flatten() {
            let its_slack = slack.min(shard.slack() >> u32::from(self.wants_slack));
            let its_room = room.min(shard.room() >> u32::from(self.wants_room));
            shard.grant(its_slack, its_room);
            slack -= its_slack;
            room -= its_room;
        }
        if let Some(mut home) = home {
            home.grant(slack, room);
        }
    }
}
