//! Which locks the calls need. No answer shows this, since the slow ways are right too.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use super::super::shard::{PEAK, Rights, Shard};
use super::super::state::Mode;
use super::*;

/// Runs `job` on a thread that has another seat, and so another shard.
fn elsewhere<R: Send>(job: impl Fn() -> R + Sync) -> R {
    fn avoiding<R: Send>(seat: usize, job: &(impl Fn() -> R + Sync)) -> R {
        // A thread that gets the same seat keeps it crowded while it starts the next.
        let run = || if AllThreads::seat() == seat { avoiding(seat, job) } else { job() };
        thread::scope(|scope| scope.spawn(run).join().unwrap())
    }
    avoiding(AllThreads::seat(), &job)
}

/// Whether `job` had to ask with the whole stock locked.
fn asks_everyone(stock: &Numbers, job: impl FnOnce()) -> bool {
    stock.state.lock().streak = (usize::MAX, 0);
    job();
    stock.state.lock().streak.0 != usize::MAX
}

fn wave(stock: &Numbers, count: usize) {
    let items: Vec<_> = (0..count).map(|_| pop(stock).unwrap()).collect();
    items.into_iter().for_each(|item| assert!(put(stock, item)));
}

#[test]
fn a_lone_thread_sets_peaks_misses_drops_and_overflows_by_itself() {
    let stock = stock(2);
    fill(&stock, 0..2);
    assert!(!asks_everyone(&stock, || {
        assert_eq!([(); 3].map(|()| pop(&stock)), [Some(1), Some(0), None]);
        (0..2).for_each(|_| ready(&stock, Need::Admit).admit());
        ready(&stock, Need::Depart).depart();
        assert_eq!([0, 1, 2].map(|item| put(&stock, item)), [true, true, false]);
    }));
}

#[test]
fn threads_borrow_from_each_other_below_the_peak_also_after_a_trim_that_destroys_nothing() {
    let stock = stock(100);
    fill(&stock, 0..40);
    wave(&stock, 40);
    elsewhere(|| wave(&stock, 1));
    assert!(!asks_everyone(&stock, || {
        elsewhere(|| wave(&stock, 30));
        wave(&stock, 30);
    }));
    let credit = || stock.lock().shards().map(|shard| shard.credit(PEAK)).collect::<Vec<_>>();
    let before = credit();
    assert_eq!(stock.lock().trim(0), []);
    assert_eq!(credit(), before);
}

#[test]
fn threads_set_the_records_of_a_first_wave_side_by_side() {
    let stock = stock(100);
    fill(&stock, 0..100);
    pop(&stock);
    elsewhere(|| pop(&stock));
    assert!(stock.state.lock().mode == Mode::Rising);
    assert!(!asks_everyone(&stock, || assert!((0..20).all(|_| pop(&stock).is_some()))));
    assert_eq!(stock.lock().counts().peak, 22);
}

#[test]
fn threads_miss_and_count_new_items_side_by_side() {
    let stock = stock(100);
    elsewhere(|| ready(&stock, Need::Admit).admit());
    assert!(!asks_everyone(&stock, || {
        assert_eq!(pop(&stock), None);
        ready(&stock, Need::Admit).admit();
    }));
}

#[test]
fn threads_that_take_turns_to_ask_keep_sharing() {
    let stock = stock(100);
    let seats = [AllThreads::seat(), elsewhere(|| (stock.enter(), AllThreads::seat()).1)];
    for seat in [seats; 5].into_iter().flatten().skip(1) {
        stock.lock().serve(seat, Need::Put);
        assert!(stock.state.lock().mode == Mode::Sharing);
    }
}

#[test]
fn a_thread_that_is_left_alone_gets_the_stock_back() {
    let stock = stock(100);
    elsewhere(|| ready(&stock, Need::Admit).admit());
    let churn = || {
        assert_eq!(pop(&stock), None);
        ready(&stock, Need::Admit).admit();
        ready(&stock, Need::Depart).depart();
    };
    (0..4).for_each(|_| churn());
    assert!(!asks_everyone(&stock, churn));
}

/// A thread that loses its core inside its shard is what makes the others wait.
#[test]
fn a_busy_thread_cannot_get_back_in_ahead_of_one_that_waits_for_the_whole_stock() {
    let (stock, order) = (stock(1), AtomicUsize::new(0));
    let shelf = stock.enter();
    thread::scope(|scope| {
        let waiter = scope.spawn(|| (stock.lock(), order.fetch_add(1, SeqCst)).1);
        while !stock.state.is_busy() {
            thread::yield_now();
        }
        drop(shelf);
        let own = (stock.enter(), order.fetch_add(1, SeqCst)).1;
        assert_eq!((waiter.join().unwrap(), own), (0, 1));
    });
}

/// Of a shard: its items, its credit for the peak, and its room.
type Share = (usize, usize, usize);

fn borrow(own: Share, lender: Share, lender_hits: u64, need: Need) -> [Share; 2] {
    let before = [own, lender];
    let [mut own, mut lender] = before.map(|(len, credit, room)| {
        let mut shard = Shard::new((), Rights::default());
        (0..=len).for_each(|_| shard.items.push(0_u8));
        // This leaves an empty shard with storage, as one that has been in use.
        shard.items.pop();
        shard.cap = len + room;
        shard.marks[PEAK] = len as isize - credit as isize;
        shard
    });
    lender.hits = lender_hits;
    let has_borrowed = own.borrow_from(&mut lender, need, 1);
    let after = [own, lender].map(|shard| (shard.items.len(), shard.credit(PEAK), shard.room()));
    assert_eq!(has_borrowed, after != before);
    after
}

#[test]
fn a_newcomer_halves_a_taker_and_strips_a_loader() {
    assert_eq!(borrow((0, 0, 1), (9, 7, 3), 1, Need::Pop), [(5, 4, 1), (4, 3, 3)]);
    assert_eq!(borrow((0, 0, 1), (9, 7, 3), 0, Need::Pop), [(9, 7, 1), (0, 0, 3)]);
}

#[test]
fn borrowing_room_moves_neither_items_nor_other_credit() {
    assert_eq!(borrow((2, 1, 0), (9, 7, 3), 1, Need::Put), [(2, 1, 2), (9, 7, 1)]);
}

#[test]
fn a_shard_borrows_only_what_it_has_run_out_of() {
    for need in [Need::Admit, Need::Put] {
        assert_eq!(borrow((2, 1, 1), (9, 7, 3), 1, need), [(2, 1, 1), (9, 7, 3)]);
    }
    assert_eq!(borrow((2, 1, 0), (9, 7, 3), 1, Need::Admit), [(2, 1, 0), (9, 7, 3)]);
}
