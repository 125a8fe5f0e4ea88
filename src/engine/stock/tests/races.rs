//! `RUSTFLAGS="--cfg laya_pool_loom" cargo test --release --lib stock`

use std::sync::Arc;

use super::*;

/// Runs each of `others` on a thread of its own, beside `own`, after `set_up`. Loom has two seats.
fn race<const N: usize>(
    preemptions: usize,
    set_up: fn() -> Numbers,
    own: fn(&Numbers) -> usize,
    others: [fn(&Numbers) -> usize; N],
    check: fn(usize, Counts),
) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.max_branches = 100_000;
    builder.check(move || {
        let stock = Arc::new(set_up());
        let others = others.map(|job| {
            let stock = Arc::clone(&stock);
            loom::thread::spawn(move || job(&stock))
        });
        let sum = own(&stock) + others.map(|other| other.join().unwrap()).iter().sum::<usize>();
        check(sum, stock.lock().counts());
    });
}

fn with_idle<const COUNT: usize>() -> Numbers {
    let stock = stock(COUNT);
    fill(&stock, 0..COUNT);
    stock
}

fn pops(stock: &Numbers) -> usize {
    pop(stock).into_iter().count()
}

#[test]
fn no_pop_misses_while_an_item_is_idle_and_none_is_popped_twice() {
    let twice = |stock: &Numbers| pops(stock) + pops(stock);
    race(4, with_idle::<3>, twice, [twice], |popped, counts| {
        assert_eq!((popped, counts.peak, counts.idle), (3, 3, 0));
    });
}

#[test]
fn no_shard_sets_a_record_while_another_has_credit() {
    let set_up = || {
        let stock = with_idle::<4>();
        put(&stock, pop(&stock).unwrap());
        stock
    };
    let again = |stock: &Numbers| usize::from(put(stock, pop(stock).unwrap())) + pops(stock);
    race(4, set_up, again, [pops], |_, counts| assert_eq!((counts.in_use, counts.peak), (2, 2)));
}

#[test]
fn puts_neither_pass_the_cap_nor_stop_short_of_it() {
    let set_up = || {
        let stock = stock(2);
        (0..3).for_each(|_| ready(&stock, Need::Admit).admit());
        stock
    };
    let twice = |stock: &Numbers| usize::from(put(stock, 0)) + usize::from(put(stock, 1));
    race(4, set_up, twice, [|stock| put(stock, 2).into()], |kept, counts| {
        assert_eq!((kept, counts.idle, counts.in_use, counts.peak), (2, 2, 0, 3));
    });
}

#[test]
fn threads_that_share_a_seat_never_see_a_shard_without_its_plate() {
    let reads = |stock: &Numbers| {
        AllThreads::seat();
        usize::from(*stock.enter().plate() == "plate")
    };
    race(3, with_idle::<1>, |_| 0, [reads, reads], |seen, _| assert_eq!(seen, 2));
}
