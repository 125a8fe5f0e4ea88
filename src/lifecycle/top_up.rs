//! Pre-warming one lane, an item at a time.

use super::{Address, Target};
use crate::item::Handle;
use crate::kind::{Subject, hooks};
use crate::panics::Panics;
use crate::registry::{Book, ItemType};

#[derive(Clone, Copy)]
pub struct TopUp {
    goal: usize,
    /// Fixed at the start, so that takers cannot keep it going.
    budget: usize,
}

impl TopUp {
    pub fn start<H: Handle>(address: Address<'_, H::Kind>, goal: usize) -> Self {
        let target = (goal > 0).then(|| Target::new(address, ItemType::of::<H::Value>())).flatten();
        let budget = target.and_then(|mut target| target.lock(|lane, _| lane.shortfall(goal)));
        Self { goal, budget: budget.unwrap_or(0) }
    }

    /// The most items that it will still make.
    pub fn remaining(&self) -> usize {
        self.budget
    }

    /// Makes one item, and tells whether the pool kept it. If `make` panics, nothing has changed.
    pub fn step<H: Handle>(
        &mut self,
        address: Address<'_, H::Kind>,
        make: impl FnOnce() -> H,
    ) -> bool {
        let mut item = make();
        let budget = std::mem::take(&mut self.budget);
        item.reclaim();
        item.end().redeem();
        let Some(mut target) = Target::new(address, ItemType::of::<H::Value>()) else {
            return false;
        };
        let hooks = target.lock(|lane, _| lane.hooks()).flatten();
        Panics::defer(|panics| {
            let accepted = hooks
                .as_ref()
                .is_none_or(|hooks| hooks::keeps::<H::Kind>(&mut item.view(), hooks, panics));
            let mut item = Some(item);
            if accepted {
                target.lock(|lane, stamp| {
                    if let Some(mut item) = item.take_if(|_| lane.shortfall(self.goal) > 0) {
                        item.view().file(stamp);
                        lane.stock(item.into_idle());
                        self.budget = (budget - 1).min(lane.shortfall(self.goal));
                    }
                });
            } else {
                target.route.note(Book::refuse);
            }
            let Some(item) = item else { return true };
            hooks::destroy::<H::Kind>(item.into_idle(), hooks.as_ref(), panics);
            false
        })
    }
}

/// Tops a lane up to `goal` idle items, and returns how many it added.
pub fn top_up<H: Handle>(
    address: Address<'_, H::Kind>,
    goal: usize,
    mut make: impl FnMut() -> H,
) -> usize {
    let mut top_up = TopUp::start::<H>(address, goal);
    let mut added = 0;
    while top_up.remaining() > 0 {
        added += usize::from(top_up.step(address, &mut make));
    }
    added
}
