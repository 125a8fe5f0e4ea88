//! The bytes that a stock's items weigh, the bytes that it is allowed, and the storage that it keeps.

use super::super::stack::Stack;
use super::*;

fn stack(weights: &[usize]) -> Stack<usize> {
    let mut stack = Stack::new();
    stack.insert(0, weights.iter().copied().enumerate());
    stack
}

#[test]
fn a_shelf_fills_its_allowance_to_the_byte() {
    let stock = stock(99);
    fill(&stock, 5..7);
    let mut shelf = ready(&stock, Need::Fill);
    assert!(!shelf.weigh_next_if_allowed(0, 10));
    assert_eq!(shelf.allow(50, 10), 5 + 6 + 2 * 10);
    assert!(!shelf.weigh_next_if_allowed(41, 10) && shelf.weigh_next_if_allowed(40, 10));
    shelf.add(0);
    assert!(!shelf.weigh_next_if_allowed(0, 10));
    assert_eq!(shelf.allow(9, 10), 81);
    drop(shelf);
    let mut whole = stock.lock();
    assert_eq!((whole.bytes(10), whole.claim(10)), (81, 90));
    whole.withdraw_allowances();
    assert_eq!(whole.claim(10), 81);
}

#[test]
fn an_allowance_needs_no_weighed_item_and_does_not_survive_a_theft() {
    let (mut victim, mut thief) = (stack(&[0, 0]), stack(&[]));
    victim.set_allowance(100);
    assert!(victim.weigh_next_if_allowed(70, 10) && victim.claim(10) == 100);
    victim.push(0);
    assert!(victim.weigh_next_if_allowed(0, 5));
    victim.pop();
    thief.take_from(&mut victim, 1);
    assert_eq!((victim.claim(10), thief.claim(10)), (10, 10));
}

#[test]
fn a_stack_that_shrinks_keeps_its_weights_and_twice_the_room_that_it_needs() {
    let mut stack = stack(&[3; 100]);
    stack.drain(5..100, |_, bytes| assert_eq!(bytes, 3));
    stack.shrink();
    assert_eq!((stack.capacity(), stack.bytes()), (10, 15));
}

#[test]
fn clearing_frees_storage_that_is_far_more_than_the_items_can_fill() {
    let capacity = |stock: &Numbers| stock.lock().shards().map(|it| it.items.capacity()).sum();
    for (left, keep, expected) in [(16, 20, 64), (15, 15, 15), (15, 16, 64)] {
        let stock = stock(99);
        fill(&stock, 0..64);
        stock.lock().shed(Age::Any, 64 - left, usize::MAX, 1, &mut Vec::new());
        assert_eq!(stock.lock().truncate(keep), []);
        assert_eq!(capacity(&stock), expected);
    }
    let stock = stock(99);
    fill(&stock, 0..64);
    for trimmed in [0, 60] {
        assert_eq!(stock.lock().trim(4).len(), trimmed);
    }
    assert_eq!((capacity(&stock), stock.total()), (8_usize, 4));
}

#[test]
fn the_medians_are_those_of_all_shards() {
    let stock = stock(999);
    let add = |weights: std::ops::Range<usize>| {
        for weight in weights {
            let mut shelf = ready(&stock, Need::Fill);
            shelf.weigh_next(weight);
            shelf.add(0);
        }
    };
    add(0..40);
    std::thread::scope(|scope| _ = scope.spawn(|| add(40..150)));
    let Weights { sum, usual, large } = stock.lock().weights(100);
    // Which items are sampled depends on the order of the shards.
    assert!(sum == 26_175 && (170..=180).contains(&usual), "{sum} {usual}");
    assert!((180..=191).contains(&large), "{large}");
}
