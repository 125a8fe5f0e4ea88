//! A recover with hooks: the pool's rules judge the item, and this acts on their verdict.

use super::addresses::Pinned;
use super::destroy::discard;
use super::file::{Filed, file, room};
use super::kind::ItemKind;
use super::recover::to_pool;
use super::traits::within_caps;
use crate::engine::hooks::{JudgedFor, Past, Verdict, examine};
use crate::engine::registry::{Entered, Key, Ticket, Ticketed};
use crate::engine::storage::Departure;
use crate::engine::util::chain;
use crate::panics::Panics;
use crate::stats::Recovered;

/// Has a pool's rules judge an item, and acts on their verdict. Every recover with hooks comes here.
///
/// It takes the item and its ticket apart, so that both stay in registers.
pub fn judge<H: ItemKind>(
    rules: H::Rules,
    to: JudgedFor<'_, H>,
    mut ticket: Ticket<H>,
    mut item: H::Item,
) -> Recovered {
    let Some(_link) = chain::enter() else {
        return to.with_key(Ticketed { ticket, item }, |key, it| judge_later(rules, key, it));
    };
    let mut panics = Panics::default();
    let verdict = examine::on_recover::<H>(&rules, &mut item, &mut panics);
    let verdict = within_caps::<H>(&rules, verdict);
    if let (Verdict::Fit { bytes }, false) = (verdict, panics.has_caught()) {
        H::restamp(&item);
        // No other pool has these rules, so the label need not be checked.
        let pool = ticket.pool().cloned();
        if let Some(mut entered) = room::<H, _>(pool.as_ref(), Some(&rules), |_| true) {
            entered.stack().push(item, bytes, Some(rules));
            drop(entered);
            ticket.redeem();
            return Recovered::Kept;
        }
    }
    let ticketed = Ticketed { ticket, item };
    let outcome =
        to.with_key(ticketed, |key, it| act(verdict, rules, key, it, Turn::First, &mut panics));
    panics.resume();
    outcome
}

/// Only the first rules that take over an item run their checks, since a check may change the rules each time.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    First,
    Later,
}

/// Files or destroys an item on which `rules` have given their verdict.
#[cold]
fn act<H: ItemKind>(
    verdict: Verdict,
    rules: H::Rules,
    key: Option<&Key<'_, H>>,
    mut ticketed: Ticketed<H>,
    turn: Turn,
    panics: &mut Panics,
) -> Recovered {
    if verdict == Verdict::Gone {
        let is_discarded = H::is_let_go(&ticketed.item) == Some(true);
        panics.catch(move || ticketed.ticket.end(Departure::Moved));
        panics.drop(rules);
        return if is_discarded { Recovered::Discarded } else { Recovered::Ignored };
    }
    let filed = panics.catch(|| match key {
        Some(key) => file(key, ticketed, Some((&rules, verdict))),
        None => Filed::NoPool(ticketed),
    });
    // Only the destruction of an item can panic.
    let outcome = match filed.unwrap_or(Filed::Done(Recovered::Discarded)) {
        Filed::Done(outcome) => outcome,
        Filed::NoPool(ticketed) => {
            panics.catch(|| discard(ticketed, Some(rules.clone()), Departure::Moved));
            Recovered::Discarded
        }
        // A build or an upcast has changed the pool's rules meanwhile.
        Filed::Unjudged(mut ticketed, newer) => {
            let item = &mut ticketed.item;
            let mut verdict =
                examine::catch_up::<H>(&newer, Some(&rules), item, verdict, Past::Used, panics);
            if turn == Turn::First && matches!(verdict, Verdict::Fit { .. }) {
                verdict = examine::check::<H>(&newer, item, panics);
            }
            act(within_caps::<H>(&newer, verdict), newer, key, ticketed, Turn::Later, panics)
        }
    };
    panics.drop(rules);
    outcome
}

/// Queues a recover that is too deep in a chain of hooks. Its outcome is not known yet.
#[cold]
fn judge_later<H: ItemKind>(
    rules: H::Rules,
    key: Option<&Key<'_, H>>,
    mut ticketed: Ticketed<H>,
) -> Recovered {
    let target = key.and_then(|key| Some((key.hold()?, key.item_type)));
    let life = H::life(&ticketed.item);
    let later = move |_: &mut Panics| match &target {
        _ if H::life(&ticketed.item) != life => ticketed.ticket.end(Departure::Moved),
        Some((hold, item_type)) => _ = to_pool(hold.ptr().clone(), *item_type, ticketed),
        None => _ = judge(rules, JudgedFor::Removed, ticketed.ticket, ticketed.item),
    };
    Panics::defer(|panics| chain::queue(Box::new(later), panics));
    Recovered::Kept
}

impl<H: ItemKind> JudgedFor<'_, H> {
    /// Runs `job` with the pool's key, which is `None` if it is removed.
    #[cold]
    fn with_key<R>(
        self,
        ticketed: Ticketed<H>,
        job: impl FnOnce(Option<&Key<'_, H>>, Ticketed<H>) -> R,
    ) -> R {
        match (self, ticketed.ticket.pool().cloned().map(Pinned)) {
            (Self::Origin(class), Some(pool)) => job(Some(&Key::new(&pool, class)), ticketed),
            (Self::Key(key), _) => job(Some(key), ticketed),
            _ => job(None, ticketed),
        }
    }
}
