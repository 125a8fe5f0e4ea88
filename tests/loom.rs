//! Races through the real registry, under the model checker:
//! `RUSTFLAGS="--cfg laya_pool_loom" cargo test --release --lib --test loom`
#![cfg(laya_pool_loom)]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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
    // The first thread of a model has too small a stack.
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

/// Leaves `count` items idle, ready for this thread's shortcut.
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
        let (other, own) = race(take, take);
        assert_ne!(other.is_some(), own.is_some());
    });
}

#[test]
fn dealing_hides_no_item() {
    check(|| {
        warm(3);
        let (other, own) = race(take, || [take(), take()]);
        assert!(other.is_some() && own.iter().all(Option::is_some));
        assert_eq!((stats("a").in_use, stats("a").peak_in_use), (3, 3));
    });
}

#[test]
fn the_peak_sees_takes_that_overlap() {
    check(|| {
        let token = warm(1);
        prewarm("a", 4, || token.clone());
        // This makes one item spare, so that it can be dealt.
        take().map(Pooled::release);
        let (other, own) = race(take, take);
        [other, own].into_iter().flatten().for_each(|item| _ = recover("a", item));
        assert_eq!(stats("a").peak_in_use, 2);
    });
}

#[test]
fn dealing_makes_no_room_past_the_cap() {
    // Each further preemption takes twenty times as long.
    check_up_to(3, || {
        let pool = Pool::builder("a", Token::default).max_size(3).build();
        let [idle, own @ ..] = [(); 3].map(|()| pool.get());
        let (second, extra) = (pool.get(), pool.get());
        pool.recover(idle);
        let take_and_return = move || {
            [take(), Some(second), Some(extra)].map(|item| item.map(|item| recover("a", item)))
        };
        race(take_and_return, || own.map(|item| recover("a", item)));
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
fn no_item_crosses_to_the_sign_that_reuses_a_removed_pool() {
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

#[test]
fn a_first_wave_on_two_threads_has_an_exact_peak_and_trim() {
    check_up_to(3, || {
        prewarm("a", 5, Token::default);
        trim_unused();
        let (_theirs, _ours) = race(take, || (take().map(Pooled::release), take()));
        assert_eq!((stats("a").peak_in_use, trim_unused()), (2, 3));
    });
}

#[test]
fn a_trim_against_a_take_spares_no_more_and_no_fewer() {
    check(|| {
        let token = warm(2);
        trim_unused();
        let (trimmed, taken) = race(trim_unused, take);
        assert_eq!((trimmed + usize::from(taken.is_some()), stats("a").idle), (2, 0));
        assert_eq!(Arc::strong_count(&token), 1 + stats("a").in_use);
    });
}

#[test]
fn a_reset_against_a_take_leaves_a_peak_of_that_take() {
    check(|| {
        warm(3);
        let (_, _taken) = race(reset_stats, take);
        assert_eq!(stats("a").peak_in_use, 1);
    });
}

#[test]
fn a_lowered_cap_binds_a_prewarm_that_races_with_it() {
    check(|| {
        let pool = Pool::builder("a", Token::default).build();
        let clone = pool.clone();
        race(move || clone.prewarm(2), || pool.set_max_size(1));
        assert_eq!(pool.stats().idle, 1);
    });
}

#[test]
fn an_item_that_races_with_the_end_of_its_pool_gets_each_hook_once() {
    check(|| {
        let (calls, token) = (Arc::new(std::sync::Mutex::new(String::new())), Token::default());
        let hook = |letter| {
            let (calls, token) = (calls.clone(), token.clone());
            move |_: &mut u8| {
                let _held = &token;
                calls.lock().unwrap().push(letter)
            }
        };
        let pool =
            Pool::builder("a", || 0).private().on_recover(hook('r')).on_destroy(hook('d')).build();
        let guard = pool.get_guard();
        race(move || drop(pool), || drop(guard));
        assert_eq!((calls.lock().unwrap().as_str(), Arc::strong_count(&token)), ("rd", 1));
        assert!(signs().is_empty());
    });
}

#[test]
fn a_loader_that_races_with_a_removal_does_not_bring_the_sign_back() {
    check(|| {
        let token = Token::default();
        let copy = token.clone();
        let loader = Prewarm::new().owned("a", 2, move || copy.clone()).split_off_owned();
        race(move || loader.run(), || remove_by_sign("a"));
        assert_eq!((signs().len(), Arc::strong_count(&token)), (0, 1));
    });
}

#[test]
fn a_miss_and_a_drop_on_two_threads_are_each_counted_once() {
    check_up_to(3, || {
        let make = || drop(get_item_by_class::<Token>("a"));
        race(make, make);
        let stats = stats("a");
        assert_eq!((stats.misses, stats.dropped, stats.total), (2, 2, 0));
        assert!((1..=2).contains(&stats.peak_in_use));
    });
}

#[test]
fn a_read_against_a_removal_does_not_bring_the_sign_back() {
    check(|| {
        warm(1);
        race(|| remove_by_sign("a"), || get_item::<u8>("a"));
        assert!(signs().is_empty());
    });
}

#[test]
fn a_batch_against_a_removal_skips_no_take_hook() {
    check_up_to(3, || {
        let pool = Pool::builder("a", || false).initial_size(1).on_take(|it| *it = true).build();
        let mut items = Vec::new();
        race(|| remove_by_sign("a"), || pool.get_many(1, &mut items));
        assert!(*items[0]);
    });
}

/// The model checker has two seats, so the two new threads share one.
#[test]
fn threads_that_share_a_seat_recover_together() {
    check_up_to(2, || {
        warm(2);
        let (first, second) = (take().unwrap(), take().unwrap());
        let take_a_seat = || recover("b", Box::new(()));
        take_a_seat();
        let other = spawn(move || (take_a_seat(), Pooled::release(first)));
        let (_, kept) = spawn(move || (take_a_seat(), Pooled::release(second))).join().unwrap();
        other.join().unwrap();
        let stats = stats("a");
        assert_eq!((kept, stats.idle, stats.in_use, stats.peak_in_use), (Recovered::Kept, 2, 0, 2));
    });
}

#[test]
fn a_trim_to_bytes_against_a_take_and_a_recover_loses_no_item() {
    check_up_to(3, || {
        let token = warm(2);
        let (freed, _) = race(|| trim_to_bytes(size_of::<Token>()), || take().map(Pooled::release));
        let (stats, left) = (stats("a"), Arc::strong_count(&token) - 1);
        assert_eq!((stats.idle, stats.in_use, left + freed / size_of::<Token>()), (left, 0, 2));
    });
}

#[test]
fn a_report_makes_no_take_miss_and_hides_no_item_from_a_clear() {
    check_up_to(3, || {
        let pool = Pool::builder("a", Token::default).weigh(|_| 1).initial_size(2).build();
        let (seen, (taken, cleared)) = race(report, || (pool.get_idle(), pool.clear()));
        assert!(taken.is_some() && cleared == 1 && seen.signs[0].stats.idle <= 2);
    });
}

#[test]
fn an_item_that_races_with_a_new_recover_hook_gets_it_once() {
    check_up_to(3, || {
        let item = get_item_by_class::<u8>("a");
        let build = || Pool::builder("a", u8::default).on_recover(|count| *count += 1).build();
        race(move || recover("a", item), build);
        assert_eq!(get_item::<u8>("a").map(|count| *count), Some(1));
    });
}

#[test]
fn a_take_that_races_with_a_new_recover_hook_loses_no_item() {
    check_up_to(3, || {
        prewarm("a", 1, u8::default);
        let build = || Pool::builder("a", u8::default).on_recover(|count| *count += 1).build();
        let (taken, _) = race(|| get_item::<u8>("a"), build);
        match taken {
            Some(count) => assert!(*count <= 1 && stats("a").total == 1),
            None => assert_eq!(get_item::<u8>("a").map(|count| *count), Some(1)),
        }
    });
}

#[test]
fn threads_that_make_a_fixed_set_together_make_no_more_and_run_no_recover_hook() {
    check_up_to(3, || {
        // A plain atomic gives the checker no further schedules.
        static MADE: AtomicUsize = AtomicUsize::new(0);
        MADE.store(0, Relaxed);
        let make = || (MADE.fetch_add(1, Relaxed), 0).1;
        let build =
            move || Pool::builder("a", make).initial_size(2).on_recover(|it| *it += 1).build();
        let (_, taken) = race(build, || build().get_idle());
        assert_eq!(MADE.load(Relaxed), 2);
        let stats = stats("a");
        assert_eq!((stats.total, taken.map_or(0, |it| *it)), (2, 0));
        assert_eq!(get_item::<i32>("a").as_deref(), Some(&0));
    });
}

#[test]
fn an_item_that_is_being_visited_gets_a_new_recover_hook_once() {
    check_up_to(3, || {
        recover("a", get_item_by_class::<u8>("a"));
        let build = || Pool::builder("a", u8::default).on_recover(|count| *count += 1).build();
        race(|| get_pool_by_sign("a").for_each(|_: &mut u8| ()), build);
        assert_eq!(get_item::<u8>("a").map(|count| *count), Some(1));
    });
}

/// The hook adds `step`, so an item shows which hooks it has met.
fn adding(step: u8) -> Pool<u8> {
    Pool::builder("a", u8::default).on_recover(move |sum| *sum += step).build()
}

#[test]
fn a_guard_that_races_with_a_rebuild_gets_one_of_the_two_hooks() {
    check_up_to(3, || {
        let pool = adding(1);
        pool.recover(pool.get());
        let guard = pool.get_guard();
        race(move || drop(guard), || adding(10));
        let once = *pool.get_guard();
        assert!([2, 11].contains(&once) && *pool.get() == once + 10);
    });
}

#[test]
fn a_recover_by_sign_that_races_with_a_removal_leaves_no_hook_behind() {
    check_up_to(3, || {
        let token = Token::default();
        let held = token.clone();
        let hook = move |count: &mut u8| *count += u8::from(Arc::strong_count(&held) > 0);
        Pool::builder("a", u8::default).on_recover(hook).initial_size(1).build();
        let item = get_item::<u8>("a").unwrap();
        race(move || recover("a", item), || remove_by_sign("a"));
        // An item that was adopted after the removal has met no hook.
        assert!(get_item::<u8>("a").is_none_or(|count| *count == 0));
        assert_eq!(Arc::strong_count(&token), 1);
    });
}

#[test]
fn weights_follow_their_items_through_the_hands_of_two_threads() {
    check_up_to(2, || {
        let pool = Pool::builder("a", || 0_usize).weigh(|bytes| *bytes).build();
        _ = [(); 3].map(|()| pool.get()).map(Pooled::release);
        let trip = |bytes| move || *Pooled::guard(get_item::<usize>("a").unwrap()) += bytes;
        race(trip(100), trip(1_000));
        assert_eq!(report().signs[0].idle_bytes, 1_100 + 3 * size_of::<usize>());
    });
}

#[test]
fn a_pre_warmed_item_that_races_with_a_new_weigh_is_weighed() {
    check_up_to(3, || {
        let weigh = || Pool::builder("a", u8::default).weigh(|_| 100).build();
        race(|| prewarm("a", 1, u8::default), weigh);
        assert_eq!(report().signs[0].idle_bytes, 101);
    });
}

#[test]
fn a_recover_that_races_with_a_rebuild_skips_no_check() {
    check_up_to(3, || {
        let refusing = || Pool::builder("a", u8::default).keep_if(|_| false).build();
        let item = refusing().get();
        assert_eq!(race(|| Pooled::release(item), refusing).0, Recovered::Discarded);
    });
}

#[test]
fn an_item_that_keep_if_refuses_on_either_thread_sets_no_peak() {
    check_up_to(3, || {
        prewarm("a", 2, u8::default);
        Pool::builder("a", u8::default).keep_if(|_| false).build();
        let taken = race(|| get_item::<u8>("a").is_some(), || get_item::<u8>("a").is_some());
        assert_eq!((taken, stats("a").total, stats("a").discarded), ((false, false), 0, 2));
        // Only takes that overlap may count each other's item.
        assert!(stats("a").peak_in_use <= 1);
    });
}
