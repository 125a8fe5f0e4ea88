//! Adding new idle items to one pool, one at a time. Pre-warming, plans, `initial_size` and `grow_by`
//! all do it this way.

use std::collections::HashSet;
use std::sync::Arc;

use super::warmers;
use crate::engine::hooks::{Past, Verdict, examine};
use crate::engine::lifecycle::{BySign, ItemKind, destroy, is_trait, signs, traits};
use crate::engine::registry::{HASHER, Hold, Key, Ticket, Watcher};
use crate::engine::storage::{Load, Pool};
use crate::engine::util::{ItemType, LastingType, Mutex, span};
use crate::panics::Panics;

/// One call makes at most this many items for a pool without a lower cap. A count past it is a
/// mistake, such as `usize::MAX` for "fill to the cap", that would otherwise run until the process
/// aborts.
pub const MOST_ITEMS: usize = 100_000_000;

/// Says when a top-up ends, and what its items count as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Items are pre-warmed until this many are idle.
    Idle(usize),
    /// Items are pre-warmed until this many exist, idle or in use.
    Existing(usize),
    /// This many more are created during play, after a miss.
    More(usize),
}

impl Goal {
    fn count(self) -> usize {
        let (Self::Idle(count) | Self::Existing(count) | Self::More(count)) = self;
        count
    }

    fn missing<H: ItemKind>(self, pool: &Pool<H>) -> usize {
        let (cap, idle) = (pool.books.asked.cap, traits::sum(pool, Pool::idle));
        match self {
            Self::Idle(count) => count.min(cap).saturating_sub(idle),
            Self::Existing(count) => {
                let existing = traits::sum(pool, |pool| pool.books.total + pool.books.away);
                count.min(cap).saturating_sub(existing)
            }
            Self::More(count) => count.min(cap.saturating_sub(idle)),
        }
    }
}

/// Counts one item as away while the holder makes it, if fewer than `count` exist. So threads that make
/// the missing items together never make too many.
pub fn claim_missing<H: ItemKind>(hold: &mut Hold<H>, count: usize) -> bool {
    let ptr = hold.ptr().clone();
    let mut pool = H::lock(&ptr);
    let is_missing = Goal::Existing(count).missing(&pool) > 0;
    hold.set_away(&mut pool, is_missing.into());
    is_missing
}

/// Returns the cap of a sign and a type. Asking registers nothing.
pub fn cap_at<H: ItemKind>(sign: &str, item_type: ItemType) -> usize {
    let cap = H::read(|table| Some(H::lock(table.find(sign, item_type.tag())?).books.asked.cap));
    cap.flatten().unwrap_or(usize::MAX)
}

/// Panics if the pool's `cap` would not stop it from being filled past the limit.
pub fn check(sign: &str, count: usize, cap: impl FnOnce() -> usize) {
    assert!(
        count <= MOST_ITEMS || cap() <= MOST_ITEMS,
        "cannot make {count} items for {sign:?}: without a max_size, the limit is {MOST_ITEMS}"
    );
}

/// The signs that were removed since a load started. A large plan cannot register all of its signs
/// within one slice, and must not bring these back when it gets to them.
pub struct Removals {
    signs: Arc<Mutex<HashSet<Box<str>, ahash::RandomState>>>,
    watcher: Arc<Watcher>,
}

// No user code runs under its lock.
impl std::panic::UnwindSafe for Removals {}
impl std::panic::RefUnwindSafe for Removals {}

impl Removals {
    pub fn from_now<H: ItemKind>() -> Self {
        let removals = Self::new();
        H::write(|table| table.watch(&removals.watcher));
        removals
    }

    /// A table points to the watcher even after its end, so that must be compiled in this crate, and not in
    /// a library that may be unloaded.
    #[inline(never)]
    fn new() -> Self {
        let signs = Arc::new(Mutex::new(HashSet::with_hasher(HASHER)));
        let heard = Arc::clone(&signs);
        let watcher: Arc<Watcher> = Arc::new(move |sign| _ = heard.lock().insert(sign.into()));
        Self { signs, watcher }
    }
}

