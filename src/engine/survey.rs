//! What the report needs to know of a sign's lanes.

use std::sync::Arc;

use super::history::{History, SiteCount};
use super::item_type::{ItemType, TypeTag};
use super::kind::Kind;
use super::registry::{Entry, each_lane};
use super::stock::Weights;
use super::warmers;
use crate::stats::Stats;

/// All that is known of how one type was used under a sign.
pub struct Survey {
    pub item_type: ItemType,
    /// The traits that items of this class have been upcast to.
    traits: Vec<TypeTag>,
    pub is_shared: bool,
    pub is_weighed: bool,
    pub has_keep_if: bool,
    /// Whether these are shared items, and the last thread to pre-warm the sign was another.
    pub was_warmed_elsewhere: bool,
    /// Whether these are `Recycled` values that the user has left to the crate.
    pub is_automatic: bool,
    /// Whether the fewest items in use have kept rising, as they do in a leak.
    pub keeps_rising: bool,
    pub label: Option<Arc<str>>,
    pub max_idle: usize,
    pub stats: Stats,
    pub history: History,
    pub sites: Vec<SiteCount>,
    pub weights: Weights,
}

impl Survey {
    fn of<K: Kind>(Entry { item_type, lane, .. }: &Entry<K>) -> Self {
        let locked = lane.lock();
        let (stats, sites, notes) = (locked.stats(), lane.sites.counts(), lane.notes());
        let history = notes.history.clone();
        let has = locked.whole.plate().hooks.as_ref().map(|hooks| hooks.has());
        let takes = stats.hits + history.false_hits + history.made;
        Self {
            item_type: *item_type,
            traits: notes.censuses.iter().map(|census| census.tag).collect(),
            is_shared: K::IS_SHARED,
            is_weighed: has.is_some_and(|has| has.weigh),
            has_keep_if: has.is_some_and(|has| has.keep_if),
            was_warmed_elsewhere: false,
            is_automatic: notes.is_recycled && !lane.is_tended(),
            keeps_rising: history.lows.keep_rising(takes, stats.in_use),
            label: notes.label.clone(),
            max_idle: lane.stock.cap(),
            stats,
            history,
            sites,
            weights: locked.whole.weights(locked.item_size()),
        }
    }

    fn add(&mut self, other: Self) {
        self.is_weighed |= other.is_weighed;
        self.has_keep_if |= other.has_keep_if;
        self.is_automatic |= other.is_automatic;
        self.keeps_rising |= other.keeps_rising;
        self.max_idle = self.max_idle.min(other.max_idle);
        self.stats.add(other.stats);
        self.history.add(&other.history);
        self.sites.extend(other.sites);
        let sum = self.weights.sum.saturating_add(other.weights.sum);
        let heavier =
            if other.weights.sum > self.weights.sum { other.weights } else { self.weights };
        self.weights = Weights { sum, ..heavier };
    }
}

/// Gives one survey for each type. A trait that the sign was asked for stands for its whole family,
/// since the user sizes and takes those classes as one. The sizes of a `Recycled` type are one too.
pub fn survey(sign: &str) -> Vec<Survey> {
    let mut lanes = Vec::new();
    each_lane!(Some(sign), |entry| lanes.push(Survey::of(entry)));
    let (mut all, classes): (Vec<_>, Vec<_>) =
        lanes.into_iter().partition(|it| it.item_type.is_trait());
    for class in classes {
        let (id, is_shared) = (class.item_type.id(), class.is_shared);
        let is_other_size =
            |other: &Survey| (other.item_type.id(), other.is_shared) == (id, is_shared);
        match all
            .iter_mut()
            .find(|it| class.traits.contains(&it.item_type.tag()) || is_other_size(it))
        {
            Some(whole) => whole.add(class),
            None => all.push(class),
        }
    }
    for one in all.iter_mut().filter(|one| one.is_shared) {
        one.was_warmed_elsewhere = warmers::is_another_thread(sign);
    }
    all
}
