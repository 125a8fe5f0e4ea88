//! The table from signs to their lanes.

use std::any::TypeId;
use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::sync::Arc;

use ahash::AHasher;

use super::hooks::Evicted;
use super::lane::Identity;
use super::siblings::Stocked;
use super::{Hold, ItemType, Kind, LanePtr};

pub struct Entry<K: Kind> {
    /// One for each type, in the order of first use.
    pub lanes: Vec<(ItemType, LanePtr<K>)>,
    pub stocked: Arc<Stocked>,
}

pub struct Table<K: Kind> {
    signs: HashMap<Arc<str>, Entry<K>, BuildHasherDefault<AHasher>>,
    lane_count: usize,
}

impl<K: Kind> Table<K> {
    pub const fn new() -> Self {
        Self { signs: HashMap::with_hasher(BuildHasherDefault::new()), lane_count: 0 }
    }

    pub fn signs(&self) -> impl Iterator<Item = &Arc<str>> {
        self.signs.keys()
    }

    pub fn lane_count(&self) -> usize {
        self.lane_count
    }

    pub fn entry(&self, sign: &str) -> Option<&Entry<K>> {
        self.signs.get(sign)
    }

    pub fn knows(&self, sign: &str) -> bool {
        self.entry(sign).is_some()
    }

    /// The lanes of a sign: all, or only that of one type.
    #[inline]
    pub fn lanes_of(
        &self,
        sign: &str,
        only: Option<TypeId>,
    ) -> impl Iterator<Item = &(ItemType, LanePtr<K>)> {
        let lanes = self.entry(sign).map_or(&[][..], |entry| &entry.lanes);
        lanes.iter().filter(move |(item_type, _)| only.is_none_or(|id| id == item_type.id()))
    }

    pub fn find(&self, sign: &str, type_id: TypeId) -> Option<LanePtr<K>> {
        self.lanes_of(sign, Some(type_id)).next().map(|(_, lane)| lane.clone())
    }

    /// Finds a lane, or registers it.
    pub fn open(&mut self, sign: &str, item_type: ItemType) -> LanePtr<K> {
        if let Some(lane) = self.find(sign, item_type.id()) {
            return lane;
        }
        let known = self.signs.get_key_value(sign);
        let name = known.map_or_else(|| sign.into(), |(name, _)| Arc::clone(name));
        let entry = self.signs.entry(Arc::clone(&name));
        let entry = entry.or_insert_with(|| Entry { lanes: Vec::new(), stocked: Arc::default() });
        let (stocked, index) = (Arc::clone(&entry.stocked), entry.lanes.len());
        let lane = K::spare_lane();
        lane.lock().open(Identity { name, item_type, stocked, index });
        entry.lanes.reserve_exact(1);
        entry.lanes.push((item_type, lane.clone()));
        self.lane_count += 1;
        lane
    }

    /// Forgets a sign, and returns its idle items.
    pub fn remove(&mut self, sign: &str) -> Vec<Evicted<K>> {
        let lanes = self.signs.remove(sign).map(|entry| entry.lanes).unwrap_or_default();
        self.lane_count -= lanes.len();
        K::hints(|hints| hints.shrink(self.lane_count));
        let close = |(_, lane): (_, LanePtr<K>)| {
            let hold = Some(Hold::new(&lane, &mut lane.counts()));
            Evicted { hold, ..lane.lock().close() }
        };
        lanes.into_iter().map(close).collect()
    }
}
