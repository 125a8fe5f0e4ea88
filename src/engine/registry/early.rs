//! Misses under signs that were not registered at the time.
//!
//! Asking for an unknown sign registers nothing, so such a miss has no lane to count in. Ported code
//! then makes an item by hand and recovers it. That registers the sign, and the misses move to it.

use super::table::Table;
use crate::engine::item_type::ItemType;
use crate::engine::kind::Kind;
use crate::engine::ledger::Ledger;

/// For each sign, the types that were asked for, each with its number of misses.
pub type EarlyMisses = Ledger<(ItemType, u64)>;

pub fn note<K: Kind>(sign: &str, item_type: ItemType) {
    K::early_misses(|all| {
        let known = all.notes(sign).find(|(other, _)| other.id() == item_type.id());
        if known.map(|(_, misses)| *misses += 1).is_none() {
            all.add(sign, (item_type, 1));
        }
    });
}

pub fn has<K: Kind>(sign: &str) -> bool {
    K::early_misses(|all| all.notes(sign).next().is_some()) == Some(true)
}

/// Moves the misses of a sign that has just been registered to its lanes.
pub fn claim<K: Kind>(table: &mut Table<K>, sign: &str) {
    for (item_type, misses) in forget::<K>(sign) {
        table.open(sign, item_type, item_type.tag()).notes().history.misses += misses;
    }
}

pub fn forget<K: Kind>(sign: &str) -> Vec<(ItemType, u64)> {
    K::early_misses(|all| all.remove(sign)).unwrap_or_default()
}
