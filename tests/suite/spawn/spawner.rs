//! Spawners.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use laya_pool::spawn::*;

use crate::support::*;

const SECOND: Duration = Duration::from_secs(1);

#[derive(Clone, Default)]
struct Cube {
    number: usize,
    x: i32,
}

impl Place<i32> for Cube {
    fn place(&mut self, x: i32) {
        self.x = x;
    }
}

for_both_kinds! {
    fn cubes(sign: &str) -> PoolBuilder<Cube> {
        let numbers = Counter::default();
        Pool::builder(sign, move || made(Cube { number: numbers.bump(), x: 0 }))
    }

    fn logged(sign: &str, log: &Log) -> Spawner<Pool<Cube>, impl Listener<Item<Cube>> + use<>> {
        let (spawns, despawns) = (log.clone(), log.clone());
        Spawner::new(cubes(sign).build())
            .on_spawn(move |_, cube| spawns.push(format!("+{}", value(cube).number)))
            .on_despawn(move |_, cube| despawns.push(format!("-{}", value(cube.unwrap()).number)))
    }

    #[test]
    fn stale_and_foreign_ids_warn_and_change_nothing() {
        let sign = sign();
        let pool = cubes(&sign).build();
        let (mut spawner, mut other) = (Spawner::new(pool.clone()), Spawner::new(pool));
        let (stale, foreign) = (spawner.spawn(), other.spawn());
        assert!(spawner.get(foreign).is_none() && spawner.despawn(stale));
        let next_life = spawner.spawn();
        let warnings = warnings_of(|| {
            for id in [stale, foreign] {
                assert!(spawner.get_mut(id).is_none() && !spawner.despawn(id) && !spawner.despawn_after(id, SECOND));
            }
        });
        assert!(warnings.len() == 4 && warnings[0].ends_with("already despawned") && warnings[2].ends_with("another spawner"));
        spawner.tick(SECOND);
        assert_eq!((value(spawner.get(next_life).unwrap()).number, counts(&sign)), (0, (0, 2)));
    }

    #[test]
    fn items_are_placed_before_the_take_hook() {
        let pool = cubes(&sign()).on_take(|cube| cube.x *= 10).build();
        let mut spawner = Spawner::new(pool).with_points([1, 2], Sequence::new()).unwrap();
        let mut ids = spawner.spawn_many(3);
        ids.push(spawner.spawn_at(7));
        assert_eq!(ids.iter().map(|id| value(spawner.get(*id).unwrap()).x).collect::<Vec<_>>(), [10, 20, 10, 70]);
    }

    #[test]
    fn bad_spawn_points_get_an_error_and_cost_no_item() {
        let sign = sign();
        let spawner = || Spawner::new(cubes(&sign).build());
        assert_eq!(spawner().with_points([0; 0], Random::new()).unwrap_err(), SpawnError::NoPoints);
        assert!(spawner().with_points([1, 2], Weighted::new([1]).unwrap()).is_err());
        let mut spawner = spawner().with_points([1], |len| len).unwrap();
        assert_eq!(spawner.try_spawn(), Err(SpawnError::SelectorOutOfRange { index: 1, len: 1 }));
        assert!(panic_of(|| spawner.spawn()).contains("the selector answered 1"));
        assert_eq!(counts(&sign), (0, 0));
    }

    #[test]
    fn one_pass_updates_all_and_despawns_some() {
        let (sign, log) = (sign(), Log::default());
        let mut spawner = logged(&sign, &log);
        let ids = spawner.spawn_many(4);
        spawner.despawn(ids[0]);
        spawner.iter_mut().for_each(|(_, cube)| edit(cube, |cube| cube.x += 1));
        let ended = spawner.retain(|id, cube| {
            edit(cube, |cube| cube.x += 1);
            id != ids[2]
        });
        assert_eq!(spawner.iter().map(|(id, cube)| (id, value(cube).x)).collect::<Vec<_>>(), [(ids[1], 2), (ids[3], 2)]);
        assert_eq!((ended, spawner.len()), (1, 2));
        drop(spawner);
        assert_eq!((log.take().join(" "), counts(&sign)), ("+0 +1 +2 +3 -0 -2 -1 -3".into(), (4, 0)));
    }

    #[test]
    fn timers_fire_in_deadline_order_and_a_later_one_replaces() {
        let log = Log::default();
        let mut spawner = logged(&sign(), &log);
        let ids = spawner.spawn_many(4);
        log.take();
        for (at, delay) in [(0, SECOND), (1, 3 * SECOND), (2, 2 * SECOND), (3, Duration::ZERO), (0, Duration::MAX)] {
            assert!(spawner.despawn_after(ids[at], delay));
        }
        spawner.tick(1_000 * SECOND);
        assert_eq!(log.take(), ["-3", "-2", "-1"]);
        spawner.tick(Duration::MAX);
        assert_eq!(log.take(), ["-0"]);
    }

    #[test]
    fn a_timer_does_not_outlive_the_level() {
        let (sign, log) = (sign(), Log::default());
        let mut spawner = logged(&sign, &log);
        for id in &spawner.spawn_many(5)[..2] {
            spawner.despawn_after(*id, SECOND);
        }
        assert_eq!((spawner.despawn_all(), counts(&sign)), (5, (5, 0)));
        spawner.spawn_many(5);
        log.take();
        spawner.tick(2 * SECOND);
        assert_eq!((log.take().len(), spawner.len()), (0, 5));
    }

    #[test]
    fn a_listener_that_panics_costs_no_item() {
        let sign = sign();
        let mut spawner = Spawner::new(cubes(&sign).build()).on_despawn(|_, _| fail("listener"));
        spawner.spawn_many(3);
        assert_eq!(panic_of(|| spawner.despawn_all()), "listener");
        assert_eq!((spawner.len(), counts(&sign)), (0, (3, 0)));
    }

    #[test]
    fn half_edited_items_do_not_come_back_from_a_panic() {
        let sign = sign();
        panic_of(|| {
            let mut spawner = Spawner::new(cubes(&sign).build());
            spawner.spawn();
            spawner.retain(|_, _| fail("mid-edit"))
        });
        assert_eq!(counts(&sign), (0, 0));
    }

    #[test]
    fn a_launchers_total_settles_while_its_shots_keep_growing() {
        let pool = cubes(&sign()).initial_size(10).build();
        let mut launcher = Spawner::new(pool.clone());
        let totals = [(); 6].map(|()| {
            for _ in 0..10 {
                launcher.tick(SECOND / 10);
                let cube = launcher.spawn();
                launcher.despawn_after(cube, 2 * SECOND);
            }
            pool.stats().total
        });
        assert_eq!((totals, pool.stats().hits + pool.stats().misses), ([10, 20, 20, 20, 20, 20], 60));
    }

    #[test]
    fn a_spawner_that_a_destructor_makes_during_a_panic_returns_its_items() {
        let sign = sign();
        let own = sign.clone();
        panic_of(|| {
            let _cleans_up = OnDrop::new(move || _ = Spawner::new(cubes(&own).build()).spawn());
            fail("in the frame")
        });
        assert_eq!(counts(&sign), (1, 0));
    }
}

