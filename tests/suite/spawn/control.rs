//! Spawners during play: the limit on live items, order, steering, and listeners.

use std::time::Duration;

use laya_pool::spawn::*;

use crate::support::*;

#[derive(Clone)]
struct Mob(Vec<u8>);

impl Place<u8> for Mob {
    fn place(&mut self, gate: u8) {
        self.0.push(gate);
    }
}

for_both_kinds! {
    fn mobs(kind: u8) -> Pool<Mob> {
        Pool::builder(sign(), move || made(Mob(vec![kind]))).on_take(|mob| mob.0.push(0)).build()
    }

    #[test]
    fn at_the_limit_the_oldest_goes_first_is_heard_and_loses_its_timer() {
        let (sign, log) = (sign(), Log::default());
        let heard = log.clone();
        let mut voices = Spawner::new(numbered(&sign).build()).max_live(3).on_despawn(move |_, voice| heard.push(value(voice.unwrap())));
        let ids = voices.spawn_many(3);
        voices.despawn_after(ids[0], Duration::ZERO);
        voices.despawn(ids[1]);
        voices.spawn_many(3);
        voices.tick(Duration::ZERO);
        assert_eq!((log.take().join(" "), voices.len(), counts(&sign)), ("1 0 2".into(), 3, (0, 3)));

        let mut voices = voices.max_live(1);
        voices.spawn();
        let mut voices = voices.max_live(0);
        voices.spawn_many(9);
        assert_eq!(voices.len(), 10);
    }

    #[test]
    fn a_source_of_a_fixed_size_is_enough_for_as_many_live_items() {
        struct Fixed(Pool<usize>);
        impl Source for Fixed {
            type Item = Item<usize>;

            fn take_with(&mut self, place: impl FnOnce(&mut usize)) -> Result<Item<usize>, SpawnError> {
                let mut item = self.0.get_idle().ok_or(SpawnError::NoPools)?;
                edit(&mut item, place);
                Ok(item)
            }
        }
        let mut voices = Spawner::new(Fixed(Pool::builder(sign(), || made(0)).initial_size(3).build())).max_live(3);
        assert!((0..10).all(|_| voices.try_spawn().is_ok()));
    }

    #[test]
    fn at_the_limit_a_failed_take_keeps_an_oldest_item_that_the_pool_could_not_reuse() {
        let mut spawner = Spawner::new(numbered(&sign()).build()).max_live(1);
        let oldest = spawner.spawn();
        *spawner.source_mut() = Pool::builder(sign(), || fail("no more")).build();
        assert_eq!(panic_of(|| spawner.spawn()), "no more");
        assert!(spawner.get(oldest).is_some());
    }

    #[test]
    fn at_the_limit_each_selector_is_asked_once_for_a_spawn() {
        let inner = MultiPool::builder().with(mobs(1)).with(mobs(2)).build(Sequence::new()).unwrap();
        let multi = MultiPool::builder().with(inner).with(mobs(3)).build(Sequence::new()).unwrap();
        let mut spawner = Spawner::new(multi).max_live(1);
        let kinds = [(); 5].map(|()| (spawner.spawn(), value(spawner.iter().next().unwrap().1).0[0]).1);
        assert_eq!(kinds, [1, 3, 2, 3, 1]);
    }

    #[test]
    fn the_limit_outlasts_every_later_step_of_the_set_up() {
        let spawner = Spawner::new(mobs(0)).max_live(2).with_points([1], Sequence::new()).unwrap();
        let mut spawner = spawner.with_listener(()).on_spawn(|_, _| ()).on_despawn(|_, _| ());
        spawner.spawn_many(5);
        assert_eq!(spawner.len(), 2);
    }

    #[test]
    fn passes_go_in_spawn_order_whatever_was_despawned() {
        let (mut spawner, mut live) = (Spawner::new(numbered(&sign()).build()).max_live(40), Vec::new());
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..3_000 {
            match rng.u8(..100) {
                0..55 => {
                    live.drain(..usize::from(live.len() == 40));
                    live.push(spawner.spawn());
                }
                55..98 if !live.is_empty() => assert!(spawner.despawn(live.remove(rng.usize(..live.len())))),
                _ => {
                    let mut visited = Vec::new();
                    spawner.retain(|id, _| {
                        visited.push(id);
                        visited.len() % 3 != 0
                    });
                    assert_eq!(visited, live);
                    live.retain(|id| spawner.get(*id).is_some());
                }
            }
            assert!(spawner.iter().map(|(id, _)| id).eq(live.clone()) && spawner.iter_mut().map(|(id, _)| id).eq(live.clone()));
        }
    }

    #[test]
    fn a_pass_after_a_crowd_has_gone_walks_no_further_than_it_must() {
        let mut spawner = Spawner::new(numbered(&sign()).build());
        let ids = spawner.spawn_many(10_000);
        ids[1..].iter().for_each(|id| _ = spawner.despawn(*id));
        spawner.spawn();
        assert_eq!(spawner.iter().count(), 2);
        assert!(spawner.iter().size_hint().1.is_some_and(|places| places < 20));
    }

    #[test]
    fn set_up_runs_after_the_point_and_before_the_take_hook() {
        let mut spawner = Spawner::new(mobs(9)).with_points([1], Sequence::new()).unwrap();
        let id = spawner.spawn_with(|mob| mob.0.push(2));
        assert_eq!(value(spawner.get(id).unwrap()).0, [9, 1, 2, 0]);
    }

    #[test]
    fn odds_points_and_members_can_be_chosen_during_play_and_a_bad_choice_changes_nothing() {
        let multi = MultiPool::builder().with(mobs(8)).with(mobs(9)).build(Weighted::new([1, 0]).unwrap()).unwrap();
        let mut spawner = Spawner::new(multi).with_points([1], Sequence::new()).unwrap().max_live(3);
        assert!(spawner.source_mut().set_selector(Weighted::new([1]).unwrap()).is_err());
        assert_eq!(spawner.set_points([], Sequence::new()), Err(SpawnError::NoPoints));
        spawner.spawn();
        spawner.source_mut().set_selector(Weighted::new([0, 1]).unwrap()).unwrap();
        spawner.set_points([2, 3], Sequence::new()).unwrap();
        spawner.spawn();
        spawner.spawn_from(0).unwrap();
        assert_eq!(spawner.spawn_from(2), Err(SpawnError::IndexOutOfRange { index: 2, len: 2 }));
        assert_eq!(spawner.iter().map(|(_, mob)| value(mob).0).collect::<Vec<_>>(), [[8, 1, 0], [9, 2, 0], [8, 3, 0]]);
    }

    #[test]
    fn listeners_come_and_go_in_a_spawner_whose_type_can_be_written() {
        let (log, mut other) = (Log::default(), Listeners::<Item<usize>>::new());
        let mut spawner: Spawner<Pool<usize>, Listeners<Item<usize>>> = Spawner::new(numbered(&sign()).build()).with_listener(Listeners::new());
        let (spawns, despawns) = (log.clone(), log.clone());
        let first = spawner.listener_mut().on_spawn(move |_, _| spawns.push("+"));
        spawner.listener_mut().on_despawn(move |_, _| despawns.push("-"));
        spawner.spawn();
        assert!(!spawner.listener_mut().remove(other.add(())));
        assert_eq!([(); 2].map(|()| spawner.listener_mut().remove(first)), [true, false]);
        spawner.spawn();
        spawner.despawn_all();
        assert_eq!(log.take().concat(), "+--");
    }

    #[test]
    fn a_listener_that_panics_does_not_silence_the_next() {
        let (sign, heard) = (sign(), Counter::default());
        let (in_list, on_spawn, on_despawn) = (heard.clone(), heard.clone(), heard.clone());
        let mut list = Listeners::<Item<usize>>::new();
        list.on_despawn(|_, _| fail("first"));
        list.on_despawn(move |_, _| _ = in_list.bump());
        let mut spawner = Spawner::new(numbered(&sign).build()).with_listener(list)
            .on_spawn(|_, _| fail("spawn")).on_spawn(move |_, _| _ = on_spawn.bump())
            .on_despawn(move |_, _| _ = on_despawn.bump());
        assert_eq!([panic_of(|| spawner.spawn()), panic_of(|| spawner.despawn_all())], ["spawn", "first"]);
        assert_eq!((heard.get(), counts(&sign)), (3, (1, 0)));
    }

    #[test]
    fn a_huge_count_panics_before_anything_is_taken() {
        let (pool, mut items) = (numbered(&sign()).build(), Vec::new());
        let mut multi = MultiPool::builder().with(pool.clone()).build(Sequence::new()).unwrap();
        // The first overflows, and no machine has the memory for the second, unless `usize` is narrow.
        for count in [usize::MAX, usize::try_from(u64::MAX >> 8).unwrap_or(usize::MAX)] {
            for message in [
                panic_of(|| pool.get_many(count, &mut items)),
                panic_of(|| multi.get_many(count, &mut items)),
                panic_of(|| multi.get_many_from(0, count, &mut items)),
                panic_of(|| Spawner::new(pool.clone()).spawn_many(count)),
            ] {
                assert!(message.starts_with("cannot make room"), "{message}");
            }
        }
        assert_eq!(pool.stats().total, 0);
    }

    #[test]
    fn a_spawn_that_fails_at_the_limit_despawns_nothing() {
        fn pool() -> Pool<u8> {
            Pool::builder(sign(), || made(0)).build()
        }
        /// Works once, as a selector and as a source.
        struct Once(usize);
        impl Selector for Once {
            fn select(&mut self, _: usize) -> usize {
                std::mem::replace(&mut self.0, 99)
            }
        }
        impl Source for Once {
            type Item = Item<u8>;
            fn take_with(&mut self, _: impl FnOnce(&mut u8)) -> Result<Item<u8>, SpawnError> {
                if self.select(1) == 0 { Ok(pool().get()) } else { Err(SpawnError::NoPools) }
            }
            fn may_fail(&mut self, _: &Item<u8>) -> bool {
                true
            }
        }
        fn check(source: impl Source) {
            let mut spawner = Spawner::new(source).max_live(1);
            let oldest = spawner.spawn();
            assert!(spawner.try_spawn().is_err() && spawner.get(oldest).is_some());
        }
        check(Once(0));
        check(MultiPool::builder().with(pool()).build(Once(0)).unwrap());
    }
}

