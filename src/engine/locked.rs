//! Everything that needs an exact view of a whole lane.

use std::sync::atomic::Ordering::Relaxed;

use super::counts::{Counts, History};
use super::credit::{IDLE, Mode, PEAK};
use super::hooks::Evicted;
use super::lane::{Guard, Identity, Lane, Settings, State};
use super::lock::{Lock, wait_for_each};
use super::seat::SEATS;
use super::shard::Shard;
use super::{Kind, siblings};
use crate::stats::Stats;

/// A lane with its state and all of its shards locked.
pub struct Locked<'a, K: Kind> {
    pub lane: &'a Lane<K>,
    pub shards: [Option<Guard<'a, K>>; SEATS],
    pub state: Guard<'a, K, State<K>>,
}

impl<'a, K: Kind> Locked<'a, K> {
    #[inline]
    pub fn new(lane: &'a Lane<K>) -> Self {
        let mut this = Self { lane, state: lane.state(), shards: [const { None }; SEATS] };
        wait_for_each(K::SEATS, |seat| {
            K::shard(lane, seat).is_none_or(|shard| {
                this.shards[seat] = shard.try_lock();
                this.shards[seat].is_some()
            })
        });
        this
    }

    pub fn shards(&self) -> impl Iterator<Item = &Shard<K>> {
        self.shards[..K::SEATS].iter().flatten().map(|shard| &**shard)
    }

    pub fn shards_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Shard<K>> {
        self.shards[..K::SEATS].iter_mut().flatten().map(|shard| &mut **shard)
    }

    /// The shard at `seat`, made if need be.
    pub fn join(&mut self, seat: usize) -> &mut Shard<K> {
        self.shards[seat].get_or_insert_with(|| self.lane.join(&self.state, seat))
    }

    #[inline]
    pub fn idle(&self) -> usize {
        self.shards().map(|shard| shard.items.len()).sum()
    }

    pub fn stats(&self) -> Stats {
        let (idle, counts) = (self.idle(), self.lane.counts());
        let Counts { total, ref history, .. } = *counts;
        let hits = history.hits + self.shards().map(|shard| shard.hits).sum::<u64>();
        Stats {
            idle,
            in_use: total - idle,
            total,
            peak_in_use: total - idle + self.credit()[PEAK],
            hits: hits.saturating_sub(history.false_hits),
            misses: history.misses,
            discarded: history.discarded,
            dropped: history.dropped,
            ignored: history.ignored,
            mismatches: history.mismatches,
        }
    }

    /// Starts the counts afresh, with the idle items as if pre-warmed.
    pub fn reset_stats(&mut self) {
        let idle = self.idle();
        self.shards_mut().for_each(|shard| shard.hits = 0);
        self.share_out([0, self.credit()[IDLE]]);
        self.lane.sites.reset();
        let counts = &mut *self.lane.counts();
        counts.history = History::starting_with(idle, counts.total - idle);
    }

    /// Makes a spare lane serve a sign, with the calling thread as its one user.
    pub fn open(&mut self, identity: Identity) {
        self.lane.bucket.store(siblings::count_in(&identity.name), Relaxed);
        self.lane.class_epoch.store(0, Relaxed);
        self.lane.is_open.store(true, Relaxed);
        *self.lane.counts() = Counts::default();
        let seat = K::claim_seat();
        (self.state.identity, self.state.mode) = (Some(identity), Mode::Alone(seat));
        self.join(seat);
        self.describe_shards();
        self.share_out([0; 2]);
    }

    /// Empties the lane for good. No key matches it afterwards.
    pub fn close(&mut self) -> Evicted<K> {
        let evicted = self.truncate(0);
        self.set_listed(false);
        self.shards_mut().for_each(|shard| *shard = Shard::default());
        (self.state.identity, self.state.mode) = (None, Mode::Closed);
        self.lane.serial.store(0, Relaxed);
        self.lane.is_open.store(false, Relaxed);
        self.lane.counts().is_removed = true;
        siblings::count_out(self.lane.bucket());
        evicted
    }

    fn describe_shards(&mut self) {
        self.shards.iter_mut().flatten().for_each(|shard| shard.describe(&self.state));
    }

    /// Installs `settings`. Returns the old ones, and the items that no longer fit.
    pub fn configure(&mut self, serial: u64, settings: Settings<K>) -> (Settings<K>, Evicted<K>) {
        self.lane.serial.store(serial, Relaxed);
        let max_idle = settings.max_idle;
        let old = std::mem::replace(&mut self.state.settings, settings);
        self.describe_shards();
        (old, self.set_max_idle(max_idle))
    }

