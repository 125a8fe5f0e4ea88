//! One thread's stack of idle items, and the credit that lets it work without the others.
//!
//! A stock has two records: the most items in use, and the fewest idle. Its distance from each is
//! *credit*, and its distance from its cap is *room*. Both are spread over the shards. A shard spends
//! its own, then borrows from another, and has the whole stock locked only when none has any. A
//! shared counter in place of this made hand-offs six times slower, and a first wave five times.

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
    /// To stop counting an item in use, which gains credit.
    pub depart: bool,
    /// To take an item in, which gains credit too.
    pub put: bool,
    /// It has all the credit and room. Other shards lend only if this is false.
    pub alone: bool,
}

impl Rights {
    pub fn is_sharing(self) -> bool {
        self.depart && !self.alone
    }
}

pub struct Shard<P, T> {
    pub items: Vec<T>,
    /// Heights of the stack, never above its top. What lies above a mark is credit: that many pops
    /// cannot set a record.
    pub marks: [isize; 2],
    /// This shard's part of the stock's cap, never below its top.
    pub cap: usize,
    /// Pops since they were last collected.
    pub hits: u64,
    pub rights: Rights,
    pub plate: P,
}

impl<P, T> Shard<P, T> {
    pub fn new(plate: P, rights: Rights) -> Self {
        Self { items: Vec::new(), marks: [0; 2], cap: 0, hits: 0, rights, plate }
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
            Need::Put => self.rights.put && (self.rights.alone || self.room() > 0),
            Need::Depart => self.rights.depart,
            Need::Fill => self.rights.put && self.rights.alone,
        }
    }

    /// Makes way for a pop that sets a record, if the shard may do that. It is a first wave's path.
    #[cold]
    pub fn set_record(&mut self) -> bool {
        let is_allowed = !self.items.is_empty() && self.allows(Need::Pop);
        if is_allowed {
            self.marks = self.marks.map(|mark| mark.min(self.top() - 1));
        }
        is_allowed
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
        before != (self.items.len(), self.marks, self.cap)
    }

    /// Moves the older half of `victim`'s items to this empty shard. It takes the whole stack instead
    /// if the victim's thread only loads or recovers, which makes a hand-off a tenth faster, or if
    /// that spares a warm shard an allocation.
    fn steal_from(&mut self, victim: &mut Self) {
        let half = victim.items.len().div_ceil(2);
        let capacity = self.items.capacity();
        if victim.hits > 0 && (capacity >= half || capacity == 0) {
            self.items.extend(victim.items.drain(..half));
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
