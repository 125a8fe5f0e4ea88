//! One bound for each type holds over all signs, sizes and threads. Only a number of the user's lifts it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Barrier, mpsc};
use std::thread;

use laya_pool::recycle::Recycled;
use laya_pool::{Pool, clear_all, prewarm, reset_stats, trim_to_bytes};

use crate::BOUND;
use crate::counting::*;
use crate::support::panic_of;
use crate::turns::alone;

type Bytes = Recycled<Vec<u8>>;

const MB: usize = 1 << 20;
/// What a thread keeps at hand.
const OWN_LISTS: isize = 256 << 10;

fn class() -> &'static str {
    laya_pool::register_class::<Vec<u8>>("bytes");
    "bytes"
}

/// Drops 100 values of 1 MB together, and returns the bytes that stay.
fn burst(take: impl Fn(usize) -> Bytes) -> isize {
    let large = |at| {
        let mut value = take(at);
        value.reserve_exact(MB);
        value
    };
    growth(|| drop((0..100).map(large).collect::<Vec<_>>()))
}

#[test]
fn storage_that_small_values_got_without_asking_counts_towards_the_bound() {
    let _alone = alone();
    let takes: [fn() -> Recycled<String>; 2] = [Recycled::new, || Recycled::take("text")];
    for take in takes {
        let mut names = Vec::with_capacity(30_000);
        let kept = growth(|| {
            for _ in 0..30_000 {
                take().reserve_exact(3_000);
                names.push(take());
            }
        });
        let boxes = (30_000 * size_of::<String>()) as isize;
        assert!((BOUND / 2..BOUND + boxes + NOISE).contains(&kept), "{kept}");
        drop(names);
        clear_all();
        assert_free_once_warm(|| take().push('a'));
    }
}

#[test]
fn a_pre_warm_a_hook_or_many_signs_lift_the_bound_only_by_their_number() {
    let set_ups: [(fn(), isize); 4] = [
        (|| _ = prewarm(class(), 1, Vec::<u8>::new), 1),
        (|| _ = prewarm(class(), 20, Vec::<u8>::new), 20),
        (|| _ = Pool::builder(class(), Vec::<u8>::new).on_recover(|_| ()).build(), 0),
        (|| _ = Pool::builder(class(), Vec::<u8>::new).max_size(60).build(), 29),
    ];
    for (set_up, more) in set_ups {
        let _alone = alone();
        set_up();
        assert_eq!(burst(|_| Bytes::with_capacity(MB)) / MB as isize, 31 + more);
    }
    let _alone = alone();
    assert_eq!(burst(|at| Bytes::take(format!("sign {}", at % 20))) / MB as isize, 31);
}

#[test]
fn workers_that_only_drop_stay_within_the_bound_and_a_trim_leaves_only_their_own_lists() {
    let (_alone, meet) = (alone(), &Barrier::new(8));
    thread::scope(|scope| {
        let hire = |_| {
            let (inbox, values) = mpsc::channel::<Vec<Bytes>>();
            let work = move || values.into_iter().map(drop).for_each(|()| _ = meet.wait());
            (inbox, scope.spawn(work))
        };
        let (workers, threads): (Vec<_>, Vec<_>) = (0..7).map(hire).unzip();
        let round = |count: usize| {
            let work = || (0..count).map(|_| Bytes::with_capacity(4_000)).collect::<Vec<_>>();
            let all: Vec<_> = workers.iter().map(|_| work()).collect();
            workers.iter().zip(all).for_each(|(inbox, work)| inbox.send(work).unwrap());
            meet.wait();
        };
        let kept = growth(|| round(4_000));
        let trimmed = kept + growth(|| _ = trim_to_bytes(0));
        let at_next_use = trimmed + growth(|| round(1));
        drop(workers);
        threads.into_iter().for_each(|thread| thread.join().unwrap());
        assert!((BOUND / 2..BOUND + NOISE).contains(&kept), "{kept}");
        assert!(trimmed < 7 * OWN_LISTS + NOISE, "{trimmed}");
        assert!(at_next_use < 2 * NOISE, "{at_next_use}");
    });
}

#[test]
fn a_thread_that_ends_hands_its_values_over() {
    let _alone = alone();
    let storage = thread::spawn(|| Bytes::with_capacity(100).as_ptr().addr()).join().unwrap();
    let taken = Bytes::new();
    assert_eq!((taken.as_ptr().addr(), taken.capacity()), (storage, 100));
}

