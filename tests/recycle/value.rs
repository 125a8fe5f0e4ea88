//! `Recycled` values. A test that uses a class's own pool has a type of its own.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::{Arc, LazyLock, Mutex};

use laya_pool::recycle::{Recycled, Reset};
use laya_pool::{Pool, prewarm, recover, register_class, remove_by_sign, stats};

use crate::support::*;
use crate::turns::alone;

fn class_sign<T: 'static>() -> String {
    let sign = sign();
    register_class::<T>(&sign);
    sign
}

#[test]
fn elements_go_at_the_drop_and_the_storage_is_reused() {
    let _alone = alone();
    let (sign, element) = (sign(), Arc::new(()));
    let takes: [&dyn Fn() -> Recycled<Vec<Arc<()>>>; 2] =
        [&Recycled::new, &|| Recycled::take(&sign)];
    for take in takes.into_iter().flat_map(|take| [take; 3]) {
        let mut first = take();
        first.push(element.clone());
        let storage = first.as_ptr();
        drop(first);
        assert_eq!(Arc::strong_count(&element), 1);
        assert_eq!(take().as_ptr(), storage);
    }
}

#[test]
fn it_is_never_dirty_and_a_take_hook_s_work_stays() {
    let _alone = alone();
    let sign = sign();
    prewarm(&sign, 1, || String::from("full"));
    recover(&sign, Box::new(String::from("full")));
    assert!([(); 2].map(|()| Recycled::<String>::take(&sign)).iter().all(|it| it.is_empty()));
    Pool::builder(&sign, String::new).on_take(|text| text.push('>')).build();
    recover(&sign, Box::new(String::from("full")));
    assert!([(); 5].map(|()| Recycled::<String>::take(&sign)).iter().all(|it| **it == ">"));
}

#[test]
fn the_pool_s_settings_apply_and_a_removed_sign_stays_removed() {
    let _alone = alone();
    let sign = sign();
    Pool::builder(&sign, String::new).max_size(2).keep_if(|text| text.capacity() < 100).build();
    Recycled::<String>::take(&sign).reserve(100);
    assert_eq!(stats(&sign).idle, 0);
    drop([(); 3].map(|()| Recycled::<String>::take(&sign)));
    assert_eq!((stats(&sign).idle, stats(&sign).discarded), (2, 2));
    let late = Recycled::<String>::take(&sign);
    remove_by_sign(&sign);
    drop(late);
    assert!(!laya_pool::signs().contains(&sign));
}

#[test]
fn derives_work_and_a_nested_value_goes_back_too() {
    let _alone = alone();
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    struct Tree(u8, Recycled<Vec<Tree>>);
    let sign = class_sign::<Vec<Tree>>();
    let tree = Tree(1, (2..4).map(|id| Tree(id, Recycled::default())).collect());
    assert_eq!(format!("{tree:?}"), "Tree(1, [Tree(2, []), Tree(3, [])])");
    assert!(tree.clone() == tree && tree.1 == tree.1.to_vec() && Tree::default() < tree);
    assert!(HashSet::from([tree.clone()]).contains(&tree) && BTreeSet::from([tree]).len() == 1);
    assert!(Recycled::<Vec<Tree>>::new().capacity() >= 2);

    let mut name = Recycled::<String>::take(&sign);
    name.extend(['a', 'b']);
    assert_eq!((format!("{name:>3}"), AsRef::<[u8]>::as_ref(&name)), (" ab".into(), &b"ab"[..]));
    assert_eq!(HashMap::from([(name, 1)])["ab"], 1);
}

