//! Exactness over threads, and thread exit.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Barrier, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use laya_pool::*;

use crate::support::*;

#[test]
fn items_recovered_by_living_threads_are_taken_counted_and_cleared_by_another() {
    let (sign, meet) = (sign(), Barrier::new(THREADS + 1));
    thread::scope(|scope| {
        scope.spawn(|| {
            on_all_threads(|| {
                (0..3).for_each(|_| _ = recover(&sign, Box::new(0_u8)));
                meet.wait();
                meet.wait();
            })
        });
        meet.wait();
        let idle = stats(&sign).idle;
        let taken: Vec<_> = (0..2 * THREADS).filter_map(|_| get_item::<u8>(&sign)).collect();
        let cleared = clear_by_sign(&sign);
        meet.wait();
        assert_eq!((idle, taken.len(), cleared), (3 * THREADS, 2 * THREADS, THREADS));
    });
}

#[test]
fn items_outlive_the_threads_that_recovered_them() {
    let sign = sign();
    on_all_threads(|| recover(&sign, Box::new(0_u8)));
    assert_eq!(std::iter::from_fn(|| get_item::<u8>(&sign)).count(), THREADS);
}

#[test]
fn a_take_never_misses_while_there_is_an_item_for_each_thread() {
    let sign = sign();
    prewarm(&sign, THREADS, || 0_u8);
    on_all_threads(|| (0..2_000).for_each(|_| _ = recover(&sign, get_item::<u8>(&sign).unwrap())));
    assert_eq!((stats(&sign).hits, counts(&sign)), (2_000 * THREADS as u64, (THREADS, 0)));
}

#[test]
fn the_cap_and_the_peak_are_exact_over_threads() {
    let (pool, meet) = (Pool::builder(sign(), || 0).max_size(7).build(), Barrier::new(THREADS));
    let kept = on_all_threads(|| {
        let items = [(); 5].map(|()| pool.get());
        meet.wait();
        items
            .map(|item| pool.recover(item))
            .iter()
            .filter(|outcome| **outcome == Recovered::Kept)
            .count()
    });
    assert_eq!(
        (kept.iter().sum::<usize>(), pool.stats().idle, pool.stats().peak_in_use),
        (7, 7, 5 * THREADS)
    );
}

#[test]
fn threads_that_take_turns_do_not_add_up_their_peaks() {
    let (pool, turn) = (Pool::builder(sign(), || 0).initial_size(50).build(), Mutex::new(()));
    on_all_threads(|| {
        for _ in 0..20 {
            let _turn = turn.lock().unwrap();
            [(); 3].map(|()| pool.get()).into_iter().for_each(|item| _ = pool.recover(item));
        }
    });
    assert_eq!((pool.stats().peak_in_use, pool.stats().misses), (3, 0));
}

#[test]
fn what_was_dealt_to_another_thread_is_not_used_twice() {
    let (pool, meet) = (Pool::builder(sign(), || 0).initial_size(20).build(), Barrier::new(2));
    let hold = |count: usize, meanwhile: &dyn Fn()| {
        let items: Vec<_> = (0..count).map(|_| pool.get()).collect();
        meanwhile();
        items.into_iter().for_each(|item| _ = pool.recover(item));
    };
    let let_the_other_go = || (0..2).for_each(|_| _ = meet.wait());
    thread::scope(|scope| {
        scope.spawn(|| {
            pool.prewarm(40);
            let_the_other_go();
            hold(1, &let_the_other_go);
        });
        meet.wait();
        hold(4, &|| ());
        let_the_other_go();
        hold(4, &|| ());
        meet.wait();
    });
    assert_eq!(pool.stats().peak_in_use, 5);
}

#[test]
fn a_thread_that_joins_gets_nothing_that_another_keeps() {
    let pool = Pool::builder(sign(), || 0).build();
    let hold = |count: usize| {
        let items: Vec<_> = (0..count).map(|_| pool.get()).collect();
        items.into_iter().for_each(|item| _ = pool.recover(item));
    };
    hold(4);
    thread::scope(|scope| _ = scope.spawn(|| (pool.prewarm(40), hold(5))));
    assert_eq!(pool.stats().peak_in_use, 5);
}

#[test]
fn refusing_items_on_another_thread_leaves_an_earlier_peak_alone() {
    let sign = sign();
    let plain = Pool::builder(&sign, || 0).build();
    let mut items = Vec::new();
    plain.get_many(3, &mut items);
    plain.recover_many(&mut items);
    Pool::builder(&sign, || 0).keep_if(|_| false).build();
    thread::scope(|scope| _ = scope.spawn(|| assert!(get_item::<i32>(&sign).is_none())));
    assert_eq!((stats(&sign).discarded, stats(&sign).peak_in_use), (3, 3));
}

#[test]
fn threads_that_prewarm_together_reach_the_goal_exactly() {
    let sign = sign();
    let added = on_all_threads(|| prewarm(&sign, 100, || 0));
    assert_eq!((added.iter().sum::<usize>(), counts(&sign)), (100, (100, 0)));
}

