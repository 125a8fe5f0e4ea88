//! What all threads know of one recycled type: the bytes that it holds, against its bound.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use crate::engine::life::class_names;
use crate::engine::tools::{ItemType, Mutex, global, notice};

/// A type holds at most this many bytes that a plain value would not.
pub const BOUND: usize = 32 << 20;
/// A value of at most this many heap bytes is small, and any take may get it.
pub const SMALL: usize = 4 << 10;

/// Small values are all of one size. Each larger size starts at a power of two of bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Size(u32);

impl Size {
    pub const SMALL: Self = Self(0);

    /// It is `None` for a value that could never be kept.
    #[inline]
    pub fn of(bytes: usize) -> Option<Self> {
        match bytes {
            ..=SMALL => Some(Self::SMALL),
            BOUND.. => None,
            _ => Some(Self(1 + bytes.ilog2() - SMALL.ilog2())),
        }
    }

    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of sizes. It guards no data, so a thread that sees it late only recycles a little less.
#[derive(Default)]
pub struct Sizes(AtomicU32);

impl Sizes {
    #[inline]
    pub fn has(&self, size: Size) -> bool {
        self.0.load(Relaxed) & 1 << size.0 != 0
    }

    pub fn has_other_than(&self, size: Size) -> bool {
        self.0.load(Relaxed) & !(1 << size.0) != 0
    }

    /// It writes only if it must, since every thread reads the set.
    #[inline]
    pub fn add(&self, size: Size) {
        if !self.has(size) {
            self.0.fetch_or(1 << size.0, Relaxed);
        }
    }

    pub fn remove(&self, size: Size) {
        self.0.fetch_and(!(1 << size.0), Relaxed);
    }

    fn clear(&self) {
        self.0.store(0, Relaxed);
    }

    pub fn remove_all_but(&self, size: Size) {
        self.0.fetch_and(1 << size.0, Relaxed);
    }
}

#[repr(C, align(128))]
pub struct Account {
    /// The storage that is idle, lent to takes which did not ask for it, or promised to a thread.
    pub bytes: AtomicUsize,
    /// It keeps `bytes`, which changes often, off the cache lines that every drop reads.
    _gap: [u8; 128],
    class: ItemType,
    /// It rises whenever the threads must empty their lists, and look at the class's pool again.
    pub version: AtomicUsize,
    /// The sizes that a take has asked for since then. No other size is worth keeping.
    pub wanted: Sizes,
    /// The sizes of which a batch may be waiting.
    pub waiting: Sizes,
    /// Hands the calling thread's lists over to the pool.
    hand_over: fn(),
}

global! { static ACCOUNTS: Mutex<Vec<&'static Account>> = Mutex::new(Vec::new()); }

impl Account {
    /// Finds a type's account, or opens it for good.
    #[cold]
    pub fn of(class: ItemType, hand_over: fn()) -> &'static Self {
        notice::listen(&(outdate_lists as notice::Listener));
        let mut accounts = ACCOUNTS.lock();
        if let Some(account) = accounts.iter().find(|account| account.class.id() == class.id()) {
            return account;
        }
        let (bytes, version, wanted, waiting) = Default::default();
        let account = Box::leak(Box::new(Self {
            bytes,
            _gap: [0; 128],
            class,
            version,
            wanted,
            waiting,
            hand_over,
        }));
        accounts.push(account);
        account
    }
}

/// The calling thread's values go to the pool, where the clear or trim that follows finds them. Other
/// threads free theirs at their next use.
fn outdate_lists(sign: Option<&str>) {
    for index in 0.. {
        let Some(account) = ACCOUNTS.lock().get(index).copied() else { break };
        if sign.is_none_or(|sign| class_names::with_sign(account.class, |own| own == sign)) {
            account.version.fetch_add(1, Relaxed);
            account.wanted.clear();
            (account.hand_over)();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_above_the_small_one_ends_before_a_power_of_two() {
        let index = |bytes| Size::of(bytes).map(Size::index);
        let bytes = [SMALL, SMALL + 1, 2 * SMALL - 1, 2 * SMALL, BOUND - 1, BOUND];
        assert_eq!(bytes.map(index), [Some(0), Some(1), Some(1), Some(2), Some(13), None]);
    }

    #[test]
    fn a_set_has_the_sizes_that_were_added_and_not_removed() {
        let (set, all) = (Sizes::default(), [1, 2, 3].map(Size::at));
        all.into_iter().for_each(|size| set.add(size));
        set.remove(all[1]);
        assert_eq!(all.map(|size| set.has(size)), [true, false, true]);
        set.remove_all_but(all[2]);
        assert_eq!(all.map(|size| set.has(size)), [false, false, true]);
        assert_eq!(all.map(|size| set.has_other_than(size)), [true, true, false]);
    }
}