#[test]
fn no_listener_gets_the_life_that_an_earlier_one_began() {
    use laya_pool::shared::*;
    let (pool, log) = (Pool::builder(sign(), || Shared::new(0)).build(), Log::default());
    let (again, heard) = (pool.clone(), log.clone());
    let mut spawner = Spawner::new(pool.clone())
        .on_despawn(move |_, item| _ = (item.unwrap().release(), again.get()))
        .on_despawn(move |_, item| heard.push(item.is_some()));
    let id = spawner.spawn();
    let item = spawner.get(id).unwrap().clone();
    spawner.despawn(id);
    assert_eq!((log.take(), item.in_pool()), (vec!["false".to_string()], false));

    let mut spawner = Spawner::new(pool.clone())
        .on_spawn(|_, item| _ = (item.release(), pool.get()))
        .on_spawn(|_, _| log.push("spawned"));
    spawner.spawn();
    assert_eq!((log.take().len(), spawner.len()), (0, 0));
}

#[test]
fn a_panic_in_a_pass_leaves_the_count_right() {
    use laya_pool::shared::*;
    let mut spawner = Spawner::new(Pool::builder(sign(), || Shared::new(0)).build());
    let ids = spawner.spawn_many(3);
    panic_of(|| {
        spawner.retain(|id, item| {
            id == ids[0] && item.release() != Recovered::Kept || id != ids[0] && fail("second")
        })
    });
    assert_eq!((spawner.len(), spawner.iter().count()), (2, 2));
}

