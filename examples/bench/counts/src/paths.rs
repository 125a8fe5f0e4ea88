//! The paths whose instructions are counted. Each sets its pool up, and then calls `count`.

use std::hint::black_box;

use laya_pool::spawn::Spawner;
use laya_pool::{
    Pool, Pooled, Shared, clear_by_sign, create_by_class, get_item, get_item_by_class, prewarm,
    recover, recover_by_class, shared,
};

/// How often each path runs while it is counted.
pub const TIMES: usize = 20_000;

/// Callgrind counts only while a function of this name runs.
pub const COUNTED: &str = "laya_pool_counts::paths::counted";

#[inline(never)]
pub fn counted(job: &mut dyn FnMut()) {
    black_box(job)();
    // Keeps this from being a tail call.
    black_box(());
}

#[inline(always)]
pub fn count<R>(mut step: impl FnMut() -> R) {
    counted(&mut || {
        let mut left = TIMES;
        while left > 0 {
            step();
            left -= 1;
        }
    });
}

pub struct Item([u64; 8]);

impl Default for Item {
    /// Not zeros, which would turn `Box::new` into a slower call to `calloc`.
    #[inline]
    fn default() -> Self {
        Self([1; 8])
    }
}

pub fn node() -> Shared<Item> {
    Shared::default()
}

/// One write, which the optimiser cannot remove along with the allocation.
#[inline(always)]
pub fn touch(item: &mut Item) {
    black_box(item).0[0] = 1;
}

/// A macro, so that a literal sign stays one.
macro_rules! round_trip {
    ($from:expr, $to:expr) => {{
        let mut item = get_item_by_class::<Item>($from);
        touch(&mut item);
        recover($to, item);
    }};
}

/// Counts takes alone, whose items stay in use.
#[inline(always)]
fn count_takes<T>(mut take: impl FnMut() -> T) {
    let mut held = Vec::with_capacity(TIMES);
    count(|| held.push(take()));
}

fn run_time_signs(signs: usize, len: usize) {
    let signs: Vec<_> =
        (0..signs).map(|at| format!("a:{at:0width$}.ogg", width = len - 6)).collect();
    signs.iter().for_each(|sign| round_trip!(sign, sign));
    let mut signs = signs.iter().cycle();
    count(|| signs.next().inspect(|sign| round_trip!(sign, sign)));
}

fn plain() -> Pool<Item> {
    Pool::builder("Bullet", Item::default).initial_size(1).build()
}

fn hooked() -> Pool<Item> {
    let builder = Pool::builder("Bullet", Item::default).initial_size(1);
    builder.on_take(|item| item.0[1] = 1).on_recover(|item| item.0[1] = 0).build()
}

fn by_handle(pool: Pool<Item>) {
    count(|| {
        let mut item = pool.get();
        touch(&mut item);
        pool.recover(item)
    });
}

fn by_shared_handle(pool: shared::Pool<Item>) {
    count(|| {
        let item = pool.get();
        touch(&mut item.borrow_mut());
        pool.recover(item)
    });
}

fn by_guard(pool: Pool<Item>) {
    count(|| touch(&mut pool.get_guard()));
}

pub fn boxes() {
    count(|| touch(&mut Box::default()));
}

pub fn first_wave() {
    prewarm("Bullet", TIMES, Item::default);
    count_takes(|| get_item_by_class::<Item>("Bullet"));
}

pub fn first_wave_after_loader() {
    let (is_loaded, may_end) = (std::sync::Barrier::new(2), std::sync::Barrier::new(2));
    std::thread::scope(|scope| {
        // It stays alive, so that this thread does not inherit its seat.
        scope.spawn(|| (prewarm("Bullet", TIMES, Item::default), is_loaded.wait(), may_end.wait()));
        is_loaded.wait();
        count_takes(|| get_item_by_class::<Item>("Bullet"));
        may_end.wait();
    });
}

pub fn first_wave_shared() {
    shared::prewarm("Node", TIMES, node);
    count_takes(|| shared::get_item_by_class::<Item>("Node"));
}

