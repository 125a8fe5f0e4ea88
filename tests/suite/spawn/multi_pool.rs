//! Selectors and multi-pools.

use laya_pool::spawn::*;

use crate::support::*;

fn picks(mut selector: impl Selector, len: usize, count: usize) -> Vec<usize> {
    (0..count).map(|_| selector.select(len)).collect()
}

#[test]
fn the_same_seed_gives_the_same_choices() {
    let random = |seed| picks(Random::new().seeded(seed), 5, 50);
    let weighted = |seed| picks(Weighted::new([1, 2, 3]).unwrap().seeded(seed), 3, 50);
    assert!(random(1) == random(1) && random(1) != random(2));
    assert!(weighted(1) == weighted(1) && weighted(1) != weighted(2));
    assert!((0..5).all(|index| random(1).contains(&index)));
}

#[test]
fn weights_set_the_shares_however_large_they_are() {
    for unit in [1.0, f64::MAX / 3.5] {
        let picks = picks(Weighted::new([unit, 0.0, 3.0 * unit]).unwrap().seeded(1), 3, 4_000);
        let times = [0, 1, 2].map(|index| picks.iter().filter(|pick| **pick == index).count());
        assert!(
            (900..1_100).contains(&times[0]) && times[1] == 0 && times[0] + times[2] == 4_000,
            "{times:?}"
        );
    }
}

#[test]
fn bad_weights_get_an_error_that_names_the_cause() {
    let cases: [(&[f64], &str); 5] = [
        (&[], "the list of weights is empty"),
        (&[0.0, 0.0], "all weights are zero"),
        (&[1.0, -1.0], "weight 1 is negative (-1)"),
        (&[f64::NAN], "weight 0 is NaN"),
        (&[1.0, f64::INFINITY], "weight 1 is infinite"),
    ];
    for (weights, message) in cases {
        assert_eq!(Weighted::new(weights.iter().copied()).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_sequence_wraps_with_any_step() {
    assert_eq!(picks(Sequence::new(), 3, 4), [0, 1, 2, 0]);
    assert_eq!(picks(Sequence::new().step(-1), 3, 4), [0, 2, 1, 0]);
    assert_eq!(picks(Sequence::new().step(0), 3, 2), [0, 0]);
    assert_eq!(picks(Sequence::new().step(isize::MAX), 2, 3), [0, 1, 0]);
}

for_both_kinds! {
    fn pool(number: u8) -> Pool<u8> {
        Pool::builder(sign(), move || made(number)).build()
    }

    #[test]
    fn each_item_of_a_nested_multi_pool_returns_to_its_own_pool() {
        let pools = [0, 1, 2].map(pool);
        let inner = MultiPool::builder().with(pools[0].clone()).with(pools[1].clone()).build(Sequence::new()).unwrap();
        let mut outer = MultiPool::builder().with(inner).with(pools[2].clone()).build(Sequence::new()).unwrap();
        let mut items = Vec::new();
        outer.get_many(4, &mut items).unwrap();
        outer.get_many_from(0, 3, &mut items).unwrap();
        assert_eq!(items.iter().map(value).collect::<Vec<_>>(), [0, 2, 1, 2, 0, 1, 0]);
        items.into_iter().for_each(|item| _ = outer.recover(item));
        assert_eq!(pools.map(|pool| counts(pool.sign())), [(3, 0), (2, 0), (2, 0)]);
    }

    #[test]
    fn multi_pools_nest_to_any_depth() {
        let mut multi = MultiPool::builder().with(pool(7)).build(Sequence::new()).unwrap();
        for _ in 0..100_000 {
            multi = MultiPool::builder().with(multi).build(Sequence::new()).unwrap();
        }
        assert_eq!(value(&multi.get().unwrap()), 7);
    }

    #[test]
    fn a_multi_pool_that_cannot_work_is_not_built() {
        assert_eq!(MultiPool::<Pool<u8>>::builder().build(Random::new()).unwrap_err(), SpawnError::NoPools);
        let built = MultiPool::builder().with(pool(0)).build(Weighted::new([1, 2]).unwrap());
        assert_eq!(built.unwrap_err(), SpawnError::WeightCount { weights: 2, choices: 1 });
    }

    #[test]
    fn an_answer_or_index_out_of_range_costs_no_item() {
        let (only, calls) = (pool(0), Counter::default());
        let mut multi = MultiPool::builder().with(only.clone()).build(move |_| calls.bump() / 2).unwrap();
        let mut items = Vec::new();
        assert_eq!(multi.get_many(5, &mut items), Err(SpawnError::SelectorOutOfRange { index: 1, len: 1 }));
        assert_eq!(multi.get_from(1).err(), Some(SpawnError::IndexOutOfRange { index: 1, len: 1 }));
        assert!(multi.get_many_from(1, 0, &mut items).is_err());
        assert_eq!((items.len(), counts(only.sign())), (2, (0, 2)));
    }
}
