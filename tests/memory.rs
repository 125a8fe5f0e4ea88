//! What the pools allocate. These need the process to themselves, to count with its allocator.

mod counting;
mod turns;

use std::time::Duration;

use counting::*;
use laya_pool::*;
use turns::alone;

#[test]
fn a_warm_take_and_recover_allocates_nothing() {
    let _alone = alone();
    let long = "long ".repeat(100);
    assert_free_once_warm(|| recover("owned", get_item_by_class::<u64>("owned")));
    assert_free_once_warm(|| recover(&long, get_item_by_class::<u64>(&long)));
    assert_free_once_warm(|| recover_by_class(upcast!(create_by_class::<u64>() => dyn Class)));
    assert_free_once_warm(|| drop(Pooled::guard(get_item_by_class::<u64>("guarded"))));
    assert_free_once_warm(|| recover("shared", shared::get_item_by_class::<u64>("shared")));
    assert_free_once_warm(|| recover_by_class(shared::create_by_class::<u64>()));
    assert_free_once_warm(|| {
        shared::recover_after("late", shared::get_item_by_class::<u64>("late"), Duration::ZERO);
        shared::tick(Duration::ZERO);
    });
    trait Node {}
    impl Node for u64 {}
    impl SharedType for dyn Node {}
    assert_free_once_warm(|| {
        recover(
            "node",
            shared::get_item_by_create_fn("node", || upcast!(Shared::new(0) => dyn Node)),
        )
    });
    let mut items = Vec::new();
    assert_free_once_warm(|| {
        items.extend([(); 9].map(|()| get_item_by_class::<u64>("sifted")));
        recover_if(&mut items, |_| true)
    });
}

#[test]
fn hooks_and_batches_allocate_nothing_once_warm() {
    let _alone = alone();
    let owned = Pool::builder("hooked", || 0)
        .max_size(99)
        .on_take(|n| *n = 1)
        .on_recover(|n| *n = 0)
        .keep_if(|_| true)
        .build();
    let mut items = Vec::new();
    assert_free_once_warm(|| {
        owned.get_many(50, &mut items);
        owned.recover_many(&mut items);
        recover("hooked", owned.get())
    });
    let shared = shared::Pool::builder("hooked", || Shared::new(0)).on_recover(|n| *n = 0).build();
    assert_free_once_warm(|| {
        let item = shared.get();
        let _editing = item.borrow_mut();
        shared.recover(&item)
    });
}

#[test]
fn taking_what_a_loader_made_allocates_nothing() {
    let _alone = alone();
    let mut items = Vec::with_capacity(1_000);
    items.push(get_item_by_class::<u64>("loaded"));
    std::thread::spawn(|| prewarm("loaded", 999, || 0_u64)).join().unwrap();
    let taking = allocated(|| items.extend(std::iter::from_fn(|| get_item("loaded"))));
    assert_eq!((items.len(), taking.times), (1_000, 0));
}

#[test]
fn a_sign_costs_under_a_kib_and_removed_signs_are_reused() {
    let _alone = alone();
    let signs = |level: usize| (0..10_000).map(move |number| format!("{level}:{number:04}"));
    let load = |level| signs(level).for_each(|sign| _ = recover(sign, Box::new(())));
    let unload = |level| signs(level).for_each(|sign| _ = remove_by_sign(sign));
    assert!(growth(|| load(0)) <= 10_000 * (1_024 + 6));
    unload(0);
    assert!(growth(|| (1..5).for_each(|level| _ = [load(level), unload(level)])) < 10_000 * 64);
    assert!(growth(|| signs(9).for_each(|sign| assert!(get_item::<()>(sign).is_none()))) < NOISE);
}

#[test]
fn shared_signs_that_were_in_use_are_freed_when_removed() {
    let _alone = alone();
    let signs = || (0..500).map(|number| number.to_string());
    let trip = |sign: &str| _ = recover(sign, shared::get_item_by_class::<u8>(sign));
    let kept = growth(|| {
        signs().for_each(|sign| (0..2).for_each(|_| trip(&sign)));
        signs().for_each(|sign| _ = remove_by_sign(sign));
    });
    assert!(kept < 2 * NOISE, "{kept}");
}

#[test]
fn a_name_is_stored_once_and_freed_with_its_sign() {
    let _alone = alone();
    let name = "n".repeat(1 << 20);
    let kept = growth(|| _ = [recover(&name, Box::new(0_u8)), recover(&name, Box::new(0_u16))]);
    assert!((kept - (1 << 20)).abs() < NOISE);
    assert!((kept + growth(|| _ = remove_by_sign(&name))).abs() < NOISE);
}