/// A top-up belongs to the pool that it started on, and so ends if the sign is removed.
pub struct TopUp<H: ItemKind> {
    pub hold: Hold<H>,
    item_type: ItemType,
    goal: Goal,
    /// The most items left to make. It is fixed at the start, so that takes cannot keep this going.
    budget: usize,
}

impl<H: ItemKind> TopUp<H> {
    /// Ties a plan's entry to its pool, unless its sign is among `removals`. It makes nothing until it
    /// is restarted.
    pub fn bind(
        sign: &str,
        item_type: ItemType,
        may_register: bool,
        removals: &Removals,
    ) -> Option<Self> {
        let (address, is_wanted) = (BySign(sign), || !removals.signs.lock().contains(sign));
        let key = Key::<H>::new(&address, item_type);
        loop {
            let ptr = match may_register {
                true => H::write(|it| {
                    is_wanted().then(|| signs::open::<H>(it, sign, LastingType::of(item_type)))
                })??,
                false => H::read(|it| it.find(sign, key.tag).filter(|_| is_wanted()).cloned())??,
            };
            signs::claim_early_misses(sign);
            let mut pool = H::lock(&ptr);
            if key.matches(pool.label()) {
                let hold = Hold::new(&ptr, &mut pool);
                return Some(Self { hold, item_type, goal: Goal::More(0), budget: 0 });
            }
        }
    }

    pub fn note(&self, load: Load) {
        let books = &mut self.hold.lock().books;
        (books.asked.load, books.history.load) = (Some(load), Some(load));
    }

    /// Starts again from the pool as it is now.
    pub fn restart(&mut self, goal: Goal) {
        let mut pool = self.hold.lock();
        (self.goal, self.budget) = (goal, goal.missing(&pool).min(MOST_ITEMS));
        let (Goal::Idle(count @ 1..) | Goal::Existing(count @ 1..)) = goal else { return };
        // Otherwise the next trim would destroy the items that were idle already.
        traits::count_as_needed(&mut pool, count);
        if H::IS_SHARED && pool.label().is_open() {
            warmers::note(&pool.label().name.sign);
        }
    }

    /// Returns the most items that the top-up will still make.
    pub fn remaining(&self) -> usize {
        if self.hold.lock().label().is_open() { self.budget } else { 0 }
    }

    /// Offers the pool a factory's item, and tells whether it was kept. A refusal ends the top-up.
    pub fn offer(&mut self, mut item: H::Item) -> bool {
        let budget = std::mem::take(&mut self.budget);
        H::reclaim(&item);
        H::end(&item, H::begin(&item, Ticket::NONE));
        let class = self.hold_class_of(&item);
        let ptr = class.as_ref().unwrap_or(&self.hold).ptr().clone();
        H::file(&item, &ptr);
        let rules = H::lock(&ptr).rules.clone();
        let missing = Panics::defer(|panics| {
            let check = |rules| examine::check::<H>(rules, &mut item, panics);
            let verdict = rules.as_ref().map_or(Verdict::UNWEIGHED, check);
            self.act(verdict, rules.as_ref(), &ptr, item, panics)
        });
        self.budget = missing.unwrap_or(0).min(budget.saturating_sub(1));
        missing.is_some()
    }