    /// Returns the items that no longer fit.
    pub fn set_max_idle(&mut self, max_idle: usize) -> Evicted<K> {
        self.state.settings.max_idle = max_idle;
        let evicted = if self.idle() > max_idle { self.truncate(max_idle) } else { Evicted::NONE };
        self.lane.counts().history.lost += evicted.items.len() as u64;
        self.share_out(self.credit());
        evicted
    }

    pub fn set_listed(&mut self, is_listed: bool) {
        if std::mem::replace(&mut self.state.is_listed, is_listed) == is_listed {
            return;
        }
        if let Some(Identity { stocked, index, .. }) = &self.state.identity {
            let mut stocked = stocked.lock();
            if is_listed {
                stocked.push(*index);
            } else if let Some(at) = stocked.iter().rposition(|other| other == index) {
                stocked.swap_remove(at);
            }
        }
        self.grant_rights();
    }

    /// Lets go of the items that `detach` moves out of each shard.
    fn evict(&mut self, mut detach: impl FnMut(&mut Shard<K>) -> Vec<K::Item>) -> Evicted<K> {
        let [to_peak, to_fewest] = self.credit();
        let mut items = Vec::new();
        for mut detached in self.shards_mut().map(&mut detach) {
            if items.is_empty() { items = detached } else { items.append(&mut detached) }
        }
        self.lane.counts().total -= items.len();
        self.share_out([to_peak, to_fewest.saturating_sub(items.len())]);
        Evicted { items, hooks: self.state.settings.hooks.clone(), hold: None }
    }

    /// Lets go of all but the oldest `keep` idle items, and of the storage that they needed.
    pub fn truncate(&mut self, mut keep: usize) -> Evicted<K> {
        // Storage is worth freeing too when it is far more than the lane's items can fill.
        let useful = if keep == 0 { 0 } else { self.lane.counts().total.max(keep) };
        let is_bloated = |shard: &Shard<K>| shard.items.capacity() > useful.saturating_mul(4);
        if self.idle() <= keep && !self.shards().any(is_bloated) {
            return Evicted::NONE;
        }
        self.evict(|shard| {
            let mut rest = std::mem::take(&mut shard.items);
            shard.items = rest.drain(..keep.min(rest.len())).collect();
            keep -= shard.items.len();
            rest
        })
    }

    /// The fewest items that were idle since the last trim.
    pub fn fewest_idle(&self) -> usize {
        self.idle() - self.credit()[IDLE]
    }

    /// Lets go of the oldest items that no take has needed since the last call.
    pub fn trim_unused(&mut self) -> Evicted<K> {
        let spare = self.idle().saturating_sub(self.state.settings.initial_size);
        let mut left = self.fewest_idle().min(spare);
        let mut evicted = Evicted::NONE;
        if left > 0 {
            // The marks add up to at least `left`, and what is below one has waited longest.
            evicted = self.evict(|shard| {
                let count = left.min(shard.marks[IDLE].max(0) as usize);
                left -= count;
                let oldest = shard.items.drain(..count).collect();
                shard.items.shrink_to(2 * shard.items.len());
                oldest
            });
            self.lane.counts().history.lost += evicted.items.len() as u64;
        }
        self.share_out([self.credit()[PEAK], 0]);
        evicted
    }

    /// Puts evicted items back beneath the caller's, and returns those that do not fit. The first
    /// `unused` of them had not been needed since the last trim.
    pub fn restore(&mut self, mut items: Vec<K::Item>, unused: usize) -> Vec<K::Item> {
        if self.state.identity.is_none() {
            return items;
        }
        let fit = items.len().min(self.state.settings.max_idle - self.idle());
        let overflow = items.split_off(fit);
        let [to_peak, to_fewest] = self.credit();
        let own = self.join(K::claim_seat());
        items.append(&mut own.items);
        own.items = items;
        self.share_out([to_peak, to_fewest + fit.saturating_sub(unused)]);
        self.set_listed(true);
        let counts = &mut *self.lane.counts();
        counts.total += fit;
        counts.history.discarded += overflow.len() as u64;
        overflow
    }

    /// Removes the newest idle item that `is_it` picks. It then counts as in use if `stays`.
    pub fn withdraw(&mut self, is_it: impl Fn(&K::Item) -> bool, stays: bool) -> Option<K::Item> {
        let [to_peak, to_fewest] = self.credit();
        let item = self.shards_mut().find_map(|shard| {
            let at = shard.items.iter().rposition(&is_it)?;
            Some(shard.items.remove(at))
        })?;
        let mut counts = self.lane.counts();
        counts.total -= usize::from(!stays);
        counts.history.entered += u64::from(stays);
        drop(counts);
        self.share_out([to_peak.saturating_sub(stays.into()), to_fewest.saturating_sub(1)]);
        Some(item)
    }
}
