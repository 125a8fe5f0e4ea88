//! What an overlay, a profiler or telemetry sees of the pools.

use std::time::Duration;

use laya_pool::{recover, remove_by_sign, stats};

use crate::support::*;

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn misses_of_two_types_before_the_first_recover_each_count_for_their_own() {
    let sign = sign();
    let misses =
        [laya_pool::get_item::<u8>(&sign).is_none(), laya_pool::get_item::<i8>(&sign).is_none()];
    let pool = laya_pool::Pool::builder(&sign, || 0_i8).build();
    assert_eq!((misses, pool.stats().misses, stats(&sign).misses), ([true; 2], 1, 2));
}

#[test]
fn a_timer_counts_until_it_ends_in_any_way() {
    let sign = sign();
    let items = [(); 5].map(|()| laya_pool::shared::get_item_by_class::<u8>(&sign));
    for (at, item) in (1..).zip(&items) {
        laya_pool::shared::recover_after(&sign, item, SECOND * at);
    }
    let steps: [(&dyn Fn(), usize); 6] = [
        (&|| _ = laya_pool::shared::recover_after(&sign, &items[4], SECOND * 9), 5),
        (&|| laya_pool::get_pool_by_sign(&sign).reset_stats(), 5),
        (&|| laya_pool::shared::tick(SECOND), 4),
        (&|| _ = laya_pool::shared::cancel_recover(&items[1]), 3),
        (&|| _ = recover(&sign, &items[2]), 2),
        (&|| _ = remove_by_sign(&sign), 0),
    ];
    for (step, scheduled) in steps {
        step();
        assert_eq!(stats(&sign).scheduled, scheduled);
    }
}

#[cfg(feature = "spawn")]
#[test]
fn a_spawned_item_that_recovers_itself_no_longer_waits() {
    let pool =
        laya_pool::shared::Pool::builder(sign(), laya_pool::shared::Shared::<u8>::default).build();
    let mut spawner = laya_pool::spawn::Spawner::new(pool.clone());
    let id = spawner.spawn();
    spawner.despawn_after(id, SECOND);
    spawner.get(id).unwrap().clone().release();
    assert_eq!(pool.stats().scheduled, 0);
}

#[cfg(feature = "spawn")]
#[test]
fn an_item_with_both_kinds_of_timer_counts_once_in_either_order() {
    use laya_pool::shared::{Pool, Shared, cancel_recover, tick};
    for is_spawner_first in [true, false] {
        let pool = Pool::builder(sign(), Shared::<u8>::default).build();
        let mut spawner = laya_pool::spawn::Spawner::new(pool.clone());
        let id = spawner.spawn();
        let item = spawner.get(id).unwrap().clone();
        if is_spawner_first {
            spawner.despawn_after(id, SECOND);
        }
        pool.recover_after(&item, SECOND);
        if !is_spawner_first {
            spawner.despawn_after(id, SECOND);
        }
        let scheduled = || pool.stats().scheduled;
        assert_eq!(scheduled(), 1);
        assert_eq!((cancel_recover(&item), scheduled()), (true, 1));
        assert_eq!((pool.recover_after(&item, SECOND), scheduled()), (true, 1));
        tick(SECOND);
        assert_eq!(scheduled(), 0);
    }
}

for_both_kinds! {
    #[cfg(feature = "spawn")]
    #[test]
    fn a_spawner_s_timers_count() {
        let pool = Pool::builder(sign(), || made(0)).build();
        let mut spawner = laya_pool::spawn::Spawner::new(pool.clone());
        let ids = [(); 4].map(|()| spawner.spawn());
        for (id, seconds) in [(0, 5), (0, 1), (1, 2), (2, 2)] {
            spawner.despawn_after(ids[id], SECOND * seconds);
        }
        assert_eq!(pool.stats().scheduled, 3);
        spawner.tick(SECOND);
        spawner.despawn(ids[1]);
        assert_eq!(pool.stats().scheduled, 1);
        drop(spawner);
        assert_eq!(pool.stats().scheduled, 0);
    }
}
