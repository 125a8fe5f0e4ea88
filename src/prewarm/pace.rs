//! How much of a plan one slice may do.

use std::time::Duration;
#[cfg(not(feature = "web-time"))]
use std::time::Instant;

#[cfg(feature = "web-time")]
use web_time::Instant;

/// Where `Instant::now` panics.
const NO_CLOCK: bool =
    cfg!(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time")));

/// Without a clock a plan takes this many slices, which is a second at the usual frame rate.
const SLICES_WITHOUT_A_CLOCK: usize = 60;

/// A slice with a deadline looks at the clock after this many entries that made nothing.
pub const ENTRIES_PER_LOOK: usize = 32;

pub enum Pace<'a> {
    Items(usize),
    While(&'a mut dyn FnMut() -> bool),
    /// `has_made_any` lets each slice make one item, however short its budget.
    Time {
        start: Instant,
        budget: Duration,
        has_made_any: bool,
    },
    /// In place of `Time`. It becomes `Items` once the size of the plan is known.
    Share,
}

impl Pace<'_> {
    pub fn within(budget: Duration) -> Self {
        if NO_CLOCK {
            Self::Share
        } else {
            Self::Time { start: Instant::now(), budget, has_made_any: false }
        }
    }

    pub fn fit_to(&mut self, items_in_plan: usize) {
        if let Self::Share = self {
            *self = Self::Items(items_in_plan.div_ceil(SLICES_WITHOUT_A_CLOCK).max(1));
        }
    }

    /// Whether there is time for work that makes no item.
    pub fn has_time(&self) -> bool {
        !matches!(self, Self::Time { start, budget, .. } if start.elapsed() >= *budget)
    }

    /// Asked before each item.
    pub fn allows_item(&mut self) -> bool {
        match self {
            Self::Items(0) => false,
            Self::Items(left) => {
                *left -= 1;
                true
            }
            Self::While(go_on) => go_on(),
            Self::Time { has_made_any, .. } => {
                !std::mem::replace(has_made_any, true) || self.has_time()
            }
            Self::Share => false,
        }
    }
}
