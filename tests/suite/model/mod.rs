//! Random calls against a plain reference model. `PROPTEST_CASES` sets how many sequences run.

mod real;
mod reference;

use laya_pool::Recovered;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::support::{Counter, THREADS, on_all_threads};

const SIGNS: usize = 3;
/// The sign that both value types have as their class's own.
const CLASS_SIGN: usize = 0;

/// A sign, one of two value types, and a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    sign: usize,
    second_type: bool,
    shared: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Settings {
    max_size: usize,
    initial_size: usize,
    grow_by: usize,
    hooks: bool,
    /// `keep_if` refuses the numbers that this divides.
    refuses: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Callback {
    Factory,
    Take,
    Recover,
    Keep,
    Destroy,
}

/// What the first such callback of a call does besides its job.
#[derive(Clone, Copy, Debug)]
enum Deed {
    Panic,
    Push(Key),
    RoundTrip(Key),
    Clear(usize),
}

type Trap = Option<(Callback, Deed)>;

#[derive(Clone, Copy, Debug)]
enum Way {
    Sign(usize),
    Pool(usize),
    Release,
    ByClass,
    /// A delayed recover for a shared item, and a guard for an owned one.
    Later(usize),
    /// A typed pool's delayed recover for a shared item, and its recover of a guard for an owned one.
    LaterByPool(usize),
    /// As `Later`, with the sign removed in between.
    AfterRemoval(usize),
    RecoverIf,
}

/// A `usize` after the others picks among the held items.
#[derive(Clone, Copy, Debug)]
enum Op {
    GetItem(Key, Trap),
    GetOrCreate(Key, Trap),
    CreateByClass(Key),
    PoolGet(Key, usize),
    GetIdle(Key),
    /// Takes and drops a `Recycled`, of a key that is not shared.
    Recycle(Key),
    /// So many spawns, with at most two live.
    Spawn(Key, usize),
    /// A round trip through a private pool with that sign as its label, which is then dropped.
    Private(Key),
    /// Recovers a held item while it is borrowed, if it is a shared one, and takes from its pool.
    RecoverBorrowed(usize),
    CancelledTimer(usize),
    New(Key),
    Recover(Way, Trap, usize),
    RecoverMany(Key),
    RecoverStaleLease(usize, usize),
    Drop(usize),
    Prewarm(Key, usize, Trap),
    Plan(Key, usize),
    /// A plan with `keep_through_trims`.
    KeptPlan(Key, usize),
    PlanPool(Key, usize),
    SetMaxSize(Key, usize),
    ClearPool(Key),
    ResetStats(usize),
    TrimUnused(usize),
    Configure(Key, Settings),
    Retain(Key),
    ForEach(Key),
    Truncate(usize, usize, Trap),
    Remove(usize),
}

impl Op {
    fn trap(self) -> Trap {
        match self {
            Op::GetItem(_, trap)
            | Op::GetOrCreate(_, trap)
            | Op::Recover(_, trap, _)
            | Op::Prewarm(_, _, trap)
            | Op::Truncate(_, _, trap) => trap,
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq)]
enum Answer {
    Nothing,
    Items(Vec<usize>),
    Count(usize),
    Outcome(Recovered),
    Panicked,
}

/// All that can be seen after a call.
#[derive(Debug, PartialEq)]
struct Seen {
    answer: Answer,
    /// Each callback with the number of its item, sorted.
    calls: Vec<(Callback, usize)>,
    /// For each sign: idle, in use, peak, hits, misses, discarded, dropped, ignored, mismatches.
    counts: [[usize; 9]; SIGNS],
    created: usize,
    destroyed: usize,
}

fn key() -> impl Strategy<Value = Key> {
    // Skewed, so that calls often meet in one pool.
    let sign = prop_oneof![4 => Just(0), 1 => 1..SIGNS];
    (sign, prop::bool::weighted(0.15), any::<bool>()).prop_map(|(sign, second_type, shared)| Key {
        sign,
        second_type,
        shared,
    })
}

fn trap() -> impl Strategy<Value = Trap> {
    use Callback::*;
    let deed = prop_oneof![
        Just(Deed::Panic),
        key().prop_map(Deed::Push),
        key().prop_map(Deed::RoundTrip),
        (0..SIGNS).prop_map(Deed::Clear)
    ];
    let trap = (prop::sample::select(&[Factory, Take, Recover, Keep, Destroy][..]), deed);
    // Whether an item under `keep_if` adds to a peak that the predicate itself sets is not promised.
    prop::option::of(trap)
        .prop_map(|trap| trap.filter(|trap| !matches!(trap, (Keep, Deed::RoundTrip(_)))))
}

fn op() -> impl Strategy<Value = Op> {
    let (sign, held) = (|| key().prop_map(|key| key.sign), || 0..64_usize);
    let way = prop_oneof![sign().prop_map(Way::Sign), Just(Way::Release), Just(Way::ByClass)];
    let untrapped_way = prop_oneof![
        3 => sign().prop_map(Way::Pool),
        2 => sign().prop_map(Way::Later),
        2 => sign().prop_map(Way::LaterByPool),
        1 => sign().prop_map(Way::AfterRemoval),
        1 => Just(Way::RecoverIf),
    ];
    let sizes = (0..5_usize, 0..3_usize, 0..4_usize);
    let settings = (sizes, any::<bool>(), prop::option::of(2..6_usize)).prop_map(
        |((max_size, initial_size, grow_by), hooks, refuses)| Settings {
            max_size,
            initial_size,
            grow_by,
            hooks,
            refuses,
        },
    );
    prop_oneof![
        3 => (key(), trap()).prop_map(|(key, trap)| Op::GetItem(key, trap)),
        5 => (key(), trap()).prop_map(|(key, trap)| Op::GetOrCreate(key, trap)),
        1 => key().prop_map(Op::CreateByClass),
        3 => (key(), 0..4_usize).prop_map(|(key, count)| Op::PoolGet(key, count)),
        1 => key().prop_map(Op::GetIdle),
        1 => (key(), 1..5_usize).prop_map(|(key, count)| Op::Spawn(key, count)),
        1 => key().prop_map(Op::Private),
        1 => held().prop_map(Op::RecoverBorrowed),
        1 => held().prop_map(Op::CancelledTimer),
        1 => (key(), 0..7_usize).prop_map(|(key, goal)| Op::PlanPool(key, goal)),
        1 => (key(), 0..5_usize).prop_map(|(key, size)| Op::SetMaxSize(key, size)),
        1 => key().prop_map(Op::ClearPool),
        1 => sign().prop_map(Op::ResetStats),
        4 => sign().prop_map(Op::TrimUnused),
        1 => key().prop_map(Op::New),
        8 => (way, trap(), held()).prop_map(|(way, trap, held)| Op::Recover(way, trap, held)),
        4 => (untrapped_way, held()).prop_map(|(way, held)| Op::Recover(way, None, held)),
        1 => key().prop_map(Op::RecoverMany),
        1 => (sign(), held()).prop_map(|(sign, lease)| Op::RecoverStaleLease(sign, lease)),
        1 => held().prop_map(Op::Drop),
        2 => (key(), 0..7_usize, trap()).prop_map(|(key, goal, trap)| Op::Prewarm(key, goal, trap)),
        1 => (key(), 0..7_usize).prop_map(|(key, goal)| Op::Plan(key, goal)),
        1 => (key(), 0..7_usize).prop_map(|(key, goal)| Op::KeptPlan(key, goal)),
        3 => (key(), settings).prop_map(|(key, settings)| Op::Configure(key, settings)),
        2 => key().prop_map(|key| Op::Recycle(Key { shared: false, ..key })),
        1 => key().prop_map(Op::Retain),
        1 => key().prop_map(Op::ForEach),
        1 => (sign(), 0..3_usize, trap()).prop_map(|(sign, len, trap)| Op::Truncate(sign, len, trap)),
        1 => sign().prop_map(Op::Remove),
    ]
}

fn check(ops: impl IntoIterator<Item = Op>, suffix: &str) -> Result<(), TestCaseError> {
    let (mut real, mut model) = (real::Real::new(suffix), reference::Model::default());
    for op in ops {
        let seen = real.apply(op);
        prop_assert_eq!(&seen, &model.apply(op), "after {:?}", op);
        let counted: usize = seen.counts.iter().map(|counts| counts[0] + counts[1]).sum();
        prop_assert_eq!(seen.created, counted + model.held_without_a_sign() + seen.destroyed);
    }
    Ok(())
}

fn run(seed: u64, share: u32, test: impl Fn(Vec<Op>) -> Result<(), TestCaseError>) {
    let (rng_seed, defaults) = (RngSeed::Fixed(seed), ProptestConfig::default());
    let cases = defaults.cases.div_ceil(share);
    let config = ProptestConfig { rng_seed, cases, failure_persistence: None, ..defaults };
    TestRunner::new(config).run(&prop::collection::vec(op(), 0..200), test).unwrap();
}

#[test]
fn the_pools_agree_with_the_model() {
    crate::support::needs_unwinding();
    run(1, 1, |ops| check(ops, ""));
}

/// The threads share seats, the table, and the lanes that each other's removals free.
#[test]
fn they_agree_on_more_threads_than_there_are_shards() {
    let threads = Counter::default();
    on_all_threads(|| {
        let number = threads.bump() as u64;
        // A class has one sign for all threads.
        let is_by_sign =
            |op: &Op| !matches!(op, Op::CreateByClass(_) | Op::Recover(Way::ByClass, ..));
        let test = |ops: Vec<Op>| check(ops.into_iter().filter(is_by_sign), &format!(" {number}"));
        run(2 + number, 2 * THREADS as u32, test);
    });
}
