//! Whatever the seats do, a pool that deals hands answers as one list with a cap would.

use super::*;
use crate::engine::storage::{Departure, Duties, Rules};
use crate::engine::util::{Caller, Serial};

const ANY_ITEM: Want<'_> = Want::Item(&|_| true);

struct Numbers;

impl Kind for Numbers {
    type Item = usize;
    type Hooks = ();
    type Rules = std::sync::Arc<Rules<Self>>;
    type Ptr = &'static ();
    type Class = ();

    const IS_SHARED: bool = false;

    fn size(_: &usize) -> usize {
        0
    }
}

/// All that a user can learn of a pool, but for which item is which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Counts {
    cap: usize,
    idle: usize,
    in_use: usize,
    peak: usize,
    unneeded: usize,
    hits: u64,
}

impl Counts {
    fn take(&mut self) -> bool {
        let Some(idle) = self.idle.checked_sub(1) else { return false };
        (self.idle, self.unneeded) = (idle, self.unneeded.min(idle));
        self.hits += 1;
        self.admit();
        true
    }

    fn admit(&mut self) {
        self.in_use += 1;
        self.peak = self.peak.max(self.in_use);
    }

    fn recover(&mut self) -> bool {
        let fits = self.idle < self.cap;
        self.in_use -= 1;
        self.idle += usize::from(fits);
        fits
    }
}

impl Pool<Numbers> {
    fn set_duties(&mut self, duties: Duties) {
        self.replace_rules(Rules::new((), duties, self.label().clone()).into());
    }
}

/// An item's weight follows from its number.
impl Dealer<Numbers> {
    fn with(counts: Counts) -> Self {
        let dealer = Self::new();
        let mut pool = dealer.lock();
        pool.label_mut().sign_id = Some(Serial::FIRST);
        pool.set_cap(counts.cap);
        pool.set_duties(Duties { has_weigh: true, judges: true, ..Duties::default() });
        pool.stack.limit = counts.cap.try_into().unwrap_or(u32::MAX);
        (0..counts.idle).for_each(|number| pool.add(number, number % 99));
        pool.books.total += counts.in_use;
        (pool.books.peak, pool.books.unneeded) = (counts.peak, counts.unneeded);
        drop(pool);
        dealer
    }

    /// Does what a thread does when it finds the pool locked.
    fn meet(&self) {
        drop(self.serve(Want::Room));
    }

    fn take(&self) -> Option<usize> {
        let mut held = self.enter(ANY_ITEM);
        let item = match held.whole() {
            Some(pool) => pool.take(pool.idle().checked_sub(1)?, Caller::here()),
            None => held.stack().pop()?,
        };
        held.stack().lend().map(|_| item)
    }

    fn recover(&self, number: usize) -> bool {
        let mut held = self.enter(Want::Room);
        let Some(pool) = held.whole() else {
            held.stack().push(number, number % 99, None);
            return true;
        };
        let fits = pool.room() > 0;
        pool.depart(Caller::here(), Departure::Returned);
        if fits {
            pool.add(number, number % 99);
        }
        fits
    }

    fn counts(&self) -> Counts {
        let pool = self.lock();
        assert_eq!(pool.deck.dealt, 0, "a recall should bring all of the room back");
        let weights = (0..pool.idle()).map(|at| pool.stack.weights().of(at));
        assert!(
            weights.eq(pool.stack.items.iter().map(|it| it % 99)),
            "a weight should move with its item"
        );
        let (idle, in_use, books) = (pool.idle(), pool.in_use(), &pool.books);
        let (cap, peak, unneeded, hits) =
            (books.asked.cap, books.peak, books.unneeded, books.counts.hits);
        Counts { cap, idle, in_use, peak, unneeded, hits }
    }
}

#[cfg(not(laya_pool_loom))]
mod in_turn {
    use super::*;

