//! Every way to get and give back a 64-byte item.

use std::alloc::{GlobalAlloc, Layout, handle_alloc_error};
use std::any::Any;
use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;
use std::sync::Mutex;

use ahash::AHashMap;
use laya_pool::{Pooled, Shared, shared};
use lockfree_object_pool::{
    LinearObjectPool, LinearReusable, SpinLockObjectPool, SpinLockReusable,
};
use mimalloc::MiMalloc;

/// More than any workload has in use, for the peers whose capacity is fixed.
pub const CAPACITY: usize = 8192;

pub struct Item(pub [u64; 8]);

impl Default for Item {
    /// Not zeros, which would turn `Box::new` into a slower call to `calloc`.
    #[inline]
    fn default() -> Self {
        Self([1; 8])
    }
}

/// An item inline or in a box. Peers are timed with both.
pub trait Payload: Default + Send + Sync + 'static {
    fn item(&mut self) -> &mut Item;
}

impl Payload for Item {
    fn item(&mut self) -> &mut Item {
        self
    }
}

#[derive(Default)]
pub struct Boxed(Box<Item>);

impl Payload for Boxed {
    fn item(&mut self) -> &mut Item {
        &mut self.0
    }
}

/// One write, which the optimiser cannot remove along with the allocation.
#[inline(always)]
pub fn touch(item: &mut Item) {
    black_box(item).0[0] = 1;
}

pub trait Contender {
    type Held<'a>
    where
        Self: 'a;

    /// Gets an item and touches it.
    fn take(&self) -> Self::Held<'_>;

    #[inline(always)]
    fn give<'a>(&'a self, held: Self::Held<'a>) {
        drop(held);
    }
}

macro_rules! contender {
    (
        $(<$payload:ident>)? for $type:ty, holds<$life:lifetime> $held:ty,
        take |$this:pat_param| $take:expr, touch |$it:ident| $item:expr
        $(, give |$giver:pat_param, $given:ident| $give:expr)?
    ) => {
        impl $(<$payload: Payload>)? Contender for $type {
            type Held<$life> = $held;

            #[inline(always)]
            #[allow(unused_mut)]
            fn take(&self) -> Self::Held<'_> {
                let $this = self;
                let mut $it = $take;
                touch($item);
                $it
            }

            $(#[inline(always)]
            fn give<'a>(&'a self, $given: Self::Held<'a>) {
                let $giver = self;
                $give;
            })?
        }
    };
}

pub struct BySign;
contender!(for BySign, holds<'a> Pooled<Item>,
    take |_| laya_pool::get_item_by_class::<Item>("Bullet"), touch |it| &mut it,
    give |_, it| laya_pool::recover("Bullet", it));

contender!(for laya_pool::Pool<Item>, holds<'a> Pooled<Item>,
    take |pool| pool.get(), touch |it| &mut it,
    give |pool, it| pool.recover(it));

pub struct SharedBySign;
contender!(for SharedBySign, holds<'a> Shared<Item>,
    take |_| shared::get_item_by_class::<Item>("Node"), touch |it| &mut it.borrow_mut(),
    give |_, it| shared::recover("Node", it));

