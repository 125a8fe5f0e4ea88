//! Whole frames of a game, each written three ways: with the crate, with a pool by hand, and with no pool.
//! The benchmark times them natively and in wasm, and CI counts their instructions.

mod buffers;
mod bullets;
mod chores;
mod effects;
mod kinds;
mod port;
mod scene;

/// One run of a job makes or visits about this many objects.
pub const OBJECTS: usize = 20_000;

pub type Job = Box<dyn FnMut()>;

pub struct Contest {
    pub ours: Job,
    pub by_hand: Job,
    /// A job that only looks after a pool has none.
    pub no_pool: Option<Job>,
}

/// A name, and what sets its contest up for a number of live objects.
pub type Row = (&'static str, fn(usize) -> Contest);

/// `scene.mjs` goes by their order.
pub const SCENES: &[Row] = &[
    ("scene of bare nodes, by class", scene::by_class::<0>),
    ("scene of bare nodes, as a trait", scene::as_trait::<0>),
    ("scene of bare nodes, a `Pool<dyn Trait>` each", scene::by_pool::<0>),
    ("scene of nodes with 3 buffers, by class", scene::by_class::<3>),
    ("scene of nodes with 3 buffers, as a trait", scene::as_trait::<3>),
    ("scene of nodes with 3 buffers, a `Pool<dyn Trait>` each", scene::by_pool::<3>),
];

pub const FRAMES: &[Row] = &[
    ("`recover_if`, owned", bullets::owned::sweep),
    ("`recover_if`, shared", bullets::shared::sweep),
    ("`recover_after` and `tick`", effects::timers),
    ("spawner with `retain`, owned", bullets::owned::retain),
    ("spawner with `retain`, shared", bullets::shared::retain),
    ("spawner with `despawn_after`, owned", bullets::owned::timers),
    ("spawner with `despawn_after`, shared", bullets::shared::timers),
    ("spawner with `retain`, owned, against a `DenseSlotMap`", bullets::against_slot_map),
    ("buffers in guards", buffers::unbounded),
    ("buffers in guards, with a cap and `keep_if`", buffers::bounded),
];

pub const CHORES: &[Row] = &[
    ("`prewarm` and clear, owned", chores::owned::prewarm),
    ("`prewarm` and clear, shared", chores::shared::prewarm),
    ("a plan and clear, owned", chores::owned::plan),
    ("a plan and clear, shared", chores::shared::plan),
    ("`get_many` and `recover_many`, owned", chores::owned::batches),
    ("`get_many` and `recover_many`, shared", chores::shared::batches),
    ("a multi-pool, owned", chores::owned::multi_pool),
    ("a multi-pool, shared", chores::shared::multi_pool),
    ("a spawner with listeners, owned", bullets::owned::listeners),
    ("a spawner with listeners, shared", bullets::shared::listeners),
    ("following leases", effects::leases),
    ("`for_each`, owned", chores::owned::for_each),
    ("`for_each`, shared", chores::shared::for_each),
    ("`prewarm` and `trim_unused`, owned", chores::owned::trim_unused),
    ("`prewarm` and `trim_unused`, shared", chores::shared::trim_unused),
    ("`prewarm` and `trim_to_bytes`, owned", chores::owned::trim_to_bytes),
    ("`prewarm` and `trim_to_bytes`, shared", chores::shared::trim_to_bytes),
];