#[test]
fn a_prewarm_counts_what_other_threads_add_meanwhile() {
    let sign = sign();
    let added = prewarm(&sign, 6, || _ = elsewhere(|| recover(&sign, Box::new(()))));
    assert_eq!((added, counts(&sign)), (3, (6, 0)));
}

#[test]
fn a_trim_spares_the_items_in_use_whichever_thread_has_them() {
    let (sign, meet) = (sign(), Barrier::new(2));
    let view = get_pool_by_sign(&sign);
    thread::scope(|scope| {
        scope.spawn(|| (view.push(Box::new("busy")), meet.wait(), meet.wait()));
        meet.wait();
        view.push(Box::new("unused"));
        meet.wait();
    });
    view.trim_unused();
    let needed = elsewhere(|| {
        let item = get_item::<&str>(&sign).unwrap();
        (*item, Pooled::release(item)).0
    });
    assert_eq!((view.trim_unused(), *get_item::<&str>(&sign).unwrap()), (1, needed));
}

#[test]
fn a_first_wave_that_threads_take_in_turns_sets_each_record_once() {
    let sign = sign();
    prewarm(&sign, 100, || 0_u8);
    get_pool_by_sign(&sign).trim_unused();
    let take = || get_item::<u8>(&sign).unwrap();
    let mut held: Vec<_> = (0..10).flat_map(|_| [take(), elsewhere(take)]).collect();
    held.drain(..5).for_each(|item| _ = recover(&sign, item));
    held.extend((0..2).flat_map(|_| [elsewhere(take), take()]));
    assert_eq!((stats(&sign).peak_in_use, get_pool_by_sign(&sign).trim_unused()), (20, 80));
}

#[test]
fn prewarming_ends_while_another_thread_takes() {
    let (sign, done, calls) = (sign(), AtomicBool::new(false), Counter::default());
    thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::SeqCst) {
                drop(get_item::<usize>(&sign));
            }
        });
        prewarm(&sign, 1_000, || calls.bump());
        done.store(true, Ordering::SeqCst);
    });
    assert_eq!(calls.get(), 1_000);
}

#[test]
fn new_settings_bind_a_thread_that_used_the_old_ones() {
    let (sign, calls, meet) = (sign(), Counter::default(), Barrier::new(2));
    thread::scope(|scope| {
        scope.spawn(|| {
            for _ in 0..2 {
                recover(&sign, get_item_by_class::<u8>(&sign));
                meet.wait();
                meet.wait();
            }
        });
        meet.wait();
        Pool::builder(&sign, || 0_u8).on_take(calls.hook()).on_recover(calls.hook()).build();
        (0..3).for_each(|_| _ = meet.wait());
    });
    // The item that was idle got the recover hook at the build.
    assert_eq!(calls.get(), 3);
}

#[test]
fn a_slow_destructor_blocks_nobody() {
    let sign = sign();
    let ((entered, has_entered), (resume, resumed)) = (mpsc::channel(), mpsc::channel());
    let resumed = Mutex::new(resumed);
    let slow = OnDrop::new(move || {
        entered.send(()).unwrap();
        resumed.lock().unwrap().recv().unwrap()
    });
    recover(&sign, Box::new(slow));
    thread::scope(|scope| {
        scope.spawn(|| clear_by_sign(&sign));
        has_entered.recv().unwrap();
        let outcome = recover(&sign, get_item_by_create_fn(&sign, || OnDrop::new(|| ())));
        resume.send(()).unwrap();
        assert_eq!(outcome, Recovered::Kept);
    });
}

#[test]
fn shared_items_and_their_settings_belong_to_their_thread() {
    let (sign, drops, destroyed) = (sign(), Counter::default(), Counter::default());
    let tokens = drops.clone();
    shared::Pool::builder(&sign, move || Shared::new(tokens.token()))
        .max_size(1)
        .initial_size(1)
        .build();
    on_all_threads(|| {
        assert_eq!((counts(&sign), remove_by_sign(&sign)), ((0, 0), 0));
        shared::Pool::builder(&sign, || Shared::new(OnDrop::new(|| ())))
            .on_destroy(destroyed.hook())
            .build();
        assert_eq!(shared::prewarm(&sign, 2, || Shared::new(drops.token())), 2);
        shared::recover_after(&sign, Shared::new(drops.token()), Duration::MAX);
    });
    assert_eq!((counts(&sign), drops.get(), destroyed.get()), ((1, 0), 3 * THREADS, 3 * THREADS));
}

