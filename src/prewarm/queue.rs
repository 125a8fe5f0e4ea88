//! A plan's entries of one kind. A slice costs by the entries that are new, and those that it gets to.

use std::collections::VecDeque;

use super::job::Job;
use super::pace::{ENTRIES_PER_LOOK, Pace};
use super::progress::Tally;
use crate::engine::bulk::Removals;
use crate::engine::config::Buildable;
use crate::engine::global::Global;
use crate::engine::local::Local;
use crate::engine::storage::Item;

pub type OwnedJobs = Queue<Global, dyn FnMut() -> Item<Global> + Send>;
pub type SharedJobs = Queue<Local, dyn FnMut() -> Item<Local>>;

pub struct Queue<K: Buildable, F: ?Sized> {
    jobs: VecDeque<Job<K, F>>,
    /// So many at the front are started.
    started: usize,
    /// From the start of the load until the last entry is started.
    removals: Option<Removals>,
    /// So many at the back were added since the last slice, and have not had their counts checked.
    unchecked: usize,
}

impl<K: Buildable, F: ?Sized> Default for Queue<K, F> {
    fn default() -> Self {
        Self { jobs: VecDeque::new(), started: 0, removals: None, unchecked: 0 }
    }
}

impl<K: Buildable, F: ?Sized + FnMut() -> K::Item> Queue<K, F> {
    pub fn push(&mut self, job: Job<K, F>) {
        self.jobs.push_back(job);
        self.unchecked += 1;
    }

    /// Gives each entry the count that `size_of` has for its name, if any.
    pub fn resize(&mut self, size_of: &mut dyn FnMut(&str) -> Option<usize>) {
        self.started = 0;
        for job in &mut self.jobs {
            if let Some(count) = size_of(job.target.name()) {
                job.learn(count);
            }
        }
    }

    /// Begins a slice. It panics if a count is past the limit.
    pub fn prepare(&mut self, tally: &Tally) {
        if tally.is_cancelled() {
            *self = Self::default();
        }
        self.jobs.iter().rev().take(self.unchecked).for_each(Job::check);
        self.unchecked = 0;
        if self.started < self.jobs.len() {
            self.removals.get_or_insert_with(Removals::from_now::<K>);
        }
    }

    /// Starts the entries that were added or changed, for as long as there is time.
    pub fn start(&mut self, keeps_through_trims: bool, pace: &Pace<'_>) {
        let Some(removals) = &self.removals else { return };
        for (job, count) in self.jobs.range_mut(self.started..).zip(1_usize..) {
            job.start(keeps_through_trims, removals);
            self.started += 1;
            if count % ENTRIES_PER_LOOK == 0 && !pace.has_time() {
                return;
            }
        }
        self.removals = None;
    }

    /// Works through the started entries while `pace` allows, and tells whether none is left.
    pub fn work(&mut self, pace: &mut Pace<'_>, tally: &Tally) -> bool {
        for count in 1..=self.started {
            if !self.jobs[0].work(pace, tally) {
                break;
            }
            self.started -= 1;
            self.jobs.pop_front();
            if count % ENTRIES_PER_LOOK == 0 && !pace.has_time() {
                break;
            }
        }
        self.jobs.is_empty()
    }
}
