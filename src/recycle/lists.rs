//! A thread's own short lists of idle values, by type and size.
//!
//! A warm take and drop touch nothing else, since the thread has claimed a little of the type's bound in
//! advance. No user code runs while the lists are borrowed.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::account::{Account, BOUND, Size};
use super::batches::{Batches, Idle};
use crate::engine::life::{Evicted, class_names, registry};
use crate::engine::tools::{ItemType, Share, TypeTag, per_thread};
use crate::item::cast;
use crate::panics::Panics;

/// A thread keeps at most this many bytes of a type.
const MOST_BYTES: usize = 256 << 10;
/// It claims this much more of the bound than it needs, so that it seldom has to ask.
const STEP: usize = 64 << 10;
/// A type's tag picks one of so many rows, which most types then have to themselves.
const ROWS: usize = 32;

type Row = Vec<(TypeTag, Box<dyn Any>)>;

per_thread! { static TYPES: RefCell<[Row; ROWS]> = RefCell::new([const { Vec::new() }; ROWS]); }

pub struct Lists<T: Send + 'static> {
    small: Vec<Idle<T>>,
    /// One for each further size.
    large: Vec<Vec<Idle<T>>>,
    /// What all of those cost.
    cost: usize,
    /// The thread's claim on the bound, which is at least the cost.
    share: Share,
    /// The account's version when the lists were made.
    version: usize,
    /// Whether the class's pool was pre-warmed or built at that time. The lists then stay empty.
    is_tended: bool,
    batches: Batches<T>,
}

/// Runs `job` on the calling thread's lists of `T`, if it has any.
#[inline(always)]
pub fn with_lists<T: Send + 'static, R>(job: impl FnOnce(&mut Lists<T>) -> R) -> Option<R> {
    let tag = ItemType::of::<T>().tag();
    let find = move |types: &RefCell<[Row; ROWS]>| {
        let mut types = types.try_borrow_mut().ok()?;
        let (_, lists) =
            types[tag.bits() as usize % ROWS].iter_mut().find(|(own, _)| *own == tag)?;
        cast::to_mut(&mut **lists).map(job)
    };
    TYPES.try_with(find).ok()?
}

pub fn account<T: Send + 'static>() -> &'static Account {
    with_lists(|lists: &mut Lists<T>| lists.batches.account).unwrap_or_else(|| {
        // The lists also keep the account at hand.
        renew::<T>();
        Account::of(ItemType::of::<T>(), hand_over::<T>)
    })
}

fn hand_over<T: Send + 'static>() {
    if with_lists(Lists::<T>::hand_over).is_some() {
        renew::<T>();
    }
}

/// Brings the thread's lists of `T` up to date, and tells whether the class's pool serves its values.
#[inline]
pub fn is_tended<T: Send + 'static>() -> bool {
    let known = with_lists(|lists: &mut Lists<T>| lists.is_current().then_some(lists.is_tended));
    known.flatten().unwrap_or_else(renew::<T>)
}

/// Gives the thread new lists, and frees the values in its old ones.
#[cold]
fn renew<T: Send + 'static>() -> bool {
    let class = ItemType::of::<T>();
    let account = Account::of(class, hand_over::<T>);
    // It is read first, so that any change from here on outdates the new lists too.
    let version = account.version.load(Relaxed);
    let (sign, mut is_tended) =
        (class_names::with_sign(class, |sign| Arc::<str>::from(sign)), false);
    registry::each_pool(Some(&sign), |pool| {
        is_tended |=
            !pool.is_shared() && pool.label().tag == class.tag() && pool.books().is_tended();
    });
    let (batches, mut evicted) =
        (Batches { account, sign, value: PhantomData }, Evicted::default());
    if is_tended {
        batches.evict_all(&mut evicted);
    }
    let (small, large, share) = (Vec::new(), Vec::new(), Share::of(&account.bytes));
    let lists = Lists::<T> { small, large, cost: 0, share, version, is_tended, batches };
    let old = TYPES.try_with(|types| {
        let row = &mut types.borrow_mut()[class.tag().bits() as usize % ROWS];
        let old = row.iter().position(|(tag, _)| *tag == class.tag()).map(|at| row.swap_remove(at));
        row.push((class.tag(), cast::erase_local(Box::new(lists))));
        old
    });
    drop(old);
    evicted.finish();
    is_tended
}

