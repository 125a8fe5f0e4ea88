//! What a pool's rules do to an item for a take, a recover and a destruction.

use super::linked::{Past, SetUp};
use super::set::Hooked;
use super::settings::Step;
use super::verdict::Verdict;
use crate::engine::marked::Life;
use crate::engine::storage::Label;
use crate::panics::Panics;

/// Runs user code on an item. A panic refuses the item, and the code may also take it from the pool.
#[inline]
pub fn with<H: Hooked>(
    item: &mut H::Item,
    panics: &mut Panics,
    ask: impl FnOnce(&mut H::Item, Life) -> Verdict,
) -> Verdict {
    let life = H::life(item);
    let verdict = panics.catch(|| ask(item, life)).unwrap_or(Verdict::Refused);
    if panics.catch(|| H::settle(item)).unwrap_or_else(|| H::life(item)) == life {
        verdict
    } else {
        Verdict::Gone
    }
}

/// Runs the hooks of `step` now, or when the item's last borrow ends.
#[inline]
fn run<H: Hooked>(rules: &H::Rules, item: &mut H::Item, step: Step) {
    if !H::postpone(item, rules, step) {
        rules.hooks.run_now(item, step);
    }
}

/// Asks `keep_if` about an item that is to be taken.
#[inline]
pub fn screen<H: Hooked>(rules: &H::Rules, item: &mut H::Item, panics: &mut Panics) -> Verdict {
    let ask = |item: &mut _, _| {
        if rules.hooks.keeps(item) { Verdict::UNWEIGHED } else { Verdict::Refused }
    };
    with::<H>(item, panics, ask)
}

/// Runs `set_up` and the take hook on an item in use, and tells whether it can be handed out.
#[inline]
pub fn on_take<H: Hooked>(
    rules: &H::Rules,
    item: &mut H::Item,
    set_up: Option<&mut SetUp<'_, H>>,
    panics: &mut Panics,
) -> bool {
    let is_let_go = |item: &H::Item| H::is_let_go(item) == Some(true);
    panics.catch(|| {
        if let Some(set_up) = set_up {
            (set_up.run)(item);
            if is_let_go(item) {
                return;
            }
        }
        run::<H>(rules, item, Step::Take);
    });
    panics.catch(|| H::settle(item));
    !panics.has_caught() && !is_let_go(item)
}

/// Runs the recover hook, and then the checks. Rules that were replaced or removed leave those out.
///
/// For a borrowed item, this waits until its last borrow ends. The item has its place in the pool meanwhile.
#[inline]
pub fn on_recover<H: Hooked>(rules: &H::Rules, item: &mut H::Item, panics: &mut Panics) -> Verdict {
    if H::postpone(item, rules, Step::Recover) {
        return Verdict::UNWEIGHED;
    }
    let hooks = &rules.hooks;
    with::<H>(item, panics, |item, life| {
        hooks.run_now(item, Step::Recover);
        let is_checked = hooks.has_checks() && rules.are_current() && H::life(item) == life;
        if is_checked { hooks.vet(item) } else { Verdict::UNWEIGHED }
    })
}

pub fn on_destroy<H: Hooked>(rules: &H::Rules, item: &mut H::Item) {
    if rules.hooks.has_hook(Step::Destroy) {
        run::<H>(rules, item, Step::Destroy);
        H::settle(item);
    }
}

/// Runs the checks on an item that is to wait in the pool.
pub fn check<H: Hooked>(rules: &H::Rules, item: &mut H::Item, panics: &mut Panics) -> Verdict {
    with::<H>(item, panics, |item, _| rules.hooks.vet(item))
}

/// Gives an item what these rules have and the `earlier` ones lacked: a weight, and a recover hook unless the
/// item was never used. Those found it fit, with this `verdict`.
pub fn catch_up<H: Hooked>(
    rules: &H::Rules,
    earlier: Option<&H::Rules>,
    item: &mut H::Item,
    verdict: Verdict,
    past: Past,
    panics: &mut Panics,
) -> Verdict {
    let Some(owed) = rules.hooks.added_since(earlier) else { return verdict };
    let owed = owed.into_rules(Label::blank());
    with::<H>(item, panics, |item, _| {
        if past == Past::Used {
            run::<H>(&owed, item, Step::Recover);
        }
        if owed.duties.has_weigh { owed.hooks.vet(item) } else { verdict }
    })
}
