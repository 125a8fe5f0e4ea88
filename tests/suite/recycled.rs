//! `Recycled` values. A test that uses a class's own pool has a type of its own.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::{Arc, LazyLock, Mutex};

use laya_pool::recycle::{Recycled, Reset};
use laya_pool::{Pool, prewarm, recover, register_class, remove_by_sign, stats};

use crate::support::*;

fn class_sign<T: 'static>() -> String {
    let sign = sign();
    register_class::<T>(&sign);
    sign
}

#[test]
fn elements_go_at_the_drop_and_the_storage_is_reused() {
    let (sign, element) = (sign(), Arc::new(()));
    let mut first = Recycled::<Vec<Arc<()>>>::take(&sign);
    first.push(element.clone());
    let storage = first.as_ptr();
    drop(first);
    assert_eq!(Arc::strong_count(&element), 1);
    assert_eq!(Recycled::<Vec<Arc<()>>>::take(&sign).as_ptr(), storage);
}

#[test]
fn it_is_never_dirty_and_a_take_hook_s_work_stays() {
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
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    struct Tree(u8, Recycled<Vec<Tree>>);
    let sign = class_sign::<Vec<Tree>>();
    let tree = Tree(1, (2..4).map(|id| Tree(id, Recycled::default())).collect());
    assert_eq!(format!("{tree:?}"), "Tree(1, [Tree(2, []), Tree(3, [])])");
    assert!(tree.clone() == tree && tree.1 == tree.1.to_vec() && Tree::default() < tree);
    assert!(HashSet::from([tree.clone()]).contains(&tree) && BTreeSet::from([tree]).len() == 1);
    assert_eq!((stats(&sign).in_use, stats(&sign).dropped, stats(&sign).idle), (0, 0, 6));

    let mut name = Recycled::<String>::take(&sign);
    name.extend(['a', 'b']);
    assert_eq!((format!("{name:>3}"), AsRef::<[u8]>::as_ref(&name)), (" ab".into(), &b"ab"[..]));
    assert_eq!(HashMap::from([(name, 1)])["ab"], 1);
}

#[test]
fn from_adopts_and_into_inner_gives_up() {
    struct Own;
    let sign = class_sign::<Vec<Own>>();
    assert_eq!(Recycled::from(vec![Own]).len(), 1);
    assert_eq!(stats(&sign).idle, 1);
    assert!(Recycled::into_inner(Recycled::<Vec<Own>>::default()).is_empty());
    assert_eq!((stats(&sign).total, stats(&sign).dropped, kinds_of(&[&sign])), (0, 0, vec![]));
}

#[test]
fn iterating_by_value_gives_the_storage_back_however_far_it_went() {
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
    }
    let sign = sign();
    let at_drop = || Touchy::spoil(&mut Recycled::<Touchy>::take(&sign));
    assert_eq!(panic_of(at_drop), "in reset");
    recover(&sign, Box::new(Touchy(true)));
    assert_eq!(panic_of(|| Recycled::<Touchy>::take(&sign)), "in reset");
    assert_eq!(stats(&sign).total, 0);
}

#[cfg(feature = "serde")]
#[test]
fn it_is_written_as_its_value_and_read_into_a_recycled_one() {
    type Saved = std::collections::BTreeMap<String, Recycled<Vec<i16>>>;
    prewarm(class_sign::<Vec<i16>>(), 1, || vec![9_i16; 500]);
    let saved: Saved = toml::from_str("path = [1, 2]\n").unwrap();
    assert!(saved["path"].capacity() >= 500);
    assert_eq!(toml::to_string(&saved).unwrap(), "path = [1, 2]\n");
}
