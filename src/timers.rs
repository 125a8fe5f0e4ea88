//! Timers on the game's clock, for delayed recovers and delayed despawns alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use slab::Slab;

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
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Alarm {
    deadline: u128,
    serial: u64,
    slot: usize,
}

pub struct Timers<P> {
    /// In nanoseconds, so that `Duration::MAX` can be added billions of times.
    now: u128,
    next_serial: u64,
    /// Cancelled alarms stay until they surface or outnumber the others.
    alarms: BinaryHeap<Reverse<Alarm>>,
    /// Each pending timer's payload, with the serial of its alarm.
    pending: Slab<(u64, P)>,
}

impl<P> Timers<P> {
    pub const fn new() -> Self {
        Self { now: 0, next_serial: 0, alarms: BinaryHeap::new(), pending: Slab::new() }
    }

    pub fn set(&mut self, delay: Duration, payload: P) -> TimerId {
        let serial = self.next_serial;
        self.next_serial += 1;
        let slot = self.pending.insert((serial, payload));
        let deadline = self.now.saturating_add(delay.as_nanos());
        self.alarms.push(Reverse(Alarm { deadline, serial, slot }));
        TimerId(slot)
    }

    /// Takes amortised constant time.
    pub fn cancel(&mut self, id: TimerId) -> P {
        let (_, payload) = self.pending.remove(id.0);
        if self.alarms.len() > 2 * self.pending.len() {
            self.alarms.retain(|Reverse(alarm)| alarm.is_pending(&self.pending));
        }
        self.shrink();
        payload
    }

    /// Gives storage back after a peak.
    fn shrink(&mut self) {
        if is_bloated(self.alarms.len(), self.alarms.capacity()) {
            self.alarms.shrink_to_fit();
        }
        // A slab keeps the slots below its last timer, so it is tried only at each halving.
        let len = self.pending.len();
        if is_bloated(len, self.pending.capacity()) && len.count_ones() <= 1 {
            self.pending.shrink_to_fit();
        }
    }

    pub fn advance(&mut self, dt: Duration) -> Tick {
        self.now = self.now.saturating_add(dt.as_nanos());
        Tick(self.next_serial)
    }

    /// Removes the earliest timer that is due. One at a time, so that firing it can cancel others.
    pub fn pop_due(&mut self, tick: Tick) -> Option<P> {
        loop {
            let Reverse(next) = self.alarms.peek()?;
            if next.deadline > self.now || next.serial >= tick.0 {
                return None;
            }
            let Reverse(alarm) = self.alarms.pop()?;
            if alarm.is_pending(&self.pending) {
                let (_, payload) = self.pending.remove(alarm.slot);
                self.shrink();
                return Some(payload);
            }
        }
    }

    pub fn drain(&mut self) -> impl Iterator<Item = P> {
        self.alarms.clear();
        self.pending.drain().map(|(_, payload)| payload)
    }
}

impl Alarm {
    fn is_pending<P>(&self, pending: &Slab<(u64, P)>) -> bool {
        pending.get(self.slot).is_some_and(|(serial, _)| *serial == self.serial)
    }
}
