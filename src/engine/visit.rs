//! A visit shows idle items to user code. That code runs under no lock, so the items are lent out of
//! their stock meanwhile, and go back to the same places afterwards.

use std::ops::Range;

use super::family;
use super::hooks::{Evicted, Hooks};
use super::item_type::TypeTag;
use super::kind::{Kind, LanePtr};
use super::lane::Locked;
use super::life::Life;
use super::stock::Loan;
use super::ticket::Hold;
use crate::panics::Panics;

/// Without unwinding, a panic loses the items that are lent out. So they are lent a few at a time,
/// in at most this many turns, since each turn moves the rest of the stack.
const MOST_TURNS: usize = if cfg!(panic = "unwind") { 1 } else { 1024 };

/// The outcome is what user code did with an item.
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
    /// This is the item's life at the start. User code can put any item back in use, not only the
    /// one that it is shown.
    life: Option<Life>,
    is_refused: bool,
}

/// A visit has idle items of one lane while they are lent out.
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
        drop(notes);
        let evicted = lane.evicted(refused);
        drop(lane);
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
    tag: TypeTag,
    look: &mut dyn FnMut(&mut K::Item) -> Outcome,
    panics: &mut Panics,
) -> usize {
    let holds = K::read(|table| family::lanes(table, sign, tag).map(|it| it.hold()).collect());
    let holds: Vec<Hold<K>> = holds.unwrap_or_default();
    let is_class = holds.first().is_some_and(|hold| !K::IS_SHARED || hold.lane().tag() == tag);
    let visitor = &mut |item: &mut K::Item, panics: &mut Panics| {
        let is_shown = !panics.has_caught() && (is_class || K::has_view(item, tag));
        is_shown.then(|| panics.catch(|| look(item))).flatten().unwrap_or(Outcome::Untouched)
    };
    let (mut passed, mut refused) = (vec![0; holds.len()], 0);
    for turn in turns(&holds) {
        let start = |((hold, &passed), count): ((&Hold<K>, &usize), usize)| {
            Visit::start(hold.lane(), &mut hold.lane().lock(), passed..passed + count)
        };
        let mut visits: Vec<_> = holds.iter().zip(&passed).zip(turn).map(start).collect();
        let stamps = visits.iter().map(|it| it.guests.iter().map(|it| K::stamp(&it.loan.item)));
        for (_, lane, at) in oldest_first(stamps) {
            visits[lane].show(at, visitor, panics);
        }
        let ended: Vec<_> = visits.into_iter().map(|it| (it.len(), it.end(panics))).collect();
        for ((shown, mut evicted), passed) in ended.into_iter().zip(&mut passed) {
            let gone = evicted.destroy(panics);
            (*passed, refused) = (*passed + shown - gone, refused + gone);
        }
    }
    panics.drop(holds);
    refused
}

/// Returns, for each turn, the number of items that it lends out of each lane.
fn turns<K: Kind>(holds: &[Hold<K>]) -> Vec<Vec<usize>> {
    if MOST_TURNS == 1 {
        return vec![vec![usize::MAX; holds.len()]];
    }
    let stamps = |it: &Hold<K>| it.lane().stock.lock().items().map(K::stamp).collect::<Vec<_>>();
    let all = oldest_first(holds.iter().map(stamps));
    let counts = |turn: &[(u64, usize, usize)]| {
        (0..holds.len()).map(|lane| turn.iter().filter(|item| item.1 == lane).count()).collect()
    };
    all.chunks(all.len().div_ceil(MOST_TURNS).max(1)).map(counts).collect()
}

/// Takes the stamps of each lane's items, and gives each item's stamp, lane and place there.
fn oldest_first(lanes: impl Iterator<Item: IntoIterator<Item = u64>>) -> Vec<(u64, usize, usize)> {
    let mut all = Vec::new();
    for (lane, stamps) in lanes.enumerate() {
        all.extend(stamps.into_iter().enumerate().map(|(at, stamp)| (stamp, lane, at)));
    }
    all.sort_unstable();
    all
}