    fn play(seed: u64, seats: usize) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let cap = rng.choice([2, 30, 3_000, usize::MAX]).unwrap();
        let mut model = Counts { cap, idle: rng.usize(..=cap.min(3_000)), ..Counts::default() };
        let dealer = Dealer::with(model);
        let (mut waiting, mut live) = (Vec::from_iter(0..model.idle), Vec::new());
        for round in 0..60 {
            let takes_in_ten = rng.choice([1, 4, 5, 6, 9]).unwrap();
            for _ in 0..rng.usize(..200) {
                seat::move_to(rng.usize(..seats));
                if rng.usize(..10) < takes_in_ten {
                    let taken = dealer.take();
                    assert_eq!(taken.is_some(), model.take(), "seed {seed}");
                    if let Some(number) = taken {
                        let at = waiting.iter().rposition(|&other| other == number).unwrap();
                        assert!(seats > 1 || at + 1 == waiting.len(), "seed {seed}");
                        waiting.remove(at);
                    } else {
                        dealer.lock().admit(Caller::here());
                        model.admit();
                    }
                    live.push(taken.unwrap_or_else(|| rng.usize(3_000..)));
                } else if let Some(number) = live.pop() {
                    let is_kept = dealer.recover(number);
                    assert_eq!(is_kept, model.recover(), "seed {seed}");
                    waiting.extend(is_kept.then_some(number));
                }
            }
            match rng.usize(..8) {
                0 => assert_eq!(dealer.counts(), model, "seed {seed}, round {round}"),
                1 => (dealer.lock().books.peak, model.peak) = (model.in_use, model.in_use),
                2 => (dealer.lock().books.unneeded, model.unneeded) = (model.idle, model.idle),
                _ => dealer.meet(),
            }
        }
        assert_eq!(dealer.counts(), model, "seed {seed}");
    }

    #[test]
    fn one_seat_gets_the_newest_item() {
        (0..50).for_each(|seed| play(seed, 1));
    }

    #[test]
    fn misses_the_cap_and_the_records_are_exact_over_all_seats() {
        (0..300).for_each(|seed| play(seed, 2 + seed as usize % (SEATS - 1)));
    }

    #[test]
    fn items_that_lay_in_a_hand_untouched_still_count_as_never_used() {
        for used in [0, 1, 600, 5_000] {
            let dealer = with_spare(5_000);
            dealer.lock().books.fresh = 5_000;
            dealer.meet();
            drop(dealer.enter(ANY_ITEM));
            let taken = Vec::from_iter((0..used).flat_map(|_| dealer.take()));
            assert!(taken.into_iter().all(|number| dealer.recover(number)));
            assert_eq!(dealer.lock().books.fresh, 5_000 - used);
        }
    }

    #[test]
    fn a_thread_that_a_wrong_hint_leads_here_is_dealt_no_items() {
        let dealer = with_spare(9);
        dealer.meet();
        seat::move_to(1);
        drop(dealer.enter(Want::Item(&|_| false)));
        seat::move_to(0);
        assert_eq!(dealer.take(), Some(4_999));
    }

    /// Returns how many of `calls` took or recovered in the seat's own hand, without the deck.
    fn served_by_hand(dealer: &Dealer<Numbers>, calls: &[(usize, Want)]) -> usize {
        let call = |&&(seat, want): &&(usize, Want)| {
            seat::move_to(seat);
            let is_met = matches!(dealer.try_enter(), Some(Held::Hand(it)) if want.is_met_by(&it));
            assert!(match want {
                Want::Item(_) => dealer.take().is_some(),
                Want::Room => dealer.recover(0),
            });
            is_met
        };
        calls.iter().filter(call).count()
    }

    #[test]
    fn threads_that_have_met_seldom_need_the_deck() {
        let (take, recover) = (|seat| (seat, ANY_ITEM), |seat| (seat, Want::Room));
        let trips = [take(0), take(1), recover(0), recover(1)].repeat(1_000);
        let hand_offs = [take(0), recover(1)].repeat(2_000);
        let first_wave = [take(0), take(1)].repeat(2_000);
        for (calls, peak) in [(trips, 2), (hand_offs, 1_000), (first_wave, 0)] {
            let dealer =
                Dealer::with(Counts { cap: 9_000, idle: 5_000, peak, ..Counts::default() });
            dealer.meet();
            assert!(served_by_hand(&dealer, &calls) > 3_900, "with a peak of {peak}");
        }
    }

    /// Has 5,000 idle items, of which `spare` can be taken without a new peak.
    fn with_spare(spare: usize) -> Dealer<Numbers> {
        Dealer::with(Counts { cap: usize::MAX, idle: 5_000, peak: spare, ..Counts::default() })
    }

    #[test]
    fn a_watched_pool_deals_nothing() {
        let dealer = with_spare(9);
        dealer.meet();
        dealer.lock().watch();
        assert!(matches!(dealer.enter(ANY_ITEM), Held::Deck(_)));
    }

    #[test]
    fn a_pool_with_keep_if_sets_each_record_itself() {
        let dealer = with_spare(0);
        dealer.meet();
        dealer.lock().set_duties(Duties { has_keep_if: true, ..Duties::default() });
        assert!(matches!(dealer.enter(ANY_ITEM), Held::Deck(_)));
    }

    #[test]
    fn a_hand_is_bounded_and_keeps_its_items_while_the_pool_has_spare_ones() {
        let dealer = with_spare(5_000);
        dealer.meet();
        for seat in [0, 1, 0] {
            seat::move_to(seat);
            let mut held = dealer.enter(ANY_ITEM);
            assert_eq!((held.stack().items.len(), held.stack().limit as usize), (HAND / 2, HAND));
        }
    }

    #[test]
    fn a_take_borrows_from_a_free_hand_and_does_not_wait_for_a_locked_one() {
        let dealer = Dealer::with(Counts { cap: 99, in_use: 6, peak: 6, ..Counts::default() });
        dealer.meet();
        for seat in [0, 0, 0, 2, 2, 2] {
            seat::move_to(seat);
            dealer.recover(seat);
        }
        let _stalled = dealer.try_enter();
        seat::move_to(1);
        assert_eq!([dealer.take(), dealer.take(), dealer.take()], [Some(0); 3]);
    }
}

