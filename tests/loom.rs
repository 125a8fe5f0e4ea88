//! Races through the real registry, under the model checker:
//! `RUSTFLAGS="--cfg laya_pool_loom" cargo test --release --test loom`
#![cfg(laya_pool_loom)]

use std::sync::Arc;

use laya_pool::*;
use loom::thread;

/// Its reference count tells how many items exist.
type Token = Arc<()>;

fn check(model: fn()) {
    check_up_to(5, model);
}

/// Explores the schedules with up to so many preemptions, or as `LOOM_MAX_PREEMPTIONS` says.
fn check_up_to(preemptions: usize, model: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.max_branches = 100_000;
    // The first thread of a model has too small a stack for its cache.
    builder.check(move || spawn(model).join().unwrap());
}

fn spawn<R: 'static + Send>(job: impl FnOnce() -> R + Send + 'static) -> thread::JoinHandle<R> {
    thread::Builder::new().stack_size(1 << 16).spawn(job).unwrap()
}

fn race<A: Send + 'static, B>(
    other: impl FnOnce() -> A + Send + 'static,
    own: impl FnOnce() -> B,
) -> (A, B) {
    let other = spawn(other);
    let own = own();
    (other.join().unwrap(), own)
}

/// Leaves `count` items idle in this thread's shard, ready for its inlined path.
fn warm(count: usize) -> Token {
    let token = Token::default();
    let items: Vec<_> = (0..count).map(|_| get_item_by_create_fn("a", || token.clone())).collect();
    items.into_iter().for_each(|item| _ = recover("a", item));
    token
}

fn take() -> Option<Pooled<Token>> {
    get_item("a")
}

#[test]
fn a_take_against_a_recover_finds_the_item_or_leaves_it() {
    check(|| {
        warm(1);
        let item = take().unwrap();
        let (taken, _) = race(take, || recover("a", item));
        let (stats, found) = (stats("a"), usize::from(taken.is_some()));
        assert_eq!((stats.in_use, stats.idle, stats.peak_in_use), (found, 1 - found, 1));
    });
}

#[test]
fn one_item_goes_to_exactly_one_of_two_takers() {
    check(|| {
        warm(1);
        let (thief, owner) = race(take, take);
        assert_ne!(thief.is_some(), owner.is_some());
    });
}

#[test]
fn stealing_hides_no_item_from_its_owner() {
    check(|| {
        warm(3);
        let (thief, owner) = race(take, || [take(), take()]);
        assert!(thief.is_some() && owner.iter().all(Option::is_some));
        assert_eq!((stats("a").in_use, stats("a").peak_in_use), (3, 3));
    });
}

#[test]
fn the_peak_sees_takes_that_overlap() {
    check(|| {
        let token = warm(1);
        prewarm("a", 4, || token.clone());
        // A thread that has taken keeps some of its items when another steals.
        take().map(Pooled::release);
        let (thief, owner) = race(take, take);
        [thief, owner].into_iter().flatten().for_each(|item| _ = recover("a", item));
        assert_eq!(stats("a").peak_in_use, 2);
    });
}

#[test]
fn stealing_makes_no_room_past_the_cap() {
    // Each further preemption takes twenty times as long.
    check_up_to(3, || {
        let pool = Pool::builder("a", Token::default).max_size(3).build();
        let [idle, own @ ..] = [(); 3].map(|()| pool.get());
        let (second, extra) = (pool.get(), pool.get());
        pool.recover(idle);
        let steal_and_return = move || {
            [take(), Some(second), Some(extra)].map(|item| item.map(|item| recover("a", item)))
        };
        race(steal_and_return, || own.map(|item| recover("a", item)));
        assert_eq!((pool.stats().idle, pool.stats().discarded), (3, 2));
    });
}

#[test]
fn a_clear_against_a_round_trip_accounts_for_every_item() {
    check(|| {
        let token = warm(2);
        let (cleared, _) = race(|| clear_by_sign("a"), || take().map(Pooled::release));
        let stats = stats("a");
        assert_eq!((cleared + stats.idle, stats.in_use), (2, 0));
        assert_eq!(Arc::strong_count(&token), 1 + stats.idle);
    });
}

#[test]
fn no_item_crosses_to_the_sign_that_reuses_a_removed_lane() {
    check(|| {
        let (ours, theirs) = (warm(2), Token::default());
        let item = take().unwrap();
        let (_, taken) = race(
            || remove_by_sign("a"),
            || {
                recover("b", Box::new(theirs.clone()));
                recover("a", item);
                assert_eq!(stats("b").idle, 1);
                take()
            },
        );
        assert!(taken.is_none_or(|item| Arc::ptr_eq(&item, &ours)));
        assert_eq!((stats("b").total, stats("b").dropped, stats("a").in_use), (1, 0, 0));
        assert_eq!(Arc::strong_count(&ours), 1 + stats("a").idle);
        assert!(Arc::ptr_eq(&get_item::<Token>("b").unwrap(), &theirs));
    });
}

#[test]
fn two_recovers_never_pass_the_cap_nor_stop_short_of_it() {
    check(|| {
        let pool = Pool::builder("a", Token::default).max_size(1).build();
        let (first, second) = (pool.get(), pool.get());
        let (other, own) = race(|| recover("a", first), || pool.recover(second));
        assert_ne!(other, own);
        assert_eq!((pool.stats().total, pool.stats().discarded), (1, 1));
    });
}

#[test]
fn a_new_cap_binds_a_recover_that_races_with_it() {
    check(|| {
        warm(2);
        let item = take().unwrap();
        race(|| Pool::builder("a", Token::default).max_size(1).build(), || recover("a", item));
        assert_eq!((stats("a").idle, stats("a").in_use), (1, 0));
    });
}

#[test]
fn a_thread_that_joins_during_a_rebuild_gets_the_new_hooks() {
    check(|| {
        warm(1);
        let item = take().unwrap();
        let (first, later) = (Token::default(), Token::default());
        let rebuild = |mark: &Token| {
            let mark = mark.clone();
            Pool::builder("a", Token::default).on_take(move |item| *item = mark.clone()).build()
        };
        rebuild(&first);
        race(move || recover("a", item), || rebuild(&later));
        // The next thread gets the seat that the other had.
        let item = spawn(take).join().unwrap().unwrap();
        assert!(Arc::ptr_eq(&item, &later));
    });
}
