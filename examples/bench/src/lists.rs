//! One face for a vector of each contender.

use std::ops::Deref;
use std::sync::LazyLock;

use allocator_api2::vec::Vec as VecIn;
use laya_pool::recycle::Recycled;
use poolshark::global::{GPooled, Pool as SharkPool};
use poolshark::local::LPooled;

use crate::frames::Mi;

const POOL_SIZE: usize = 1_024;
/// The most elements that any workload asks for.
pub const LARGEST: usize = 1 << 20;

/// A growing list. Text is a list of bytes for every contender, since a `String` takes no allocator.
pub trait List<T> {
    fn new() -> Self;
    fn take(capacity: usize) -> Self;
    fn add(&mut self, items: &[T]);
    fn items(&self) -> &[T];
}

macro_rules! list {
    ($list:ty, $new:expr) => {
        list!($list, $new, |capacity| {
            let mut list = <Self as List<T>>::new();
            list.reserve(capacity);
            list
        });
    };
    ($list:ty, $new:expr, $take:expr) => {
        list!(@of u8, $list, $new, $take);
        list!(@of u64, $list, $new, $take);
    };
    (@of $element:ty, $list:ty, $new:expr, $take:expr) => {
        const _: () = {
            type T = $element;
            impl List<T> for $list {
                #[inline]
                fn new() -> Self {
                    $new
                }

                #[inline]
                fn take(capacity: usize) -> Self {
                    let take: fn(usize) -> Self = $take;
                    take(capacity)
                }

                #[inline]
                fn add(&mut self, items: &[T]) {
                    self.extend_from_slice(items);
                }

                #[inline]
                fn items(&self) -> &[T] {
                    self
                }
            }
        };
    };
}

pub struct Clearing;

impl<T> opool::PoolAllocator<Vec<T>> for Clearing {
    fn allocate(&self) -> Vec<T> {
        Vec::new()
    }

    fn reset(&self, list: &mut Vec<T>) {
        list.clear();
    }
}

pub type Opool<T> = opool::RefGuard<'static, Clearing, Vec<T>>;

pub struct Mimalloc<T>(VecIn<T, Mi>);

impl<T: Copy> Mimalloc<T> {
    /// It copies in one go, as std's vector does. `VecIn` would go element by element.
    #[inline]
    fn extend_from_slice(&mut self, items: &[T]) {
        self.0.reserve(items.len());
        let len = self.0.len();
        // SAFETY: there is room for the items, and the length grows only by those that are written.
        unsafe {
            self.0.as_mut_ptr().add(len).copy_from_nonoverlapping(items.as_ptr(), items.len());
            self.0.set_len(len + items.len());
        }
    }
}

impl<T> Deref for Mimalloc<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

list!(Vec<T>, Vec::new(), Vec::with_capacity);
list!(Mimalloc<T>, Mimalloc(VecIn::new_in(Mi)), |capacity| Mimalloc(VecIn::with_capacity_in(
    capacity, Mi
)));
list!(Recycled<Vec<T>>, Recycled::new(), Recycled::with_capacity);
list!(LPooled<Vec<T>>, LPooled::take());
list!(GPooled<Vec<T>>, {
    static POOL: LazyLock<SharkPool<Vec<T>>> = LazyLock::new(|| SharkPool::new(POOL_SIZE, LARGEST));
    POOL.take()
});
list!(Opool<T>, {
    static POOL: LazyLock<opool::Pool<Clearing, Vec<T>>> =
        LazyLock::new(|| opool::Pool::new(POOL_SIZE, Clearing));
    POOL.get()
});
