//! Showing idle items to user code. That runs under no lock, so they leave their lane meanwhile.

use super::hooks::Evicted;
use super::item_type::ItemType;
use super::kind::{Kind, LanePtr};
use super::life::Life;
use super::stock::{Loan, Part};
use super::ticket::Hold;
use crate::panics::Panics;

/// The idle items of a lane, while they are out.
pub struct Visit<K: Kind> {
    hold: Hold<K>,
    pub loans: Vec<Loan<K::Item>>,
    /// Each item's at the start. User code can revive any of them, not only the one that it sees.
    lives: Vec<Option<Life>>,
}

impl<K: Kind> Visit<K> {
    pub fn start(sign: &str, item_type: ItemType, part: Part) -> Option<Self> {
        K::read(|table| {
            let lane = table.find(sign, item_type.tag())?;
            let hold = Hold::new(&lane, &mut lane.notes());
            let loans = lane.stock.lock().lend(part);
            let lives = loans.iter().map(|loan| K::life(&loan.item)).collect();
            Some(Self { hold, loans, lives })
        })?
    }

    pub fn lane(&self) -> &LanePtr<K> {
        self.hold.lane()
    }

    /// Puts back the items for which `stays` has `true`, and returns the others.
    pub fn end(self, stays: impl IntoIterator<Item = bool>, panics: &mut Panics) -> Evicted<K> {
        let (mut kept, mut refused, mut revived) = (Vec::new(), Vec::new(), Vec::new());
        for ((loan, life), stays) in self.loans.into_iter().zip(self.lives).zip(stays) {
            match (K::life(&loan.item) == life, stays) {
                (true, true) => kept.push(loan),
                (true, false) => refused.push(loan.item),
                (false, _) => revived.push(loan.item),
            }
        }
        let mut lane = self.hold.lane().lock();
        let overflow = lane.whole.restore(kept);
        if !refused.is_empty() {
            // This only frees the storage that they needed.
            drop(lane.whole.truncate(lane.whole.idle()));
        }
        let mut notes = lane.lane.notes();
        notes.history.cleared += refused.len() as u64;
        notes.history.discarded += overflow.len() as u64;
        refused.extend(overflow);
        let evicted = lane.evicted(refused);
        drop((notes, lane));
        revived.into_iter().for_each(|item| panics.drop(item));
        panics.drop(self.hold);
        evicted
    }
}

/// Lets go of the idle items of one type that `keep` refuses, and returns their number.
///
/// After any panic, `keep` is not asked again, and the remaining items stay.
pub fn retain<K: Kind>(
    sign: &str,
    item_type: ItemType,
    keep: &mut dyn FnMut(&mut K::Item) -> bool,
    panics: &mut Panics,
) -> usize {
    let Some(mut visit) = Visit::<K>::start(sign, item_type, Part::ALL) else { return 0 };
    let mut stays = Vec::with_capacity(visit.loans.len());
    for (loan, life) in visit.loans.iter_mut().zip(&visit.lives) {
        let is_asked = !panics.has_caught() && K::life(&loan.item) == *life;
        stays.push(!is_asked || panics.catch(|| keep(&mut loan.item)) != Some(false));
    }
    visit.end(stays, panics).destroy(panics)
}
