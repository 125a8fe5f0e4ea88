//! Each path with the profile that it is built in, and its target in instructions.

use crate::paths::*;

pub struct Case {
    pub name: &'static str,
    pub profile: &'static str,
    pub run: fn(),
    /// Only a few paths have one, since each target pulls the code towards a special case.
    pub target: Option<u64>,
}

const fn release(name: &'static str, run: fn(), target: Option<u64>) -> Case {
    Case { name, profile: "release", run, target }
}

const fn debug(name: &'static str, run: fn(), target: Option<u64>) -> Case {
    Case { name, profile: "dev", run, target }
}

#[rustfmt::skip]
pub const CASES: &[Case] = &[
    release("`Box::new` and drop", boxes, None),
    release("take and recover, short literal sign", literal, Some(80)),
    release("the same, shared", literal_shared, Some(140)),
    release("the same as a trait object, with a virtual call", trait_object, None),
    release("the same, 40-byte literal", long_literal, Some(125)),
    release("the same, by class", by_class, None),
    release("64 run-time signs of 28 bytes", signs_of_28_bytes, Some(215)),
    release("64 run-time signs of 60 bytes", signs_of_60_bytes, None),
    release("1,000 run-time signs of 10 bytes", thousand_signs, None),
    release("take and recover by private `Pool`", private_handle, None),
    release("the same by any other `Pool`", handle, None),
    release("the same with a guard", guard, None),
    release("take and recover hooks, by sign", hooks_by_sign, None),
    release("the same by `Pool`", hooks_by_handle, Some(240)),
    release("the same with a guard", hooks_by_guard, None),
    release("take and drop a `Recycled<Vec<u8>>`", recycled, Some(110)),
    release("`get_many` and `recover_many` of 100, per item", batch, None),
    release("spawn and despawn", spawner, Some(330)),
    release("the same, shared", spawner_shared, None),
    release("a take in the first wave after `prewarm`", first_wave, Some(100)),
    release("the same, pre-warmed by a loader thread", first_wave_after_loader, None),
    release("the same, shared", first_wave_shared, None),
    release("a miss that makes an item, which is kept", miss_kept, Some(500)),
    release("a miss that makes an item, which is dropped", miss_dropped, None),
    release("`get_item` on an empty pool", empty, None),
    release("the same, when the sign has another type", empty_beside_one_type, None),
    release("the same, when it has 30 others", empty_beside_many_types, None),
    release("take, and recover under another sign", other_sign, None),
    release("recover a fresh box into a full pool", full_pool, None),
    release("a second recover of a shared item", second_recover, None),
    release("`get_pool_by_sign(s).len()`", len, None),
    release("`prewarm` and clear, per item", prewarm_and_clear, None),
    debug("debug build: `Box::new` and drop", boxes, None),
    debug("debug build: take and recover", literal, None),
    debug("debug build: the same, shared", literal_shared, None),
    Case {
        name: "debug build with optimised dependencies: take and recover",
        profile: "fast-deps",
        run: literal,
        target: Some(700),
    },
];
