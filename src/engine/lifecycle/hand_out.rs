//! A take with hooks: the pool's rules check and prepare the item, and this acts on what they say.

use super::destroy::{abandon, destroy};
use super::kind::ItemKind;
use super::take::{begin, put_back};
use crate::engine::hooks::{Came, Found, Runs, SetUp, Verdict, examine};
use crate::engine::marked::InUse;
use crate::engine::registry::{Ticket, Ticketed};
use crate::engine::storage::Departure;
use crate::panics::Panics;

/// Puts an item in use, with `keep_if` before and the take hook after. It gives `None` if the take must
/// look for another. Every take with hooks comes here.
///
/// # Panics
///
/// If the hook discards the item, and no other could be set up.
pub fn hand_out<H: ItemKind>(
    found: Found<H>,
    set_up: Option<&mut SetUp<'_, H>>,
) -> Option<InUse<H>> {
    let Found { ticketed: Ticketed { ticket, mut item }, mut loan, from } = found;
    let (mut rules, mut panics) = (loan.as_ref()?, Panics::default());
    if let Came::FromPool { has_set_peak } = from {
        if !H::is_ready(&item) {
            put_back(Ticketed { ticket, item });
            return None;
        }
        let verdict =
            rules.duties.has_keep_if.then(|| examine::screen::<H>(rules, &mut item, &mut panics));
        if let Some(verdict @ (Verdict::Refused | Verdict::Gone)) = verdict {
            let why = Departure::Untaken { had_set_peak: has_set_peak };
            turn_away(Ticketed { ticket, item }, loan, why, verdict, panics);
            return None;
        }
        if verdict.is_some() && !rules.are_current() {
            renew(&ticket, &mut loan, &mut panics);
            rules = loan.as_ref()?;
        }
    }
    if !rules.duties.has_take_hook {
        panics.resume();
        return Some(begin(Ticketed { ticket, item }, loan, set_up));
    }
    let (receipt, is_spent) =
        (H::begin(&item, ticket), set_up.as_ref().is_some_and(|it| it.runs == Runs::Once));
    if examine::on_take::<H>(rules, &mut item, set_up, &mut panics) {
        // It has caught nothing. Saying so spares the code that would drop a panic.
        std::mem::forget(panics);
        return Some(InUse { receipt, item, loan });
    }
    panics.catch(|| abandon(InUse::<H> { receipt, item, loan }, Departure::Dropped));
    panics.resume();
    assert!(
        !is_spent,
        "the take hook discarded the item that had just been set up, and the set-up cannot run again. \
         Refuse broken items with keep_if, which is asked before the set-up"
    );
    None
}

/// Swaps a loan for the pool's own rules, which `keep_if` has changed by a build or an upcast.
#[cold]
fn renew<H: ItemKind>(ticket: &Ticket<H>, loan: &mut Option<H::Rules>, panics: &mut Panics) {
    if let Some(rules) = ticket.pool().and_then(|pool| H::lock(pool).rules.clone()) {
        panics.drop(loan.replace(rules));
    }
}

/// Undoes the take of an item that `keep_if` refused or discarded.
#[cold]
fn turn_away<H: ItemKind>(
    Ticketed { mut ticket, item }: Ticketed<H>,
    loan: Option<H::Rules>,
    why: Departure,
    verdict: Verdict,
    mut panics: Panics,
) {
    if let Some(pool) = ticket.pool().filter(|_| verdict == Verdict::Refused) {
        H::lock(pool).books.refuse();
    }
    panics.catch(|| ticket.end(why));
    if verdict == Verdict::Refused {
        destroy::<H>(item, loan.as_ref(), &mut panics);
    }
    panics.drop(loan);
    panics.resume();
}
