//! Counting and letting go of a sign's idle items, over all of its types and both kinds.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::kind::{Global, Kind, Local, Subject, hooks};
use crate::panics::Panics;
use crate::registry::{Evicted, ItemType, Locked, Store, Table};
use crate::stats::Stats;

/// Locks each lane of a sign in turn.
pub fn each_lane<K: Store>(sign: &str, mut visit: impl FnMut(ItemType, &mut Locked<'_, K>)) {
    K::read(|table| {
        for (item_type, route) in table.lanes(sign) {
            if let Some(mut lane) = route.lock() {
                visit(item_type, &mut lane);
            }
        }
    });
}

pub fn signs() -> BTreeSet<Arc<str>> {
    fn of<K: Store>() -> Vec<Arc<str>> {
        K::read(|table| table.signs().cloned().collect()).unwrap_or_default()
    }
    of::<Global>().into_iter().chain(of::<Local>()).collect()
}

/// The counts of a sign: of one type, or of all.
pub fn stats(sign: &str, only: Option<TypeId>) -> Stats {
    fn add<K: Store>(sum: &mut Stats, sign: &str, only: Option<TypeId>) {
        each_lane::<K>(sign, |item_type, lane| {
            if only.is_none_or(|id| id == item_type.id()) {
                sum.add(lane.stats());
            }
        });
    }
    let mut sum = Stats::default();
    add::<Global>(&mut sum, sign, only);
    add::<Local>(&mut sum, sign, only);
    sum
}

/// Keeps at most `keep` idle items under each sign, and returns how many it let go.
pub fn truncate<'a>(signs: impl IntoIterator<Item = &'a str>, keep: usize) -> usize {
    fn detach<K: Store>(sign: &str, keep: &mut usize, evicted: &mut Vec<Evicted<K>>) {
        each_lane::<K>(sign, |_, lane| {
            evicted.push(lane.truncate(*keep));
            *keep -= lane.idle();
        });
    }
    let (mut owned, mut shared) = (Vec::new(), Vec::new());
    for sign in signs {
        let mut keep = keep;
        detach(sign, &mut keep, &mut owned);
        detach(sign, &mut keep, &mut shared);
    }
    destroy(owned, shared)
}

pub fn remove(sign: &str) -> usize {
    fn detach<K: Store>(sign: &str) -> Vec<Evicted<K>> {
        K::write(|table: &mut Table<K>| table.remove(sign)).unwrap_or_default()
    }
    destroy(detach(sign), detach(sign))
}

fn destroy(owned: Vec<Evicted<Global>>, shared: Vec<Evicted<Local>>) -> usize {
    Panics::defer(|panics| {
        let count: usize =
            owned.into_iter().map(|evicted| hooks::destroy_all(evicted, panics)).sum();
        count + shared.into_iter().map(|evicted| hooks::destroy_all(evicted, panics)).sum::<usize>()
    })
}

/// Lets go of the idle `T`s that `keep` refuses, and returns their number.
pub fn retain<T: 'static>(sign: &str, mut keep: impl FnMut(&T) -> bool) -> usize {
    let mut failed = false;
    Panics::defer(|panics| {
        // After a panic the predicate is not asked again, and the remaining items stay.
        let mut keep = |value: &T, panics: &mut Panics| {
            let answer = (!failed).then(|| panics.catch(|| keep(value))).flatten();
            failed = answer.is_none();
            answer != Some(false)
        };
        retain_in::<Global, T>(sign, &mut keep, panics)
            + retain_in::<Local, T>(sign, &mut keep, panics)
    })
}

fn retain_in<K: Kind, T: 'static>(
    sign: &str,
    keep: &mut impl FnMut(&T, &mut Panics) -> bool,
    panics: &mut Panics,
) -> usize {
    let Some(route) = K::read(|table| table.find(sign, ItemType::of::<T>())).flatten() else {
        return 0;
    };
    let Some(Evicted { stacks, hooks }) = route.lock().map(|mut lane| lane.truncate(0)) else {
        return 0;
    };
    let mut items: Vec<_> = stacks.into_iter().flatten().collect();
    // Each is a pass of its own, since the predicate can revive any item, not only the one it sees.
    let lives: Vec<_> = items.iter_mut().map(|idle| K::view(idle).life()).collect();
    let stays = |idle| K::view(idle).ask(|value| keep(value, panics)) != Some(false);
    let answers: Vec<_> = items.iter_mut().map(stays).collect();
    let (mut kept, mut refused) = (Vec::new(), Vec::new());
    for ((mut idle, life), stays) in items.into_iter().zip(lives).zip(answers) {
        let revived = K::view(&mut idle).life() != life;
        match (revived, stays) {
            (true, _) => panics.drop(idle),
            (false, true) => kept.push(idle),
            (false, false) => refused.push(idle),
        }
    }
    let mut stacks = vec![refused];
    match route.lock() {
        Some(mut lane) => stacks.push(lane.restore(kept)),
        None => stacks.push(kept),
    }
    hooks::destroy_all(Evicted::<K> { stacks, hooks }, panics)
}