pub struct BoxNew;
contender!(for BoxNew, holds<'a> Box<Item>, take |_| Box::<Item>::default(), touch |it| &mut it);

pub struct RcNew;
contender!(for RcNew, holds<'a> Rc<RefCell<Item>>,
    take |_| Rc::<RefCell<Item>>::default(), touch |it| &mut it.borrow_mut());

/// The least that any pool can cost.
#[derive(Default)]
#[allow(clippy::vec_box)]
pub struct Floor(RefCell<Vec<Box<Item>>>);
contender!(for Floor, holds<'a> Box<Item>,
    take |floor| floor.0.borrow_mut().pop().unwrap_or_default(), touch |it| &mut it,
    give |floor, it| floor.0.borrow_mut().push(it));

/// The obvious way to pool by sign.
pub struct MutexMap(Mutex<AHashMap<String, Vec<Box<dyn Any + Send>>>>);

impl MutexMap {
    pub fn new() -> Self {
        Self(Mutex::new([("Bullet".into(), Vec::new())].into()))
    }

    #[inline(always)]
    fn with<R>(&self, job: impl FnOnce(&mut Vec<Box<dyn Any + Send>>) -> R) -> R {
        job(self.0.lock().expect("no holder panics").get_mut("Bullet").expect("it is registered"))
    }
}
contender!(for MutexMap, holds<'a> Box<Item>,
    take |map| map.with(Vec::pop).and_then(|any| any.downcast::<Item>().ok()).unwrap_or_default(),
    touch |it| &mut it,
    give |map, it| map.with(|items| items.push(it)));

/// What `Box::new` does when mimalloc is the global allocator, without making it so for the others.
pub struct Mimalloc;
pub struct MiBox(*mut Item);

// SAFETY: a `MiBox` owns its item, and mimalloc can free it on any thread.
unsafe impl Send for MiBox {}

impl Contender for Mimalloc {
    type Held<'a> = MiBox;

    #[inline(always)]
    fn take(&self) -> MiBox {
        let layout = Layout::new::<Item>();
        // SAFETY: the layout is not empty, and the block is checked and written before it is used.
        unsafe {
            let item = MiMalloc.alloc(layout).cast::<Item>();
            if item.is_null() {
                handle_alloc_error(layout);
            }
            item.write(Item::default());
            touch(&mut *item);
            MiBox(item)
        }
    }

    #[inline(always)]
    fn give(&self, held: MiBox) {
        // SAFETY: `take` allocated it with this layout, and a `MiBox` is given back once.
        unsafe { MiMalloc.dealloc(held.0.cast(), Layout::new::<Item>()) }
    }
}

pub struct Make;

impl<P: Payload> opool::PoolAllocator<P> for Make {
    fn allocate(&self) -> P {
        P::default()
    }
}

contender!(<P> for opool::Pool<Make, P>, holds<'a> opool::RefGuard<'a, Make, P>,
    take |pool| pool.get(), touch |it| it.item());
contender!(<P> for opool::LocalPool<Make, P>, holds<'a> opool::RefLocalGuard<'a, Make, P>,
    take |pool| pool.get(), touch |it| it.item());
contender!(<P> for object_pool::Pool<P>, holds<'a> object_pool::Reusable<'a, P>,
    take |pool| pool.pull(P::default), touch |it| it.item());
contender!(<P> for LinearObjectPool<P>, holds<'a> LinearReusable<'a, P>,
    take |pool| pool.pull(), touch |it| it.item());
contender!(<P> for SpinLockObjectPool<P>, holds<'a> SpinLockReusable<'a, P>,
    take |pool| pool.pull(), touch |it| it.item());

/// What poolshark asks of an item. Like the others here, it is not reset.
#[derive(Default)]
pub struct Shark<P>(P);

impl<P: Payload> poolshark::Poolable for Shark<P> {
    fn empty() -> Self {
        Self::default()
    }

    fn reset(&mut self) {}

    fn capacity(&self) -> usize {
        1
    }
}

contender!(<P> for poolshark::global::Pool<Shark<P>>, holds<'a> poolshark::global::GPooled<Shark<P>>,
    take |pool| pool.take(), touch |it| it.0.item());

/// Its thread-local pools are for containers, so the item is a vector of 64 bytes.
pub struct SharkLocal;

impl SharkLocal {
    pub fn new() -> Self {
        poolshark::local::set_size::<Vec<u64>>(CAPACITY, 8);
        Self
    }
}

impl Contender for SharkLocal {
    type Held<'a> = poolshark::local::LPooled<Vec<u64>>;

    #[inline(always)]
    fn take(&self) -> Self::Held<'_> {
        let mut words = Self::Held::take();
        words.reserve_exact(8);
        black_box(&mut *words).push(1);
        words
    }
}

#[derive(Default)]
pub struct Slot<P>(P);

impl<P> sharded_slab::Clear for Slot<P> {
    fn clear(&mut self) {}
}

impl<P: Payload> Contender for sharded_slab::Pool<Slot<P>> {
    type Held<'a> = usize;

    #[inline(always)]
    fn take(&self) -> usize {
        self.create_with(|slot| touch(slot.0.item())).expect("the slab has room")
    }

    #[inline(always)]
    fn give(&self, key: usize) {
        self.clear(key);
    }
}
