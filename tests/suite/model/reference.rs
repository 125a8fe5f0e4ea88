//! What the pools should do, with lists and numbers.

use std::collections::{HashMap, HashSet};
use std::ops::RangeBounds;

use super::*;

#[derive(Default)]
struct Lane {
    idle: Vec<usize>,
    /// With the time of the `build`.
    settings: (usize, Settings),
    peak: usize,
    /// The fewest idle items since the last trim.
    unused: usize,
    /// What a plan has trims leave.
    kept: usize,
    hits: usize,
    misses: usize,
    discarded: usize,
    dropped: usize,
    ignored: usize,
}

impl Lane {
    fn count_as_needed(&mut self, count: usize) {
        self.unused = self.unused.min(self.idle.len().saturating_sub(count));
    }

    fn note_unused(&mut self) {
        self.unused = self.unused.min(self.idle.len());
    }
}

#[derive(Default)]
pub struct Model {
    /// In the order of first use.
    lanes: Vec<(Key, Lane)>,
    handles: HashMap<Key, (usize, Settings)>,
    builds: usize,
    early_misses: Vec<Key>,
    held: Vec<(usize, Key)>,
    /// The pool that counts each item in use.
    origins: HashMap<usize, Key>,
    /// The items in use whose sign was removed while it had hooks.
    owed_hooks: HashSet<usize>,
    /// An idle item that takes must pass over.
    borrowed: Option<usize>,
    stale_leases: Vec<Key>,
    trap: Trap,
    panicked: bool,
    calls: Vec<(Callback, usize)>,
    created: usize,
    destroyed: usize,
}

impl Model {
    pub fn held_without_a_sign(&self) -> usize {
        self.held.len() - self.origins.len()
    }

    fn lane(&mut self, key: Key) -> &mut Lane {
        let at = self.lanes.iter().position(|(other, _)| *other == key).unwrap_or_else(|| {
            self.lanes.push((key, Lane::default()));
            self.lanes.len() - 1
        });
        &mut self.lanes[at].1
    }

    fn settings(&mut self, key: Key) -> Settings {
        self.lane(key).settings.1
    }

    fn cap(&mut self, key: Key) -> usize {
        Some(self.settings(key).max_size).filter(|size| *size > 0).unwrap_or(usize::MAX)
    }

    fn knows(&self, sign: usize) -> bool {
        self.lanes.iter().any(|(key, _)| key.sign == sign)
    }

    fn in_use(&self, key: Key) -> usize {
        self.origins.values().filter(|origin| **origin == key).count()
    }

    /// Returns `false` if the callback panics.
    fn call(&mut self, callback: Callback, item: usize) -> bool {
        self.calls.push((callback, item));
        match self.trap.take_if(|trap| trap.0 == callback).map(|trap| trap.1) {
            None => {}
            Some(Deed::Panic) => {
                self.panicked = true;
                return false;
            }
            Some(Deed::Push(key)) => {
                let item = self.new_item();
                self.recover(key, item);
            }
            Some(Deed::RoundTrip(key)) => {
                let item = self.take(key, true).unwrap();
                self.recover(key, item);
            }
            Some(Deed::Clear(sign)) => _ = self.truncate(sign, 0),
        }
        true
    }

    fn hook(&mut self, key: Key, callback: Callback, item: usize) -> bool {
        !self.settings(key).hooks || self.call(callback, item)
    }

    fn keeps(&mut self, key: Key, item: usize) -> bool {
        self.settings(key)
            .refuses
            .is_none_or(|divisor| self.call(Callback::Keep, item) && item % divisor != 0)
    }

    fn new_item(&mut self) -> usize {
        self.created += 1;
        self.created
    }

    fn factory(&mut self) -> Option<usize> {
        self.call(Callback::Factory, 0).then(|| self.new_item())
    }

    fn destroy(&mut self, key: Key, item: usize) {
        self.hook(key, Callback::Destroy, item);
        self.destroyed += 1;
    }

    fn discard(&mut self, key: Key, item: usize) {
        self.lane(key).discarded += 1;
        self.destroy(key, item);
    }

    fn drop_item(&mut self, item: usize) {
        if let Some(origin) = self.origins.remove(&item) {
            self.lane(origin).dropped += 1;
        }
        self.destroyed += 1;
    }