impl<T: Send + 'static> Lists<T> {
    #[inline]
    fn is_current(&self) -> bool {
        self.version == self.batches.account.version.load(Relaxed)
    }

    #[inline]
    fn list(&mut self, size: Size) -> &mut Vec<Idle<T>> {
        let Some(index) = size.index().checked_sub(1) else { return &mut self.small };
        if self.large.len() <= index {
            self.large.resize_with(index + 1, Vec::new);
        }
        &mut self.large[index]
    }

    /// The take's shortcut. It gives the newest small value, if that has the bytes that are `asked`.
    #[inline]
    pub fn pop_small(&mut self, asked: usize) -> Option<(T, usize)> {
        if !self.is_current() {
            return None;
        }
        let idle = self.small.pop_if(|idle| idle.bytes >= asked)?;
        Some(self.lend(idle, asked))
    }

    pub fn pop(&mut self, asked: usize) -> Option<(T, usize)> {
        let size = Size::of(asked)?;
        let idle = self.list(size).pop().or_else(|| self.fetch(size))?;
        let lent = self.lend(idle, asked);
        self.tidy();
        Some(lent)
    }

    /// Returns a value with the bytes that it has beyond those asked for. They stay in the account
    /// until the value is dropped.
    #[inline]
    fn lend(&mut self, Idle { value, bytes }: Idle<T>, asked: usize) -> (T, usize) {
        let lent = bytes.saturating_sub(asked);
        self.cost -= bytes + Idle::<T>::OVERHEAD;
        self.share.pass_on(lent);
        (value, lent)
    }

    /// Tells whether the lists are up to date, and the class is theirs to serve.
    #[inline]
    pub fn are_in_charge(&self) -> bool {
        self.is_current() && !self.is_tended
    }

    /// The drop's shortcut. It keeps the small value that `take` gives, if the thread's claim and its
    /// list have room for that.
    #[inline]
    pub fn push_small(&mut self, bytes: usize, lent: usize, take: impl FnOnce() -> T) -> bool {
        let (cost, claim) = (self.cost + bytes + Idle::<T>::OVERHEAD, self.share.bytes() + lent);
        let has_room =
            cost <= claim && claim <= MOST_BYTES && self.small.len() != self.small.capacity();
        if has_room {
            self.small.push(Idle { value: take(), bytes });
            self.share.receive(lent);
            self.cost = cost;
        }
        has_room
    }

    fn fetch(&mut self, size: Size) -> Option<Idle<T>> {
        self.batches.account.wanted.add(size);
        if !self.batches.account.waiting.has(size) {
            return None;
        }
        let mut list = std::mem::take(self.list(size));
        self.batches.take(size, &mut list);
        self.cost += Idle::cost_of(&list);
        self.share.set(self.cost);
        *self.list(size) = list;
        self.list(size).pop()
    }

    /// Tells whether a value of `size` is worth keeping. One small value is, to answer the first take.
    #[inline]
    pub fn wants(&self, size: Size) -> bool {
        self.batches.account.wanted.has(size) || size == Size::SMALL && self.small.is_empty()
    }

    /// Keeps an empty value, or hands it back if the type is at its bound.
    pub fn push(&mut self, size: Size, idle: Idle<T>, evicted: &mut Evicted) -> Option<Idle<T>> {
        let cost = self.cost + idle.bytes + Idle::<T>::OVERHEAD;
        if cost > self.share.bytes() && !self.claim(cost, size, evicted) {
            return Some(idle);
        }
        self.list(size).push(idle);
        self.cost = cost;
        self.tidy();
        None
    }

    /// Raises the thread's claim to at least `cost`, if it fits once other sizes have made way.
    #[cold]
    fn claim(&mut self, cost: usize, size: Size, evicted: &mut Evicted) -> bool {
        let account = self.batches.account;
        let sum = account.bytes.load(Relaxed).saturating_add(cost - self.share.bytes());
        if sum > BOUND && account.waiting.has_other_than(size) {
            self.batches.evict_for(size, sum - BOUND, evicted);
        }
        self.share.try_set(cost + STEP, BOUND) || self.share.try_set(cost, BOUND)
    }

    /// Keeps the thread's values, and its claim on the bound, within their limits.
    fn tidy(&mut self) {
        if self.share.bytes() > MOST_BYTES {
            self.shed();
        }
    }

    /// The older half of a list goes, so that the next few takes or drops need not go to the pool.
    #[cold]
    fn shed(&mut self) {
        while self.cost + STEP > MOST_BYTES {
            let sizes = (0..=self.large.len()).map(Size::at);
            let Some(size) = sizes.max_by_key(|&size| Idle::cost_of(self.list(size))) else {
                break;
            };
            let half = self.list(size).len().div_ceil(2);
            self.move_to_pool(size, half);
        }
        self.share.set(self.share.bytes().min(self.cost + STEP));
    }

    fn move_to_pool(&mut self, size: Size, count: usize) {
        let mut list = std::mem::take(self.list(size));
        self.cost -= Idle::cost_of(&list[..count]);
        self.batches.put(size, list.drain(..count));
        *self.list(size) = list;
    }

    fn hand_over(&mut self) {
        for size in (0..=self.large.len()).map(Size::at) {
            if let count @ 1.. = self.list(size).len() {
                self.move_to_pool(size, count);
            }
        }
    }
}

impl<T: Send + 'static> Drop for Lists<T> {
    fn drop(&mut self) {
        if self.is_current() {
            self.hand_over();
        }
        // A panic that left a thread-local's destructor would abort the process, so none is resumed.
        let mut panics = Panics::default();
        let lists = std::iter::once(&mut self.small).chain(&mut self.large);
        lists.flat_map(|list| list.drain(..)).for_each(|idle| panics.drop(idle));
    }
}