    /// Puts an item in the pool of its class, or destroys it, as `rules` have judged. If it is kept, this
    /// returns how many are missing then.
    fn act(
        &mut self,
        verdict: Verdict,
        rules: Option<&H::Rules>,
        class: &H::Ptr,
        mut item: H::Item,
        panics: &mut Panics,
    ) -> Option<usize> {
        match rules.map_or(verdict, |rules| traits::within_caps::<H>(rules, verdict)) {
            Verdict::Fit { bytes } => {
                let mut pool = H::lock(class);
                // A build or an upcast may have changed the pool's rules meanwhile.
                if let Some(newer) = pool.stack.rules_due(rules) {
                    drop(pool);
                    let verdict = (newer.hooks.linked.catch_up)(
                        &newer,
                        rules,
                        &mut item,
                        verdict,
                        Past::NeverUsed,
                        panics,
                    );
                    return self.act(verdict, Some(&newer), class, item, panics);
                }
                let missing = if is_trait::<H>(self.item_type) {
                    drop(pool);
                    let own = self.hold.ptr().clone();
                    let missing = self.end_claim(&mut H::lock(&own));
                    pool = H::lock(class);
                    missing
                } else {
                    self.end_claim(&mut pool)
                };
                if missing > 0 && pool.room() > 0 {
                    self.add(&mut pool, item, bytes);
                    return Some(missing - 1);
                }
            }
            Verdict::Refused => H::lock(class).books.refuse(),
            Verdict::Full => {}
            Verdict::Gone => return None,
        }
        destroy::<H>(item, rules, panics);
        None
    }

    /// Stops counting the new item as away, and returns how many are missing without it. Once its own `pool`
    /// is unlocked, another thread may make those.
    fn end_claim(&mut self, pool: &mut Pool<H>) -> usize {
        self.hold.set_away(pool, 0);
        self.goal.missing(pool)
    }

    /// Makes all the items that are left, and returns how many were kept.
    fn finish(&mut self, make: &mut dyn FnMut() -> H::Item) -> usize {
        let mut added = 0;
        while self.budget > 0 {
            if matches!(self.goal, Goal::Existing(count) if !claim_missing(&mut self.hold, count)) {
                break;
            }
            added += usize::from(self.offer(make()));
        }
        added
    }

    /// Holds the pool in which an item that was made as a trait must wait.
    fn hold_class_of(&self, item: &H::Item) -> Option<Hold<H>> {
        let class = H::class(item).filter(|_| self.item_type.is_trait())?;
        let sign = H::sign(self.hold.ptr())?;
        Key::new(&BySign(&sign), class).hold()
    }

    /// Puts an item on top of its class's pool, and counts it as the goal says.
    fn add(&self, pool: &mut Pool<H>, item: H::Item, bytes: usize) {
        H::restamp(&item);
        pool.add(item, bytes);
        let (idle, books) = (pool.idle(), &mut pool.books);
        books.fresh += usize::from(books.fresh + 1 == idle);
        let history = &mut books.history;
        if let Goal::More(_) = self.goal {
            history.grown += 1;
            books.counts.created += 1;
        } else {
            history.prewarmed = history.prewarmed.max(idle);
            history.supply = history.supply.max(books.total);
        }
    }
}

/// Makes items until the goal is reached, and returns how many were kept. If the goal is 0, this
/// registers no sign.
pub fn run<H: ItemKind>(key: &Key<'_, H>, goal: Goal, make: &mut dyn FnMut() -> H::Item) -> usize {
    let Some(hold) = (goal.count() > 0).then(|| key.hold()).flatten() else { return 0 };
    let mut top_up = TopUp { hold, item_type: key.item_type, goal, budget: 0 };
    top_up.restart(goal);
    if let Goal::More(_) = goal {
        // The miss has a span already.
        return top_up.finish(make);
    }
    span!("prewarm", H::sign(top_up.hold.ptr()).unwrap_or_default());
    top_up.finish(make)
}

pub fn prewarm<H: ItemKind>(
    sign: &str,
    item_type: ItemType,
    count: usize,
    make: &mut dyn FnMut() -> H::Item,
) -> usize {
    check(sign, count, || cap_at::<H>(sign, item_type));
    run(&Key::<H>::new(&BySign(sign), item_type), Goal::Idle(count), make)
}