#[test]
fn truncating_returns_the_backing_storage_too() {
    let _alone = alone();
    let ways: [fn(SignPool) -> usize; 5] = [
        |pool| pool.truncate(10),
        |pool| pool.retain(|_: &u64| false),
        |pool| pool.trim_unused() + pool.trim_unused(),
        |_| trim_to_bytes(80),
        |pool| {
            let _in_use: Vec<_> = (0..90_000).map(|_| get_item::<u64>("peak")).collect();
            pool.truncate(10)
        },
    ];
    Pool::builder("peak", || 0_u64).weigh(|_| 1).build();
    for way in ways {
        let kept = growth(|| {
            prewarm("peak", 100_000, || 0_u64);
            shared::prewarm("peak", 100_000, || Shared::new(0_u64));
            way(get_pool_by_sign("peak"));
        });
        assert!(kept < NOISE, "{kept}");
    }
}

#[test]
fn only_a_clear_frees_the_storage_that_the_items_in_use_will_need() {
    let (_alone, pool) = (alone(), Pool::builder("busy", || 0_u64).build());
    let (view, mut items) = (get_pool_by_sign("busy"), Vec::new());
    pool.get_many(100_000, &mut items);
    pool.recover_many(&mut items);
    pool.get_many(99_990, &mut items);
    assert!(growth(|| _ = [view.truncate(10), view.truncate(99), view.trim_unused()]) > -NOISE);
    pool.get_many(10, &mut items);
    assert!(growth(|| _ = view.clear()) < -10 * NOISE);
}

#[test]
fn upcasts_of_handles_to_dropped_nodes_leave_nothing_behind() {
    let _alone = alone();
    let upcast = |_| {
        let dead = Shared::new_cyclic(|_| 0_u8).downgrade();
        upcast!(dead => dyn std::fmt::Debug);
    };
    assert!(growth(|| (0..10_000).for_each(upcast)) < NOISE);
}

#[test]
fn a_trim_that_drops_nothing_allocates_nothing() {
    let _alone = alone();
    Pool::builder("trimmed", || 0_u64).on_destroy(|_| ()).initial_size(800).build();
    trait Node {}
    impl Node for u8 {}
    impl SharedType for dyn Node {}
    let node = || upcast!(Shared::new(0_u8) => dyn Node);
    shared::Pool::builder("trimmed", node).initial_size(9).build();
    let view = get_pool_by_sign("trimmed");
    assert_free_once_warm(|| {
        recover("trimmed", shared::get_item_by_class::<u64>("trimmed"));
        recover("trimmed", get_item_by_class::<u64>("trimmed"));
        assert_eq!((view.truncate(1_000), view.trim_unused()), (0, 0));
    });
}

#[test]
fn a_trim_to_bytes_frees_the_lists_of_pools_that_have_no_idle_item() {
    let _alone = alone();
    for budget in [0, 1 << 20] {
        let kept = growth(|| {
            prewarm("peak", 100_000, || 0_u64);
            shared::prewarm("peak", 100_000, || Shared::new(0_u64));
            while get_item::<u64>("peak").is_some() && shared::get_item::<u64>("peak").is_some() {}
            trim_to_bytes(budget);
        });
        assert!(kept < NOISE, "{kept}");
    }
}

#[test]
fn private_pools_that_come_and_go_leave_memory_flat() {
    let _alone = alone();
    let count = if cfg!(debug_assertions) { 50_000 } else { 1_000_000 };
    let kept = growth(|| {
        for _ in 0..count {
            let _outlives_it =
                Pool::builder("brief", || 0).private().on_take(|_| ()).build().get_guard();
            let shared = shared::Pool::builder("brief", || Shared::new(0)).private().build();
            shared.recover(shared.get());
        }
    });
    assert!(kept < 4 * NOISE, "{kept}");
}

#[test]
fn plans_that_come_and_go_leave_memory_flat() {
    let _alone = alone();
    let load = |_| _ = Prewarm::new().owned("planned", 1, || 0_u8).run();
    let kept = growth(|| (0..5_000).for_each(load));
    assert!(kept < NOISE, "{kept}");
}

