//! Hooks that a borrowed shared item is owed, and that run when its last borrow ends.

use std::cell::Cell;

use super::{AnyNode, Local, Marker, hooks};
use crate::panics::Panics;
use crate::registry::{Book, Store};
use crate::settings::Step;

type Hooks = <Local as Store>::Hooks;

struct Debt {
    hooks: Hooks,
    step: Step,
    life: u64,
    /// Only a second debt allocates, as when a borrowed item is recovered and then let go.
    next: Option<Box<Debt>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Clear,
    Owing,
    /// The hooks borrow the item too, and the end of their borrows must not start paying again.
    Paying,
}

#[derive(Default)]
pub struct Debts {
    state: Cell<State>,
    first: Cell<Option<Debt>>,
}

impl Debts {
    #[inline]
    pub fn are_open(&self) -> bool {
        self.state.get() != State::Clear
    }
}

/// Pays an item's debts when dropped. It must be dropped after the borrow that it goes with.
pub struct Settle<'a>(&'a Marker);

impl Drop for Settle<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.0.debts.state.get() == State::Owing {
            self.0.pay_debts();
        }
    }
}

impl Marker {
    #[inline]
    pub fn settle_after(&self) -> Settle<'_> {
        Settle(self)
    }

    pub(super) fn owe(&self, hooks: &Hooks, step: Step) {
        let debt = Debt { hooks: hooks.clone(), step, life: self.life(), next: None };
        let first = match self.debts.first.take() {
            None => debt,
            Some(mut first) => {
                let mut end = &mut first.next;
                while let Some(later) = end {
                    end = &mut later.next;
                }
                *end = Some(Box::new(debt));
                first
            }
        };
        self.debts.first.set(Some(first));
        if !self.debts.are_open() {
            self.debts.state.set(State::Owing);
        }
    }

    #[cold]
    fn pay_debts(&self) {
        let node = self.node();
        Panics::defer(|panics| {
            while !AnyNode::is_borrowed(&*node) {
                let Some(mut debt) = self.debts.first.take() else {
                    return self.debts.state.set(State::Clear);
                };
                self.debts.first.set(debt.next.take().map(|next| *next));
                self.debts.state.set(State::Paying);
                self.pay(&*node, &debt, panics);
                panics.drop(debt);
                self.debts.state.set(State::Owing);
            }
        });
    }

    fn pay(&self, mut node: &dyn AnyNode, debt: &Debt, panics: &mut Panics) {
        let mut step = debt.step;
        if step == Step::Recover {
            // The item has held its place in the pool so far, and loses it if it is refused.
            let kept = hooks::vet::<Local>(&mut node, &debt.hooks, panics);
            if kept || self.life() != debt.life || !self.withdraw(false) {
                return;
            }
            if let Some(route) = self.stamp.get().route::<Local>() {
                route.note(Book::refuse);
            }
            step = Step::Destroy;
        }
        panics.catch(|| hooks::run::<Local>(&mut node, &debt.hooks, step));
    }
}
