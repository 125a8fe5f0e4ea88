//! Which storage is kept, and which take gets it.

use std::collections::{HashMap, HashSet};

use laya_pool::recycle::Recycled;
use laya_pool::{Pool, clear_by_sign, prewarm, register_class, report, stats, trim_to_bytes};

use crate::counting::*;
use crate::turns::alone;
use crate::{BOUND, SMALL, on_threads};

type Bytes = Recycled<Vec<u8>>;

const MB: usize = 1 << 20;

fn class_sign<T: 'static>(sign: &str) -> &str {
    register_class::<T>(sign);
    sign
}

fn fill(mut bytes: Bytes, len: usize) {
    bytes.resize(len, 0);
}

#[test]
fn messages_that_are_only_wrapped_and_dropped_are_not_kept() {
    let _alone = alone();
    let kept = growth(|| (0..5_000).for_each(|len| drop(Recycled::from(vec![0_u8; 10 * len]))));
    assert!(kept < NOISE && report().remarks.is_empty(), "{kept}");
}

#[test]
fn a_small_value_never_pins_the_storage_of_a_large_one() {
    let (_alone, one) = (alone(), Bytes::from([1]));
    let ways: [&dyn Fn() -> Bytes; 4] =
        [&Bytes::default, &|| [1].into_iter().collect(), &|| one.clone(), &|| {
            Bytes::with_capacity(1)
        }];
    for (way, scratch) in ways.into_iter().flat_map(|way| [(way, 0), (way, MB)]) {
        let frame = |_| (fill(Bytes::with_capacity(scratch), MB), way()).1;
        assert!((0..20).map(frame).collect::<Vec<_>>().iter().all(|kept| kept.capacity() <= SMALL));
    }
}

#[test]
fn a_table_that_was_once_huge_does_not_go_to_a_small_set() {
    let _alone = alone();
    for empty in [HashSet::clear, |set: &mut HashSet<u32>| set.retain(|_| false)] {
        empty(&mut (0..114_000).collect::<Recycled<HashSet<u32>>>());
        assert!(
            [Recycled::<HashSet<u32>>::new(), (0..9).collect()]
                .iter()
                .all(|it| it.capacity() < 1_000)
        );
    }
}

#[test]
fn a_million_small_vectors_leave_at_most_the_bound_and_later_make_way_for_large_ones() {
    let _alone = alone();
    let kept = growth(|| drop((0..1_000_000).map(|_| Bytes::from([1])).collect::<Vec<_>>()));
    assert!((BOUND / 2..=BOUND).contains(&kept) && report().remarks.is_empty(), "{kept}");
    let more =
        growth(|| assert_free_once_warm(|| [3, 3, 8].map(|size| Bytes::with_capacity(size * MB))));
    assert!(kept + more <= BOUND, "{more}");
}

#[test]
fn other_sizes_make_way_at_once_for_a_value_that_fits_the_bound_and_for_no_other() {
    let (_alone, sign) = (alone(), class_sign::<Vec<i16>>("samples"));
    let take = |megabytes: usize| Recycled::<Vec<i16>>::with_capacity(megabytes * MB / 2);
    let idle_megabytes = || report().signs[0].idle_bytes / MB;
    drop([1; 31].map(take));
    // The second of these is over the bound even with nothing else idle.
    drop([16; 2].map(take));
    assert_eq!((idle_megabytes(), stats(sign).idle), (31, 16));
    take(16).reserve_exact(27 * MB / 2);
    assert_eq!((idle_megabytes(), stats(sign).idle), (27 + 4, 1 + 4));
}

#[test]
fn a_value_that_makes_way_is_dropped_under_no_lock() {
    #[derive(Default)]
    struct Heavy(usize);
    impl laya_pool::recycle::Reset for Heavy {
        fn reset(&mut self) {}
        fn heap_bytes(&self) -> usize {
            self.0
        }
    }
    impl Drop for Heavy {
        fn drop(&mut self) {
            stats("heavy");
        }
    }
    let (_alone, sign) = (alone(), class_sign::<Heavy>("heavy"));
    for bytes in [20 * MB, 15 * MB] {
        Recycled::<Heavy>::with_capacity(bytes).0 = bytes;
    }
    assert_eq!((stats(sign).idle, report().signs[0].idle_bytes / MB), (1, 15));
}

#[test]
fn the_bound_is_for_all_threads_and_sizes_together() {
    let (_alone, meet) = (alone(), std::sync::Barrier::new(8));
    let work = |thread: usize| {
        for round in 0..20 {
            let size = 1 << (10 + (thread + round) % 14);
            let values: Vec<_> =
                (0..(8 * MB / size).min(2_000)).map(|_| Bytes::with_capacity(size)).collect();
            meet.wait();
            drop(values);
        }
    };
    let kept = growth(|| on_threads(8, work));
    assert!((BOUND / 4..=BOUND + NOISE).contains(&kept), "{kept}");
}

