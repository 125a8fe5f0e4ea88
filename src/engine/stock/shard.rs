//! One thread's stack of idle items, and the credit that lets it work without the others.
//!
//! A stock has two records: the most items in use, and the fewest idle. Its distance from each is
//! *credit*, and its distance from its cap is *room*. Both are spread over the shards. A shard spends
//! its own, then borrows from another, and has the whole stock locked only when none has any. A
//! shared counter in place of this made hand-offs six times slower, and a first wave five times.

use super::stack::Stack;

/// The mark for the most items in use.
pub const PEAK: usize = 0;
/// The mark for the fewest idle items since the last trim.
pub const FEWEST: usize = 1;

/// A lender that is left with none must borrow in turn, so those that have this much come first.
pub const SPARE: usize = 2;

/// What a thread is about to do with its shelf.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Pop an item, or know that there is none.
    Pop,
    /// Count a new item as in use.
    Admit,
    /// Put or add an item, or know that the stock is full.
    Put,
    /// Stop counting an item in use.
    Depart,
    /// As `Put`, and know how many items are idle.
    Fill,
}

/// What a shard may do without asking the others.
#[derive(Clone, Copy, Default)]
pub struct Rights {
    /// For each mark: to lower it, since no other shard has credit for it.
    pub record: [bool; 2],
    /// To call it a miss when empty, since no other shard has items.
    pub miss: bool,
    /// The shard may gain credit, which it does by taking an item in or by counting one out.
    pub gain: bool,
    /// It has all the credit and room. Other shards lend only if this is false.
    pub alone: bool,
}

impl Rights {
    pub const SHARING: Self = Self { record: [false; 2], miss: false, gain: true, alone: false };

    pub fn is_sharing(self) -> bool {
        self.gain && !self.alone
    }
}

pub struct Shard<P, T> {
    pub items: Stack<T>,
    /// Heights of the stack, never above its top. What lies above a mark is credit: that many pops
    /// cannot set a record.
    pub marks: [isize; 2],
    /// This shard's part of the stock's cap, never below its top.
    pub cap: usize,
    /// A pop sets no record while the stack is higher than this. If it is too high, `may_pop` lowers it.
    pub floor: usize,
    /// A put is allowed while the stack is lower than this. If it is too low, `may_put` raises it.
    /// So it also tells how high the stack has been since it was last lowered.
    pub ceiling: usize,
    /// Pops since they were last collected.
    pub hits: u64,
    pub rights: Rights,
    pub plate: P,
}

impl<P, T> Shard<P, T> {
    pub fn new(plate: P, rights: Rights) -> Self {
        Self {
            items: Stack::new(),
            marks: [0; 2],
            cap: 0,
            floor: 0,
            ceiling: 0,
            hits: 0,
            rights,
            plate,
        }
    }

    #[inline]
    pub fn top(&self) -> isize {
        self.items.len() as isize
    }

    #[inline]
    pub fn room(&self) -> usize {
        self.cap - self.items.len()
    }

    #[inline]
    pub fn credit(&self, mark: usize) -> usize {
        (self.top() - self.marks[mark]) as usize
    }

    #[inline]
    fn may_pass(&self, mark: usize) -> bool {
        self.rights.record[mark] || self.credit(mark) > 0
    }

    #[inline]
    pub fn allows(&self, need: Need) -> bool {
        match need {
            Need::Pop if self.items.is_empty() => self.rights.miss,
            Need::Pop => self.may_pass(PEAK) && self.may_pass(FEWEST),
            Need::Admit => self.may_pass(PEAK),
            Need::Put => self.rights.gain && (self.rights.alone || self.room() > 0),
            Need::Depart => self.rights.gain,
            Need::Fill => self.rights.alone,
        }
    }

    /// Makes way for a pop at the floor, if the shard may do that. It is a first wave's path.
    #[cold]
    pub fn may_pop(&mut self) -> bool {
        let is_allowed = self.allows(Need::Pop);
        if is_allowed {
            self.marks = self.marks.map(|mark| mark.min(self.top() - 1));
            self.floor = self.items.len() - 1;
        }
        is_allowed
    }

    /// Makes way for a put at the ceiling, if the shard may do that.
    #[cold]
    pub fn may_put(&mut self) -> bool {
        let is_allowed = self.rights.gain && self.room() > 0;
        if is_allowed {
            self.ceiling = self.items.len() + 1;
        }
        is_allowed
    }

    /// Moves the mark for the peak, as a change to the stock's total must.
    #[inline]
    pub fn move_peak_mark(&mut self, by: isize) {
        self.marks[PEAK] += by;
        self.floor = self.floor.max(self.marks[PEAK].max(0) as usize);
    }

    /// Brings the floor and the ceiling in line with the marks, the cap and the rights.
    pub fn refresh(&mut self) {
        self.floor = self.marks[PEAK].max(self.marks[FEWEST]).max(0) as usize;
        self.ceiling = if self.rights.gain { self.ceiling.min(self.cap) } else { 0 };
    }

    /// Takes about half of each thing that it lacks for `need` from a lender that has at least
    /// `least` of it, and tells whether it got any. The stock's sums stay as they are.
    pub fn borrow_from(&mut self, lender: &mut Self, need: Need, least: usize) -> bool {
        let before = (self.items.len(), self.marks, self.cap);
        if need == Need::Pop && self.items.is_empty() && lender.items.len() >= least {
            self.steal_from(lender);
        }
        let marks: &[usize] = match need {
            Need::Pop => &[PEAK, FEWEST],
            Need::Admit => &[PEAK],
            Need::Put | Need::Depart | Need::Fill => &[],
        };
        for &mark in marks {
            let credit = lender.credit(mark);
            if self.credit(mark) == 0 && credit >= least {
                // Credit beyond its items is of little use to the lender.
                let moved = (credit - lender.items.len().min(credit / 2)) as isize;
                self.marks[mark] -= moved;
                lender.marks[mark] += moved;
            }
        }
        if need == Need::Put && self.room() == 0 && lender.room() >= least {
            let moved = lender.room().div_ceil(2);
            self.cap += moved;
            lender.cap -= moved;
        }
        self.refresh();
        lender.refresh();
        before != (self.items.len(), self.marks, self.cap)
    }

    /// Moves the older half of `victim`'s items to this empty shard. It takes the whole stack instead
    /// if the victim's thread only loads or recovers, which makes a hand-off a tenth faster, or if
    /// that spares a warm shard an allocation.
    fn steal_from(&mut self, victim: &mut Self) {
        let half = victim.items.len().div_ceil(2);
        let capacity = self.items.capacity();
        if victim.hits > 0 && (capacity >= half || capacity == 0) {
            self.items.take_from(&mut victim.items, half);
        } else {
            std::mem::swap(&mut self.items, &mut victim.items);
        }
        let moved = self.items.len();
        self.marks = self.marks.map(|mark| mark + moved as isize);
        victim.marks = victim.marks.map(|mark| mark - moved as isize);
        self.cap += moved;
        victim.cap -= moved;
    }
}
