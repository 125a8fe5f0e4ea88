//! A visit shows idle items to user code. That code runs under no lock, so the items are lent out of
//! their stock meanwhile, and go back to the same places afterwards.

use std::ops::Range;

use super::hooks::{Evicted, Hooks};
use super::item_type::ItemType;
use super::kind::{Kind, LanePtr};
use super::lane::Locked;
use super::life::Life;
use super::stock::Loan;
use super::ticket::Hold;
use crate::panics::Panics;

/// Without unwinding, a panic loses the items that are lent out. So they are lent a few at a time,
/// in at most this many turns, since each turn moves the rest of the stack.
const MOST_TURNS: usize = if cfg!(panic = "unwind") { 1 } else { 1024 };

/// What user code did with an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Untouched,
    /// The item may have changed, so it is weighed again.
    Edited,
    Refused,
}

pub type Visitor<'a, K> = &'a mut dyn FnMut(&mut <K as Kind>::Item, &mut Panics) -> Outcome;

struct Guest<K: Kind> {
    loan: Loan<K::Item>,
    /// The item's life at the start. User code can revive any item, not only the one that it sees.
    life: Option<Life>,
    is_refused: bool,
}

/// Idle items of one lane, while they are lent out.
pub struct Visit<K: Kind> {
    hold: Hold<K>,
    hooks: Option<Hooks<K>>,
    guests: Vec<Guest<K>>,
}

impl<K: Kind> Visit<K> {
    /// Lends out the items at `places` of a lane that is held.
    pub fn start(lane: &LanePtr<K>, locked: &mut Locked<'_, K>, places: Range<usize>) -> Self {
        let guest = |loan: Loan<_>| Guest { life: K::life(&loan.item), loan, is_refused: false };
        let guests = locked.whole.lend(places).into_iter().map(guest).collect();
        let (hold, hooks) =
            (Hold::new(lane, &mut lane.notes()), locked.whole.plate().hooks.clone());
        Self { hold, hooks, guests }
    }

    pub fn len(&self) -> usize {
        self.guests.len()
    }

    pub fn show(&mut self, at: usize, visitor: Visitor<'_, K>, panics: &mut Panics) {
        let Guest { loan, life, is_refused } = &mut self.guests[at];
        if K::life(&loan.item) != *life {
            return;
        }
        match (visitor(&mut loan.item, panics), &self.hooks) {
            (Outcome::Refused, _) => *is_refused = true,
            (Outcome::Edited, Some(hooks)) if K::is_ready(&loan.item) => {
                loan.bytes = panics.catch(|| hooks.weigh(&loan.item)).unwrap_or(loan.bytes);
            }
            _ => {}
        }
    }

    /// Puts the items back, and returns those that were refused or no longer fit.
    pub fn end(self, panics: &mut Panics) -> Evicted<K> {
        let (mut kept, mut refused, mut revived) = (Vec::new(), Vec::new(), Vec::new());
        for Guest { loan, life, is_refused } in self.guests {
            match (K::life(&loan.item) == life, is_refused) {
                (true, false) => kept.push(loan),
                (true, true) => refused.push(loan.item),
                (false, _) => revived.push(loan.item),
            }
        }
        let mut lane = self.hold.lane().lock();
        let overflow = lane.whole.restore(kept);
        if !refused.is_empty() {
            lane.whole.shrink();
        }
        let mut notes = lane.lane.notes();
        notes.history.cleared += refused.len() as u64;
        notes.history.discarded += overflow.len() as u64;
        refused.extend(overflow);
        let evicted = lane.evicted(refused);
        drop((notes, lane));
        revived.into_iter().for_each(|item| panics.drop(item));
        panics.drop((self.hold, self.hooks));
        evicted
    }
}

/// Shows `look` the idle items of one type, oldest first, and returns the number that it refused.
///
/// After any panic, `look` is not called again, and the remaining items stay.
pub fn sift<K: Kind>(
    sign: &str,
    item_type: ItemType,
    look: &mut dyn FnMut(&mut K::Item) -> Outcome,
    panics: &mut Panics,
) -> usize {
    let hold = K::read(|table| {
        let lane = table.find(sign, item_type.tag())?;
        Some(Hold::new(&lane, &mut lane.notes()))
    });
    let Some(hold) = hold.flatten() else { return 0 };
    let visitor = &mut |item: &mut K::Item, panics: &mut Panics| {
        let outcome = (!panics.has_caught()).then(|| panics.catch(|| look(item)));
        outcome.flatten().unwrap_or(Outcome::Untouched)
    };
    let (lane, mut passed, mut refused) = (hold.lane(), 0, 0);
    let idle = lane.stock.idle();
    let at_once = if MOST_TURNS == 1 { usize::MAX } else { idle.div_ceil(MOST_TURNS) };
    for _ in (0..idle).step_by(at_once.max(1)) {
        let mut visit = Visit::start(lane, &mut lane.lock(), passed..passed + at_once);
        (0..visit.len()).for_each(|at| visit.show(at, visitor, panics));
        let (shown, gone) = (visit.len(), visit.end(panics).destroy(panics));
        (passed, refused) = (passed + shown - gone, refused + gone);
    }
    panics.drop(hold);
    refused
}