#[cfg(laya_pool_loom)]
mod at_once {
    use std::sync::Arc;

    use super::*;

    /// A script is a row of calls. `true` is a take, and `false` a recover.
    type Script = [bool; 3];

    /// Tells whether the plain model gives these answers and this end, in some order of the calls.
    fn is_possible(model: Counts, calls: [&[(bool, bool)]; 2], end: Counts) -> bool {
        let is_possible_after = |thread: usize| {
            let Some((&(is_take, answer), rest)) = calls[thread].split_first() else {
                return false;
            };
            let (mut model, mut calls) = (model, calls);
            calls[thread] = rest;
            answer == if is_take { model.take() } else { model.recover() }
                && is_possible(model, calls, end)
        };
        calls == [[]; 2] && model == end || (0..2).any(is_possible_after)
    }

    fn race(start: Counts, scripts: [Script; 2], seats: [usize; 2], has_met: bool) {
        let mut checker = loom::model::Builder::new();
        checker.preemption_bound = Some(2);
        checker.check(move || {
            let dealer = Arc::new(Dealer::with(start));
            if has_met {
                seat::move_to(0);
                dealer.meet();
            }
            let run = |thread: usize| {
                let dealer = Arc::clone(&dealer);
                let builder = loom::thread::Builder::new().stack_size(1 << 16);
                let job = move || {
                    seat::move_to(seats[thread]);
                    let answer = |it| if it { dealer.take().is_some() } else { dealer.recover(0) };
                    scripts[thread].map(|is_take| (is_take, answer(is_take)))
                };
                builder.spawn(job).unwrap()
            };
            let [first, second] = [run(0), run(1)].map(|thread| thread.join().unwrap());
            let end = dealer.counts();
            assert!(is_possible(start, [&first, &second], end), "{start:?} {first:?} {second:?}");
        });
    }

    #[test]
    fn a_race_ends_as_some_order_of_its_calls_would() {
        let script = |bits: u8| [4, 2, 1].map(|bit| bits & bit != 0);
        for (cap, idle, spare) in [(1, 0, 0), (2, 1, 1), (4, 4, 0), (5, 4, 3), (9, 3, 2)] {
            let (peak, unneeded) = (6 + spare, idle - spare);
            let start = Counts { cap, idle, in_use: 6, peak, unneeded, hits: 0 };
            for scripts in (1..8).flat_map(|one| (one..8).map(move |two| [one, two].map(script))) {
                for (seats, has_met) in [([0, 1], true), ([0, 0], true), ([0, 1], false)] {
                    race(start, scripts, seats, has_met);
                }
            }
        }
    }
}

#[cfg(not(laya_pool_loom))]
#[test]
fn a_pool_with_hands_leaves_its_sign_within_two_kib() {
    use crate::engine::global::Global;
    // The rest of a sign is its place in the table.
    assert!(size_of::<Dealer<Global>>() <= 768 && size_of::<Hands<Global>>() <= 1024);
}
