//! Weights, and the calls that reach every sign. These tests take turns in a process of their own.

mod turns;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use laya_pool::*;
use turns::alone;

const OWN: usize = size_of::<Vec<u8>>();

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
fn an_item_is_weighed_as_it_enters_and_never_by_a_look() {
    static ASKED: AtomicUsize = AtomicUsize::new(0);
    let _alone = alone();
    let weigh = |bytes: &u8| (ASKED.fetch_add(1, Relaxed), usize::from(*bytes)).1;
    recover("owned", Box::new(9_u8));
    let pool = Pool::builder("owned", || 1).weigh(weigh).initial_size(80).build();
    pool.recover(pool.get_with(|bytes| *bytes = 101));
    assert_eq!((idle_bytes(), trim_to_bytes(268), ASKED.load(Relaxed)), (268, 0, 81));
    get_pool_by_sign("owned").for_each(|bytes: &mut u8| *bytes = 2);
    assert_eq!(idle_bytes(), 240);
}

#[test]
fn a_node_that_recovers_itself_is_weighed_when_its_borrow_ends() {
    let _alone = alone();
    fill(&[]);
    let node = shared::get_item_by_class::<Vec<u8>>("shared");
    let mut buffer = node.borrow_mut();
    node.release();
    recover("shared", Shared::new(vec![0_u8; 5]));
    buffer.reserve_exact(100);
    drop(buffer);
    assert_eq!(idle_bytes(), 105 + 2 * OWN);
    let _newest = shared::get_item::<Vec<u8>>("shared");
    assert_eq!(idle_bytes(), 100 + OWN);
}

