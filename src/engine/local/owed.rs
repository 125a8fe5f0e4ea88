//! The hooks of shared items.
//!
//! A hook needs its item to itself. If a shared item is borrowed when a hook is due, the hook waits in
//! the item's marker, and runs when the last borrow ends. The functions for that are `#[inline]`, so that
//! only a program with such hooks compiles them.

use std::rc::Rc;

use super::marker::{AnyNode, Local, Marker, Owed, Settle};
use crate::engine::hooks::{Closures, Hooked, Step, Verdict, examine};
use crate::engine::lifecycle::destroy;
use crate::engine::registry::Home;
use crate::engine::util::chain;
use crate::panics::Panics;

impl Closures for Local {
    type Edit = Rc<dyn Fn(&mut Self::Item)>;
    type Look<R: 'static> = Rc<dyn Fn(&Self::Item) -> R>;
}

impl Hooked for Local {
    #[inline]
    fn postpone(item: &Self::Item, rules: &Self::Rules, step: Step) -> bool {
        let is_borrowed = item.is_borrowed();
        if is_borrowed {
            owe(item.marker(), Owed { rules: Rc::clone(rules), step, next: None });
        }
        is_borrowed
    }
}

#[cold]
#[inline]
fn owe(marker: &Marker, owed: Owed) {
    let first = match marker.extras().owed.take() {
        None => owed,
        Some(mut first) => {
            let mut end = &mut first.next;
            while let Some(later) = end {
                end = &mut later.next;
            }
            *end = Some(Box::new(owed));
            first
        }
    };
    marker.extras().owed.set(Some(first));
    if !marker.owes_hooks.replace(true) {
        marker.extras().on_borrow_end.set(Some(run_all_owed));
    }
}

#[inline]
fn run_all_owed(marker: &Marker) {
    let mut node = marker.node();
    Panics::defer(|panics| {
        let Some(_link) = chain::enter() else {
            return chain::queue(Box::new(move |_| drop(Settle(node.marker()))), panics);
        };
        while !node.is_borrowed() {
            marker.extras().on_borrow_end.set(None);
            let Some(mut owed) = marker.extras().owed.take() else {
                return marker.owes_hooks.set(false);
            };
            let has_next = owed.next.is_some();
            marker.extras().owed.set(owed.next.take().map(|next| *next));
            run_owed(marker, &mut node, owed, has_next, panics);
            marker.extras().on_borrow_end.set(Some(run_all_owed));
        }
    });
}

#[inline]
fn run_owed(
    marker: &Marker,
    node: &mut Rc<dyn AnyNode>,
    owed: Owed,
    has_next: bool,
    panics: &mut Panics,
) {
    // The item has had its place in the pool so far, and loses it if it is refused. In a removed pool
    // it has none, so `keep_if` has nothing to decide. If another hook waits, the item has moved on.
    let has_place = owed.step == Step::Recover && !has_next && !marker.is_live();
    let ptr = marker.pool().filter(|ptr| has_place && ptr.borrow().label().is_open());
    let rules = ptr.as_ref().and_then(|ptr| ptr.borrow().rules.clone());
    let verdict = examine::with::<Local>(node, panics, |node, _| {
        // A factory may have put the item back in use since the pool let it go.
        if owed.step != Step::Destroy || marker.is_let_go() {
            owed.rules.hooks.run_now(node, owed.step);
        }
        rules.as_ref().map_or(Verdict::UNWEIGHED, |current| current.hooks.vet(node))
    });
    panics.drop(owed.rules);
    let Some(ptr) = ptr.filter(|_| ![Verdict::UNWEIGHED, Verdict::Gone].contains(&verdict)) else {
        return;
    };
    let mut pool = Local::lock(&ptr);
    let Some(at) = marker.place_in(&pool) else { return };
    if let Verdict::Fit { bytes } = verdict {
        pool.stack.set_weight(at, bytes);
    } else {
        let item = pool.withdraw(at);
        pool.books.refuse();
        drop(pool);
        destroy::<Local>(item, rules.as_ref(), panics);
    }
}
