//! One entry of a plan.

use std::sync::Arc;

use super::pace::Pace;
use super::progress::{Share, Tally};
use super::target::Target;
use crate::engine::bulk::{Goal, MOST_ITEMS, Removals, TopUp, top_up};
use crate::engine::config::Buildable;
use crate::engine::storage::Load;
use crate::engine::util::{span, warn};

pub struct Job<K: Buildable, F: ?Sized> {
    pub target: Target<K, F>,
    count: usize,
    is_learned: bool,
    /// Ties the entry to its pool, so that a removal ends it.
    top_up: Option<TopUp<K>>,
    /// Whether `share` knows how many items are missing.
    is_started: bool,
    has_made_any: bool,
    share: Share,
}

impl<K: Buildable, F: ?Sized + FnMut() -> K::Item> Job<K, F> {
    pub fn new(target: Target<K, F>, count: usize, tally: &Arc<Tally>) -> Self {
        let (share, top_up) = (Share::new(tally), None);
        let mut job = Self {
            target,
            count,
            is_learned: false,
            top_up,
            is_started: false,
            has_made_any: false,
            share,
        };
        job.plan();
        job
    }

    /// Takes a count from a report, unless it is past the limit.
    pub fn learn(&mut self, count: usize) {
        if count > MOST_ITEMS && self.target.cap() > MOST_ITEMS {
            let (name, default) = (self.target.name(), self.count);
            return warn(
                name,
                format_args!(
                    "a plan was given a size of {count} for {name:?}, which is past the limit of \
                 {MOST_ITEMS}, so it keeps {default}"
                ),
            );
        }
        (self.count, self.is_learned, self.is_started, self.has_made_any) =
            (count, true, false, false);
        self.plan();
    }

    fn plan(&mut self) {
        // No pool can hold so many, so such a count means "fill to the cap".
        let is_huge = self.count > usize::MAX / 2;
        let planned = if is_huge { self.count.min(self.target.cap()) } else { self.count };
        self.share.plan(planned);
    }

    /// Panics if the count is past the limit.
    pub fn check(&self) {
        if !self.target.has_ended() {
            top_up::check(&self.target.sign, self.count, || self.target.cap());
        }
    }

    /// Ties the entry to its pool, and finds out how much work it is.
    pub fn start(&mut self, keeps_through_trims: bool, removals: &Removals) {
        if std::mem::replace(&mut self.is_started, true) {
            return;
        }
        if self.top_up.is_none() {
            self.top_up = self.bind(removals);
        }
        self.plan();
        let Some(top_up) = &mut self.top_up else { return self.share.expect(0) };
        top_up.note(Load { count: self.count, is_learned: self.is_learned, keeps_through_trims });
        top_up.restart(Goal::Idle(self.count));
        self.share.expect(top_up.remaining());
    }

    fn bind(&self, removals: &Removals) -> Option<TopUp<K>> {
        // This keeps a private pool from ending until its sign is registered.
        let (config, has_items) = (self.target.config(), self.count > 0);
        if self.target.has_ended() {
            return None;
        }
        let top_up = TopUp::bind(&self.target.sign, self.target.item_type, has_items, removals)?;
        if let Some(config) = config.filter(|_| has_items) {
            config.install(&top_up.hold);
        }
        Some(top_up)
    }

    /// Makes items while `pace` allows, and tells whether the entry is finished.
    pub fn work(&mut self, pace: &mut Pace<'_>, tally: &Tally) -> bool {
        let Some(top_up) = &mut self.top_up else { return true };
        if !self.has_made_any {
            // It starts from the pool as that is when its turn comes.
            top_up.restart(Goal::Idle(self.count));
            self.share.expect(top_up.remaining());
        }
        span!("prewarm", self.target.sign);
        while top_up.remaining() > 0 && !tally.is_cancelled() {
            if !pace.allows_item() {
                return tally.is_cancelled();
            }
            let item = (!tally.is_cancelled()).then(|| self.target.make());
            let Some(item) = item.flatten() else { break };
            self.has_made_any = true;
            top_up.offer(item);
            self.share.count_item(top_up.remaining());
        }
        true
    }
}
