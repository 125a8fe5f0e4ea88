//! With `track-sites`, the report names the line of each take.

use laya_pool::{get_pool_by_sign, recover};

use crate::support::*;
use crate::turns::alone;

fn remarks(sign: &str) -> String {
    report_on(&[sign]).remarks.iter().map(ToString::to_string).collect()
}

/// Drops what `$take` gives, and checks that the report names this line with that count.
macro_rules! assert_named {
    ($sign:expr, $count:literal, $take:expr) => {{
        get_pool_by_sign($sign).reset_stats();
        _ = $take;
        let (remarks, site) =
            (remarks($sign), format!("Taken at {}:{} ({}).", file!(), line!(), $count));
        assert_eq!(remarks.contains(&site), cfg!(feature = "track-sites"), "{site} in {remarks}");
        assert!(remarks.contains("dropped instead"), "{remarks}");
    }};
}

for_both_kinds! {
    #[test]
    fn a_dropped_item_is_traced_through_every_way_in() {
        let _alone = alone();
        #[derive(Default)]
        struct Thing;
        for is_hooked in [false, true] {
            let sign = &sign();
            laya_pool::register_class::<Thing>(sign);
            let pool = Pool::builder(sign, || made(Thing)).initial_size(5);
            let (pool, mut batch) = (if is_hooked { pool.on_take(|_| ()) } else { pool }.build(), Vec::new());
            assert_named!(sign, 1, get_item::<Thing>(sign));
            assert_named!(sign, 1, pool.get_idle());
            assert_named!(sign, 4, (pool.get_many(4, &mut batch), batch.clear()));
            assert_named!(sign, 1, get_item_by_class::<Thing>(sign));
            assert_named!(sign, 1, get_item_by_create_fn(sign, || made(Thing)));
            assert_named!(sign, 1, try_get_item_by_create_fn::<_, ()>(sign, || Ok(made(Thing))));
            assert_named!(sign, 1, create_by_class::<Thing>());
            assert_named!(sign, 1, pool.get());
            assert_named!(sign, 1, pool.get_with(|_| ()));
        }
    }

    #[test]
    fn a_leak_names_each_line_with_the_items_that_it_still_has_out() {
        let _alone = alone();
        let sign = sign();
        let pool = Pool::builder(&sign, || made(0)).build();
        let (_few, few) = ([(); 30].map(|()| pool.get()), line!());
        let (_many, many) = ([(); 70].map(|()| pool.get()), line!());
        let sites = format!("Taken at {0}:{many} (70), {0}:{few} (30).", file!());
        assert!(remarks(&sign).contains("never recovered"));
        assert_eq!(remarks(&sign).ends_with(&sites), cfg!(feature = "track-sites"));
    }

    #[test]
    fn a_leak_does_not_name_a_line_whose_items_came_back() {
        let (_alone, pool) = (alone(), numbered(&sign()).build());
        let wave = || [(); 40].map(|()| pool.get()).map(release);
        let (leak, line) = (|| [(); 10].map(|()| pool.get()), line!());
        let _leaked: Vec<_> = (0..200).map(|_| (leak(), wave())).collect();
        let (remarks, site) = (remarks(pool.sign()), format!("Taken at {}:{line} (2000).", file!()));
        assert!(remarks.contains("never recovered"));
        assert_eq!(remarks.contains(&site), cfg!(feature = "track-sites"), "{remarks}");
    }

    #[test]
    fn an_item_is_blamed_on_its_latest_take() {
        let _alone = alone();
        let sign = &sign();
        recover(sign, get_item_by_class::<u8>(sign));
        assert_named!(sign, 1, get_item_by_class::<u8>(sign));
    }

    #[cfg(feature = "spawn")]
    #[test]
    fn a_spawn_is_traced_through_every_way_in() {
        let _alone = alone();
        use laya_pool::spawn::*;
        struct Thing;
        impl Place<u8> for Thing {
            fn place(&mut self, _: u8) {}
        }
        type Things = Spawner<MultiPool<Pool<Thing>>>;
        let sign = &sign();
        let multi = || MultiPool::builder().with(Pool::builder(sign, || made(Thing)).build()).build(Sequence::new()).unwrap();
        // A spawner drops its items only in a panic.
        let crash = |spawn: fn(&mut Things)| panic_of(|| {
            let mut spawner = Spawner::new(multi());
            spawn(&mut spawner);
            fail("crash")
        });
        assert_named!(sign, 1, crash(|things| _ = things.spawn()));
        assert_named!(sign, 1, crash(|things| _ = things.try_spawn()));
        assert_named!(sign, 1, crash(|things| _ = things.spawn_at(1)));
        assert_named!(sign, 1, crash(|things| _ = things.spawn_with(|_| ())));
        assert_named!(sign, 1, crash(|things| _ = things.spawn_from(0)));
        assert_named!(sign, 3, crash(|things| _ = things.spawn_many(3)));
        assert_named!(sign, 1, multi().get());
        assert_named!(sign, 1, multi().get_from(0));
        assert_named!(sign, 2, multi().get_many(2, &mut Vec::new()));
        assert_named!(sign, 2, multi().get_many_from(0, 2, &mut Vec::new()));
    }
}

#[test]
fn a_guard_is_traced_too() {
    let _alone = alone();
    let pool = laya_pool::Pool::builder(sign(), || 0).build();
    assert_named!(pool.sign(), 1, laya_pool::Guard::into_pooled(pool.get_guard()));
}
