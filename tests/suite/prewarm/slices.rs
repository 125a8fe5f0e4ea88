//! `Prewarm` plans.

use std::time::Duration;

use laya_pool::*;

use crate::support::*;

fn counting(calls: &Counter) -> impl Fn() -> usize + Send + use<> {
    let calls = calls.clone();
    move || calls.bump()
}

fn run_in_steps(mut plan: Prewarm, step: usize) -> Vec<usize> {
    let mut done = vec![plan.progress().done];
    while !plan.progress().is_finished() {
        assert!(plan.progress().fraction() < 1.0);
        done.push(plan.step(step).done);
    }
    assert_eq!(plan.progress().fraction(), 1.0);
    done
}

#[test]
fn steps_cross_entries_and_kinds_and_work_again_after_a_clear() {
    let (a, b) = (sign(), sign());
    for _level in 0..2 {
        let plan = Prewarm::new().owned(&a, 5, || 0).shared(&b, 3, || Shared::new(0));
        assert_eq!(run_in_steps(plan, 3), [0, 3, 6, 8]);
        assert_eq!((clear_by_sign(&a), clear_by_sign(&b)), (5, 3));
    }
}

#[test]
fn an_empty_plan_is_finished() {
    assert_eq!(run_in_steps(Prewarm::new(), 1), [0]);
    assert_eq!(run_in_steps(Prewarm::new().owned(sign(), 0, || 0), 1), [0]);
}

#[test]
fn progress_ends_at_the_total_under_a_cap_or_on_a_warm_pool() {
    let (capped, warm, calls) = (sign(), sign(), Counter::default());
    Pool::builder(&capped, || 0_usize).max_size(2).build();
    prewarm(&warm, 10, || 0_usize);
    let plan =
        Prewarm::new().owned(&capped, 10, counting(&calls)).owned(&warm, 10, counting(&calls));
    assert_eq!((run_in_steps(plan, 1), calls.get()), (vec![0, 10, 20], 2));
}

#[test]
fn huge_counts_do_not_overflow_the_total() {
    let signs = [sign(), sign(), sign()];
    let plan = signs.iter().fold(Prewarm::new(), |plan, sign| {
        Pool::builder(sign, || 0).max_size(2).build();
        plan.owned(sign, usize::MAX, || 0)
    });
    assert!(run_in_steps(plan, 1).is_sorted());
    assert_eq!(signs.map(|sign| counts(&sign).0), [2; 3]);
}

#[test]
fn a_taker_cannot_keep_a_plan_going() {
    let sign = sign();
    let mut plan = Prewarm::new().owned(&sign, 4, || 0);
    for done in 1..=4 {
        assert_eq!(plan.step(1).done, done);
        get_item::<i32>(&sign).unwrap();
    }
    assert!(plan.progress().is_finished());
}

#[test]
fn a_slice_stops_when_told_and_a_time_slice_always_advances() {
    let (sign, calls) = (sign(), Counter::default());
    let mut plan = Prewarm::new().owned(&sign, 10, counting(&calls));
    assert_eq!(plan.step(0).done, 0);
    assert_eq!(plan.run_while(|| calls.get() < 3).done, 3);
    assert_eq!(plan.run_for(Duration::ZERO).done, 4);
    assert_eq!((plan.run_for(Duration::MAX).done, calls.get()), (10, 10));
}

#[test]
fn a_plan_keeps_what_it_made_before_a_panic_and_can_go_on() {
    let (sign, calls) = (sign(), Counter::default());
    let mut plan = Prewarm::new().owned(&sign, 10, move || {
        if calls.bump() == 5 {
            fail("sixth")
        }
    });
    panic_of(|| plan.run());
    assert_eq!((plan.progress().done, counts(&sign)), (5, (5, 0)));
    assert_eq!((plan.run().done, counts(&sign)), (10, (10, 0)));
}

#[test]
fn the_plan_counts_its_loader() {
    let (a, b) = (sign(), sign());
    let mut plan = Prewarm::new().owned(&a, 6, || 0).shared(&b, 2, || Shared::new(0));
    let loader = plan.split_off_owned();
    assert_eq!((plan.run().done, plan.progress().total, counts(&a).0), (2, 8, 0));
    assert!(std::thread::spawn(move || loader.run()).join().unwrap().is_finished());
    assert_eq!((plan.progress().done, counts(&a).0, counts(&b).0), (8, 6, 2));
}

#[test]
fn a_loader_that_fails_does_not_hang_the_load_screen() {
    let mut plan = Prewarm::new().owned::<u8>(sign(), 6, || fail("no")).owned(sign(), 1, || 0);
    panic_of(|| plan.split_off_owned().run());
    assert!(plan.progress().is_finished());
}

#[test]
fn done_over_total_is_the_fraction_also_where_a_pool_is_full_already() {
    let (full, empty) = (sign(), sign());
    laya_pool::prewarm(&full, 900, u8::default);
    let mut plan = Prewarm::new().owned(&full, 900, u8::default).owned(&empty, 100, u8::default);
    let bars =
        [1, 49, 49, 1].map(|count| plan.step(count)).map(|it| (it.done, it.total, it.fraction()));
    assert_eq!(
        bars,
        [(10, 1_000, 0.01), (500, 1_000, 0.5), (990, 1_000, 0.99), (1_000, 1_000, 1.0)]
    );
}

#[test]
fn a_cancel_stops_a_loader_after_the_item_in_hand() {
    let (sign, other) = (sign(), sign());
    let meet = std::sync::Arc::new(std::sync::Barrier::new(2));
    let in_hand = meet.clone();
    let plan = Prewarm::new().owned(&sign, 10, move || _ = [in_hand.wait(), in_hand.wait()]);
    let mut plan = plan.shared(&other, 10, || laya_pool::Shared::new(0));
    let loader = plan.split_off_owned();
    let thread = std::thread::spawn(move || loader.run());
    meet.wait();
    plan.cancel();
    meet.wait();
    assert!(thread.join().unwrap().is_finished() && plan.run().is_finished());
    assert_eq!((counts(&sign), counts(&other)), ((1, 0), (0, 0)));
}

#[test]
fn a_loader_is_a_resource_that_works_in_slices() {
    fn resource<T: Send + Sync + 'static>(resource: T) -> T {
        resource
    }
    let (sign, not_sync) = (sign(), std::cell::Cell::new(0));
    let mut plan = Prewarm::new().owned(&sign, 10, move || not_sync.get());
    let mut loader = resource(plan.split_off_owned());
    assert_eq!([loader.step(2).done, loader.run_for(std::time::Duration::ZERO).done], [2, 3]);
    assert_eq!(loader.run_while(|| counts(&sign).0 < 7), plan.progress());
    assert_eq!(loader.progress().done, 7);
}
