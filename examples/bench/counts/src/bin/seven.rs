//! A program that calls only the seven functions. Its items are owned, or with the feature `shared`,
//! shared. With the feature `boxes` it has no pool.

use std::hint::black_box;

type Item = [u32; 4];

#[cfg(feature = "boxes")]
fn play(sign: &str) {
    black_box((sign, Box::<Item>::default()));
}

#[cfg(not(feature = "boxes"))]
fn play(sign: &str) {
    #[cfg(feature = "shared")]
    use laya_pool::shared::*;
    #[cfg(not(feature = "shared"))]
    use laya_pool::*;

    recover(sign, black_box(get_item_by_create_fn::<Item>(sign, Default::default)));
    recover_by_class(get_item::<Item>(sign).unwrap_or_else(|| get_item_by_class(sign)));
    black_box((get_pool_by_sign(sign).len(), clear_by_sign(sign)));
}

fn main() {
    play(&format!("prefabs/{}.lh", black_box(1)));
}
