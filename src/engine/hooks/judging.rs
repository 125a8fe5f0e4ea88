//! What a pool's hooks do for a take, a recover and a destruction.

use super::compiled::{HookSet, Hooked, examine};
use super::install;
use crate::engine::lifecycle::{
    HandOut, Hooks, Judge, SetUp, Step, Verdict, hand_out, judge, traits,
};
use crate::engine::storage::Pool;
use crate::panics::Panics;

impl<H: Hooked> Hooks<H> for HookSet<H> {
    fn hand_out(&self) -> HandOut<H> {
        hand_out::hand_out::<H>
    }

    fn judge(&self) -> Judge<H> {
        judge::judge::<H>
    }

    fn screen(&self, item: &mut H::Item, panics: &mut Panics) -> Verdict {
        let ask =
            |item: &mut _, _| if self.keeps(item) { Verdict::UNWEIGHED } else { Verdict::Refused };
        examine::<H>(item, panics, ask)
    }

    fn on_take(
        &self,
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
            self.run(item, Step::Take);
        });
        panics.catch(|| H::settle(item));
        !panics.has_caught() && !is_let_go(item)
    }

    /// For a borrowed item, all of this but the caps waits until its last borrow ends. The item has its
    /// place in the pool meanwhile.
    fn on_recover(&self, item: &mut H::Item, is_removed: bool, panics: &mut Panics) -> Verdict {
        if H::postpone(item, self, Step::Recover) {
            return self.within_caps(Verdict::UNWEIGHED);
        }
        self.within_caps(examine::<H>(item, panics, |item, life| {
            self.run_now(item, Step::Recover);
            let is_checked = self.has_checks() && !is_removed && H::life(item) == life;
            if is_checked { self.vet(item) } else { Verdict::UNWEIGHED }
        }))
    }

    fn on_destroy(&self, item: &mut H::Item) {
        if self.has_hook(Step::Destroy) {
            self.run(item, Step::Destroy);
            H::settle(item);
        }
    }

    fn check(&self, item: &mut H::Item, panics: &mut Panics) -> Verdict {
        self.within_caps(examine::<H>(item, panics, |item, _| self.vet(item)))
    }

    fn catch_up(
        &self,
        earlier: Option<&H::Rules>,
        item: &mut H::Item,
        bytes: usize,
        is_used: bool,
        panics: &mut Panics,
    ) -> Verdict {
        let Some(owed) = self.added_since(earlier) else { return Verdict::Fit { bytes } };
        examine::<H>(item, panics, |item, _| {
            if is_used {
                owed.run(item, Step::Recover);
            }
            Verdict::Fit { bytes: if owed.has_weigh() { owed.weight(item) } else { bytes } }
        })
    }

    #[inline]
    fn within_caps(&self, verdict: Verdict) -> Verdict {
        let is_full = |of_trait: &H::Ptr| {
            let pool = H::lock(of_trait);
            traits::sum(&pool, Pool::idle) >= pool.books.asked.cap
        };
        match verdict {
            Verdict::Fit { .. } if H::IS_SHARED && self.capped_traits.iter().any(is_full) => {
                Verdict::Full
            }
            _ => verdict,
        }
    }

    fn weigh(&self, item: &H::Item) -> usize {
        self.weight(item)
    }

    fn apply_caps_of_traits(&self, panics: &mut Panics) {
        self.capped_traits.iter().for_each(|it| install::apply_cap::<H>(it, panics));
    }

    fn inherit(&self, of_trait: &H::Ptr) {
        install::renew_classes::<H>(of_trait, &mut Panics::default());
    }

    fn spread(&self, of_trait: &H::Ptr, panics: &mut Panics) {
        install::spread::<H>(of_trait, panics);
    }
}
