//! Random programs, run on the crate and on a plain model of its rules. `PROPTEST_CASES` sets how
//! many. Some calls reach every sign, so this has a process of its own.

mod calls;
mod real;
mod reference;
#[path = "../support/mod.rs"]
#[allow(dead_code, unused_imports, unused_macros)]
mod support;
#[path = "../turns/mod.rs"]
mod turns;

use calls::*;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};
use support::{Counter, THREADS, needs_unwinding, on_all_threads};

/// The signs of different threads have different `suffix`es. A program starts on a new thread, which
/// has made no upcast.
fn check(ops: &[Op], suffix: &str) -> Result<(), TestCaseError> {
    support::elsewhere(|| {
        let (mut real, mut model) = (real::Real::new(suffix), reference::Model::default());
        for &op in ops {
            let seen = real.apply(op);
            prop_assert_eq!(&seen, &model.apply(op, &seen), "after {:?}", op);
        }
        Ok(())
    })
}

/// A program that fails is shrunk, and printed as a test.
fn run(seed: u64, share: u32, suffix: &str, is_allowed: fn(&Op) -> bool) {
    let (rng_seed, defaults) = (RngSeed::Fixed(seed), ProptestConfig::default());
    let (cases, max_shrink_iters) = (defaults.cases.div_ceil(share), 5_000);
    let config =
        ProptestConfig { rng_seed, cases, max_shrink_iters, failure_persistence: None, ..defaults };
    let programs = prop::collection::vec(op(), 0..200);
    let programs = programs.prop_map(|ops| ops.into_iter().filter(is_allowed).collect::<Vec<_>>());
    match TestRunner::new(config).run(&programs, |ops| check(&ops, suffix)) {
        Err(TestError::Fail(why, ops)) => {
            let lines: String = ops.iter().map(|op| format!("        {op:?},\n")).collect();
            panic!("{why}\n\n#[test]\nfn found() {{\n    replay(&[\n{lines}    ]);\n}}\n");
        }
        outcome => outcome.unwrap(),
    }
}

fn alone<R>(job: impl FnOnce() -> R) -> R {
    needs_unwinding();
    support::keep_warnings_off_stderr();
    let _turn = turns::alone();
    job()
}

fn replay(ops: &[Op]) {
    alone(|| check(ops, "").unwrap());
}

#[test]
fn the_pools_agree_with_the_model() {
    alone(|| run(1, 1, "", |_| true));
}

/// The threads share seats, the table, and the pools that each other's removals free.
#[test]
fn they_agree_on_more_threads_than_there_are_seats() {
    // A class has one sign for all threads, and a trim to a budget reaches the others' signs.
    let is_by_sign =
        |op: &Op| !matches!(op, CreateByClass(_) | Recover(ByClass, ..) | TrimToBytes(_));
    let threads = Counter::default();
    let work = || {
        let number = threads.bump() as u64;
        run(2 + number, 2 * THREADS as u32, &format!(" {number}"), is_by_sign);
    };
    alone(|| on_all_threads(work));
}

#[test]
fn a_trait_finds_pushed_nodes_of_two_classes_in_order() {
    replay(&[
        New(Orc),
        New(Elf),
        Recover(UnderSign(0), As(Node), None, 1),
        Recover(UnderSign(0), WeakAs(Node), None, 0),
        ForEach(Key { sign: 0, ty: Node }),
        GetItem(Key { sign: 0, ty: Node }, None),
        GetItem(Key { sign: 0, ty: Elf }, None),
    ]);
}

#[test]
fn a_take_whose_item_is_refused_begins_play() {
    let key = Key { sign: 0, ty: Orc };
    let (hooks, refuses) = ([false; 3], Some(100));
    let settings = Settings {
        max_size: None,
        initial_size: Some(1),
        grow_by: 0,
        hooks,
        refuses,
        weighs: false,
    };
    replay(&[
        Build(key, settings),
        GetItem(key, Some((KeepIf, Panic))),
        New(Orc),
        Recover(UnderSign(0), Own, None, 0),
    ]);
}
