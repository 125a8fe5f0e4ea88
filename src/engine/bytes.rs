//! Weighing idle items, and trimming them to a budget in bytes.

use std::cmp::Reverse;
use std::sync::Arc;

use super::hooks::Evicted;
use super::item_type::ItemType;
use super::kind::{Kind, OwnedKind, SharedKind};
use super::lane::Weigh;
use super::stock::Part;
use super::visit::Visit;
use crate::panics::Panics;

/// A pool is weighed in this many parts, so that other threads find the rest of it meanwhile.
const PARTS: usize = 8;

/// The bytes of a lane's idle items.
pub enum Weights {
    /// Their own sizes, summed, in a lane without `weigh`.
    Sum(usize),
    /// Each one's size and weight.
    Each(Vec<usize>),
}

impl Weights {
    pub fn sum(&self) -> usize {
        match self {
            Self::Sum(sum) => *sum,
            Self::Each(each) => each.iter().copied().fold(0, usize::saturating_add),
        }
    }
}

pub fn weights<K: Kind>(sign: &str, item_type: ItemType) -> Weights {
    let mut sum = 0;
    let weigh = K::read(|table| {
        let lane = table.find(sign, item_type.tag())?;
        let weigh = lane.weigh();
        if weigh.is_none() {
            sum = lane.stock.lock().items().map(K::size).sum();
        }
        weigh
    })
    .flatten();
    if weigh.is_none() {
        return Weights::Sum(sum);
    }
    Panics::defer(|panics| {
        let mut each = Vec::new();
        for index in 0..PARTS {
            let Some(visit) = Visit::<K>::start(sign, item_type, Part { index, of: PARTS }) else {
                break;
            };
            each.extend(visit.loans.iter().map(|loan| bytes::<K>(&loan.item, &weigh, panics)));
            visit.end(std::iter::repeat(true), panics).destroy(panics);
        }
        Weights::Each(each)
    })
}

/// After a panic, `weigh` is not asked again.
fn bytes<K: Kind>(item: &K::Item, weigh: &Option<Weigh<K>>, panics: &mut Panics) -> usize {
    let weigh = weigh.as_ref().filter(|_| !panics.has_caught());
    K::size(item).saturating_add(weigh.and_then(|weigh| panics.catch(|| weigh(item))).unwrap_or(0))
}

/// An idle item that a trim may destroy. Those that sort first are the first to be kept.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    is_unused: bool,
    bytes: usize,
    /// Among equals, the newest is kept.
    place: Reverse<usize>,
}

/// Lends out the idle items of all lanes, and adds a candidate for each.
fn visit_all<K: Kind>(all: &mut Vec<Candidate>, panics: &mut Panics) -> Vec<Visit<K>> {
    let start = |(sign, item_type): (Arc<str>, ItemType)| {
        let visit = Visit::<K>::start(&sign, item_type, Part::ALL)?;
        let weigh = visit.lane().weigh();
        for loan in &visit.loans {
            let (bytes, place) = (bytes::<K>(&loan.item, &weigh, panics), all.len());
            all.push(Candidate { is_unused: loan.is_unused, bytes, place: Reverse(place) });
        }
        Some(visit)
    };
    lanes::<K>().into_iter().filter_map(start).collect()
}

fn lanes<K: Kind>() -> Vec<(Arc<str>, ItemType)> {
    K::read(|table| table.entries().map(|it| (it.name.sign.clone(), it.item_type)).collect())
        .unwrap_or_default()
}

fn total<K: Kind>() -> usize {
    let of_lane = |(sign, item_type): &(Arc<str>, _)| weights::<K>(sign, *item_type).sum();
    lanes::<K>().iter().map(of_lane).fold(0, usize::saturating_add)
}

/// Ends the visits, with one of `stays` for each of their items.
fn end_all<K: Kind>(
    visits: Vec<Visit<K>>,
    stays: &mut impl Iterator<Item = bool>,
    panics: &mut Panics,
) -> Vec<Evicted<K>> {
    visits.into_iter().map(|visit| visit.end(&mut *stays, panics)).collect()
}

/// Returns the bytes freed. If a `weigh` panics, nothing is destroyed.
pub fn trim_to(budget: usize) -> usize {
    // The items of a game that is within its budget need not all leave their pools at once.
    if total::<OwnedKind>().saturating_add(total::<SharedKind>()) <= budget {
        return 0;
    }
    Panics::defer(|panics| {
        let mut all = Vec::new();
        let owned = visit_all::<OwnedKind>(&mut all, panics);
        let shared = visit_all::<SharedKind>(&mut all, panics);
        all.sort_unstable();
        let (mut stays, mut left, mut freed) = (vec![true; all.len()], budget, 0_usize);
        for candidate in all.iter().filter(|_| !panics.has_caught()) {
            match left.checked_sub(candidate.bytes) {
                Some(rest) => left = rest,
                None => {
                    stays[candidate.place.0] = false;
                    freed = freed.saturating_add(candidate.bytes);
                }
            }
        }
        let stays = &mut stays.into_iter();
        let (owned, shared) = (end_all(owned, stays, panics), end_all(shared, stays, panics));
        owned.into_iter().for_each(|evicted| _ = evicted.destroy(panics));
        shared.into_iter().for_each(|evicted| _ = evicted.destroy(panics));
        freed
    })
}