    fn pop(&mut self, key: Key) -> Option<usize> {
        let borrowed = self.borrowed;
        let lane = self.lane(key);
        let item = lane.idle.remove(lane.idle.iter().rposition(|item| Some(*item) != borrowed)?);
        lane.note_unused();
        Some(item)
    }

    fn reuse(&mut self, key: Key) -> Option<usize> {
        while let Some(item) = self.pop(key) {
            if self.keeps(key, item) {
                self.lane(key).hits += 1;
                return Some(item);
            }
            self.discard(key, item);
            if self.panicked {
                return None;
            }
        }
        self.lane(key).misses += 1;
        None
    }

    fn take(&mut self, key: Key, create: bool) -> Option<usize> {
        self.take_growing(key, create.then_some(1))
    }

    /// A miss makes `grow_by` items.
    fn take_growing(&mut self, key: Key, grow_by: Option<usize>) -> Option<usize> {
        let item = match (self.reuse(key), grow_by) {
            (None, Some(count)) if !self.panicked => {
                self.fill(key, count.saturating_sub(1), false);
                self.factory()
            }
            (reused, _) => reused,
        }?;
        self.hand_out(key, item)
    }

    fn take_by_handle(&mut self, key: Key) -> usize {
        self.take_growing(key, Some(self.handles[&key].1.grow_by)).unwrap()
    }

    fn hand_out(&mut self, key: Key, item: usize) -> Option<usize> {
        self.origins.insert(item, key);
        self.lane(key).peak = self.in_use(key).max(self.lane(key).peak);
        if !self.hook(key, Callback::Take, item) {
            self.hook(key, Callback::Destroy, item);
            self.drop_item(item);
            return None;
        }
        Some(item)
    }

    fn hold(&mut self, key: Key, count: usize, create: bool) -> Answer {
        let items: Vec<_> = (0..count).filter_map(|_| self.take(key, create)).collect();
        self.held.extend(items.iter().map(|item| (*item, key)));
        Answer::Items(items)
    }

    fn recover(&mut self, key: Key, item: usize) -> Recovered {
        let accepted = self.hook(key, Callback::Recover, item) && self.keeps(key, item);
        self.origins.remove(&item);
        self.owed_hooks.remove(&item);
        if accepted && self.lane(key).idle.len() < self.cap(key) {
            self.lane(key).idle.push(item);
            return Recovered::Kept;
        }
        self.discard(key, item);
        Recovered::Discarded
    }

    fn release(&mut self, item: usize) -> Recovered {
        let Some(origin) = self.origins.get(&item) else {
            if self.owed_hooks.remove(&item) {
                self.call(Callback::Recover, item);
                self.call(Callback::Destroy, item);
            }
            self.destroyed += 1;
            return Recovered::Discarded;
        };
        self.recover(*origin, item)
    }

    fn recover_strictly(&mut self, key: Key, item: usize) -> Recovered {
        if self.origins.get(&item).is_none_or(|origin| *origin == key) {
            return self.recover(key, item);
        }
        if key.shared {
            self.held.push((item, key));
        } else {
            self.release(item);
        }
        Recovered::Foreign
    }

    fn recover_held(&mut self, way: Way, at: usize) -> Answer {
        let (item, key) = self.held.remove(at % self.held.len());
        let under = |sign| Key { sign, ..key };
        let outcome = match way {
            Way::Sign(sign) => self.recover(under(sign), item),
            Way::Pool(sign) | Way::LaterByPool(sign) => {
                self.use_handle(under(sign));
                self.recover_strictly(under(sign), item)
            }
            Way::ByClass if !self.origins.contains_key(&item) => {
                self.recover(under(CLASS_SIGN), item)
            }
            Way::Later(sign) if key.shared => self.recover(under(sign), item),
            Way::AfterRemoval(sign) => {
                if key.shared {
                    // The timer's lane takes the place of the item's own.
                    self.lane(under(sign));
                    self.owed_hooks.remove(&item);
                    self.origins.insert(item, under(sign));
                }
                self.remove(sign);
                self.release(item)
            }
            Way::Release | Way::ByClass | Way::Later(_) | Way::RecoverIf => self.release(item),
        };
        self.stale_leases.extend((key.shared && outcome != Recovered::Foreign).then_some(key));
        match way {
            Way::Later(_) | Way::AfterRemoval(_) => Answer::Nothing,
            Way::LaterByPool(_) => Answer::Count((outcome == Recovered::Foreign).into()),
            Way::RecoverIf => Answer::Count(1),
            _ => Answer::Outcome(outcome),
        }
    }

