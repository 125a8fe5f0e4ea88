//! Showing idle items to user code. That code runs under no lock, so the items are away from their pool
//! meanwhile, and go back to the same places afterwards.

use std::ops::Range;

use super::clear::apply_cap;
use crate::engine::hooks::{Past, Verdict};
use crate::engine::lifecycle::{Evicted, ItemKind};
use crate::engine::marked::Life;
use crate::engine::registry::Hold;
use crate::engine::storage::{Item, Pool};
use crate::engine::util::TypeTag;
use crate::panics::Panics;

/// Without unwinding, a panic loses the items that are away. So they go a few at a time, in at most
/// this many turns, since each turn moves the rest of the list.
const MOST_TURNS: usize = if cfg!(panic = "unwind") { 1 } else { 1024 };

/// What user code did with an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Untouched,
    /// The item may have changed, so it is weighed again.
    Edited,
    Refused,
}

/// What is known about an item that is away.
struct Note {
    bytes: usize,
    /// As it was at the start. User code can get hold of any item, not only the one that it is shown.
    life: Life,
    is_unneeded: bool,
    past: Past,
    is_refused: bool,
}

impl Note {
    #[inline]
    fn stays<H: ItemKind>(&self, item: &H::Item) -> bool {
        !self.is_refused && H::life(item) == self.life
    }
}

pub struct Visit<H: ItemKind> {
    hold: Hold<H>,
    /// The rules that the items have had.
    rules: Option<H::Rules>,
    /// The number of items that stayed beneath them.
    depth: usize,
    items: Vec<H::Item>,
    /// One for each item. They are apart, so that the items can leave and go back as one list.
    notes: Vec<Note>,
}

impl<H: ItemKind> Visit<H> {
    /// Takes away the items at `places`, as far as there are any. `pool` is `ptr`, locked.
    pub fn start(ptr: &H::Ptr, pool: &mut Pool<H>, places: Range<usize>) -> Self {
        let places = places.start.min(pool.idle())..places.end.min(pool.idle());
        let (depth, weights) = (places.start, pool.stack.weights());
        let note = |(item, at)| Note {
            bytes: weights.of(at),
            life: H::life(item),
            is_unneeded: at < pool.books.unneeded,
            past: if at < pool.books.fresh { Past::NeverUsed } else { Past::Used },
            is_refused: false,
        };
        let notes = pool.stack.items[places.clone()].iter().zip(places.clone()).map(note).collect();
        let mut items = Vec::new();
        pool.take_out(places, &mut items);
        let mut hold = Hold::new(ptr, pool);
        hold.set_away(pool, items.len());
        Self { hold, rules: pool.rules.clone(), depth, items, notes }
    }

    #[inline]
    fn show(&mut self, at: usize, look: Look<'_, H>, panics: &mut Panics) {
        let (Some(item), Some(note)) = (self.items.get_mut(at), self.notes.get_mut(at)) else {
            return;
        };
        if !note.stays::<H>(item) {
            return;
        }
        let outcome = panics.catch(|| look(item));
        panics.catch(|| H::settle(item));
        match (outcome, self.rules.as_ref().filter(|rules| rules.duties.has_weigh)) {
            (Some(Outcome::Refused), _) => note.is_refused = true,
            (Some(Outcome::Edited), Some(rules)) if note.stays::<H>(item) && H::is_ready(item) => {
                note.bytes = panics.catch(|| rules.hooks.weight(item)).unwrap_or(note.bytes);
                panics.catch(|| H::settle(item));
            }
            _ => {}
        }
    }

    /// Takes out the items that do not go back, and their notes. It returns those that were refused, and
    /// those that user code has discarded or put back in use, which are no longer the pool's to destroy.
    fn sort_out(&mut self) -> (Vec<H::Item>, Vec<H::Item>) {
        let (mut refused, mut claimed) = (Vec::new(), Vec::new());
        let all = self.notes.iter().zip(&self.items);
        let first = all.take_while(|(note, item)| note.stays::<H>(item)).count();
        for (item, note) in self.items.split_off(first).into_iter().zip(self.notes.split_off(first))
        {
            if note.stays::<H>(&item) {
                self.items.push(item);
                self.notes.push(note);
            } else if H::life(&item) == note.life {
                refused.push(item);
            } else {
                claimed.push(item);
            }
        }
        (refused, claimed)
    }

