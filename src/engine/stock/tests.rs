//! The stock alone: against a plain `Vec`, under loom, and for which locks its calls need.

use super::*;

type Numbers = Stock<AllThreads, &'static str, usize>;

fn stock(cap: usize) -> Numbers {
    let stock = Stock::new("plate");
    let mut whole = stock.lock();
    whole.reset();
    whole.set_cap(cap);
    drop(whole);
    stock
}

fn ready(stock: &Numbers, need: Need) -> Shelf<'_, AllThreads, &'static str, usize> {
    stock.enter().obtain(need, |_| true).unwrap()
}

fn pop(stock: &Numbers) -> Option<usize> {
    ready(stock, Need::Pop).pop(|_| true)
}

/// Gives back an item in use, and tells whether it fitted.
fn put(stock: &Numbers, item: usize) -> bool {
    let mut shelf = ready(stock, Need::Put);
    let fits = shelf.room() > 0;
    if fits {
        shelf.weigh_next(weight_of(item));
        shelf.put(item)
    } else {
        shelf.depart()
    }
    fits
}

fn fill(stock: &Numbers, items: std::ops::Range<usize>) {
    for item in items {
        let mut shelf = ready(stock, Need::Fill);
        shelf.weigh_next(weight_of(item));
        shelf.add(item);
    }
}

fn weight_of(item: usize) -> usize {
    item % 7
}

#[cfg(not(laya_pool_loom))]
mod model;
#[cfg(laya_pool_loom)]
mod races;
#[cfg(not(laya_pool_loom))]
mod storage;
#[cfg(not(laya_pool_loom))]
mod waits;
