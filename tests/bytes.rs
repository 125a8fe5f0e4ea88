//! Weights and `trim_to_bytes`. That reaches every sign, so these tests take turns in a process of
//! their own.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use laya_pool::*;

const OWN: usize = size_of::<Vec<u8>>();

fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    signs().iter().for_each(|sign| _ = remove_by_sign(sign));
    turn
}

/// An owned and a shared pool, each with buffers of these capacities, oldest first.
fn fill(capacities: &[usize]) {
    Pool::builder("owned", Vec::<u8>::new).weigh(Vec::capacity).build();
    shared::Pool::builder("shared", Shared::<Vec<u8>>::default).weigh(Vec::capacity).build();
    for &capacity in capacities {
        recover("owned", Box::new(Vec::<u8>::with_capacity(capacity)));
        recover("shared", Shared::new(Vec::<u8>::with_capacity(capacity)));
    }
}

fn capacities() -> [Vec<usize>; 2] {
    ["owned", "shared"].map(|sign| {
        let mut all = Vec::new();
        get_pool_by_sign(sign).for_each(|buffer: &mut Vec<u8>| all.push(buffer.capacity()));
        all
    })
}

fn idle_bytes() -> usize {
    report().signs.iter().map(|row| row.idle_bytes).sum()
}

#[test]
fn the_report_weighs_without_changing_counts_order_or_what_a_trim_takes() {
    let _alone = alone();
    prewarm("plain", 3, || 0_u64);
    assert!(idle_bytes() == 24 && !report().to_string().contains("bytes"));
    let sizes: Vec<_> = (1..=20).collect();
    fill(&sizes);
    trim_unused();
    recover_if(&mut (0..5).map(|_| get_item::<Vec<u8>>("owned").unwrap()).rev().collect(), |_| {
        false
    });
    let before = (stats("owned"), stats("shared"), capacities());
    assert_eq!(idle_bytes(), 24 + 35 * OWN + 120 + 210);
    assert!(report().to_string().contains("idle bytes"));
    assert_eq!((stats("owned"), stats("shared"), capacities()), before);
    assert_eq!(trim_unused(), 3 + 15 + 20);
}

#[test]
fn weigh_is_not_asked_by_takes_or_recovers_and_leaves_most_of_the_pool_to_others() {
    static FEWEST: AtomicUsize = AtomicUsize::new(usize::MAX);
    let _alone = alone();
    let weigh = |_: &u8| FEWEST.fetch_min(stats("owned").idle, Relaxed).min(1);
    let pool = Pool::builder("owned", || 0).weigh(weigh).initial_size(80).build();
    pool.recover(pool.get());
    assert_eq!(FEWEST.load(Relaxed), usize::MAX);
    assert_eq!((idle_bytes(), FEWEST.load(Relaxed)), (160, 70));
}

#[test]
fn a_stray_buffer_is_named_and_is_all_that_a_trim_destroys() {
    let _alone = alone();
    let heavy = || report().remarks.iter().filter(|it| it.kind == RemarkKind::Heavy).count();
    fill(&[100_000; 9]);
    assert_eq!(heavy(), 0);
    fill(&[64 << 20, 100_000]);
    assert!(heavy() == 2 && report().to_string().contains("keep_if"));
    assert_eq!(trim_to_bytes(4 << 20), 2 * ((64 << 20) + OWN));
    assert_eq!((capacities(), heavy()), ([vec![100_000; 10], vec![100_000; 10]], 0));
}

#[test]
fn a_trim_to_bytes_starts_with_what_no_take_has_needed() {
    let _alone = alone();
    fill(&[10, 10, 500]);
    trim_unused();
    recover("owned", get_item::<Vec<u8>>("owned").unwrap());
    recover("shared", shared::get_item::<Vec<u8>>("shared").unwrap());
    assert_eq!(trim_to_bytes(2 * (500 + OWN)), 4 * (10 + OWN));
    assert_eq!(capacities(), [[500], [500]]);
}

#[test]
fn any_trim_to_bytes_fits_the_budget_and_could_spare_no_item() {
    let (_alone, mut rng) = (alone(), fastrand::Rng::with_seed(1));
    for _ in 0..100 {
        fill(&(0..rng.usize(..20)).map(|_| rng.usize(..1_000)).collect::<Vec<_>>());
        let (mut gone, total, budget) = (capacities().concat(), idle_bytes(), rng.usize(..20_000));
        let freed = trim_to_bytes(budget);
        let left = idle_bytes();
        for kept in capacities().concat() {
            gone.remove(gone.iter().position(|&it| it == kept).unwrap());
        }
        assert!(left <= budget && left + freed == total);
        assert!(gone.iter().all(|capacity| left + capacity + OWN > budget));
        trim_unused();
    }
}

#[test]
#[cfg_attr(not(panic = "unwind"), ignore = "needs unwinding")]
fn a_panic_in_weigh_loses_nothing_and_a_trim_runs_the_destroy_hook() {
    static DESTROYED: AtomicUsize = AtomicUsize::new(0);
    let _alone = alone();
    let builder =
        || Pool::builder("owned", || 0_u8).on_destroy(|_| _ = DESTROYED.fetch_add(1, Relaxed));
    builder().weigh(|_| panic!("in weigh")).initial_size(20).build();
    assert!(std::panic::catch_unwind(report).is_err());
    assert!(std::panic::catch_unwind(|| trim_to_bytes(0)).is_err());
    assert_eq!((stats("owned").idle, DESTROYED.load(Relaxed)), (20, 0));
    builder().build();
    assert_eq!((trim_to_bytes(5), DESTROYED.load(Relaxed)), (15, 15));
}