#[test]
fn from_adopts_and_into_inner_gives_up() {
    let _alone = alone();
    struct Own(#[expect(dead_code, reason = "it takes up storage")] u8);
    let sign = class_sign::<Vec<Own>>();
    assert_eq!(Recycled::from(vec![Own(1)]).len(), 1);
    assert_eq!(Recycled::<Vec<Own>>::new().capacity(), 1);
    assert!(Recycled::into_inner(Recycled::<Vec<Own>>::take(&sign)).is_empty());
    assert_eq!((stats(&sign).total, stats(&sign).dropped, kinds_of(&[&sign])), (0, 0, vec![]));
}

#[test]
fn iterating_by_value_gives_the_storage_back_however_far_it_went() {
    let _alone = alone();
    let sign = sign();
    let (mut vec, mut deque) =
        (Recycled::<Vec<u8>>::take(&sign), Recycled::<VecDeque<u8>>::take(&sign));
    vec.extend(0..50);
    deque.extend(&vec);
    for element in &mut deque {
        *element += 1;
    }
    let mut part = vec.into_iter();
    assert_eq!((part.next(), part.next_back(), part.len()), (Some(0), Some(49), 48));
    drop(part);
    assert!(deque.into_iter().eq(1..51));
    assert!(Recycled::<Vec<u8>>::take(&sign).capacity() >= 50);
    assert!(Recycled::<VecDeque<u8>>::take(&sign).capacity() >= 50);
}

#[test]
fn it_works_in_a_static_a_thread_local_a_future_and_another_thread() {
    let _alone = alone();
    static LOG: LazyLock<Mutex<Recycled<String>>> = LazyLock::new(Mutex::default);
    thread_local!(static HELD: std::cell::Cell<Option<Recycled<String>>> = const { std::cell::Cell::new(None) });
    let sign = sign();
    let text = Recycled::<String>::take(&sign);
    let future = async move {
        std::future::ready(()).await;
        LOG.lock().unwrap().push('a');
        HELD.set(Some(text));
    };
    let run = || {
        std::pin::pin!(future).poll(&mut std::task::Context::from_waker(std::task::Waker::noop()))
    };
    assert!(std::thread::spawn(run).join().unwrap().is_ready());
    assert_eq!((stats(&sign).idle, LOG.lock().unwrap().len()), (1, 1));
}

#[test]
fn a_panic_in_reset_destroys_the_value_and_leaves_the_counts_right() {
    let _alone = alone();
    #[derive(Default)]
    struct Touchy(bool);
    impl Touchy {
        fn spoil(&mut self) {
            self.0 = true;
        }
    }
    impl Reset for Touchy {
        fn reset(&mut self) {
            assert!(!self.0, "in reset");
        }

        fn heap_bytes(&self) -> usize {
            0
        }
    }
    let sign = sign();
    let at_drop = || Touchy::spoil(&mut Recycled::<Touchy>::take(&sign));
    assert_eq!(panic_of(at_drop), "in reset");
    recover(&sign, Box::new(Touchy(true)));
    assert_eq!(panic_of(|| Recycled::<Touchy>::take(&sign)), "in reset");
    assert_eq!(stats(&sign).total, 0);
}

#[test]
fn a_recover_hook_sees_what_the_value_held_whatever_its_size_and_origin() {
    let _alone = alone();
    #[derive(Clone)]
    struct Secret;
    let (sign, log) = (class_sign::<Vec<Secret>>(), Log::default());
    let earlier = [Recycled::from(vec![Secret]), Recycled::from([Secret, Secret])];
    let (seen, checked) = (log.clone(), log.clone());
    let builder =
        Pool::builder(&sign, Vec::<Secret>::new).on_recover(move |it| seen.push(it.len()));
    builder.keep_if(move |it| (checked.push(it.is_empty()), true).1).build();
    drop(earlier);
    assert_eq!(log.take(), ["1", "true", "2", "true"]);

    let (sign, seen) = (class_sign::<Vec<[u64; 99]>>(), log.clone());
    let large: Recycled<Vec<_>> = (0..100).map(|_| [0_u64; 99]).collect();
    Pool::builder(&sign, Vec::<[u64; 99]>::new).on_recover(move |it| seen.push(it.len())).build();
    drop(large);
    assert_eq!(log.take(), ["100"]);
}

#[test]
fn a_value_that_is_dropped_during_a_panic_gets_the_destroy_hook() {
    let _alone = alone();
    let (sign, destroyed) = (sign(), Counter::default());
    Pool::builder(&sign, String::new).on_destroy(destroyed.hook()).build();
    panic_of(|| Some(Recycled::<String>::take(&sign)).inspect(|_| fail("with a text in hand")));
    assert_eq!((destroyed.get(), counts(&sign)), (1, (0, 0)));
    panic_of(|| Some(Recycled::<String>::from("text")).inspect(|_| fail("with a text in hand")));
    assert_eq!(Recycled::<String>::new().capacity(), 0);
}

#[test]
fn a_destroy_hook_that_uses_its_own_type_during_a_panic_ends() {
    let (_alone, destroyed) = (alone(), Counter::default());
    let counter = destroyed.clone();
    let hook = move |_: &mut String| {
        counter.bump();
        Recycled::<String>::new().push('a');
    };
    Pool::builder(class_sign::<String>(), String::new).on_destroy(hook).build();
    panic_of(|| Some(Recycled::<String>::new()).inspect(|_| fail("with a text in hand")));
    assert_eq!(destroyed.get(), 1);
}

#[test]
fn a_build_reaches_a_thread_that_has_values_at_hand() {
    let (_alone, sign) = (alone(), class_sign::<String>());
    Recycled::<String>::new().push('a');
    elsewhere(|| Pool::builder(&sign, String::new).on_take(|text| text.push('>')).build());
    assert_eq!(Recycled::<String>::new(), ">");
}

#[test]
fn it_compares_borrows_and_resets_as_its_value_does() {
    let _alone = alone();
    let [mut one, two] = ["1", "2"].map(Recycled::<Vec<u8>>::from);
    assert!(one != two && one != two.to_vec() && one < two);
    assert!(HashSet::from([two.clone()]).contains(&b"2"[..]));
    assert_eq!(format!("{:?}", two.into_iter()), "IntoIter([50])");
    one.reserve_exact(8);
    Reset::reset(&mut one);
    assert_eq!((one.len(), Reset::heap_bytes(&one)), (0, 9));
}

#[test]
fn a_hasher_s_state_does_not_pass_to_the_next_map() {
    let _alone = alone();
    #[derive(Default)]
    struct Seeded(u8);
    impl std::hash::BuildHasher for Seeded {
        type Hasher = std::hash::DefaultHasher;
        fn build_hasher(&self) -> Self::Hasher {
            Default::default()
        }
    }
    drop(Recycled::from(HashMap::<u8, u8, _>::with_capacity_and_hasher(9, Seeded(7))));
    let next = Recycled::<HashMap<u8, u8, Seeded>>::new();
    assert_eq!((next.hasher().0, next.capacity()), (0, 0));
}

#[test]
#[expect(
    clippy::nonminimal_bool,
    clippy::cmp_owned,
    reason = "each comparison is a different impl"
)]
fn code_that_was_written_for_the_plain_type_compiles() {
    fn greet(mut text: impl std::fmt::Write, mut bytes: impl std::io::Write) {
        assert!(write!(text, "{}", 1).is_ok() && write!(bytes, "{}", 2).is_ok());
    }
    let (mut text, mut bytes): (Recycled<String>, Recycled<Vec<u8>>) = ("a".into(), b"b".into());
    greet(&mut text, &mut bytes);
    assert!(
        text == "a1"
            && text == *"a1"
            && "a1" == text
            && text == "a1".parse::<Recycled<String>>().unwrap()
    );
    assert!(
        bytes == b"b2"
            && bytes == *b"b2"
            && bytes == b"b2"[..]
            && b"b2"[..] == bytes
            && vec![b'b', b'2'] == bytes
    );
    assert_eq!((String::from(text), Vec::from(bytes)), ("a1".into(), b"b2".into()));

    let path: Recycled<std::path::PathBuf> = "a/b".into();
    assert!(
        path == std::path::Path::new("a/b") && Recycled::<VecDeque<u8>>::from([1, 2]) == [1, 2]
    );
    let heap = Recycled::<std::collections::BinaryHeap<u8>>::from([1, 3, 2, 5]);
    assert!(heap.into_iter().eq(std::collections::BinaryHeap::from([1, 3, 2, 5])));
    assert!(Recycled::<HashMap<u8, char>>::from([(1, 'a')]).into_iter().eq([(1, 'a')]));
    assert!(Recycled::<HashSet<u8>>::from([1]).into_iter().eq([1]));
}

