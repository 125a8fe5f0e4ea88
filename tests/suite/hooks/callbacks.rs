//! User code that re-enters the pool, or panics.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use laya_pool::{Recovered, clear_by_sign, get_pool_by_sign, recover, remove_by_sign};

use crate::support::*;

const CALLBACKS: [&str; 9] =
    ["factory", "place", "take", "recover", "keep", "destroy", "retain", "drop", "settings"];

/// Does its deed the first time that the callback named `at` calls it.
#[derive(Clone)]
struct Trap {
    at: &'static str,
    armed: Arc<AtomicBool>,
    deed: Arc<dyn Fn() + Send + Sync>,
}

impl Trap {
    fn new(at: &'static str, deed: impl Fn() + Send + Sync + 'static) -> Self {
        Self { at, armed: Arc::new(true.into()), deed: Arc::new(deed) }
    }

    fn call(&self, from: &str) -> bool {
        if from == self.at && self.armed.swap(false, Ordering::SeqCst) {
            (self.deed)();
        }
        true
    }

    fn hook<T>(&self, from: &'static str) -> impl Fn(&mut T) + Send + Sync + use<T> {
        let trap = self.clone();
        move |_| _ = trap.call(from)
    }

    fn on_drop(&self, from: &'static str) -> OnDrop {
        let trap = self.clone();
        OnDrop::new(move || _ = trap.call(from))
    }
}

for_both_kinds! {
    /// Goes through every kind of callback.
    fn tour(sign: &str, trap: &Trap) {
        let (factory, keep, settings) = (trap.clone(), trap.clone(), trap.on_drop("settings"));
        let pool = Pool::builder(sign, move || {
            factory.call("factory");
            made(factory.on_drop("drop"))
        })
        .on_take(trap.hook("take")).on_recover(trap.hook("recover")).on_destroy(trap.hook("destroy"))
        .keep_if(move |_| {
            let _ = &settings;
            keep.call("keep")
        })
        .build();
        pool.recover(pool.get_with(trap.hook("place")));
        pool.prewarm(3);
        get_pool_by_sign(sign).retain(|_: &OnDrop| trap.call("retain"));
        clear_by_sign(sign);
        drop(pool);
        Pool::builder(sign, || made(OnDrop::new(|| ()))).keep_if(|_| true).build();
    }

    fn round_trip(sign: &str) -> Recovered {
        recover(sign, get_item_by_create_fn(sign, || made(OnDrop::new(|| ()))))
    }

    #[test]
    fn every_callback_may_use_its_own_sign_and_a_new_one() {
        for at in CALLBACKS {
            let (own, new) = (sign(), sign());
            let signs = [own.clone(), new.clone()];
            let trap = Trap::new(at, move || assert_eq!(signs.each_ref().map(|sign| round_trip(sign)), [Recovered::Kept; 2]));
            tour(&own, &trap);
            assert_eq!((counts(&own).1, counts(&new)), (0, (1, 0)), "{at}");
        }
    }

    #[test]
    fn every_callback_may_clear_remove_or_rebuild_its_own_sign() {
        let deeds: [fn(&str); 3] = [
            |sign| _ = clear_by_sign(sign),
            |sign| _ = remove_by_sign(sign),
            |sign| _ = Pool::builder(sign, || made(OnDrop::new(|| ()))).max_size(1).build(),
        ];
        for (at, deed) in CALLBACKS.into_iter().flat_map(|at| deeds.map(|deed| (at, deed))) {
            let sign = sign();
            let own = sign.clone();
            tour(&sign, &Trap::new(at, move || deed(&own)));
            assert_eq!((counts(&sign), round_trip(&sign)), ((0, 0), Recovered::Kept), "{at}");
        }
    }

    #[test]
    fn a_panic_in_any_callback_leaves_the_pool_usable_and_counted() {
        for at in CALLBACKS {
            let sign = sign();
            assert_eq!(panic_of(|| tour(&sign, &Trap::new(at, move || fail(at)))), at);
            let (idle, in_use) = counts(&sign);
            assert_eq!((in_use, clear_by_sign(&sign)), (0, idle), "{at}");
            assert_eq!((round_trip(&sign), counts(&sign)), (Recovered::Kept, (1, 0)), "{at}");
        }
    }

    #[test]
    fn a_clear_detaches_all_then_drops_all_then_resumes_the_first_panic() {
        let (sign, log) = (sign(), Log::default());
        for message in ["first", "second", ""] {
            let (own, log) = (sign.clone(), log.clone());
            recover(&sign, Item::new(OnDrop::new(move || {
                log.push(counts(&own).0);
                if !message.is_empty() { fail(message) }
            })));
        }
        assert_eq!(panic_of(|| clear_by_sign(&sign)), "first");
        assert_eq!(log.take(), ["0"; 3]);
    }

    #[test]
    fn a_prewarm_that_fails_at_the_sixth_keeps_five() {
        let (sign, calls) = (sign(), Counter::default());
        panic_of(|| prewarm(&sign, 10, || if calls.bump() < 5 { made(0) } else { fail("sixth") }));
        assert_eq!(counts(&sign), (5, 0));
    }

    #[test]
    fn an_item_under_a_hook_is_not_idle() {
        let (sign, log) = (sign(), Log::default());
        let (own, seen) = (sign.clone(), log.clone());
        let pool = Pool::builder(&sign, || made(0)).keep_if(move |_| {
            seen.push(counts(&own).0);
            true
        }).build();
        pool.recover(pool.get());
        drop(pool.get());
        assert_eq!(log.take(), ["0", "0"]);
    }
}

#[test]
fn a_destroy_hook_that_borrows_an_item_of_its_own_pool_during_a_panic_ends() {
    let (sign, calls) = (sign(), Counter::default());
    let (own, counter) = (sign.clone(), calls.clone());
    let hook = move |_: &mut String| {
        if counter.bump() < 9 {
            drop(laya_pool::Pooled::guard(laya_pool::get_item_by_class::<String>(&own)));
        }
    };
    let pool = laya_pool::Pool::builder(&sign, String::new).on_destroy(hook).build();
    panic_of(|| {
        let _half_edited = pool.get_guard();
        fail("in the frame")
    });
    assert_eq!((calls.get(), counts(&sign)), (1, (1, 0)));
}
