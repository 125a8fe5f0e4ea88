//! One inlined take and one inlined recover, as symbols whose size `nm` can show.

use std::hint::black_box;

use laya_pool::{Pooled, get_item_by_class, recover};

use crate::contenders::Item;

#[inline(never)]
fn take() -> Pooled<Item> {
    get_item_by_class("Bullet")
}

#[inline(never)]
fn give(item: Pooled<Item>) {
    recover("Bullet", item);
}

/// Keeps the linker from dropping them.
pub fn keep() {
    black_box((take as fn() -> Pooled<Item>, give as fn(Pooled<Item>)));
}
