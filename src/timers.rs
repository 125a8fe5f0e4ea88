//! Timers on the game's clock, for delayed recovers and delayed despawns alike.
//!
//! A heap of deadlines is plain, but each timer passes through all of its levels. So the timers of the
//! next few seconds wait unsorted on a *wheel*, whose *spokes* each stand for a short stretch of time.
//! When the clock reaches a spoke, its timers are sorted into a queue. The heap has the rest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::mem;
use std::time::Duration;

use slab::Slab;

/// A spoke lasts 2^23 ns, which is half a frame at 60 Hz. The wheel then reaches 8.6 s ahead.
const SPOKE_BITS: u32 = 23;
const SPOKES: usize = 1024;
/// With this few timers the heap is as quick, and the wheel is not worth its memory.
const FEW: usize = 32;

/// A timer is due when 2^-20 of its delay is left. A step of 1/60 s is rounded down to whole nanoseconds,
/// and without this, 60 of them would fall short of a second.
const SLACK_BITS: u32 = 20;

/// Storage for fewer entries than this is never given back, so that ordinary waves allocate nothing.
const KEPT_SLOTS: usize = 16 * 1024;

/// Whether a list has so much more storage than it needs that it should give some back.
#[inline]
pub fn is_bloated(len: usize, capacity: usize) -> bool {
    capacity > KEPT_SLOTS && len < capacity / 16
}

/// Names a timer until it fires or is cancelled. Its holder must forget it then.
#[derive(Clone, Copy)]
pub struct TimerId(usize);

/// The timers that one tick may fire: those set before it began.
#[derive(Clone, Copy)]
pub struct Tick(u64);

/// Ordered by deadline, then by the order of setting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Alarm {
    deadline: u128,
    serial: u64,
    slot: usize,
}

struct Timer<P> {
    deadline: u128,
    serial: u64,
    /// The slot of the next timer on the same spoke. A list for each spoke would keep allocating.
    next: Option<usize>,
    /// It is `None` once cancelled. Such timers stay until they are due, or outnumber the others.
    payload: Option<P>,
}

pub struct Timers<P> {
    /// In nanoseconds, so that `Duration::MAX` can be added billions of times.
    now: u128,
    next_serial: u64,
    slots: Slab<Timer<P>>,
    cancelled: usize,
    /// The slot of each spoke's newest timer.
    wheel: Vec<Option<usize>>,
    on_wheel: usize,
    /// The timers of the spokes that the clock has reached, in order.
    queue: VecDeque<Alarm>,
    heap: BinaryHeap<Reverse<Alarm>>,
}

impl<P> Timers<P> {
    pub const fn new() -> Self {
        Self {
            now: 0,
            next_serial: 0,
            slots: Slab::new(),
            cancelled: 0,
            wheel: Vec::new(),
            on_wheel: 0,
            queue: VecDeque::new(),
            heap: BinaryHeap::new(),
        }
    }

    #[inline]
    pub fn set(&mut self, delay: Duration, payload: P) -> TimerId {
        let delay = delay.as_nanos();
        let deadline = self.now.saturating_add(delay - (delay >> SLACK_BITS));
        let (serial, slot, mut next) = (self.next_serial, self.slots.vacant_key(), None);
        self.next_serial += 1;
        let spoke = deadline >> SPOKE_BITS;
        if self.slots.len() >= FEW && (1..SPOKES as u128).contains(&(spoke - self.spoke())) {
            if self.wheel.is_empty() {
                self.wheel = vec![None; SPOKES];
            }
            next = self.wheel[spoke as usize % SPOKES].replace(slot);
            self.on_wheel += 1;
        } else {
            self.heap.push(Reverse(Alarm { deadline, serial, slot }));
        }
        TimerId(self.slots.insert(Timer { deadline, serial, next, payload: Some(payload) }))
    }

    /// The spoke that the clock is in, counted from the start of time.
    fn spoke(&self) -> u128 {
        self.now >> SPOKE_BITS
    }

    /// Takes amortised constant time.
    pub fn cancel(&mut self, id: TimerId) -> Option<P> {
        let payload = self.slots[id.0].payload.take();
        self.cancelled += 1;
        if 2 * self.cancelled > self.slots.len() {
            self.drop_cancelled();
        }
        payload
    }

