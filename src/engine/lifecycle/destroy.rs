//! The end of an item that a pool lets go: its destroy hook, and then its destructor.

use std::ops::Range;
use std::sync::Arc;

use downcast_rs::{Downcast, impl_downcast};

use super::kind::ItemKind;
use crate::engine::marked::InUse;
use crate::engine::registry::{Hold, Ticketed};
use crate::engine::storage::{Departure, Pool};
use crate::engine::util::{chain, span};
use crate::panics::Panics;

/// Lets an item go that no pool has or counts.
pub fn destroy<H: ItemKind>(item: H::Item, rules: Option<&H::Rules>, panics: &mut Panics) {
    H::let_go(&item);
    finish::<H>(item, rules, panics);
}

fn finish<H: ItemKind>(mut item: H::Item, rules: Option<&H::Rules>, panics: &mut Panics) {
    let Some(_link) = chain::enter() else {
        let rules = rules.cloned();
        let later = move |panics: &mut Panics| finish::<H>(item, rules.as_ref(), panics);
        return chain::queue(Box::new(later), panics);
    };
    // A factory may have put the item back in use since it was let go.
    if let Some(rules) = rules.filter(|_| H::is_let_go(&item) != Some(false)) {
        panics.catch(|| (rules.hooks.linked.on_destroy)(rules, &mut item));
    }
    panics.drop(item);
}

/// Takes a recovered item off its pool's count, and lets it go.
pub fn discard<H: ItemKind>(mut ticketed: Ticketed<H>, rules: Option<H::Rules>, why: Departure) {
    Panics::defer(|panics| {
        panics.catch(|| ticketed.ticket.end(why));
        destroy::<H>(ticketed.item, rules.as_ref(), panics);
        panics.drop(rules);
    });
}

/// Lets go of an item in use, with the destroy hook and without the recover hook.
pub fn abandon<H: ItemKind>(InUse { receipt, item, loan }: InUse<H>, why: Departure) {
    if let Some(ticket) = H::end(&item, receipt) {
        let rules = ticket.pool().and_then(|pool| H::lock(pool).rules.clone());
        discard(Ticketed { ticket, item }, rules, why);
    }
    Panics::defer(|panics| panics.drop(loan));
}

/// Items of either kind that have left their pools. The caller destroys them once it holds no lock.
#[derive(Default)]
#[must_use]
pub struct Evicted {
    groups: Vec<Box<dyn AnyGroup>>,
    /// The last group that was destroyed, for its storage.
    spare: Option<Box<dyn AnyGroup>>,
}

/// The items from one pool.
struct Group<H: ItemKind> {
    items: Vec<H::Item>,
    rules: Option<H::Rules>,
    #[cfg_attr(not(feature = "tracing"), expect(dead_code, reason = "only a span reads it"))]
    sign: Arc<str>,
    /// It keeps a removed pool from dropping its hooks before the items are gone.
    hold: Option<Hold<H>>,
}

trait AnyGroup: Downcast {
    fn destroy(&mut self, panics: &mut Panics) -> usize;
}

impl_downcast!(AnyGroup);

impl<H: ItemKind> AnyGroup for Group<H> {
    fn destroy(&mut self, panics: &mut Panics) -> usize {
        span!("trim", self.sign);
        let (count, rules) = (self.items.len(), self.rules.take());
        self.items.drain(..).for_each(|item| finish::<H>(item, rules.as_ref(), panics));
        panics.drop(rules);
        panics.drop(self.hold.take());
        count
    }
}

impl Evicted {
    /// Takes the idle items in `range` out of a pool. If there are none, this allocates nothing.
    pub fn take_from<H: ItemKind>(&mut self, pool: &mut Pool<H>, range: Range<usize>) {
        if !range.is_empty() {
            let spare = self.spare.as_mut().and_then(|group| group.downcast_mut::<Group<H>>());
            let mut items = spare.map(|group| std::mem::take(&mut group.items)).unwrap_or_default();
            pool.take_out(range, &mut items);
            self.add(pool, items, None);
        }
    }

    /// Adds items that `pool` no longer counts.
    pub fn add<H: ItemKind>(&mut self, pool: &Pool<H>, items: Vec<H::Item>, hold: Option<Hold<H>>) {
        items.iter().for_each(H::let_go);
        let (rules, sign) = (pool.rules.clone(), Arc::clone(&pool.label().name.sign));
        self.groups.push(Box::new(Group { items, rules, sign, hold }));
    }

    /// Destroys the items one by one, and returns their number.
    pub fn destroy(&mut self, panics: &mut Panics) -> usize {
        let mut count = 0;
        for mut group in self.groups.drain(..) {
            count += group.destroy(panics);
            self.spare = Some(group);
        }
        count
    }

    /// Destroys all items, and then resumes the first panic.
    #[inline]
    pub fn finish(mut self) -> usize {
        if self.groups.is_empty() { 0 } else { Panics::defer(|panics| self.destroy(panics)) }
    }
}

/// Returns the size of one idle item's own value, or 0 if there is none.
pub fn item_size<H: ItemKind>(pool: &Pool<H>) -> usize {
    pool.stack.items.first().map_or(0, H::size)
}
