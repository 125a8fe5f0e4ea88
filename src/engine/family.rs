//! The idle items of a trait, which are spread over the lanes of their classes.
//!
//! An item always waits in the lane of its class. A trait has a lane too, but that holds only its
//! settings and its misses. The trait's *family* is the lanes of the same sign that have had an item
//! which can be seen as that trait. Only shared items have traits, so all of this is on one thread.

use super::hooks::Hooks;
use super::item_type::{ItemType, TypeTag};
use super::kind::{Kind, LanePtr};
use super::lane::Lane;
use super::registry::{self, Entry, Key, Table, To};
use super::ticket::Hold;

/// Tells whether a type is a trait. For owned items this is a constant, so they carry none of this
/// code.
#[inline]
pub fn is_trait<K: Kind>(item_type: ItemType) -> bool {
    K::IS_SHARED && item_type.is_trait()
}

pub fn is_member<K: Kind>(lane: &Lane<K>, of_trait: TypeTag) -> bool {
    lane.notes().censuses.iter().any(|census| census.tag == of_trait)
}

/// Returns the lanes in which the items of a type wait. That is a class's own lane, or a trait's
/// family.
pub fn lanes<'a, K: Kind>(
    table: &'a Table<K>,
    sign: &'a str,
    tag: TypeTag,
) -> impl Iterator<Item = &'a Entry<K>> {
    table.entries_of(sign).filter(move |entry| match entry.tag == tag {
        true => !is_trait::<K>(entry.item_type),
        false => K::IS_SHARED && is_member(&entry.lane, tag),
    })
}

/// Calls `visit` for each of the [`lanes`] of the type and sign of `lane`.
pub fn each<K: Kind>(lane: &Lane<K>, mut visit: impl FnMut(&LanePtr<K>)) {
    let Some(sign) = lane.sign() else { return };
    K::read(|table| lanes(table, &sign, lane.tag()).for_each(|entry| visit(&entry.lane)));
}

/// Counts the idle items of `lane` that can be seen as the type with this tag.
fn idle_in<K: Kind>(lane: &Lane<K>, tag: TypeTag) -> usize {
    if !K::IS_SHARED || lane.tag() == tag {
        return lane.stock.idle();
    }
    let (shelf, censuses) = (lane.stock.enter(), &mut lane.notes().censuses);
    let census = censuses.iter_mut().find(|census| census.tag == tag);
    census.map_or(0, |census| census.count::<K>(shelf.items()))
}

/// Counts the idle items of a sign that can be seen as one type.
pub fn idle<K: Kind>(sign: &str, tag: TypeTag) -> usize {
    K::read(|table| lanes(table, sign, tag).map(|it| idle_in(&it.lane, tag)).sum()).unwrap_or(0)
}

/// Counts the idle items for the sign and the type of `lane`.
pub fn idle_of<K: Kind>(lane: &Lane<K>) -> usize {
    lane.sign().map_or(0, |sign| idle::<K>(&sign, lane.tag()))
}

/// Finds the lane that has the last recovered item which a take of the trait may hand out.
pub fn newest<K: Kind>(of_trait: &Lane<K>) -> Option<LanePtr<K>> {
    let (tag, mut newest) = (of_trait.tag(), None);
    let suits = |item: &&K::Item| K::has_view(item, tag) && K::is_ready(item);
    each(of_trait, |lane| {
        let top = lane.stock.enter().items().last().filter(suits).map(K::stamp);
        // The count spares a miss from looking at every item.
        let deeper = || lane.stock.enter().items().iter().rfind(suits).map(K::stamp);
        let stamp = top.or_else(|| (idle_in(lane, tag) > 0).then(deeper)?);
        if stamp > newest.as_ref().map(|(stamp, _)| *stamp) {
            newest = stamp.map(|stamp| (stamp, lane.clone()));
        }
    });
    newest.map(|(_, lane)| lane)
}

/// Holds the lane in which an item that was made for the trait belongs.
pub fn home<K: Kind>(of_trait: &Lane<K>, item: &K::Item) -> Option<Hold<K>> {
    registry::hold(&Key::new(To::Sign(&of_trait.sign()?), K::class(item)?))
}

/// Tells whether the caps of an item's traits leave room for it.
pub fn has_room<K: Kind>(item: &K::Item, hooks: &Hooks<K>) -> bool {
    let Some((sign, caps)) = hooks.caps_of_traits() else { return true };
    caps.iter().all(|&(tag, cap)| !K::has_view(item, tag) || idle::<K>(sign, tag) < cap)
}

/// Tells whether a recover to a lane with `idle` items may skip its hooks. It may if they hold
/// nothing but the caps of traits, and those are surely not reached.
#[inline]
pub fn is_below_caps<K: Kind>(lane: &Lane<K>, idle: usize, hooks: &Hooks<K>) -> bool {
    K::IS_SHARED && idle < hooks.has().only_cap && lane.is_only_class()
}

/// Keeps the trait's newest `count` idle items from the next trim.
pub fn count_as_needed<K: Kind>(of_trait: &Lane<K>, count: usize) {
    let (tag, mut newest) = (of_trait.tag(), Vec::new());
    each(of_trait, |lane| {
        let shelf = lane.stock.enter();
        let ours = shelf.items().iter().rev().zip(1..).filter(|(item, _)| K::has_view(item, tag));
        newest
            .extend(ours.take(count).map(|(item, depth)| (K::stamp(item), depth, lane.address())));
    });
    newest.sort_unstable();
    let needed = &newest[newest.len().saturating_sub(count)..];
    each(of_trait, |lane| {
        if let Some(&(_, depth, _)) = needed.iter().find(|item| item.2 == lane.address()) {
            lane.stock.lock().count_as_needed(depth);
        }
    });
}

/// Counts the misses under the sign of `lane` that this item could have answered.
pub fn misses<K: Kind>(lane: &Lane<K>, item: &K::Item) -> u64 {
    let mut misses = lane.notes().history.misses;
    if let Some(sign) = K::IS_SHARED.then(|| lane.sign()).flatten() {
        let is_ours = |entry: &&Entry<K>| K::has_view(item, entry.tag);
        let of_trait = |entry: &Entry<K>| entry.lane.notes().history.misses;
        misses +=
            K::read(|it| it.entries_of(&sign).filter(is_ours).map(of_trait).sum()).unwrap_or(0);
    }
    misses
}
