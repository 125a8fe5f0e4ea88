//! A game with 100 pooled types, each taken in two places and recovered in two. With the feature
//! `boxes` it is the same game without a pool.

use std::hint::black_box;

#[cfg(not(feature = "boxes"))]
use laya_pool::{Pooled as Held, get_item_by_class, get_item_by_create_fn, recover};

#[cfg(feature = "boxes")]
use boxes::*;

#[cfg(feature = "boxes")]
mod boxes {
    pub use Box as Held;

    pub fn get_item_by_class<T: Default>(_: &str) -> Box<T> {
        Box::default()
    }

    pub fn get_item_by_create_fn<T>(_: &str, create: impl FnOnce() -> T) -> Box<T> {
        Box::new(create())
    }

    pub fn recover<T>(_: &str, _: Box<T>) {}
}

macro_rules! one_type {
    ($tens:literal $ones:literal) => {{
        const SIGN: &str = concat!("prefabs/thing", $tens, $ones);

        #[derive(Default)]
        struct Thing {
            id: u32,
            parts: Vec<[u8; 10 * $tens + $ones + 1]>,
        }

        #[inline(never)]
        fn spawn() -> [Held<Thing>; 2] {
            let create = || Thing { id: 10 * $tens + $ones, parts: Vec::new() };
            [get_item_by_class(SIGN), get_item_by_create_fn(SIGN, create)]
        }

        #[inline(never)]
        fn despawn([first, second]: [Held<Thing>; 2]) {
            black_box((first.id, second.parts.len()));
            recover(SIGN, first);
            recover(SIGN, second);
        }

        despawn(black_box(spawn()));
    }};
}

macro_rules! all_types {
    ($($tens:literal)*) => {$(all_types!(@ $tens: 0 1 2 3 4 5 6 7 8 9);)*};
    (@ $tens:literal: $($ones:literal)*) => {$(one_type!($tens $ones);)*};
}

fn main() {
    all_types!(0 1 2 3 4 5 6 7 8 9);
}
