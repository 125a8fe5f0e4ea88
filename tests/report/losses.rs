//! Items that play creates because others were lost. The report must blame the loss, not the size.

use laya_pool::RemarkKind::{self, *};
use laya_pool::{get_pool_by_sign, recover};

use crate::support::*;
use crate::turns::alone;

for_kinds_and_traits! {
    fn take(pool: &Pool<u32>, count: usize) -> Vec<Item<u32>> {
        (0..count).map(|_| pool.get()).collect()
    }

    fn wave(pool: &Pool<u32>) {
        pool.recover_many(&mut take(pool, 40));
    }

    fn pool(size: usize) -> Pool<u32> {
        Pool::builder(sign(), || made(0)).initial_size(size).build()
    }

    #[test]
    fn each_way_to_lose_items_between_two_waves_has_its_remark() {
        let _alone = alone();
        type Loss = fn(&Pool<u32>);
        let losses: [(Loss, &[RemarkKind]); 6] = [
            (|pool| drop(take(pool, 40)), &[Dropped]),
            (|pool| take(pool, 40).into_iter().for_each(|item| _ = recover(sign(), item)), &[]),
            (|pool| _ = get_pool_by_sign(pool.sign()).retain(|_: &u32| false), &[Cleared]),
            (|pool| [10, 0].into_iter().for_each(|cap| pool.set_max_size(cap)), &[Cleared]),
            (|pool| (take(pool, 40), pool.set_max_size(10)).0.into_iter().for_each(|item| _ = release(item)), &[TooSmall]),
            (|pool| _ = pool.recover_many(&mut (take(pool, 40), pool.set_max_size(10)).0), &[TooSmall]),
        ];
        for (number, (lose, kinds)) in losses.into_iter().enumerate() {
            let pool = pool(40);
            wave(&pool);
            lose(&pool);
            wave(&pool);
            assert_eq!(kinds_of(&[pool.sign()]), kinds, "loss {number}");
        }
    }

    #[test]
    fn a_trim_of_items_that_nobody_pre_warmed_is_no_mistake() {
        let _alone = alone();
        let pool = pool(0);
        let (mut live, sign) = (take(&pool, 40), get_pool_by_sign(pool.sign()));
        sign.reset_stats();
        pool.recover_many(&mut live);
        assert_eq!([sign.trim_unused(), sign.trim_unused()], [0, 40]);
        wave(&pool);
        assert_eq!(kinds_of(&[pool.sign()]), []);
    }

    #[test]
    fn many_new_items_are_no_leak_once_any_has_come_back() {
        let _alone = alone();
        for is_reset in [false, true] {
            let pool = pool(0);
            let mut early = take(&pool, 50);
            if is_reset {
                get_pool_by_sign(pool.sign()).reset_stats();
            }
            let _live = take(&pool, 100);
            pool.recover_many(&mut early);
            assert!(!kinds_of(&[pool.sign()]).contains(&NeverRecovered));
        }
    }
}

#[test]
fn a_node_that_was_picked_out_of_its_pool_counts_as_one_that_can_come_back() {
    let _alone = alone();
    let sign = sign();
    let _live = [(); 100].map(|()| laya_pool::shared::get_item_by_class::<u32>(&sign));
    let picked = laya_pool::Shared::new(0_u32);
    recover(&sign, &picked);
    assert!(get_pool_by_sign(&sign).remove(&picked));
    picked.release();
    assert!(!kinds_of(&[&sign]).contains(&NeverRecovered));
}

#[test]
fn nodes_that_replace_discarded_ones_are_no_sign_of_a_small_pool() {
    let _alone = alone();
    let pool = as_shared::numbered(&sign()).initial_size(40).build();
    let wave = || [(); 40].map(|()| pool.get());
    wave().iter().for_each(|node| _ = node.discard());
    wave().iter().for_each(|node| _ = node.release());
    assert_eq!(kinds_of(&[pool.sign()]), []);
}
