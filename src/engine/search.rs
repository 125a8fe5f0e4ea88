//! Finding the lane that a key names, when the first guess was wrong.

use super::cache::slot;
use super::lane::Guard;
use super::{Hold, Key, Kind, LanePtr, To, bulk, class_names, config};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Recent,
    Hints,
    Table,
}

/// Offers lanes until one turns out to be right under its lock. A sign can be removed at any
/// moment, so even the table's answer must be checked.
pub struct Search<'a, K: Kind> {
    pub key: &'a Key<'a, K>,
    hash: u64,
    next: Source,
}

impl<'a, K: Kind> Search<'a, K> {
    #[inline(always)]
    pub fn new(key: &'a Key<'a, K>) -> Self {
        Self { key, hash: key.to.hash(key.tag), next: Source::Recent }
    }

    /// For a caller who has tried the recent lane.
    #[inline(always)]
    pub fn after_guess(key: &'a Key<'a, K>, hash: u64) -> Self {
        Self { key, hash, next: Source::Hints }
    }

    /// `None` if the key leads nowhere: to a removed lane, to an unknown sign that must stay so, or
    /// to the registry of a thread that is exiting.
    #[inline(always)]
    pub fn next(&mut self) -> Option<LanePtr<K>> {
        if self.next == Source::Recent && self.key.to.is_hinted() {
            self.next = Source::Hints;
            if let Some(lane) = K::recent(slot(self.hash)) {
                return Some(lane);
            }
        }
        find_further(self.key, self.hash, std::mem::replace(&mut self.next, Source::Table))
    }

    /// Locks the thread's shard of `lane`, if that is the right one.
    #[inline(always)]
    pub fn enter<'l>(&self, lane: &'l LanePtr<K>) -> Option<Guard<'l, K>> {
        let shard = lane.own_shard();
        if self.key.to.matches(self.key.tag, lane, &shard) { Some(shard) } else { None }
    }
}

/// Finds a lane, and keeps it from being reused.
pub fn hold<K: Kind>(key: &Key<'_, K>) -> Option<Hold<K>> {
    let mut search = Search::new(key);
    loop {
        let lane = search.next()?;
        if let Some(_shard) = search.enter(&lane) {
            return Some(Hold::new(&lane, &mut lane.counts()));
        }
    }
}

#[cold]
#[inline(never)]
fn find_further<K: Kind>(key: &Key<'_, K>, hash: u64, source: Source) -> Option<LanePtr<K>> {
    if !key.to.is_hinted() {
        let To::Lane(lane) = key.to else { return None };
        return lane.is_open().then(|| lane.clone());
    }
    let hinted = if source == Source::Hints { K::hints(|hints| hints.get(hash)) } else { None };
    let lane = hinted.flatten().or_else(|| resolve(key, hash))?;
    K::set_recent(slot(hash), lane.clone());
    Some(lane)
}

/// Asks the table, and keeps its answer as a hint.
#[cold]
#[inline(never)]
fn resolve<K: Kind>(key: &Key<'_, K>, hash: u64) -> Option<LanePtr<K>> {
    let find = |sign| K::read(|table| table.find(sign, key.item_type.id()))?;
    let open = |sign| K::write(|table| table.open(sign, key.item_type));
    let lane = match key.to {
        To::Sign(sign) => find(sign).or_else(|| open(sign))?,
        // A sign that is known for another type gets a lane for this one, to count the miss in.
        To::KnownSign(sign) => {
            find(sign).or_else(|| bulk::is_known(sign).then(|| open(sign))?)?
        }
        To::Class => {
            // First, so that a class renamed meanwhile is marked with the outdated number.
            let epoch = class_names::epoch();
            let hold =
                class_names::with_sign(key.item_type, |sign| K::hold(&key.at(To::Sign(sign))))?;
            hold.lane().set_class_epoch(epoch);
            hold.lane().clone()
        }
        To::Pool(config) => config::install(config, config::Change::Reinstall)?,
        To::Lane(_) | To::Origin | To::OriginOrClass | To::Nowhere => return None,
    };
    let open = K::read(|table| table.lane_count())?;
    K::hints(|hints| hints.insert(hash, lane.clone(), open));
    Some(lane)
}
