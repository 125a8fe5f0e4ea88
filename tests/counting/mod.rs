//! An allocator that counts, for the test programs that measure memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

struct Counting;

static BYTES: AtomicIsize = AtomicIsize::new(0);
thread_local!(static ALLOCATED: Cell<Allocated> = const { Cell::new(Allocated { times: 0, bytes: 0 }) });

#[derive(Clone, Copy)]
pub struct Allocated {
    pub times: usize,
    pub bytes: u64,
}

// SAFETY: every call goes to the system allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Allocated { times, bytes } = ALLOCATED.get();
        ALLOCATED.set(Allocated { times: times + 1, bytes: bytes + layout.size() as u64 });
        BYTES.fetch_add(layout.size() as isize, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size() as isize, Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// What the test harness may allocate meanwhile, on its own threads.
pub const NOISE: isize = 64 << 10;

/// How many more bytes the process has after `job`.
pub fn growth(job: impl FnOnce()) -> isize {
    let before = BYTES.load(Relaxed);
    job();
    BYTES.load(Relaxed) - before
}

/// What this thread allocates during `job`, whether or not it frees that again.
pub fn allocated(job: impl FnOnce()) -> Allocated {
    let before = ALLOCATED.get();
    job();
    let after = ALLOCATED.get();
    Allocated { times: after.times - before.times, bytes: after.bytes - before.bytes }
}

#[track_caller]
pub fn assert_free_once_warm<R>(mut job: impl FnMut() -> R) {
    let cold = allocated(|| (0..10).for_each(|_| _ = job()));
    assert!(cold.times > 0, "the counter should see the first items being made");
    assert_eq!(allocated(|| (0..200).for_each(|_| _ = job())).times, 0);
}
