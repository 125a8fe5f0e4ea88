//! One entry of a plan.

use std::collections::VecDeque;
use std::sync::Arc;

use super::progress::{Share, Tally};
use super::target::Target;
use crate::engine::{Kind, Purpose, TopUp};

pub struct Job<K: Kind, F: ?Sized> {
    pub target: Target<K, F>,
    count: usize,
    /// Ties the entry to its lane from the start of the load, so that a removal ends it.
    top_up: Option<TopUp<K>>,
    /// Whether `share` knows how many items are missing.
    is_weighed: bool,
    has_made_any: bool,
    share: Share,
}

impl<K: Kind, F: ?Sized + FnMut() -> K::Item> Job<K, F> {
    pub fn new(target: Target<K, F>, count: usize, tally: &Arc<Tally>) -> Self {
        let share = Share::new(tally);
        let mut job =
            Self { target, count, top_up: None, is_weighed: false, has_made_any: false, share };
        job.set_count(count);
        job
    }

    pub fn set_count(&mut self, count: usize) {
        (self.count, self.is_weighed, self.has_made_any) = (count, false, false);
        // No pool can hold so many, so such a count means "fill to the cap".
        let planned =
            if count > usize::MAX / 2 { count.min(self.target.max_idle()) } else { count };
        self.share.plan(planned);
    }

    /// Ties the entry to its lane, and finds out how much work it is.
    pub fn start(&mut self) {
        if self.is_weighed {
            return;
        }
        let purpose = Purpose::Prewarm(self.count);
        match &mut self.top_up {
            Some(top_up) => top_up.restart(purpose),
            None => self.top_up = self.target.with_key(|key| TopUp::start(key, purpose)),
        }
        self.set_count(self.count);
        self.share.expect(self.top_up.as_ref().map_or(0, TopUp::remaining));
        self.is_weighed = true;
    }

    /// Makes items while `go_on` allows, and tells whether the entry is finished.
    fn work(&mut self, go_on: &mut dyn FnMut() -> bool) -> bool {
        let Some(top_up) = &mut self.top_up else { return true };
        if !self.has_made_any {
            // It starts from the pool as that is when its turn comes.
            top_up.restart(Purpose::Prewarm(self.count));
        }
        while top_up.remaining() > 0 {
            if !go_on() {
                return false;
            }
            let Some(item) = self.target.make() else { break };
            self.has_made_any = true;
            top_up.offer(item);
            self.share.lower_to(top_up.remaining());
        }
        true
    }
}

/// Works through a queue of started entries while `go_on` allows, and tells whether it is empty.
pub fn work<K: Kind, F: ?Sized + FnMut() -> K::Item>(
    queue: &mut VecDeque<Job<K, F>>,
    tally: &Tally,
    go_on: &mut dyn FnMut() -> bool,
) -> bool {
    let go_on = &mut || !tally.is_cancelled() && go_on() && !tally.is_cancelled();
    while queue.front_mut().is_some_and(|job| job.work(go_on) || tally.is_cancelled()) {
        queue.pop_front();
    }
    queue.is_empty()
}

/// Starts the entries that were added or changed since the last call.
pub fn start<K: Kind, F: ?Sized + FnMut() -> K::Item>(
    queue: &mut VecDeque<Job<K, F>>,
    tally: &Tally,
) {
    if tally.is_cancelled() {
        queue.clear();
    }
    queue.iter_mut().for_each(Job::start);
}
