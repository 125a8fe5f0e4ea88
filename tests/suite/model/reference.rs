//! What the pools should do, with lists and numbers.

use std::collections::HashMap;

use super::*;

#[derive(Default)]
struct Lane {
    idle: Vec<usize>,
    /// With the time of the `build`.
    settings: (usize, Settings),
    peak: usize,
    hits: usize,
    misses: usize,
    discarded: usize,
    dropped: usize,
    ignored: usize,
    mismatches: usize,
}

#[derive(Default)]
pub struct Model {
    /// In the order of first use.
    lanes: Vec<(Key, Lane)>,
    handles: HashMap<Key, (usize, Settings)>,
    builds: usize,
    held: Vec<(usize, Key)>,
    /// The pool that counts each item in use.
    origins: HashMap<usize, Key>,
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

    fn reuse(&mut self, key: Key) -> Option<usize> {
        while let Some(item) = self.lane(key).idle.pop() {
            if self.keeps(key, item) {
                self.lane(key).hits += 1;
                return Some(item);
            }
            self.discard(key, item);
            if self.panicked {
                return None;
            }
        }
        let others_wait =
            self.lanes.iter().any(|(other, lane)| other.sign == key.sign && !lane.idle.is_empty());
        self.lane(key).misses += 1;
        self.lane(key).mismatches += usize::from(others_wait);
        None
    }

    fn take(&mut self, key: Key, create: bool) -> Option<usize> {
        let item = match self.reuse(key) {
            None if create && !self.panicked => self.factory(),
            reused => reused,
        }?;
        self.origins.insert(item, key);
        self.lane(key).peak = self.in_use(key).max(self.lane(key).peak);
        if !self.hook(key, Callback::Take, item) {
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
        if accepted && self.lane(key).idle.len() < self.cap(key) {
            self.lane(key).idle.push(item);
            return Recovered::Kept;
        }
        self.discard(key, item);
        Recovered::Discarded
    }

    fn release(&mut self, item: usize) -> Recovered {
        let Some(origin) = self.origins.get(&item) else {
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
            Way::Pool(sign) => {
                self.use_handle(under(sign));
                self.recover_strictly(under(sign), item)
            }
            Way::ByClass if !self.origins.contains_key(&item) => {
                self.recover(under(CLASS_SIGN), item)
            }
            Way::Later(sign) if key.shared => self.recover(under(sign), item),
            Way::Release | Way::ByClass | Way::Later(_) => self.release(item),
        };
        self.stale_leases.extend((key.shared && outcome != Recovered::Foreign).then_some(key));
        if matches!(way, Way::Later(_)) { Answer::Nothing } else { Answer::Outcome(outcome) }
    }

    fn prewarm(&mut self, key: Key, goal: usize) -> usize {
        let goal = if goal == 0 { return 0 } else { goal.min(self.cap(key)) };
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
    }

    fn use_handle(&mut self, key: Key) {
        let Some(&settings) = self.handles.get(&key) else {
            return self.configure(key, Settings::default());
        };
        self.lane(key).settings = settings;
        while self.lane(key).idle.len() > self.cap(key) {
            let item = self.lane(key).idle.pop().unwrap();
            self.destroy(key, item);
        }
    }

    fn truncate(&mut self, sign: usize, mut keep: usize) -> usize {
        let mut evicted = Vec::new();
        for shared in [false, true] {
            for (key, lane) in
                self.lanes.iter_mut().filter(|(key, _)| (key.sign, key.shared) == (sign, shared))
            {
                evicted
                    .extend(lane.idle.drain(keep.min(lane.idle.len())..).map(|item| (*key, item)));
                keep -= lane.idle.len();
            }
        }
        evicted.iter().for_each(|&(key, item)| self.destroy(key, item));
        evicted.len()
    }

    fn answer(&mut self, op: Op) -> Answer {
        match op {
            Op::GetItem(key, _) => self.hold(key, usize::from(self.knows(key.sign)), false),
            Op::GetOrCreate(key, _) => self.hold(key, 1, true),
            Op::CreateByClass(key) => self.hold(Key { sign: CLASS_SIGN, ..key }, 1, true),
            Op::PoolGet(key, count) => {
                if count > 0 || !self.handles.contains_key(&key) {
                    self.use_handle(key);
                }
                self.hold(key, count, true)
            }
            Op::Spawn(key) => {
                self.use_handle(key);
                let item = self.take(key, true).unwrap();
                self.release(item);
                Answer::Nothing
            }
            Op::New(key) => {
                let item = self.new_item();
                self.held.push((item, key));
                Answer::Nothing
            }
            Op::Recover(..) | Op::Drop(_) if self.held.is_empty() => Answer::Nothing,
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
            Op::Plan(key, goal) => {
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
                    lane.idle.retain(|item| item % 2 == 1);
                }
                refused.iter().for_each(|&(key, item)| self.destroy(key, item));
                Answer::Count(refused.len())
            }
            Op::Truncate(sign, len, _) => Answer::Count(self.truncate(sign, len)),
            Op::Remove(sign) => {
                let count = self.truncate(sign, 0);
                self.lanes.retain(|(key, _)| key.sign != sign);
                self.origins.retain(|_, key| key.sign != sign);
                Answer::Count(count)
            }
        }
    }

    pub fn apply(&mut self, op: Op) -> Seen {
        (self.trap, self.panicked) = (op.trap(), false);
        let answer = self.answer(op);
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
                lane.mismatches,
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