#[test]
fn calls_from_a_thread_locals_destructor_work_or_drop_the_item() {
    thread_local!(static LAST_WORDS: RefCell<Option<OnDrop>> = const { RefCell::new(None) });
    // The order of first use decides whether the crate's own thread-locals are gone by then.
    for pool_is_used_first in [false, true] {
        let (sign, drops, takes) = (sign(), Counter::default(), Counter::default());
        let (own, tokens, hooks) = (sign.clone(), drops.clone(), takes.clone());
        let use_the_pool = move || {
            recover(&own, get_item_by_class::<u8>(&own));
            let tokens = tokens.clone();
            let pool = shared::Pool::builder(&own, move || Shared::new(tokens.token()))
                .on_take(hooks.hook())
                .build();
            let mut items = Vec::new();
            pool.get_many(2, &mut items);
            shared::recover_after(&own, &items[0], Duration::ZERO);
            shared::tick(Duration::ZERO);
            pool.recover_many(&mut items);
            pool.recover(pool.get());
            report();
        };
        let life = thread::spawn(move || {
            if !pool_is_used_first {
                LAST_WORDS.take();
            }
            use_the_pool();
            LAST_WORDS.set(Some(OnDrop::new(use_the_pool)));
        });
        life.join().unwrap();
        assert_eq!((counts(&sign), stats(&sign).hits, takes.get()), ((1, 0), 1, 6));
        assert!([2, 5].contains(&drops.get()));
    }
}

#[test]
fn destructors_that_panic_or_use_the_pool_as_their_thread_exits_do_not_abort() {
    let (sign, drops) = (sign(), Counter::default());
    on_all_threads(|| {
        let troublesome = || {
            let (own, drops) = (sign.clone(), drops.clone());
            Shared::new(OnDrop::new(move || {
                recover(&own, Shared::new(drops.token()));
                fail("at exit")
            }))
        };
        shared::recover_after(&sign, troublesome(), Duration::MAX);
        shared::prewarm(&sign, 2, troublesome);
    });
    assert_eq!(drops.get(), 3 * THREADS);
}

/// Threads take turns, so the outcome is certain, but each has a seat of its own.
#[test]
fn counts_records_and_trims_are_exact_whichever_thread_acts() {
    #[derive(Default)]
    struct Expected {
        held: Vec<Pooled<u8>>,
        idle: usize,
        peak: usize,
        unused: usize,
    }
    const CAP: usize = 12;
    let act = |pool: &Pool<u8>, it: &mut Expected, deed: u8| {
        match deed {
            0..40 => {
                it.held.push(pool.get());
                it.idle = it.idle.saturating_sub(1);
            }
            40..80 if it.held.is_empty() => {}
            40..75 => {
                assert_eq!(pool.recover(it.held.pop().unwrap()) == Recovered::Kept, it.idle < CAP);
                it.idle = CAP.min(it.idle + 1);
            }
            75..80 => drop(it.held.pop()),
            80..85 => it.idle += usize::from(pool.recover(Box::new(0)) == Recovered::Kept),
            85..88 => {
                it.unused = it.unused.min(it.idle.saturating_sub(8));
                it.idle += pool.prewarm(8);
            }
            88..90 => it.idle -= get_pool_by_sign(pool.sign()).truncate(5),
            90..93 => {
                assert_eq!(get_pool_by_sign(pool.sign()).trim_unused(), it.unused);
                it.idle -= it.unused;
                it.unused = it.idle;
            }
            93..95 => {
                get_pool_by_sign(pool.sign()).reset_stats();
                it.peak = 0;
            }
            _ => assert!(get_item::<u16>(pool.sign()).is_none()),
        }
        (it.peak, it.unused) = (it.peak.max(it.held.len()), it.unused.min(it.idle));
        let (stats, len) = (pool.stats(), get_pool_by_sign(pool.sign()).len());
        assert_eq!(
            (stats.idle, len, stats.in_use, stats.peak_in_use),
            (it.idle, it.idle, it.held.len(), it.peak)
        );
    };
    for threads in [2, 3, THREADS] {
        let pool = Pool::builder(sign(), || 0).max_size(CAP).build();
        let (expected, mut rng) = (Mutex::default(), fastrand::Rng::with_seed(threads as u64));
        thread::scope(|scope| {
            let hire = |_| {
                let ((order, orders), (done, is_done)) =
                    (mpsc::channel::<Vec<u8>>(), mpsc::channel());
                let (pool, expected) = (&pool, &expected);
                scope.spawn(move || {
                    for deeds in orders {
                        deeds
                            .into_iter()
                            .for_each(|deed| act(pool, &mut expected.lock().unwrap(), deed));
                        done.send(()).unwrap();
                    }
                });
                (order, is_done)
            };
            let workers: Vec<_> = (0..threads).map(hire).collect();
            for _ in 0..3_000 {
                let (order, is_done) = &workers[rng.usize(..threads)];
                order.send((0..rng.usize(1..12)).map(|_| rng.u8(..100)).collect()).unwrap();
                is_done.recv().unwrap();
            }
        });
    }
}

#[test]
fn a_small_stack_is_enough_for_a_pool_and_a_hooked_round_trip() {
    let job = || {
        let owned =
            Pool::builder(sign(), || 0).on_take(|n| *n += 1).on_recover(|n| *n += 1).build();
        let shared =
            shared::Pool::builder(sign(), || Shared::new(0)).on_recover(|n| *n += 1).build();
        (owned.recover(owned.get()), shared.recover(shared.get()))
    };
    let outcomes = thread::Builder::new().stack_size(64 << 10).spawn(job).unwrap().join().unwrap();
    assert_eq!(outcomes, (Recovered::Kept, Recovered::Kept));
}
