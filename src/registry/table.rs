//! The table from signs to their lanes.

use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::sync::Arc;

use ahash::AHasher;

use super::{Evicted, ItemType, LanePtr, Route, Stamp, Store};

struct Slot<K: Store> {
    lane: K::LanePtr,
    generation: u32,
    /// `None` while the lane is free.
    user: Option<(Arc<str>, ItemType)>,
}

pub struct Table<K: Store> {
    /// The slots of each sign: one for each type.
    signs: HashMap<Arc<str>, Vec<u32>, BuildHasherDefault<AHasher>>,
    slots: Vec<Slot<K>>,
    free: Vec<u32>,
}

impl<K: Store> Table<K> {
    pub const fn new() -> Self {
        Self {
            signs: HashMap::with_hasher(BuildHasherDefault::new()),
            slots: Vec::new(),
            free: Vec::new(),
        }
    }

    pub fn signs(&self) -> impl Iterator<Item = &Arc<str>> {
        self.signs.keys()
    }

    fn route_at(&self, index: u32) -> Route<K> {
        let slot = &self.slots[index as usize];
        Route::new(slot.lane.clone(), Stamp::new(index, slot.generation))
    }

    pub fn lanes(&self, sign: &str) -> impl Iterator<Item = (ItemType, Route<K>)> + use<'_, K> {
        self.signs.get(sign).into_iter().flatten().filter_map(|&index| {
            let (_, item_type) = self.slots[index as usize].user.as_ref()?;
            Some((*item_type, self.route_at(index)))
        })
    }

    pub fn find(&self, sign: &str, item_type: ItemType) -> Option<Route<K>> {
        self.lanes(sign).find(|(other, _)| other.id() == item_type.id()).map(|(_, route)| route)
    }

    pub fn sign_of(&self, stamp: Stamp) -> Option<&Arc<str>> {
        let slot = self.slots.get(stamp.index() as usize)?;
        let (sign, _) = slot.user.as_ref()?;
        (slot.generation == stamp.generation()).then_some(sign)
    }

    pub fn route(&self, stamp: Stamp) -> Option<Route<K>> {
        self.sign_of(stamp).map(|_| self.route_at(stamp.index()))
    }

    /// The table's own copy of a sign.
    pub fn name(&self, sign: &str) -> Option<&Arc<str>> {
        self.signs.get_key_value(sign).map(|(name, _)| name)
    }

    /// Finds a lane, or registers it.
    pub fn open(&mut self, sign: &str, item_type: ItemType) -> Route<K> {
        if let Some(route) = self.find(sign, item_type) {
            return route;
        }
        let index = self.free.pop().unwrap_or_else(|| {
            let index = u32::try_from(self.slots.len()).expect("fewer than 2^32 pools are alive");
            self.slots.push(Slot { lane: LanePtr::new(), generation: 1, user: None });
            index
        });
        let name = self.name(sign).map_or_else(|| sign.into(), Arc::clone);
        self.slots[index as usize].user = Some((name.clone(), item_type));
        let indices = self.signs.entry(name).or_default();
        indices.reserve_exact(1);
        indices.push(index);
        self.route_at(index)
    }

    /// Forgets a sign, and frees its lanes for others.
    pub fn remove(&mut self, sign: &str) -> Vec<Evicted<K>> {
        let indices = self.signs.remove(sign).unwrap_or_default();
        indices.into_iter().filter_map(|index| self.retire(index)).collect()
    }

    fn retire(&mut self, index: u32) -> Option<Evicted<K>> {
        let route = self.route_at(index);
        let slot = &mut self.slots[index as usize];
        slot.user = None;
        slot.generation += 1;
        // A lane is abandoned before its generation could wrap and make an old stamp valid.
        if slot.generation < u32::MAX {
            self.free.push(index);
        }
        route.lock().map(|mut lane| lane.retire(slot.generation))
    }
}