#[test]
fn an_item_recovered_behind_its_back_makes_room_under_the_limit() {
    use laya_pool::shared::*;
    let mut spawner = Spawner::new(Pool::builder(sign(), || Shared::new(0)).build()).max_live(2);
    let ids = spawner.spawn_many(2);
    spawner.get(ids[1]).unwrap().release();
    spawner.spawn();
    assert!(spawner.get(ids[0]).is_some() && spawner.len() == 2);
}

#[test]
fn an_item_that_goes_with_the_oldest_makes_room_too() {
    use laya_pool::shared::*;
    struct Ship(Option<Shared<Ship>>);
    let ships = Pool::builder(sign(), || Shared::new(Ship(None)));
    let ships = ships.on_recover(|ship| _ = ship.0.take().map(|escort| escort.release())).build();
    let mut spawner = Spawner::new(ships);
    let ids = spawner.spawn_many(3);
    spawner.get(ids[0]).unwrap().borrow_mut().0 = spawner.get(ids[2]).cloned();
    let mut spawner = spawner.max_live(2);
    spawner.spawn();
    assert!(spawner.get(ids[1]).is_some() && spawner.len() == 2);
}

#[test]
fn a_recover_behind_its_back_is_heard_before_the_next_spawn() {
    use laya_pool::shared::*;
    let log = Log::default();
    let spawner = Spawner::new(Pool::builder(sign(), || Shared::new(0)).build());
    let mut spawner = spawner.on_spawn(|_, _| log.push("+")).on_despawn(|_, _| log.push("-"));
    let id = spawner.spawn();
    spawner.get(id).unwrap().release();
    spawner.spawn();
    assert_eq!(log.take().concat(), "+-+");
}

#[test]
fn selectors_neither_read_nor_advance_the_games_generator() {
    let play = |makes_selectors: bool| {
        fastrand::seed(1);
        let selectors =
            makes_selectors.then(|| (Random::new(), Weighted::new([1]).unwrap().seeded(7)));
        (
            selectors.map(|(mut random, _)| [(); 4].map(|()| random.select(usize::MAX))),
            fastrand::u64(..),
        )
    };
    let [first, second, without] = [true, true, false].map(play);
    assert!(first.0 != second.0 && first.1 == without.1);
}

#[test]
fn a_bound_on_a_sealed_trait_leaves_the_values_own_methods_in_reach() {
    struct Clip;
    impl Clip {
        fn end(&self) -> u8 {
            1
        }
        fn life(&self) -> u8 {
            2
        }
        fn recover_to(&self) -> u8 {
            3
        }
        fn recover_at(&self) -> u8 {
            4
        }
    }
    fn calls<I: Spawnable + laya_pool::Recoverable + std::ops::Deref<Target = Clip>>(
        item: I,
    ) -> [u8; 4] {
        [item.end(), item.life(), item.recover_to(), item.recover_at()]
    }
    assert_eq!(calls(laya_pool::Pooled::new(Clip)), [1, 2, 3, 4]);
}