#[test]
fn steady_use_of_mixed_sizes_allocates_nothing() {
    let (_alone, text) = (alone(), "a".repeat(MB));
    assert_free_once_warm(|| {
        let texts = [0, 16, 3_000, 4_096, 4_097, 70_000, MB]
            .map(|len| Recycled::<String>::from(&text[..len]));
        let map: Recycled<HashMap<u32, u32>> = (0..700).map(|key| (key, key)).collect();
        (texts.clone(), map.into_iter().count(), text.parse::<Recycled<String>>())
    });
}

#[test]
fn the_report_and_a_trim_see_the_real_bytes() {
    let (_alone, sign) = (alone(), class_sign::<Vec<u16>>("words"));
    let fill = || drop([MB, 512].map(Recycled::<Vec<u16>>::with_capacity));
    fill();
    // The small one is still in this thread's own list.
    let (seen, mut freed) = (report().signs[0].idle_bytes, 0);
    assert!((2 * MB..2 * MB + 512).contains(&seen), "{seen}");
    assert!(growth(|| freed = trim_to_bytes(0)) < -(MB as isize));
    assert!((seen + 1_024..seen + 2_048).contains(&freed), "{freed}");
    fill();
    assert_eq!(clear_by_sign(sign), 2);
}

#[test]
fn a_named_sign_keeps_any_size_up_to_the_bound_and_its_clones_are_its_own() {
    let _alone = alone();
    assert_free_once_warm(|| {
        let mut chat = Bytes::take("chat");
        chat.resize(MB, 0);
        let _copy = chat.clone();
        assert_eq!(stats("chat").in_use, 2);
    });
    let burst = || {
        [(); 50].map(|()| Bytes::take("chat")).iter_mut().for_each(|bytes| bytes.reserve(MB));
        stats("chat").idle
    };
    laya_pool::Prewarm::new().owned("chat", 0, Vec::<u8>::new).run();
    assert!(burst() == 31 && report().remarks.is_empty());
    let pool = Pool::builder("chat", Vec::<u8>::new).build();
    assert_eq!(burst(), 31);
    pool.set_max_size(45);
    assert_eq!(burst(), 45);
}

#[test]
fn a_class_that_is_pre_warmed_or_configured_keeps_and_hands_out_any_size() {
    let _alone = alone();
    let earlier = Recycled::<Vec<i8>>::with_capacity(MB);
    prewarm(class_sign::<Vec<i8>>(std::any::type_name::<Vec<i8>>()), 40, || {
        Vec::<i8>::with_capacity(MB)
    });
    drop(earlier);
    let mut all = Vec::with_capacity(41);
    let frame = || {
        all.extend((0..41).map(|at| Recycled::<Vec<i8>>::with_capacity(at * 1_000)));
        assert!(all.drain(..).all(|it| it.capacity() >= MB));
    };
    assert_eq!(allocated(frame).times, 0);

    Pool::builder(class_sign::<String>("text"), String::new).max_size(1).build();
    Recycled::<String>::new().reserve(MB);
    assert!(Recycled::<String>::new().capacity() >= MB);
}

#[test]
fn a_value_without_storage_does_not_bury_one_that_has_some() {
    let _alone = alone();
    drop([Bytes::with_capacity(100), Bytes::new(), Bytes::new()]);
    assert_eq!(Bytes::new().capacity(), 100);
}

#[test]
fn a_value_that_is_kept_for_good_gives_up_the_storage_that_it_neither_asked_for_nor_uses() {
    let _alone = alone();
    for (len, capacity) in [(0, 10), (49, 49), (50, 100), (99, 100)] {
        drop(Recycled::<Vec<u32>>::with_capacity(100));
        let mut numbers = Recycled::<Vec<u32>>::with_capacity(10);
        numbers.resize(len, 0);
        assert_eq!(Recycled::into_inner(numbers).capacity(), capacity);
    }
}

#[test]
fn a_table_weighs_what_it_allocates() {
    let mut map = HashMap::<u32, u32>::new();
    let bytes = allocated(|| map.reserve(1_000)).bytes as usize;
    assert!(laya_pool::recycle::Reset::heap_bytes(&map).abs_diff(bytes) < 64);
}

#[test]
fn only_a_pool_of_the_class_itself_takes_its_values_over() {
    let (_alone, sign) = (alone(), class_sign::<Vec<u8>>("bytes"));
    drop(Bytes::with_capacity(MB));
    prewarm(sign, 1, String::new);
    laya_pool::shared::prewarm(sign, 1, laya_pool::Shared::<Vec<u8>>::default);
    let out = Bytes::with_capacity(MB);
    assert_eq!(stats(sign).in_use, 0);
    drop(out);
    assert!(growth(|| _ = prewarm(sign, 1, Vec::<u8>::new)) < NOISE - MB as isize);
}
