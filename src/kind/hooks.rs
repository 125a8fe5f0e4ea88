//! Running hooks and destructors. The caller holds no lock.

use super::{Kind, Subject};
use crate::panics::Panics;
use crate::registry::Evicted;
use crate::settings::Step;

/// Runs one hook now, or when the item's last borrow ends.
#[inline(always)]
pub fn run<K: Kind>(item: &mut K::View<'_>, hooks: &K::Hooks, step: Step) {
    if let Some(hook) = hooks.get(step) {
        if item.is_borrowed() {
            item.owe(hooks, step);
        } else {
            item.call(hook);
        }
    }
}

/// Asks `keep_if`. A panic is a refusal; a borrowed item stays, as it is asked about before a take.
#[inline(always)]
pub fn keeps<K: Kind>(item: &mut K::View<'_>, hooks: &K::Hooks, panics: &mut Panics) -> bool {
    hooks
        .get(Step::Keep)
        .is_none_or(|keep| item.is_borrowed() || panics.catch(|| item.call(keep)) == Some(true))
}

/// Runs the hooks of a recover, and tells whether the item may stay.
#[inline(always)]
pub fn vet<K: Kind>(item: &mut K::View<'_>, hooks: &K::Hooks, panics: &mut Panics) -> bool {
    if item.is_borrowed() {
        item.owe(hooks, Step::Recover);
        return true;
    }
    panics.catch(|| run::<K>(item, hooks, Step::Recover)).is_some()
        && keeps::<K>(item, hooks, panics)
}

/// Lets one item go.
pub fn destroy<K: Kind>(mut idle: K::Idle, hooks: Option<&K::Hooks>, panics: &mut Panics) {
    if let Some(hooks) = hooks {
        panics.catch(|| run::<K>(&mut K::view(&mut idle), hooks, Step::Destroy));
    }
    panics.drop(idle);
}

/// Lets evicted items go one by one, and returns their number.
pub fn destroy_all<K: Kind>(evicted: Evicted<K>, panics: &mut Panics) -> usize {
    let count = evicted.stacks.iter().map(Vec::len).sum();
    for idle in evicted.stacks.into_iter().flatten() {
        destroy::<K>(idle, evicted.hooks.as_ref(), panics);
    }
    panics.drop(evicted.hooks);
    count
}
