//! Each path with the profile that it is built in, and the most instructions that it may take.

use crate::paths::*;
use crate::prefabs::*;

pub struct Case {
    pub name: &'static str,
    pub profile: &'static str,
    pub run: fn(),
    /// The limits are loose, to catch a lost shortcut. A tight one pulls the code towards a special case.
    pub limit: Option<u64>,
}

const fn release(name: &'static str, run: fn(), limit: Option<u64>) -> Case {
    Case { name, profile: "release", run, limit }
}

const fn debug(name: &'static str, run: fn(), limit: Option<u64>) -> Case {
    Case { name, profile: "dev", run, limit }
}

macro_rules! job {
    ($name:literal, $limit:literal) => {
        release(concat!("job: ", $name), || crate::jobs::whole($name), Some($limit))
    };
}

#[rustfmt::skip]
pub const CASES: &[Case] = &[
    release("`Box::new` and drop", boxes, None),
    release("owned, short literal sign", literal, Some(110)),
    release("owned, 40-byte literal sign", long_literal, None),
    release("owned, by class", by_class, Some(110)),
    release("owned, 64 signs of 28 bytes", signs_of_28_bytes, None),
    release("owned, 64 signs of 60 bytes", signs_of_60_bytes, None),
    release("owned, through a `Pool`", handle, Some(125)),
    release("owned, in a guard", guard, None),
    release("owned, through a `Pool` with take and recover hooks", hooks_by_handle, Some(390)),
    release("owned, with those hooks, in a guard", hooks_by_guard, Some(410)),
    release("owned, with those hooks, by sign", hooks_by_sign, Some(440)),
    release("owned, a buffer in a guard, with a hook, a cap and `keep_if`", buffer_in_a_guard, Some(480)),
    release("shared, short literal sign", literal_shared, Some(180)),
    release("shared, short literal sign, as a trait object", trait_object, None),
    release("shared, as a trait that two classes under the sign have", two_classes_as_one_trait, Some(450)),
    release("shared, through a `Pool`", shared_handle, Some(185)),
    release("shared, through a `Pool` with take and recover hooks", hooks_by_shared_handle, Some(750)),
    release("64 prefabs, by path", by_path::<64, END>, Some(270)),
    release("64 prefabs, by paths that differ at the start", by_path::<64, START>, None),
    release("64 prefabs, by paths that differ in the middle", by_path::<64, MIDDLE>, None),
    release("640 prefabs, by path", by_path::<640, END>, Some(370)),
    release("6,400 prefabs, by path", by_path::<6_400, END>, None),
    release("6,400 prefabs, by paths that differ at the start", by_path::<6_400, START>, None),
    release("6,400 prefabs, by paths that differ in the middle", by_path::<6_400, MIDDLE>, None),
    release("64 prefabs, by path, as a trait object", by_path_as_trait::<64>, Some(360)),
    release("6,400 prefabs, by path, as a trait object", by_path_as_trait::<6_400>, None),
    release("64 prefabs, through a `Pool<T>`", by_pool::<64>, None),
    release("6,400 prefabs, through a `Pool<T>`", by_pool::<6_400>, None),
    release("64 prefabs, through a `Pool<dyn Trait>`", by_pool_of_trait::<0>, None),
    release("64 prefabs, through a `Pool<dyn Trait>` with a cap", by_pool_of_trait::<100>, Some(320)),
    release("64 local pools of opool, by path in a map", opool_by_path, None),
    release("64 local pools of opool, each by its handle", opool_by_pool, None),
    release("`get_many` and `recover_many` of 100, per item", batch, Some(180)),
    release("spawn and despawn, owned", spawner, None),
    release("spawn and despawn, shared", spawner_shared, None),
    release("a take in the first wave after `prewarm`", first_wave, Some(100)),
    release("a take in the first wave after a loader thread", first_wave_after_loader, Some(100)),
    release("a take in the first wave, shared", first_wave_shared, None),
    release("a miss that makes an item", miss_kept, Some(700)),
    release("`get_item` on an empty pool", empty, None),
    release("take, and recover under another sign", other_sign, Some(640)),
    release("a recover to a full pool", overflow, Some(730)),
    release("`prewarm` and clear, per item", prewarm_and_clear, None),
    job!("scene of bare nodes, by class", 500),
    job!("scene of bare nodes, as a trait", 850),
    job!("scene of bare nodes, a `Pool<dyn Trait>` each", 700),
    job!("`recover_if`, owned", 1_400),
    job!("`recover_if`, shared", 2_200),
    job!("`recover_after` and `tick`", 850),
    job!("spawner with `retain`, owned", 1_700),
    job!("spawner with `retain`, shared", 2_850),
    job!("spawner with `despawn_after`, owned", 1_800),
    job!("spawner with `despawn_after`, shared", 2_900),
    job!("buffers in guards", 680),
    job!("buffers in guards, with a cap and `keep_if`", 920),
    job!("`prewarm` and clear, owned", 700),
    job!("`prewarm` and clear, shared", 1_550),
    job!("a plan and clear, owned", 950),
    job!("a plan and clear, shared", 1_700),
    job!("`get_many` and `recover_many`, owned", 200),
    job!("`get_many` and `recover_many`, shared", 300),
    job!("a multi-pool, owned", 300),
    job!("a multi-pool, shared", 350),
    job!("a spawner with listeners, owned", 1_950),
    job!("a spawner with listeners, shared", 3_100),
    job!("following leases", 30),
    job!("`for_each`, owned", 200),
    job!("`for_each`, shared", 300),
    job!("`prewarm` and `trim_unused`, owned", 700),
    job!("`prewarm` and `trim_unused`, shared", 1_550),
    job!("`prewarm` and `trim_to_bytes`, owned", 700),
    job!("`prewarm` and `trim_to_bytes`, shared", 1_550),
    debug("debug build: `Box::new` and drop", boxes, None),
    debug("debug build: take and recover", literal, None),
    debug("debug build: the same, shared", literal_shared, None),
    Case {
        name: "debug build with optimised dependencies: take and recover",
        profile: "fast-deps",
        run: literal,
        limit: Some(900),
    },
];
