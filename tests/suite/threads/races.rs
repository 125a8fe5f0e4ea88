//! Races that need more threads than there are seats, or many tries. Loom has the short ones.

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;

use laya_pool::*;

use crate::support::*;

/// Runs `job` again and again on another thread, for as long as `own` runs.
fn beside<R>(job: impl Fn() + Sync, own: impl FnOnce() -> R) -> R {
    let stop = std::sync::Arc::new(AtomicBool::new(false));
    thread::scope(|scope| {
        scope.spawn(|| {
            while !stop.load(SeqCst) {
                job();
            }
        });
        let stop = stop.clone();
        let _also_in_a_panic = OnDrop::new(move || stop.store(true, SeqCst));
        own()
    })
}

#[test]
fn threads_that_share_a_seat_start_on_fresh_signs_together() {
    #[derive(Default)]
    struct Thing;
    let (class, meet, current) = (sign(), Barrier::new(THREADS), AtomicUsize::new(0));
    let signs: Vec<_> = (0..3_000).map(|_| sign()).collect();
    register_class::<Thing>(&class);
    on_all_threads(|| {
        meet.wait();
        // Whichever threads have a core are at the same sign.
        while let Some((at, sign)) = signs.iter().enumerate().nth(current.load(SeqCst)) {
            recover_by_class(get_item_by_class::<Thing>(sign));
            current.fetch_max(at + usize::from(stats(sign).misses + stats(sign).hits > 3), SeqCst);
            thread::yield_now();
        }
    });
    assert_eq!(stats(&class).total, 0);
    for sign in signs {
        let stats = stats(&sign);
        assert_eq!((stats.idle, stats.in_use), (stats.misses as usize, 0));
        assert!((1..=remove_by_sign(&sign)).contains(&stats.peak_in_use));
    }
}

#[test]
fn a_batch_that_races_with_a_removal_skips_no_take_hook() {
    let pool = Pool::builder(sign(), || false).on_take(|is_ready| *is_ready = true).build();
    let takes = || {
        for _ in 0..20_000 {
            let mut items = Vec::new();
            pool.prewarm(2);
            pool.get_many(2, &mut items);
            assert!(items.iter().all(|is_ready| **is_ready));
        }
    };
    beside(|| _ = remove_by_sign(pool.sign()), takes);
}

#[test]
fn a_read_that_races_with_a_removal_does_not_bring_the_sign_back() {
    let sign = sign();
    let removals = || {
        for _ in 0..20_000 {
            recover(&sign, Box::new(0_u8));
            remove_by_sign(&sign);
            assert!(get_item::<u32>(&sign).is_none());
            assert_eq!(stats(&sign), Stats::default());
        }
    };
    beside(|| drop(get_item::<u16>(&sign)), removals);
}

#[test]
fn an_item_that_is_refused_is_not_kept_however_many_threads_share_the_pool() {
    let pool = laya_pool::Pool::builder(sign(), || true).keep_if(|&is_sound| is_sound).build();
    on_all_threads(|| {
        for is_sound in (0..20_000).map(|trip| trip % 8 != 0) {
            let outcome = pool.recover(pool.get_with(|item| *item = is_sound));
            assert_eq!(outcome == laya_pool::Recovered::Kept, is_sound);
        }
    });
}
