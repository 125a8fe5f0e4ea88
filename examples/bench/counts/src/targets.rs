//! Each path with the profile that it is built in, and its target in instructions.

use crate::paths::*;

pub struct Case {
    pub name: &'static str,
    pub profile: &'static str,
    pub run: fn(),
    pub target: Target,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// It is a baseline.
    None,
    AtMost(u64),
    /// At most this many more than the case before it.
    Above(u64),
}

const fn release(name: &'static str, run: fn(), target: Target) -> Case {
    Case { name, profile: "release", run, target }
}

const fn debug(name: &'static str, run: fn(), target: Target) -> Case {
    Case { name, profile: "dev", run, target }
}

use Target::{Above, AtMost};

#[rustfmt::skip]
pub const CASES: &[Case] = &[
    release("`Box::new` and drop", boxes, Target::None),
    release("take and recover, short literal sign", literal, AtMost(85)),
    release("the same, shared", literal_shared, AtMost(130)),
    release("the same, 40-byte literal", long_literal, AtMost(145)),
    release("the same, by class", by_class, AtMost(100)),
    release("64 run-time signs of 28 bytes", signs_of_28_bytes, AtMost(230)),
    release("64 run-time signs of 60 bytes", signs_of_60_bytes, AtMost(290)),
    release("1,000 run-time signs of 10 bytes", thousand_signs, AtMost(330)),
    release("take and recover by private `Pool`", private_handle, AtMost(100)),
    release("the same by any other `Pool`", handle, AtMost(100)),
    release("the same with a guard", guard, Above(40)),
    release("take and recover hooks, by sign", hooks_by_sign, AtMost(250)),
    release("the same by `Pool`", hooks_by_handle, AtMost(200)),
    release("the same with a guard", hooks_by_guard, Above(40)),
    release("`get_many` and `recover_many` of 100, per item", batch, AtMost(70)),
    release("spawn and despawn", spawner, AtMost(300)),
    release("the same, shared", spawner_shared, AtMost(497)),
    release("a take in the first wave after `prewarm`", first_wave, AtMost(100)),
    release("the same, pre-warmed by a loader thread", first_wave_after_loader, AtMost(100)),
    release("the same, shared", first_wave_shared, AtMost(100)),
    release("a miss that makes an item, which is kept", miss_kept, AtMost(450)),
    release("a miss that makes an item, which is dropped", miss_dropped, AtMost(450)),
    release("`get_item` on an empty pool", empty, AtMost(220)),
    release("the same, when the sign has another type", empty_beside_one_type, AtMost(450)),
    release("the same, when it has 30 others", empty_beside_many_types, Above(10)),
    release("take, and recover under another sign", other_sign, AtMost(330)),
    release("recover a fresh box into a full pool", full_pool, AtMost(400)),
    release("a second recover of a shared item", second_recover, AtMost(200)),
    release("`get_pool_by_sign(s).len()`", len, AtMost(450)),
    release("`prewarm` and clear, per item", prewarm_and_clear, AtMost(450)),
    debug("debug build: `Box::new` and drop", boxes, Target::None),
    debug("debug build: take and recover", literal, AtMost(2_000)),
    debug("debug build: the same, shared", literal_shared, AtMost(2_200)),
    Case {
        name: "debug build with optimised dependencies: take and recover",
        profile: "fast-deps",
        run: literal,
        target: AtMost(600),
    },
];
