//! What the lifecycle asks of a pool's hooks. They judge an item, and the lifecycle acts on that.

use downcast_rs::Downcast;

use super::marked::{InUse, Marked};
use crate::engine::registry::{Home, Key, Ticket, Ticketed};
use crate::engine::storage::{Item, Kind};
use crate::engine::util::ItemType;
use crate::panics::Panics;
use crate::stats::Recovered;

/// Prepares the item of a take, before its take hook.
pub struct SetUp<'a, H: Home> {
    pub run: &'a mut dyn FnMut(&mut Item<H>),
    pub runs: Runs,
}

/// Whether a set-up can run on the next item too, if a take hook discards the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    /// The take panics then.
    Once,
    /// The take goes on.
    OnEachItem,
}

/// A moment at which a pool runs a hook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Take,
    Recover,
    Destroy,
}

/// What the hooks decided about an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The item is fit to use, and owns so many bytes on the heap.
    Fit { bytes: usize },
    /// `keep_if` refused the item, or a hook panicked.
    Refused,
    /// The item is fit to wait, but the cap of one of its traits is reached.
    Full,
    /// A hook discarded the item, or called a factory that returned it. The pool must leave it alone.
    Gone,
}

impl Verdict {
    /// The verdict on an item that is fit, and that nothing has weighed.
    pub const UNWEIGHED: Self = Self::Fit { bytes: 0 };
}

/// The pool whose rules judge an item.
pub enum Target<'a, H: Home> {
    /// The one that the item's ticket names, which holds this type.
    Origin(ItemType),
    Key(&'a Key<'a, H>),
    Removed,
}

/// An item that has yet to meet the hooks and to begin its life.
pub struct Found<H: Home> {
    pub ticketed: Ticketed<H>,
    pub loan: Option<H::Rules>,
    pub from: Came,
}

pub enum Came {
    /// If `keep_if` refuses the item, a peak that it has set must be undone.
    FromPool {
        has_set_peak: bool,
    },
    FromFactory,
}

pub type HandOut<H> = fn(Found<H>, Option<&mut SetUp<'_, H>>) -> Option<InUse<H>>;
pub type Judge<H> = fn(<H as Kind>::Rules, Target<'_, H>, Ticket<H>, Item<H>) -> Recovered;

/// Only a builder names the one implementation, so a program that builds no pool links none of it.
/// Hooks are user code, so the caller must hold no lock.
pub trait Hooks<H: Marked>: Downcast {
    /// These two return the lifecycle's own functions. Calling those through here keeps them out of other
    /// programs too.
    fn hand_out(&self) -> HandOut<H>;
    fn judge(&self) -> Judge<H>;

    /// Asks `keep_if` about an item that is to be taken.
    fn screen(&self, item: &mut H::Item, panics: &mut Panics) -> Verdict;

    /// Runs `set_up` and the take hook on an item in use, and tells whether it can be handed out.
    fn on_take(
        &self,
        item: &mut H::Item,
        set_up: Option<&mut SetUp<'_, H>>,
        panics: &mut Panics,
    ) -> bool;

    /// Runs the recover hook, and then the checks, unless the item's pool is removed.
    fn on_recover(&self, item: &mut H::Item, is_removed: bool, panics: &mut Panics) -> Verdict;

    fn on_destroy(&self, item: &mut H::Item);

    /// Runs the checks on a new item that is to wait in the pool.
    fn check(&self, item: &mut H::Item, panics: &mut Panics) -> Verdict;

    /// Gives an item that weighed `bytes` what these hooks have and the `earlier` ones lacked: a weight,
    /// and a recover hook unless the item was never used.
    fn catch_up(
        &self,
        earlier: Option<&H::Rules>,
        item: &mut H::Item,
        bytes: usize,
        is_used: bool,
        panics: &mut Panics,
    ) -> Verdict;

    /// Turns a verdict in favour of an item into `Full`, if one of its traits has reached its cap.
    fn within_caps(&self, verdict: Verdict) -> Verdict;

    /// Returns the heap bytes of an item.
    fn weigh(&self, item: &H::Item) -> usize;

    /// Destroys the newest idle items of each of the class's traits, as far as they are over its cap.
    fn apply_caps_of_traits(&self, panics: &mut Panics);

    /// Given the pool of a trait that has these hooks, passes them on to the new, empty pool of a class.
    fn inherit(&self, of_trait: &H::Ptr);

    /// The same for a class that has just got the trait, and may have idle items. This runs user code.
    fn spread(&self, of_trait: &H::Ptr, panics: &mut Panics);
}
