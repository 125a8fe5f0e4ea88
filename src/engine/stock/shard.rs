//! A shard is one thread's stack of idle items, with the credit and room that let it work without
//! the others. The stock's own page explains those words.

use super::stack::Stack;

/// This is the index of the mark for the most items in use.
pub const PEAK: usize = 0;
/// This is the index of the mark for the fewest idle items since the last trim.
pub const FEWEST: usize = 1;

/// A lender that gives away its last unit must soon borrow in turn. So the shards that have at
/// least this much are asked first.
pub const SPARE: usize = 2;

/// A need says what a thread is about to do with its shelf.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// It will pop an item, or must know that the stock has none.
    Pop,
    /// It will count a new item as in use.
    Admit,
    /// It will put or add an item, or must know that the stock is full.
    Put,
    /// It will stop counting an item as in use.
    Depart,
    /// It will add an item, and must know how many are idle in the whole stock.
    Fill,
}

/// The rights say what a shard may do without asking the others.
#[derive(Clone, Copy, Default)]
pub struct Rights {
    /// For each of the two records, this says that the shard may set a new one, since no other
    /// shard has credit for it.
    pub record: [bool; 2],
    /// The shard may report a miss when it is empty, since no other shard has items.
    pub miss: bool,
    /// The shard may gain credit, which it does by taking an item in or by counting one out.
    pub gain: bool,
    /// The shard has all of the stock's credit and room, and the other shards have no rights.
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
    /// Each record has a mark, which is a number of items and is never more than the stack has. The
    /// items above a mark are the shard's credit: popping them cannot set that record. A mark is
    /// negative when the shard has more credit than items.
    pub marks: [isize; 2],
    /// This is the shard's part of the stock's cap. It is never less than the items that the shard
    /// has.
    pub cap: usize,
    /// While the stack has more items than this, a pop sets no record and needs no other check.
    /// Where the floor is needlessly high, `may_pop` lowers it.
    pub floor: usize,
    /// While the stack has fewer items than this, a put needs no other check. `may_put` raises the
    /// ceiling one item at a time, so it also tells how high the stack has been since the ceiling
    /// was last lowered.
    pub ceiling: usize,
    /// This counts the pops since they were last collected.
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

    /// Lowers the floor and the marks for one more pop, if the shard has the right to. Each take of
    /// a first wave comes through here.
    #[cold]
    pub fn may_pop(&mut self) -> bool {
        let is_allowed = self.allows(Need::Pop);
        if is_allowed {
            self.marks = self.marks.map(|mark| mark.min(self.top() - 1));
            self.floor = self.items.len() - 1;
        }
        is_allowed
    }

    /// Raises the ceiling for one more put, if the shard has the right and the room.
    #[cold]
    pub fn may_put(&mut self) -> bool {
        let is_allowed = self.rights.gain && self.room() > 0;
        if is_allowed {
            self.ceiling = self.items.len() + 1;
        }
        is_allowed
    }

    /// Moves the mark for the peak. The number in use is the total less the idle items, so the mark
    /// must follow each change to the total.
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

    /// Borrows what this shard lacks for `need`, and tells whether it got anything. It takes about
    /// half of each thing of which the lender has at least `least`. The sums over the stock stay as
    /// they are.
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
