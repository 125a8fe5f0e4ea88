//! Delayed recovers.

use std::time::Duration;

use laya_pool::shared::*;

use crate::support::*;

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn a_timer_does_not_hit_the_next_life() {
    let sign = sign();
    let item = get_item_by_class::<u8>(&sign);
    assert!(recover_after(&sign, &item, 3 * SECOND));
    tick(SECOND);
    recover(&sign, &item);
    assert!(!recover_after(&sign, &item, SECOND));
    assert_eq!(get_item::<u8>(&sign), Some(item.clone()));
    tick(3 * SECOND);
    assert_eq!((item.in_pool(), stats(&sign).ignored), (false, 0));
}

#[test]
fn a_later_schedule_replaces_both_the_time_and_the_sign() {
    let (first, second) = (sign(), sign());
    let item = Shared::new(0);
    recover_after(&first, &item, SECOND);
    recover_after(&second, &item.downgrade(), 2 * SECOND);
    tick(SECOND);
    assert!(!item.in_pool());
    tick(SECOND);
    assert_eq!((counts(&first), counts(&second)), ((0, 0), (1, 0)));
}

#[test]
fn timers_keep_their_items_alive_and_fire_in_deadline_order() {
    let (sign, log) = (sign(), Log::default());
    Pool::builder(&sign, || Shared::new(0)).on_recover(log.hook("recover")).build();
    for (number, delay) in [Duration::MAX, SECOND, Duration::ZERO, SECOND].into_iter().enumerate() {
        recover_after(&sign, Shared::new(number), delay);
    }
    assert_eq!(counts(&sign), (0, 0));
    tick(Duration::MAX);
    tick(Duration::MAX);
    assert_eq!(log.take(), ["recover 2", "recover 1", "recover 3", "recover 0"]);
}

#[test]
fn a_timer_set_by_a_hook_waits_for_the_next_tick() {
    let sign = sign();
    let again = sign.clone();
    let pool = Pool::builder(&sign, || Shared::new(0))
        .on_recover(move |_| _ = recover_after(&again, Shared::new(0), Duration::ZERO))
        .build();
    recover_after(&sign, pool.get(), Duration::ZERO);
    for ticks in 1..=3 {
        tick(SECOND);
        assert_eq!(counts(&sign), (ticks, 0));
    }
}

#[test]
fn a_cancelled_timer_lets_go_of_its_item() {
    let (sign, drops) = (sign(), Counter::default());
    let item = Shared::new(drops.token());
    recover_after(&sign, &item, SECOND);
    recover(&sign, item);
    assert_eq!((clear_by_sign(&sign), drops.get()), (1, 1));
}

#[test]
fn a_pools_timer_is_strict_and_one_timer_can_be_stopped() {
    let (own, other) = (sign(), sign());
    let pool = Pool::builder(&own, || Shared::new(0)).build();
    let (fires, stopped, foreign) = (pool.get(), pool.get(), get_item_by_class::<i32>(&other));
    recover_after(&other, &foreign, 2 * SECOND);
    assert_eq!(warnings_of(|| assert!(!pool.recover_after(&foreign, SECOND))).len(), 1);
    assert!(pool.recover_after(&fires, SECOND) && pool.recover_after(&stopped.lease(), SECOND));
    assert_eq!([(); 2].map(|()| cancel_recover(&stopped)), [true, false]);
    tick(SECOND);
    assert_eq!([&fires, &stopped, &foreign].map(Shared::in_pool), [true, false, false]);
    assert!(!pool.recover_after(&fires, SECOND) && !cancel_recover(&fires));
    tick(SECOND);
    assert_eq!(counts(&other), (1, 0));
}

#[cfg(feature = "spawn")]
#[test]
fn both_clocks_are_punctual_at_a_step_that_was_rounded() {
    let mut spawner =
        laya_pool::spawn::Spawner::new(laya_pool::Pool::builder(sign(), || 0).build());
    let sign = sign();
    for rate in [30_u16, 50, 60, 72, 90, 120, 144, 240] {
        let seconds = |frames: u16| Duration::from_secs_f32(f32::from(frames) / f32::from(rate));
        for step in [SECOND / rate.into(), seconds(1)] {
            for frames in [1, 5, rate, 10 * rate] {
                let (item, id) = (get_item_by_class::<u8>(&sign), spawner.spawn());
                recover_after(&sign, &item, seconds(frames));
                spawner.despawn_after(id, seconds(frames));
                for frame in 1..=frames {
                    tick(step);
                    spawner.tick(step);
                    assert_eq!([item.in_pool(), spawner.is_empty()], [frame == frames; 2]);
                }
            }
        }
    }
}
