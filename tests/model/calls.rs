//! The calls that a program can make, what can be seen after each, and random ones.
//!
//! Every variant is imported by name, so a call that `Debug` prints is valid code.

use laya_pool::Recovered;
use proptest::prelude::*;
use proptest::{option, sample::select};

pub use self::{Callback::*, Deed::*, Handle::*, Op::*, Type::*, Way::*};

pub const SIGNS: usize = 3;
/// The sign that all classes have as their own.
pub const CLASS_SIGN: usize = 0;

/// Two classes as owned items, the same two as shared items, and two traits that both have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    OwnedOrc,
    OwnedElf,
    Orc,
    Elf,
    Node,
    Drawn,
}

impl Type {
    pub fn is_shared(self) -> bool {
        self >= Orc
    }

    pub fn is_trait(self) -> bool {
        self >= Node
    }

    /// The class of the item with this number, when the factory of this type makes it.
    pub fn class_of(self, number: usize) -> Self {
        match (self.is_trait(), number % 4) {
            (false, _) => self,
            (true, 0) => Elf,
            (true, _) => Orc,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub sign: usize,
    pub ty: Type,
}

/// What one build names.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub max_size: Option<usize>,
    pub initial_size: Option<usize>,
    pub grow_by: usize,
    /// The take, recover and destroy hooks.
    pub hooks: [bool; 3],
    /// `keep_if` refuses the numbers that this divides.
    pub refuses: Option<usize>,
    /// An item then weighs its number.
    pub weighs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Callback {
    OnTake,
    OnRecover,
    OnDestroy,
    Factory,
    KeepIf,
}

pub const HOOKS: [Callback; 3] = [OnTake, OnRecover, OnDestroy];

/// What the first such callback of a call does besides its job.
#[derive(Clone, Copy, Debug)]
pub enum Deed {
    Panic,
    Push(Key),
    RoundTrip(Key),
    Clear(usize),
}

pub type Trap = Option<(Callback, Deed)>;

/// The handle that recovers a shared item. A trait's is upcast for that.
#[derive(Clone, Copy, Debug)]
pub enum Handle {
    Own,
    Leased,
    As(Type),
    WeakAs(Type),
}

#[derive(Clone, Copy, Debug)]
pub enum Way {
    UnderSign(usize),
    /// Through the pool of the handle's type.
    ByPool(usize),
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
pub enum Op {
    GetItem(Key, Trap),
    GetOrCreate(Key, Trap),
    CreateByClass(Type),
    PoolGet(Key, usize),
    GetIdle(Key),
    /// Takes an item of an owned type by its sign, and drops it in a guard.
    Guarded(Key),
    /// So many spawns, with at most two live.
    Spawn(Key, usize),
    /// A round trip through a private pool with that sign as its label, which is then dropped.
    Private(Key),
    New(Type),
    Upcast(Type, usize),
    /// Releases a held item, and then upcasts it through a handle that was kept.
    UpcastIdle(Type, usize),
    Recover(Way, Handle, Trap, usize),
    /// Releases a held item, while it is borrowed if it is a shared one, and takes its class.
    RecoverBorrowed(usize),
    RecoverMany(Key),
    RecoverStaleLease(usize, usize),
    CancelledTimer(usize),
    /// Discards a shared item, or drops an owned one's guard during a panic.
    Discard(usize),
    DropItem(usize),
    Prewarm(Key, usize, Trap),
    /// The flag is for `keep_through_trims`.
    Plan(Key, usize, bool),
    PlanPool(Key, usize),
    Build(Key, Settings),
    SetMaxSize(Key, usize),
    ClearPool(Key),
    ClearSign(usize, Trap),
    Truncate(usize, usize),
    TrimUnused(usize),
    TrimToBytes(usize),
    Retain(Key),
    ForEach(Key),
    /// Asks for a report, and visits each sign.
    Look,
    ResetStats(usize),
    Remove(usize),
}

impl Op {
    pub fn trap(self) -> Trap {
        match self {
            GetItem(_, trap) | GetOrCreate(_, trap) | Recover(_, _, trap, _) => trap,
            Prewarm(_, _, trap) | ClearSign(_, trap) => trap,
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    Nothing,
    Numbers(Vec<usize>),
    Count(usize),
    Outcome(Recovered),
    Panicked,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub idle: usize,
    /// The idle items that can be seen as an `Orc`, of either kind, and as a `Node`.
    pub idle_as: [usize; 2],
    pub in_use: usize,
    pub peak: usize,
    pub hits: u64,
    pub misses: u64,
    pub created: u64,
    pub discarded: u64,
    pub dropped: u64,
    pub ignored: u64,
}

/// All that can be seen after a call.
#[derive(Debug, PartialEq)]
pub struct Seen {
    pub answer: Answer,
    /// Each hook that ran, with the number of its item and of its build.
    pub hooks: Vec<(Callback, usize, usize)>,
    pub made: usize,
    /// The numbers of the items whose destructor ran.
    pub gone: Vec<usize>,
    pub counts: [Counts; SIGNS],
}

impl Seen {
    /// No order is promised among the hooks of one moment. So if one panics, any of the others may
    /// have run.
    pub fn sorted(mut self) -> Self {
        if self.answer == Answer::Panicked {
            self.hooks.iter_mut().for_each(|hook| hook.2 = 0);
        }
        self.hooks.sort();
        self.hooks.dedup_by(|next, last| self.answer == Answer::Panicked && next == last);
        self.gone.sort();
        self
    }
}

// The choices are skewed, so that calls often meet in one pool.
fn sign() -> impl Strategy<Value = usize> {
    prop_oneof![5 => Just(0), 1 => 1..SIGNS]
}

fn key_of(types: &'static [Type]) -> impl Strategy<Value = Key> {
    (sign(), select(types)).prop_map(|(sign, ty)| Key { sign, ty })
}

const CLASSES: &[Type] = &[OwnedOrc, OwnedOrc, OwnedElf, Orc, Orc, Orc, Elf];
const TRAITS: &[Type] = &[Node, Node, Node, Drawn];

fn key() -> impl Strategy<Value = Key> {
    prop_oneof![3 => key_of(CLASSES), 2 => key_of(TRAITS)]
}

fn trap() -> impl Strategy<Value = Trap> {
    let deed = prop_oneof![
        Just(Panic),
        key().prop_map(Push),
        key().prop_map(RoundTrip),
        sign().prop_map(Clear)
    ];
    let trap = (select(&[Factory, OnTake, OnRecover, KeepIf, OnDestroy][..]), deed);
    // Whether an item under `keep_if` adds to a peak that the predicate itself sets is not promised.
    option::of(trap).prop_map(|trap| trap.filter(|trap| !matches!(trap, (KeepIf, RoundTrip(_)))))
}

fn settings() -> impl Strategy<Value = Settings> {
    let sizes = (option::of(0..5_usize), option::of(0..3_usize), 0..4_usize);
    let rare = || prop::bool::weighted(0.3);
    let hooks = ([rare(), rare(), rare()], option::weighted(0.2, 2..7_usize), rare());
    (sizes, hooks).prop_map(|((max_size, initial_size, grow_by), (hooks, refuses, weighs))| {
        Settings { max_size, initial_size, grow_by, hooks, refuses, weighs }
    })
}

pub fn op() -> impl Strategy<Value = Op> {
    let (held, size) = (|| 0..64_usize, || 0..7_usize);
    let handle = || {
        let traits = || select(TRAITS);
        prop_oneof![4 => Just(Own), 1 => Just(Leased), 2 => traits().prop_map(As), 1 => traits().prop_map(WeakAs)]
    };
    let way = prop_oneof![sign().prop_map(UnderSign), Just(Release), Just(ByClass)];
    let untrapped_way = prop_oneof![
        3 => sign().prop_map(ByPool),
        2 => sign().prop_map(Later),
        2 => sign().prop_map(LaterByPool),
        1 => sign().prop_map(AfterRemoval),
        1 => Just(RecoverIf),
    ];
    prop_oneof![
        4 => (key(), trap()).prop_map(|(key, trap)| GetItem(key, trap)),
        5 => (key(), trap()).prop_map(|(key, trap)| GetOrCreate(key, trap)),
        1 => select(CLASSES).prop_map(CreateByClass),
        3 => (key(), 0..4_usize).prop_map(|(key, count)| PoolGet(key, count)),
        1 => key().prop_map(GetIdle),
        2 => key_of(&[OwnedOrc, OwnedElf]).prop_map(Guarded),
        1 => (key(), 1..5_usize).prop_map(|(key, count)| Spawn(key, count)),
        1 => key().prop_map(Private),
        2 => select(CLASSES).prop_map(New),
        2 => (select(TRAITS), held()).prop_map(|(ty, at)| Upcast(ty, at)),
        2 => (select(TRAITS), held()).prop_map(|(ty, at)| UpcastIdle(ty, at)),
        10 => (way, handle(), trap(), held()).prop_map(|(way, handle, trap, at)| Recover(way, handle, trap, at)),
        4 => (untrapped_way, handle(), held()).prop_map(|(way, handle, at)| Recover(way, handle, None, at)),
        1 => held().prop_map(RecoverBorrowed),
        1 => key().prop_map(RecoverMany),
        1 => (sign(), held()).prop_map(|(sign, lease)| RecoverStaleLease(sign, lease)),
        1 => held().prop_map(CancelledTimer),
        1 => held().prop_map(Discard),
        1 => held().prop_map(DropItem),
        2 => (key(), size(), trap()).prop_map(|(key, goal, trap)| Prewarm(key, goal, trap)),
        2 => (key(), size(), any::<bool>()).prop_map(|(key, goal, keeps)| Plan(key, goal, keeps)),
        1 => (key(), size()).prop_map(|(key, goal)| PlanPool(key, goal)),
        3 => (key(), settings()).prop_map(|(key, settings)| Build(key, settings)),
        1 => (key(), 0..5_usize).prop_map(|(key, size)| SetMaxSize(key, size)),
        1 => key().prop_map(ClearPool),
        1 => (sign(), trap()).prop_map(|(sign, trap)| ClearSign(sign, trap)),
        1 => (sign(), 1..9_usize).prop_map(|(sign, len)| Truncate(sign, len)),
        3 => sign().prop_map(TrimUnused),
        1 => (0..200_usize).prop_map(TrimToBytes),
        1 => key().prop_map(Retain),
        2 => key().prop_map(ForEach),
        2 => Just(Look),
        1 => sign().prop_map(ResetStats),
        1 => sign().prop_map(Remove),
    ]
}