#[cfg(feature = "serde")]
#[test]
fn it_is_written_as_its_value_and_read_into_a_recycled_one() {
    let _alone = alone();
    type Saved = std::collections::BTreeMap<String, Recycled<Vec<i16>>>;
    prewarm(class_sign::<Vec<i16>>(), 1, || vec![9_i16; 500]);
    let saved: Saved = toml::from_str("path = [1, 2]\n").unwrap();
    assert!(saved["path"].capacity() >= 500);
    assert_eq!(toml::to_string(&saved).unwrap(), "path = [1, 2]\n");
}

#[test]
fn a_maps_hash_keys_pass_to_no_map_that_a_plain_one_would_not_share_them_with() {
    type Map = Recycled<HashMap<u16, u16>>;
    let _alone = alone();
    let keys = |map: &HashMap<u16, u16>| std::hash::BuildHasher::hash_one(map.hasher(), 0);
    let takes: [fn() -> Map; 2] = [Map::new, || Map::take("map")];
    let copies: [fn(&Map, Map) -> Map; 3] = [
        |source, _| source.clone(),
        |source, mut other| {
            other.clone_from(source);
            other
        },
        |source, mut other| {
            *other = HashMap::clone(source);
            other
        },
    ];
    for (take, copy) in takes.into_iter().flat_map(|take| copies.map(|copy| (take, copy))) {
        let mut source = take();
        source.insert(1, 1);
        drop(copy(&source, take()));
        assert!([take(), take()].iter().all(|next| keys(next) != keys(&source)));
    }
    // It is the copy that lives on here.
    for (take, copy) in takes.into_iter().flat_map(|take| [(take, copies[0]), (take, copies[1])]) {
        take().insert(1, 1);
        let (mut source, other) = (take(), take());
        source.insert(1, 1);
        let copy = copy(&source, other);
        drop(source);
        assert!([take(), take()].iter().all(|next| keys(next) != keys(&copy)));
    }
}