#[test]
fn any_recover_of_a_shared_item_ends_its_spawn() {
    use laya_pool::shared::*;
    let (sign, heard) = (sign(), Rc::new(Cell::new(0)));
    let listener = Rc::clone(&heard);
    let pool = Pool::builder(&sign, || Shared::new(0)).build();
    let mut spawner = Spawner::new(pool.clone())
        .on_despawn(move |_, item| listener.set(listener.get() + i32::from(item.is_none())));
    let id = spawner.spawn();
    spawner.despawn_after(id, SECOND);
    recover(&sign, spawner.get(id).unwrap());
    let next_life = pool.get();
    assert!(
        spawner.get(id).is_none()
            && spawner.is_empty()
            && spawner.iter().count() == 0
            && !spawner.despawn(id)
    );
    spawner.tick(SECOND);
    assert_eq!((heard.get(), next_life.in_pool()), (1, false));

    let id = spawner.spawn();
    recover_after(&sign, spawner.get(id).unwrap(), SECOND);
    tick(SECOND);
    spawner.spawn();
    assert_eq!((heard.get(), spawner.len()), (2, 1));
}

#[test]
fn a_shared_item_may_recover_itself_in_a_pass_or_a_listener() {
    use laya_pool::shared::*;
    let sign = sign();
    let pool = Pool::builder(&sign, || Shared::new(0)).build();
    let mut spawner = Spawner::new(pool).on_despawn(|_, item| _ = item.map(|item| item.release()));
    let ids = spawner.spawn_many(3);
    spawner.retain(|id, item| id == ids[0] || item.release() != Recovered::Kept);
    assert_eq!((spawner.len(), spawner.despawn(ids[0]), spawner.len()), (1, true, 0));
    assert_eq!((counts(&sign), stats(&sign).ignored), ((3, 0), 0));
}

#[test]
fn a_spawner_of_owned_items_crosses_threads_and_one_of_shared_items_may_hold_rcs() {
    let sign = sign();
    let multi = MultiPool::builder().with(laya_pool::Pool::builder(&sign, Cube::default).build());
    let spawner = Spawner::new(multi.build(Random::new()).unwrap()).with_points([1], Random::new());
    let mut spawner = spawner.unwrap().on_spawn(|_, _| ());
    std::thread::scope(|scope| _ = scope.spawn(|| spawner.spawn()));
    std::thread::scope(|scope| _ = scope.spawn(|| assert_eq!(spawner.len(), 1)));

    let choice = Rc::new(0);
    let pool = laya_pool::shared::Pool::builder(&sign, || laya_pool::Shared::new(4)).build();
    let mut multi = MultiPool::builder().with(pool).build(move |_| *choice).unwrap();
    assert_eq!(*multi.get().unwrap().borrow(), 4);
}
