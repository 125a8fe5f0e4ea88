//! One thread's stack of a lane's idle items.

use std::sync::Arc;

use super::credit::{IDLE, PEAK, Rights};
use super::lane::State;
use super::{Hooks, Kind, Name, Step, TypeTag};

/// What a take must call.
#[derive(Clone, Copy)]
enum OnTake {
    Nothing,
    Hook,
    /// `keep_if`, and perhaps a hook.
    Predicate,
}

pub struct Shard<K: Kind> {
    pub items: Vec<K::Item>,
    /// A take needs nothing but a pop while the stack is higher than this.
    floor: usize,
    /// A recover needs nothing but a push while the stack is lower than this.
    limit: usize,
    /// Since this shard's last miss, which moves them to the lane's counts.
    pub hits: u64,
    /// Blank while the lane serves no sign, so that no key matches it.
    pub name: Name,
    pub hooks: Option<Hooks<K>>,
    /// Heights of the stack, never above its top. What lies above a mark is credit: that many takes
    /// cannot set a record. Summed over the shards, the marks are the lane's records.
    pub marks: [isize; 2],
    /// This shard's part of the lane's cap, never below its top.
    pub cap: usize,
    pub rights: Rights,
    on_take: OnTake,
    recovers_are_hooked: bool,
}

impl<K: Kind> Default for Shard<K> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            floor: 0,
            limit: 0,
            hits: 0,
            name: Name::default(),
            hooks: None,
            marks: [0; 2],
            cap: 0,
            rights: Rights::default(),
            on_take: OnTake::Nothing,
            recovers_are_hooked: false,
        }
    }
}

impl<K: Kind> Shard<K> {
    pub fn is_open(&self) -> bool {
        !self.name.is_blank()
    }

    /// Copies the lane's sign, type and hooks. The lane's own hooks outlive the copy that this drops.
    pub fn describe(&mut self, state: &State<K>) {
        let Some(identity) = &state.identity else { return };
        self.name = Name::new(Arc::clone(&identity.name), TypeTag::of(identity.item_type));
        self.hooks = state.settings.hooks.as_ref().map(Hooks::fork);
        self.on_take = match &self.hooks {
            Some(hooks) if hooks.has(Step::Keep) => OnTake::Predicate,
            Some(hooks) if hooks.has(Step::Take) => OnTake::Hook,
            _ => OnTake::Nothing,
        };
        self.recovers_are_hooked = self.hooks.as_ref().is_some_and(Hooks::affect_recovers);
        self.rights = Rights::of_newcomer(state);
        self.refresh();
    }

    #[inline(always)]
    fn takes_are_hooked(&self) -> bool {
        !matches!(self.on_take, OnTake::Nothing)
    }

    /// The hooks, if a take has any to run.
    #[inline(always)]
    pub fn take_hooks(&self) -> Option<&Hooks<K>> {
        if self.takes_are_hooked() { self.hooks.as_ref() } else { None }
    }

    /// The hooks, if a recover has any to run.
    #[inline(always)]
    pub fn recover_hooks(&self) -> Option<&Hooks<K>> {
        if self.recovers_are_hooked { self.hooks.as_ref() } else { None }
    }

    /// The warm take: the top item, unless there is more to do than to pop it.
    #[inline(always)]
    pub fn pop(&mut self, is_ready: impl FnOnce(&K::Item) -> bool) -> Option<K::Item> {
        if K::IS_SHARED {
            let [.., top] = self.items.as_slice() else { return None };
            if !is_ready(top) {
                return None;
            }
        }
        let len = self.items.len();
        if len <= self.floor && (len == 0 || self.takes_are_hooked() || !K::set_record(self)) {
            return None;
        }
        let item = self.items.pop();
        self.hits += 1;
        item
    }

    /// The warm take from a shard with a take hook and no `keep_if`. The caller runs the hook.
    #[inline(always)]
    pub fn pop_hooked(&mut self) -> Option<K::Item> {
        if !matches!(self.on_take, OnTake::Hook) {
            return None;
        }
        let top = self.items.len() as isize;
        let is_record = self.marks[PEAK] == top || self.marks[IDLE] == top;
        if !self.items.last().is_some_and(K::is_ready) || is_record && !K::set_record(self) {
            return None;
        }
        self.hits += 1;
        self.items.pop()
    }

    /// Whether a recover of the lane's own item has no more to do than to push it.
    #[inline(always)]
    pub fn may_push(&self) -> bool {
        self.items.len() < self.limit
    }

    /// How many such recovers it can serve.
    #[inline]
    pub fn pushes_left(&self) -> usize {
        self.limit.saturating_sub(self.items.len())
    }

    /// How many more items fit under this shard's part of the cap.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.cap - self.items.len()
    }

    #[inline(always)]
    pub fn credit(&self, mark: usize) -> usize {
        (self.items.len() as isize - self.marks[mark]) as usize
    }

    /// Takes the newest ready item, and tells whether that set a new peak.
    #[inline]
    pub fn take(&mut self) -> Option<(K::Item, bool)> {
        let at = self.items.iter().rposition(K::is_ready)?;
        let is_peak = self.credit(PEAK) == 0;
        if is_peak || self.credit(IDLE) == 0 {
            self.lower_marks();
        }
        self.hits += 1;
        let item = if K::IS_SHARED { self.items.remove(at) } else { self.items.pop()? };
        Some((item, is_peak))
    }

    /// Makes way for a take, by moving the marks that are at the top one down.
    #[inline]
    pub fn lower_marks(&mut self) {
        let below = self.items.len() - 1;
        for mark in &mut self.marks {
            *mark = (*mark).min(below as isize);
        }
        if !self.takes_are_hooked() {
            self.floor = below;
        }
    }

    /// Adds an idle item that the lane did not count.
    #[inline]
    pub fn stock(&mut self, item: K::Item) {
        self.move_peak_mark(1);
        self.items.push(item);
    }

    /// The peak is the lane's total less these marks, so they move with the total to leave it alone.
    #[inline]
    pub fn move_peak_mark(&mut self, by: isize) {
        self.marks[PEAK] += by;
        // A floor that is too high only sends a take to `set_record`, which lowers it.
        if by > 0 && self.marks[PEAK] > self.floor as isize {
            self.floor = self.marks[PEAK] as usize;
        }
    }

    /// Brings the bounds of the warm paths up to date with the marks, the cap and the rights.
    pub fn refresh(&mut self) {
        let highest = self.marks[PEAK].max(self.marks[IDLE]).max(0) as usize;
        self.floor = if self.takes_are_hooked() { isize::MAX as usize } else { highest };
        self.limit = if self.rights.put && !self.recovers_are_hooked { self.cap } else { 0 };
    }
}