#[cfg(feature = "serde")]
#[test]
fn reading_a_large_value_allocates_no_more_than_for_the_plain_type() {
    use serde::Deserialize;
    use serde::de::value::{Error, SeqDeserializer, StrDeserializer};
    fn times<'de, T: Deserialize<'de>, D: serde::Deserializer<'de>>(
        input: impl Fn() -> D,
    ) -> usize {
        let read = || drop(T::deserialize(input()).ok().unwrap());
        read();
        crate::counting::allocated(read).times
    }
    let (_alone, text) = (alone(), "a".repeat(1 << 20));
    let text = || StrDeserializer::<Error>::new(&text);
    let sized = || SeqDeserializer::<_, Error>::new(0..100_000_u32);
    let open = || SeqDeserializer::<_, Error>::new((0..100_000_u32).filter(|_| true));
    assert!(times::<Recycled<String>, _>(text) <= times::<String, _>(text));
    assert!(times::<Recycled<Vec<u32>>, _>(sized) <= times::<Vec<u32>, _>(sized));
    assert!(times::<Recycled<Vec<u32>>, _>(open) <= times::<Vec<u32>, _>(open));
}

#[test]
fn the_report_remarks_on_values_only_once_their_pool_is_built() {
    let (_alone, sign) = (alone(), sign());
    let _kept = [(); 100].map(|()| Recycled::<String>::take(&sign));
    assert_eq!(kinds_of(&[&sign]), []);
    Pool::builder(&sign, String::new).build();
    assert_eq!(kinds_of(&[&sign]), [laya_pool::RemarkKind::NeverRecovered]);
}