#[test]
fn threads_that_come_and_go_leave_nothing_behind() {
    let _alone = alone();
    let life = || {
        recover("visited", get_item_by_class::<u64>("visited"));
        shared::recover_after(
            "visited",
            shared::get_item_by_class::<u64>("visited"),
            Duration::MAX,
        );
    };
    let kept = growth(|| (0..10_000).for_each(|_| std::thread::spawn(life).join().unwrap()));
    assert!(kept < NOISE, "{kept}");
}

#[cfg(feature = "spawn")]
#[test]
fn spawning_allocates_nothing_once_warm_and_rescheduling_leaves_memory_flat() {
    let _alone = alone();
    let mut spawner =
        spawn::Spawner::new(shared::Pool::builder("spawned", || Shared::new(0)).build());
    assert_free_once_warm(|| {
        let [early, late, behind_its_back] = [(); 3].map(|()| spawner.spawn());
        assert!([early, late].iter().all(|id| spawner.despawn_after(*id, Duration::from_secs(1))));
        spawner.despawn(early);
        spawner.get(behind_its_back).map(Shared::release);
        spawner.tick(Duration::from_secs(1));
    });
    let mut voices =
        spawn::Spawner::new(Pool::builder("voices", || 0).initial_size(100).build()).max_live(100);
    let mut rng = fastrand::Rng::with_seed(1);
    assert_free_once_warm(|| {
        (0..30).for_each(|_| _ = voices.spawn());
        voices.retain(|_, _| rng.u8(..20) > 0)
    });
    let id = spawner.spawn();
    let kept = growth(|| {
        for seconds in 0..1_000_000 {
            spawner.despawn_after(id, Duration::from_secs(seconds));
            shared::recover_after(
                "spawned",
                spawner.get(id).unwrap(),
                Duration::from_secs(seconds),
            );
        }
    });
    assert!(kept < NOISE, "{kept}");
}

#[cfg(feature = "spawn")]
#[test]
fn a_spawner_and_the_timers_give_their_storage_back_after_a_peak() {
    const PEAK: usize = 100_000;
    let (_alone, second) = (alone(), Duration::from_secs(1));
    let pool = shared::Pool::builder("peak", || Shared::new(0)).build();
    let mut spawner = spawn::Spawner::new(pool.clone());
    type Spawner = spawn::Spawner<shared::Pool<i32>>;
    let endings: [&dyn Fn(&mut Spawner); 3] =
        [&|spawner| _ = spawner.despawn_all(), &|spawner| spawner.tick(second), &|spawner| {
            spawner.iter().for_each(|(_, item)| _ = pool.recover_after(item, second));
            shared::tick(second);
            spawner.tick(Duration::ZERO);
        }];
    for end in endings {
        let kept = growth(|| {
            for id in spawner.spawn_many(PEAK) {
                spawner.despawn_after(id, second);
            }
            end(&mut spawner);
            assert_eq!(pool.clear(), PEAK);
        });
        assert!(kept < 8 * NOISE, "{kept}");
    }
}

#[test]
fn visiting_each_sign_allocates_nothing_once_warm() {
    let _alone = alone();
    for number in 0..100 {
        Pool::builder(number.to_string(), || 0).weigh(|_| 1).initial_size(9).build();
        shared::prewarm(number.to_string(), 1, || Shared::new(0));
    }
    assert_free_once_warm(|| {
        let mut idle = 0;
        for_each_sign(|_, stats| idle += stats.idle);
        assert_eq!(idle, 1_000);
    });
}

#[test]
fn a_trim_to_bytes_allocates_little_of_its_own() {
    let _alone = alone();
    prewarm("small", 400_000, || 0_u64);
    for budget in [400_000 * 8, 200_000 * 8, 80] {
        assert!(allocated(|| _ = trim_to_bytes(budget)).bytes < 1 << 20);
        assert_eq!(stats("small").idle * 8, budget);
    }
}

#[test]
fn a_shared_item_adds_ten_words_to_its_value() {
    let _alone = alone();
    drop(Shared::new(0_usize));
    // A debug build notes where a borrow began, and `track-sites` where the item was taken.
    let words =
        10 + usize::from(cfg!(debug_assertions)) + usize::from(cfg!(feature = "track-sites"));
    // The life is 64 bits wide on every platform.
    let most = (words + 1) * size_of::<usize>() + (8 - size_of::<usize>()) * 3;
    let made = allocated(|| drop(Shared::new(0_usize)));
    assert!(made.times == 1 && made.bytes <= most as u64, "{}", made.bytes);
}