#[test]
fn a_stray_buffer_is_named_and_a_trim_starts_with_the_heaviest_pool() {
    let _alone = alone();
    let heavy = || report().remarks.iter().filter(|it| it.kind == RemarkKind::Heavy).count();
    fill(&[100_000; 9]);
    assert_eq!(heavy(), 0);
    recover("owned", Box::new(Vec::<u8>::with_capacity(64 << 20)));
    recover("owned", Box::new(Vec::<u8>::with_capacity(7)));
    assert!(heavy() == 1 && report().to_string().contains("keep_if"));
    trim_to_bytes(4 << 20);
    assert_eq!((capacities(), heavy()), ([vec![7], vec![100_000; 9]], 0));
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
fn any_trim_to_bytes_fits_the_budget_and_goes_past_it_by_less_than_one_item() {
    let (_alone, mut rng) = (alone(), fastrand::Rng::with_seed(1));
    for _ in 0..100 {
        fill(&(0..rng.usize(..20)).map(|_| rng.usize(..1_000)).collect::<Vec<_>>());
        let (before, total, budget) = (capacities(), idle_bytes(), rng.usize(..20_000));
        let (freed, left) = (trim_to_bytes(budget), idle_bytes());
        assert!(left <= budget && left + freed == total);
        assert!(freed == 0 || left + 1_000 + OWN > budget);
        assert!(before.iter().zip(capacities()).all(|(before, after)| before.ends_with(&after)));
        trim_unused();
    }
}

#[test]
#[cfg_attr(not(panic = "unwind"), ignore = "needs unwinding")]
fn a_panic_in_weigh_costs_the_item_that_enters_and_a_trim_runs_the_destroy_hook() {
    static DESTROYED: AtomicUsize = AtomicUsize::new(0);
    let _alone = alone();
    let builder =
        Pool::builder("owned", || 0_u8).on_destroy(|_| _ = DESTROYED.fetch_add(1, Relaxed));
    builder.weigh(|bad| if *bad == 1 { panic!("in weigh") } else { 0 }).initial_size(20).build();
    assert!(std::panic::catch_unwind(|| recover("owned", Box::new(1_u8))).is_err());
    assert_eq!((stats("owned").idle, DESTROYED.load(Relaxed)), (20, 1));
    assert_eq!((trim_to_bytes(5), DESTROYED.load(Relaxed)), (15, 16));
}

#[test]
fn parts_that_destroyed_items_give_back_are_destroyed_too() {
    struct Part(#[expect(dead_code, reason = "it is held to be dropped")] Option<Guard<Part>>);
    let _alone = alone();
    let nest = |inner, depth: usize| {
        Some(Pooled::guard(get_item_by_create_fn(format!("part {}", depth % 3), || Part(inner))))
    };
    for empty_all in [clear_all, || trim_to_bytes(0) / size_of::<Part>()] {
        drop([(); 5].map(|()| (0..40).fold(None, nest)));
        assert_eq!((empty_all(), idle_bytes()), (200, 0));
    }
}

#[test]
fn a_clear_of_all_pools_follows_a_chain_of_new_items_or_of_guards_to_its_end() {
    struct Part(#[expect(dead_code, reason = "it is held to be dropped")] Option<Guard<Part>>);
    let _alone = alone();
    let refill = |left: &mut u32| _ = left.checked_sub(1).map(|it| recover("new", Box::new(it)));
    Pool::builder("new", || 19).on_destroy(refill).initial_size(1).build();
    let refill = |left: &mut u32| _ = left.checked_sub(1).map(|it| recover("new", Shared::new(it)));
    shared::Pool::builder("new", || Shared::new(19)).on_destroy(refill).initial_size(1).build();
    assert_eq!((clear_all(), stats("new").total), (40, 0));

    // A pass over all signs for each link would need two billion steps.
    let nest = |inner, depth: usize| {
        Some(Pooled::guard(get_item_by_create_fn(format!("part {depth}"), || Part(inner))))
    };
    drop((0..45_000).fold(None, nest));
    assert_eq!(clear_all(), 45_000);
}

#[test]
fn a_hook_that_refills_its_pool_for_ever_does_not_hang_a_clear_or_a_trim() {
    let _alone = alone();
    let refill = |_: &mut u8| _ = recover("owned", Box::new(0_u8));
    Pool::builder("owned", || 0).on_destroy(refill).initial_size(5).build();
    for empty_all in [clear_all, || trim_to_bytes(0)] {
        assert!((100_000..100_100).contains(&empty_all()));
    }
    Pool::builder("owned", || 0_u8).on_destroy(|_| ()).build();
    assert_eq!(clear_all(), 5);
}

#[test]
fn a_fixed_set_is_made_again_after_a_trim_and_no_larger() {
    let _alone = alone();
    let owned = Pool::builder("owned", || 0_u8).initial_size(4).build();
    let shared = shared::Pool::builder("shared", || Shared::new(0_u8)).initial_size(4).build();
    let _playing = (owned.get_idle(), shared.get_idle());
    for extra in [0, 9] {
        owned.prewarm(extra);
        trim_to_bytes(0);
        let mut owned_set: Vec<_> = std::iter::from_fn(|| owned.get_idle()).collect();
        let mut shared_set: Vec<_> = std::iter::from_fn(|| shared.get_idle()).collect();
        assert_eq!(
            (owned.recover_many(&mut owned_set), shared.recover_many(&mut shared_set)),
            (3, 3)
        );
    }
}

#[test]
fn a_fixed_set_of_a_trait_is_made_again_also_after_its_factory_panics() {
    trait Node {}
    impl Node for u8 {}
    impl shared::SharedType for dyn Node {}
    static MADE: AtomicUsize = AtomicUsize::new(0);
    let _alone = alone();
    let make = || {
        assert!(MADE.fetch_add(1, Relaxed) != 3 || cfg!(not(panic = "unwind")));
        upcast!(Shared::new(0_u8) => dyn Node)
    };
    let pool = shared::Pool::builder("shared", make).initial_size(3).build();
    trim_to_bytes(0);
    let first = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| pool.get_idle()));
    let rest: Vec<_> = std::iter::from_fn(|| pool.get_idle()).collect();
    assert_eq!(usize::from(first.is_ok()) + rest.len(), 3);
}

#[test]
fn a_hook_that_refills_its_pool_with_items_of_no_weight_does_not_hang_a_trim() {
    static WEIGHT: AtomicUsize = AtomicUsize::new(1_000);
    let _alone = alone();
    let builder = Pool::builder("refilled", || ()).weigh(|()| WEIGHT.swap(0, Relaxed));
    builder.on_destroy(|()| _ = recover("refilled", Box::new(()))).initial_size(1).build();
    prewarm("plain", 1, || 0_u8);
    assert_eq!(trim_to_bytes(0), 1_001);
}

#[test]
fn items_that_replace_those_of_a_trim_to_bytes_are_blamed_on_it() {
    let _alone = alone();
    prewarm("owned", 5, || 0_u8);
    trim_to_bytes(0);
    recover("owned", get_item_by_class::<u8>("owned"));
    assert_eq!(report().remarks[0].kind, RemarkKind::Cleared);
}

#[test]
fn a_node_that_is_borrowed_when_its_pool_gets_a_weigh_is_left_alone() {
    let _alone = alone();
    let node = Shared::new(Vec::<u8>::new());
    let _editing = node.borrow_mut();
    recover("shared", &node);
    fill(&[]);
    assert_eq!(stats("shared").idle, 1);
}

#[test]
fn a_reset_of_all_counts_forgets_the_misses_of_unknown_signs_too() {
    let _alone = alone();
    assert!(get_item::<u8>("owned").is_none() && shared::get_item::<u8>("shared").is_none());
    reset_stats();
    fill(&[]);
    assert_eq!([stats("owned").misses, stats("shared").misses], [0, 0]);
}

#[test]
fn a_take_or_a_discard_from_beneath_leaves_the_weights_of_the_others() {
    let _alone = alone();
    fill(&[1, 10]);
    let top = Shared::new(Vec::<u8>::with_capacity(100));
    recover("shared", &top);
    let _looking = top.borrow();
    let taken = shared::get_item::<Vec<u8>>("shared").unwrap();
    assert_eq!((taken.borrow().capacity(), idle_bytes()), (10, 11 + 101 + 4 * OWN));
    recover("shared", &taken);
    recover("shared", Shared::new(Vec::<u8>::with_capacity(1_000)));
    taken.discard();
    assert_eq!(idle_bytes(), 11 + 1_101 + 5 * OWN);
}

#[test]
fn a_later_build_weighs_no_idle_item_again() {
    static ASKED: AtomicUsize = AtomicUsize::new(0);
    let _alone = alone();
    let builder = || Pool::builder("owned", || 0).weigh(|_| ASKED.fetch_add(1, Relaxed));
    builder().initial_size(5).build();
    builder().on_take(|_| ()).build();
    assert_eq!(ASKED.load(Relaxed), 5);
}