    /// Moves the other timers to the heap, which can have any.
    #[cold]
    fn drop_cancelled(&mut self) {
        self.unwind(self.spoke(), SPOKES);
        let mut alarms = mem::take(&mut self.heap).into_vec();
        alarms.extend(self.queue.drain(..).map(Reverse));
        alarms.retain(|Reverse(alarm)| {
            let is_pending = self.slots[alarm.slot].payload.is_some();
            if !is_pending {
                self.slots.remove(alarm.slot);
            }
            is_pending
        });
        (self.heap, self.cancelled) = (alarms.into(), 0);
        self.shrink();
    }

    /// Moves the timers of the `count` spokes after `spoke` to the queue.
    fn unwind(&mut self, spoke: u128, count: usize) {
        for step in 1..=count {
            if self.on_wheel == 0 {
                break;
            }
            let mut next = self.wheel[(spoke as usize % SPOKES + step) % SPOKES].take();
            let start = self.queue.len();
            while let Some(slot) = next {
                let Timer { deadline, serial, .. } = self.slots[slot];
                self.queue.push_back(Alarm { deadline, serial, slot });
                next = self.slots[slot].next;
            }
            self.on_wheel -= self.queue.len() - start;
            // In the order of setting, they are often sorted already.
            let alarms = &mut self.queue.make_contiguous()[start..];
            alarms.reverse();
            alarms.sort_unstable();
        }
    }

    /// Gives storage back after a peak.
    fn shrink(&mut self) {
        if is_bloated(self.slots.len(), self.heap.capacity()) {
            self.heap.shrink_to_fit();
        }
        if is_bloated(self.slots.len(), self.queue.capacity()) {
            self.queue.shrink_to_fit();
        }
        // A slab keeps the slots below its last timer, so it is tried only at each halving.
        let len = self.slots.len();
        if is_bloated(len, self.slots.capacity()) && len.count_ones() <= 1 {
            self.slots.shrink_to_fit();
        }
    }

    pub fn advance(&mut self, dt: Duration) -> Tick {
        let before = self.spoke();
        self.now = self.now.saturating_add(dt.as_nanos());
        self.unwind(before, (self.spoke() - before).min(SPOKES as u128) as usize);
        Tick(self.next_serial)
    }

    /// Removes the earliest timer that is due. One at a time, so that firing it can cancel others.
    #[inline]
    pub fn pop_due(&mut self, tick: Tick) -> Option<P> {
        loop {
            let (queued, heaped) = (self.queue.front(), self.heap.peek().map(|it| &it.0));
            let is_queued = heaped.is_none_or(|heaped| queued.is_some_and(|it| it < heaped));
            let next = *if is_queued { queued } else { heaped }?;
            if next.deadline > self.now || next.serial >= tick.0 {
                return None;
            }
            if is_queued {
                _ = self.queue.pop_front()
            } else {
                _ = self.heap.pop()
            }
            let payload = self.slots.remove(next.slot).payload;
            if self.slots.capacity() > KEPT_SLOTS {
                self.shrink();
            }
            if payload.is_some() {
                return payload;
            }
            self.cancelled -= 1;
        }
    }

    pub fn into_payloads(self) -> impl Iterator<Item = P> {
        self.slots.into_iter().filter_map(|(_, timer)| timer.payload)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// The model is a sorted map. The times range from nanoseconds to far past the wheel's reach.
    #[test]
    fn timers_fire_as_a_sorted_list_would() {
        for seed in 0..200 {
            let (mut rng, mut timers) = (fastrand::Rng::with_seed(seed), Timers::new());
            let (mut model, mut now) = (BTreeMap::<(u64, u32), _>::new(), 0);
            let (delay_bits, step_bits) = (rng.u32(20..38), rng.u32(20..36));
            for number in 0..3_000 {
                match rng.u32(..20) {
                    0 => {
                        let dt = rng.u64(..1 << step_bits);
                        let tick = timers.advance(Duration::from_nanos(dt));
                        now += dt;
                        let later = model.split_off(&(now + 1, 0));
                        let due = mem::replace(&mut model, later).into_keys().map(|it| it.1);
                        assert!(std::iter::from_fn(|| timers.pop_due(tick)).eq(due), "seed {seed}");
                    }
                    odds if odds < seed as u32 % 11 && !model.is_empty() => {
                        let key = *model.keys().nth(rng.usize(..model.len())).unwrap();
                        assert_eq!(timers.cancel(model.remove(&key).unwrap()), Some(key.1));
                    }
                    _ => {
                        let delay = rng.u64(..64) << (delay_bits - 6);
                        let id = timers.set(Duration::from_nanos(delay), number);
                        model.insert((now + delay - (delay >> 20), number), id);
                    }
                }
            }
            assert_eq!(timers.into_payloads().count(), model.len());
        }
    }
}