    /// The item is idle at once if it fits, and its hooks run after the take.
    fn recover_borrowed(&mut self, at: usize) -> Answer {
        let (item, key) = self.held.remove(at % self.held.len());
        let Some(&key) = self.origins.get(&item).filter(|_| key.shared) else {
            self.release(item);
            return Answer::Items(Vec::new());
        };
        self.origins.remove(&item);
        let fits = self.lane(key).idle.len() < self.cap(key);
        self.lane(key).idle.extend(fits.then_some(item));
        self.borrowed = Some(item);
        let taken = self.hold(key, 1, false);
        self.borrowed = None;
        if !(self.hook(key, Callback::Recover, item) && self.keeps(key, item) && fits) {
            self.lane(key).idle.retain(|other| *other != item);
            self.lane(key).note_unused();
            self.discard(key, item);
        }
        taken
    }

    fn remove(&mut self, sign: usize) -> usize {
        let count = self.truncate(sign, 0);
        for (item, key) in self.origins.clone() {
            if key.sign == sign && self.settings(key).hooks {
                self.owed_hooks.insert(item);
            }
        }
        self.lanes.retain(|(key, _)| key.sign != sign);
        self.early_misses.retain(|key| key.sign != sign);
        self.origins.retain(|_, key| key.sign != sign);
        count
    }

    fn keys_of(&self, sign: usize) -> Vec<Key> {
        self.lanes.iter().map(|(key, _)| *key).filter(|key| key.sign == sign).collect()
    }

    /// Destroys the idle items at these positions.
    fn evict(&mut self, key: Key, range: impl RangeBounds<usize>) -> usize {
        let items: Vec<_> = self.lane(key).idle.drain(range).collect();
        self.lane(key).note_unused();
        items.iter().for_each(|item| self.destroy(key, *item));
        items.len()
    }

    fn prewarm(&mut self, key: Key, goal: usize) -> usize {
        self.fill(key, goal, true)
    }

    /// `is_needed` says whether finding the pool full counts as a use of it.
    fn fill(&mut self, key: Key, goal: usize, is_needed: bool) -> usize {
        let asked = goal;
        let goal = if goal == 0 { return 0 } else { goal.min(self.cap(key)) };
        if is_needed {
            self.lane(key).count_as_needed(asked);
        }
        let mut added = 0;
        for _ in self.lane(key).idle.len()..goal {
            let Some(item) = self.factory() else { break };
            if !self.keeps(key, item) {
                self.discard(key, item);
                break;
            }
            if self.lane(key).idle.len() >= goal {
                self.destroy(key, item);
                break;
            }
            self.lane(key).idle.push(item);
            added += 1;
            if self.lane(key).idle.len() == goal {
                break;
            }
        }
        added
    }

    fn configure(&mut self, key: Key, settings: Settings) {
        self.builds += 1;
        self.handles.insert(key, (self.builds, settings));
        self.use_handle(key);
        self.prewarm(key, settings.initial_size);
    }

    /// Builds the handle, if there is none.
    fn have_handle(&mut self, key: Key) {
        if !self.handles.contains_key(&key) {
            self.use_handle(key);
        }
    }

    fn use_handle(&mut self, key: Key) {
        let Some(&settings) = self.handles.get(&key) else {
            return self.configure(key, Settings::default());
        };
        let (time, old) = self.lane(key).settings;
        let (hooks, refuses) = (old.hooks || settings.1.hooks, settings.1.refuses.or(old.refuses));
        self.lane(key).settings = (settings.0, Settings { hooks, refuses, ..settings.1 });
        if settings.1.hooks && time != settings.0 {
            self.lane(key)
                .idle
                .clone()
                .into_iter()
                .for_each(|it| _ = self.call(Callback::Recover, it));
        }
        let kept = self.cap(key).min(self.lane(key).idle.len());
        self.evict(key, kept..);
    }

