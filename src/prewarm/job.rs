//! One entry of a plan.

use std::collections::VecDeque;
use std::sync::Arc;

use super::progress::{Share, Tally};
use crate::item::Handle;
use crate::lifecycle::{Address, TopUp};

pub trait Task {
    /// Makes items while `go_on` allows, and tells whether the task is finished.
    fn work(&mut self, go_on: &mut dyn FnMut() -> bool) -> bool;
}

pub struct Job<F> {
    sign: Box<str>,
    count: usize,
    make: F,
    /// `None` before the first item, so that it starts from the pool as it is then.
    top_up: Option<TopUp>,
    share: Share,
}

impl<F> Job<F> {
    pub fn new(sign: &str, count: usize, tally: &Arc<Tally>, make: F) -> Self {
        Self { sign: sign.into(), count, make, top_up: None, share: Share::new(tally, count) }
    }
}

impl<H: Handle, F: FnMut() -> H> Task for Job<F> {
    fn work(&mut self, go_on: &mut dyn FnMut() -> bool) -> bool {
        let address = Address::Sign(&self.sign);
        let mut top_up = self.top_up.unwrap_or_else(|| TopUp::start::<H>(address, self.count));
        while top_up.remaining() > 0 {
            if !go_on() {
                return false;
            }
            top_up.step(address, &mut self.make);
            self.top_up = Some(top_up);
            self.share.lower_to(top_up.remaining());
        }
        true
    }
}

/// Works through a queue while `go_on` allows, and tells whether it is empty.
pub fn work<T: Task + ?Sized>(
    queue: &mut VecDeque<Box<T>>,
    go_on: &mut dyn FnMut() -> bool,
) -> bool {
    while queue.front_mut().is_some_and(|task| task.work(go_on)) {
        queue.pop_front();
    }
    queue.is_empty()
}