pub fn literal() {
    count(|| round_trip!("Bullet", "Bullet"));
}

pub fn literal_shared() {
    count(|| {
        let item = shared::get_item_by_class::<Item>("Node");
        touch(&mut item.borrow_mut());
        recover("Node", item)
    });
}

pub trait Node {
    fn item(&mut self) -> &mut Item;
}
impl laya_pool::SharedType for dyn Node {}

impl Node for Item {
    fn item(&mut self) -> &mut Item {
        self
    }
}

pub fn trait_object() {
    count(|| {
        let item = shared::get_item_by_create_fn("Node", || laya_pool::upcast!(node() => dyn Node));
        touch(item.borrow_mut().item());
        recover("Node", item)
    });
}

pub fn long_literal() {
    const PREFAB: &str = "resources/prefabs/bullets/plasma_bolt.lh";
    const { assert!(PREFAB.len() == 40) };
    count(|| round_trip!(PREFAB, PREFAB));
}

pub fn by_class() {
    count(|| {
        let mut item = create_by_class::<Item>();
        touch(&mut item);
        recover_by_class(item)
    });
}

pub fn signs_of_28_bytes() {
    run_time_signs(64, 28);
}

pub fn signs_of_60_bytes() {
    run_time_signs(64, 60);
}

pub fn handle() {
    by_handle(plain());
}

pub fn guard() {
    by_guard(plain());
}

pub fn hooks_by_sign() {
    hooked();
    count(|| round_trip!("Bullet", "Bullet"));
}

pub fn hooks_by_handle() {
    by_handle(hooked());
}

pub fn hooks_by_guard() {
    by_guard(hooked());
}

pub fn buffer_in_a_guard() {
    let builder = Pool::builder("Buffer", Vec::<u8>::new).on_recover(Vec::clear).max_size(64);
    let pool = builder.keep_if(|it| it.capacity() <= 1024).initial_size(1).build();
    count(|| _ = black_box(&mut *pool.get_guard()));
}

pub fn hooks_by_shared_handle() {
    let builder = shared::Pool::builder("Node", node).initial_size(1);
    by_shared_handle(builder.on_take(|it| it.0[1] = 1).on_recover(|it| it.0[1] = 0).build());
}

pub fn shared_handle() {
    by_shared_handle(shared::Pool::builder("Node", node).initial_size(1).build());
}

pub fn miss_kept() {
    count_takes(|| get_item_by_class::<Item>("Bullet"));
}

pub fn empty() {
    let _only = get_item_by_class::<Item>("Bullet");
    count(|| black_box(get_item::<Item>("Bullet")));
}

pub fn other_sign() {
    prewarm("Bullet", TIMES, Item::default);
    count(|| round_trip!("Bullet", "Spent"));
}

pub fn overflow() {
    let pool = Pool::builder("Bullet", Item::default).max_size(1).build();
    let mut items = Vec::new();
    pool.get_many(TIMES + 1, &mut items);
    items.pop().map(Pooled::release);
    count(|| items.pop().map(|item| recover("Bullet", item)));
}

pub fn prewarm_and_clear() {
    counted(&mut || _ = (prewarm("Bullet", TIMES, Item::default), clear_by_sign("Bullet")));
}

pub fn batch() {
    let (pool, mut items) = (plain(), Vec::<Pooled<Item>>::new());
    let mut round = || (pool.get_many(100, &mut items), pool.recover_many(&mut items));
    round();
    counted(&mut || (0..TIMES / 100).for_each(|_| _ = round()));
}

macro_rules! spawn_and_despawn {
    ($pool:expr) => {{
        let mut spawner = Spawner::new($pool);
        spawner.spawn_many(100);
        count(|| {
            let id = spawner.spawn();
            spawner.despawn(id)
        });
    }};
}

pub fn spawner() {
    spawn_and_despawn!(plain());
}

pub fn spawner_shared() {
    spawn_and_despawn!(shared::Pool::builder("Node", node).build());
}