    fn truncate(&mut self, sign: usize, mut keep: usize) -> usize {
        let (mut evicted, is_clear) = (Vec::new(), keep == 0);
        for shared in [false, true] {
            for (key, lane) in
                self.lanes.iter_mut().filter(|(key, _)| (key.sign, key.shared) == (sign, shared))
            {
                evicted
                    .extend(lane.idle.drain(keep.min(lane.idle.len())..).map(|item| (*key, item)));
                lane.note_unused();
                lane.kept = if is_clear { 0 } else { lane.kept };
                keep -= lane.idle.len();
            }
        }
        evicted.iter().for_each(|&(key, item)| self.destroy(key, item));
        evicted.len()
    }

    fn answer(&mut self, op: Op) -> Answer {
        match op {
            Op::GetItem(key, _) if !self.knows(key.sign) => {
                self.early_misses.push(key);
                Answer::Items(Vec::new())
            }
            Op::GetItem(key, _) => self.hold(key, 1, false),
            Op::GetOrCreate(key, _) => self.hold(key, 1, true),
            Op::CreateByClass(key) => self.hold(Key { sign: CLASS_SIGN, ..key }, 1, true),
            Op::PoolGet(key, count) => {
                if count > 0 {
                    self.use_handle(key)
                } else {
                    self.have_handle(key)
                }
                let items: Vec<_> = (0..count).map(|_| self.take_by_handle(key)).collect();
                self.held.extend(items.iter().map(|item| (*item, key)));
                Answer::Items(items)
            }
            Op::GetIdle(key) => {
                self.use_handle(key);
                self.hold(key, 1, false)
            }
            Op::Spawn(key, count) => {
                self.use_handle(key);
                let mut live = Vec::new();
                for _ in 0..count {
                    if live.len() == 2 {
                        self.release(live.remove(0));
                    }
                    live.push(self.take_by_handle(key));
                }
                live.into_iter().for_each(|item| _ = self.release(item));
                Answer::Nothing
            }
            Op::Recycle(key) => {
                self.answer(Op::GetOrCreate(key, None));
                self.recover_held(Way::Release, self.held.len() - 1);
                Answer::Nothing
            }
            Op::Private(_) => {
                let item = self.factory().unwrap();
                self.call(Callback::Destroy, item);
                self.destroyed += 1;
                Answer::Nothing
            }
            Op::PlanPool(key, goal) => {
                if goal > 0 {
                    self.use_handle(key)
                } else {
                    self.have_handle(key)
                }
                self.answer(Op::Plan(key, goal))
            }
            Op::SetMaxSize(key, size) => {
                self.have_handle(key);
                self.handles.get_mut(&key).unwrap().1.max_size = size;
                self.use_handle(key);
                Answer::Nothing
            }
            Op::ClearPool(key) => {
                self.have_handle(key);
                let is_open = self.keys_of(key.sign).contains(&key);
                if is_open {
                    self.lane(key).kept = 0;
                }
                Answer::Count(if is_open { self.evict(key, ..) } else { 0 })
            }
            Op::ResetStats(sign) => {
                self.early_misses.retain(|key| key.sign != sign);
                for key in self.keys_of(sign) {
                    let (peak, lane) = (self.in_use(key), self.lane(key));
                    let Lane { idle, settings, unused, kept, .. } = std::mem::take(lane);
                    *lane = Lane { idle, settings, unused, kept, peak, ..Lane::default() };
                }
                Answer::Nothing
            }
            Op::TrimUnused(sign) => {
                let keys = self.keys_of(sign);
                let trim = |key| {
                    let lane = self.lane(key);
                    let spare =
                        lane.idle.len().saturating_sub(lane.settings.1.initial_size.max(lane.kept));
                    let count = spare.min(lane.unused);
                    lane.unused = lane.idle.len() - count;
                    (key, count)
                };
                let counts: Vec<_> = keys.into_iter().map(trim).collect();
                Answer::Count(counts.into_iter().map(|(key, count)| self.evict(key, ..count)).sum())
            }
            Op::New(key) => {
                let item = self.new_item();
                self.held.push((item, key));
                Answer::Nothing
            }
            Op::CancelledTimer(_) => Answer::Nothing,
            Op::Recover(..) | Op::Drop(_) | Op::RecoverBorrowed(_) if self.held.is_empty() => {
                Answer::Nothing
            }
            Op::RecoverBorrowed(at) => self.recover_borrowed(at),
            Op::Recover(way, _, at) => self.recover_held(way, at),
            Op::RecoverMany(key) => {
                let fits = |(_, other): &(usize, Key)| Key { sign: key.sign, ..*other } == key;
                let batch: Vec<_>;
                (batch, self.held) = self.held.iter().copied().partition(fits);
                if !batch.is_empty() {
                    self.use_handle(key);
                }
                let outcomes = batch.into_iter().map(|(item, _)| self.recover_strictly(key, item));
                let kept = outcomes.filter(|outcome| *outcome == Recovered::Kept).count();
                self.held.sort_by_key(|(item, _)| *item);
                Answer::Count(kept)
            }
            Op::RecoverStaleLease(..) if self.stale_leases.is_empty() => Answer::Nothing,
            Op::RecoverStaleLease(sign, at) => {
                if self.knows(sign) {
                    self.lane(Key { sign, ..self.stale_leases[at % self.stale_leases.len()] })
                        .ignored += 1;
                }
                Answer::Outcome(Recovered::Ignored)
            }
            Op::Drop(at) => {
                let (item, _) = self.held.remove(at % self.held.len());
                self.drop_item(item);
                Answer::Nothing
            }
            Op::Prewarm(key, goal, _) => Answer::Count(self.prewarm(key, goal)),
            Op::Plan(key, goal) | Op::KeptPlan(key, goal) => {
                if goal > 0 || self.keys_of(key.sign).contains(&key) {
                    self.lane(key).count_as_needed(goal);
                    self.lane(key).kept = if matches!(op, Op::KeptPlan(..)) { goal } else { 0 };
                }
                self.prewarm(key, goal);
                Answer::Count(goal)
            }
            Op::Configure(key, settings) => {
                self.configure(key, settings);
                Answer::Nothing
            }
            Op::Retain(key) => {
                let mut refused = Vec::new();
                for (other, lane) in self
                    .lanes
                    .iter_mut()
                    .filter(|(other, _)| Key { shared: key.shared, ..*other } == key)
                {
                    refused.extend(
                        lane.idle.iter().filter(|item| *item % 2 == 0).map(|item| (*other, *item)),
                    );
                    lane.unused =
                        lane.idle[..lane.unused].iter().filter(|item| *item % 2 == 1).count();
                    lane.idle.retain(|item| item % 2 == 1);
                }
                refused.iter().for_each(|&(key, item)| self.destroy(key, item));
                Answer::Count(refused.len())
            }
            Op::ForEach(key) => {
                let idle =
                    |shared| self.lanes.iter().filter(move |lane| lane.0 == Key { shared, ..key });
                Answer::Items(
                    idle(false).chain(idle(true)).flat_map(|lane| lane.1.idle.clone()).collect(),
                )
            }
            Op::Truncate(sign, len, _) => Answer::Count(self.truncate(sign, len)),
            Op::Remove(sign) => Answer::Count(self.remove(sign)),
        }
    }

    pub fn apply(&mut self, op: Op) -> Seen {
        (self.trap, self.panicked) = (op.trap(), false);
        let answer = self.answer(op);
        for key in std::mem::take(&mut self.early_misses) {
            if self.knows(key.sign) {
                self.lane(key).misses += 1
            } else {
                self.early_misses.push(key)
            }
        }
        let any_idle =
            |sign| self.lanes.iter().any(|it| it.0.sign == sign && !it.1.idle.is_empty());
        let mut counts = [[0; 9]; SIGNS];
        for (key, lane) in &self.lanes {
            let own = [
                lane.idle.len(),
                self.in_use(*key),
                lane.peak,
                lane.hits,
                lane.misses,
                lane.discarded,
                lane.dropped,
                lane.ignored,
                if lane.idle.is_empty() && any_idle(key.sign) { lane.misses } else { 0 },
            ];
            counts[key.sign].iter_mut().zip(own).for_each(|(sum, count)| *sum += count);
        }
        self.calls.sort();
        Seen {
            answer: if self.panicked { Answer::Panicked } else { answer },
            calls: std::mem::take(&mut self.calls),
            counts,
            created: self.created,
            destroyed: self.destroyed,
        }
    }
}