    /// Puts the items back, and returns how many. First they get any hooks that the pool has gained.
    pub fn end(mut self, evicted: &mut Evicted, panics: &mut Panics) -> usize {
        let ptr = self.hold.ptr().clone();
        let mut pool = H::lock(&ptr);
        while let Some(rules) = pool.stack.rules_due(self.rules.as_ref()) {
            drop(pool);
            self.catch_up(rules, panics);
            pool = H::lock(&ptr);
        }
        self.hold.set_away(&mut pool, 0);
        let (mut gone, claimed) = self.sort_out();
        let overflow = self.items.split_off(self.items.len().min(pool.room()));
        pool.books.history.cleared += gone.len() as u64;
        pool.books.counts.discarded += overflow.len() as u64;
        gone.extend(overflow);

        let kept = &self.notes[..self.items.len()];
        let (count, depth) = (kept.len(), self.depth.min(pool.idle()));
        // A take that got beneath them meanwhile would have needed them.
        if pool.books.unneeded >= depth {
            pool.books.unneeded += kept.iter().filter(|note| note.is_unneeded).count();
        }
        if pool.books.fresh >= depth {
            let fresh = kept.iter().take_while(|note| note.past == Past::NeverUsed).count();
            pool.books.fresh = fresh + if fresh == count { pool.books.fresh } else { depth };
        }
        pool.insert(depth, self.items, kept.iter().map(|note| note.bytes));
        if !gone.is_empty() {
            let idle = pool.idle();
            pool.shrink(idle);
            evicted.add(&pool, gone, None);
        }
        drop(pool);
        claimed.into_iter().for_each(|item| panics.drop(item));
        panics.drop(self.rules);
        panics.drop(self.hold);
        count
    }

    fn catch_up(&mut self, rules: H::Rules, panics: &mut Panics) {
        let earlier = self.rules.as_ref();
        let all = self.notes.iter_mut().zip(&mut self.items);
        for (note, item) in all.filter(|(note, item)| note.stays::<H>(item)) {
            match (rules.hooks.linked.catch_up)(
                &rules,
                earlier,
                item,
                Verdict::Fit { bytes: note.bytes },
                note.past,
                panics,
            ) {
                Verdict::Fit { bytes } => note.bytes = bytes,
                _ => note.is_refused = true,
            }
        }
        panics.drop(self.rules.replace(rules));
    }
}

type Look<'a, H> = &'a mut dyn FnMut(&mut Item<H>) -> Outcome;

/// Shows `look` the idle items of one type, oldest first, and returns the number that it refused.
///
/// After any panic, `look` is not called again, and the remaining items stay.
pub fn sift<H: ItemKind>(
    sign: &str,
    tag: TypeTag,
    look: Look<'_, H>,
    panics: &mut Panics,
) -> usize {
    // For each item: its stamp, and the number of its pool among the holds.
    let (mut holds, mut order) = (Vec::new(), Vec::new());
    H::read(|table| {
        for entry in table.of(sign).iter().filter(|it| it.tag == tag || H::has_cast(it.tag, tag)) {
            let mut pool = H::lock(&entry.pool);
            order.extend(pool.stack.items.iter().map(|item| (H::stamp(item), holds.len())));
            holds.push(Hold::<H>::new(&entry.pool, &mut pool));
        }
    });
    order.sort_unstable();
    let (mut passed, mut evicted, mut refused) = (vec![0; holds.len()], Evicted::default(), 0);
    for turn in order.chunks(order.len().div_ceil(MOST_TURNS).max(1)) {
        let mut visits = Vec::new();
        for (number, hold) in holds.iter().enumerate() {
            let (start, count) =
                (passed[number], turn.iter().filter(|(_, of)| *of == number).count());
            visits.push((Visit::start(hold.ptr(), &mut hold.lock(), start..start + count), 0));
        }
        for &(_, number) in turn {
            let (visit, shown) = &mut visits[number];
            if !panics.has_caught() {
                visit.show(*shown, look, panics);
            }
            *shown += 1;
        }
        for ((visit, _), passed) in visits.into_iter().zip(&mut passed) {
            *passed += visit.end(&mut evicted, panics);
        }
        refused += evicted.destroy(panics);
    }
    for hold in holds {
        // Items that were recovered meanwhile did not see those that were away.
        let rules = hold.lock().rules.clone();
        for of_trait in rules.iter().flat_map(|rules| &rules.hooks.capped_traits) {
            apply_cap::<H>(of_trait, panics);
        }
        panics.drop((rules, hold));
    }
    refused
}