#[test]
fn a_reset_of_the_counts_in_every_frame_does_not_stop_recycling() {
    let _alone = alone();
    assert_free_once_warm(|| {
        let mut out = [Bytes::with_capacity(9), Bytes::with_capacity(MB), Bytes::take("named")];
        out[2].push(1);
        reset_stats();
    });
}

#[test]
fn the_settings_of_the_class_apply_to_a_value_of_any_size_and_age() {
    static RECOVERED: AtomicUsize = AtomicUsize::new(0);
    let _alone = alone();
    let early = [Bytes::with_capacity(9), Bytes::with_capacity(MB), vec![0; MB].into()];
    let builder = Pool::builder(class(), Vec::<u8>::new).max_size(2);
    let pool = builder.on_recover(|_| _ = RECOVERED.fetch_add(1, Relaxed)).build();
    drop((early, Bytes::with_capacity(5_000)));
    assert_eq!((RECOVERED.load(Relaxed), pool.stats().idle, pool.stats().discarded), (4, 2, 2));
}

#[test]
fn a_size_near_the_largest_gives_the_plain_types_result() {
    let _alone = alone();
    for size in [usize::MAX, usize::MAX - 9, isize::MAX as usize + 1] {
        assert_eq!(Recycled::<Vec<()>>::with_capacity(size).capacity(), usize::MAX);
        assert_eq!(
            panic_of(|| Bytes::with_capacity(size)),
            panic_of(|| Vec::<u8>::with_capacity(size))
        );
    }
}

#[test]
fn a_value_that_claims_any_weight_is_freed() {
    #[derive(Default)]
    struct Huge(usize);
    impl laya_pool::recycle::Reset for Huge {
        fn reset(&mut self) {}
        fn heap_bytes(&self) -> usize {
            self.0
        }
    }
    let _alone = alone();
    for take in [|| Recycled::<Huge>::with_capacity(usize::MAX), || Recycled::take("huge")] {
        [take(), take()].iter_mut().for_each(|value| value.0 = usize::MAX);
        assert_eq!(take().0, 0);
    }
}

#[test]
fn storage_that_was_lent_and_then_freed_no_longer_counts() {
    let _alone = alone();
    for _ in 0..12_000 {
        drop(Bytes::with_capacity(4_000));
        Bytes::new().shrink_to_fit();
    }
    assert_eq!(burst(|_| Bytes::with_capacity(MB)) / MB as isize, 31);
}

#[test]
fn a_value_s_own_size_counts_too() {
    struct Block(#[expect(dead_code, reason = "it takes up room")] [u8; 8 << 10]);
    impl Default for Block {
        fn default() -> Self {
            Self([0; 8 << 10])
        }
    }
    impl laya_pool::recycle::Reset for Block {
        fn reset(&mut self) {}
        fn heap_bytes(&self) -> usize {
            0
        }
    }
    let _alone = alone();
    let take = |_| Recycled::<Block>::take("blocks");
    let kept = growth(|| drop((0..5_000).map(take).collect::<Vec<_>>()));
    assert!((BOUND / 2..BOUND + NOISE).contains(&kept), "{kept}");
}

#[test]
fn values_that_were_pre_warmed_are_handed_out_past_the_bound_and_never_count() {
    let _alone = alone();
    prewarm("asked", 1, || Vec::<u8>::with_capacity(40 * MB));
    let asked = Bytes::take("asked");
    assert_free_once_warm(|| Bytes::take("other").push(1));
    drop(asked);

    // A plain recover does not look at the bound.
    (0..40).for_each(|_| _ = laya_pool::recover("full", Box::new(Vec::<u8>::with_capacity(MB))));
    let taken = ["full", "full", "asked"].map(Bytes::take);
    assert_eq!(taken.each_ref().map(|it| it.capacity()), [MB, 0, 40 * MB]);
}

#[test]
fn a_value_over_the_bound_gets_the_destroy_hook_even_if_that_drops_another() {
    static DESTROYED: AtomicUsize = AtomicUsize::new(0);
    let _alone = alone();
    let drop_one = || Bytes::take("huge").reserve(40 * MB);
    let hook = move |_: &mut Vec<u8>| {
        assert_eq!(DESTROYED.fetch_add(1, Relaxed), 0);
        drop_one();
    };
    let builder = || Pool::builder("huge", Vec::<u8>::new);
    builder().on_destroy(hook).build();
    drop_one();
    assert_eq!(DESTROYED.load(Relaxed), 1);
    // The hook must not run again when the test cleans up.
    builder().on_destroy(|_| ()).build();
}
