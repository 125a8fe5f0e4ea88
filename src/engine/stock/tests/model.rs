//! Threads take turns at random calls, so the outcome is certain, but each has a shard of its own.

use std::sync::{Mutex, mpsc};
use std::thread;

use fastrand::Rng;

use super::*;

#[derive(Default)]
struct Model {
    idle: Vec<usize>,
    held: Vec<usize>,
    cap: usize,
    peak: usize,
    fewest: usize,
    hits: u64,
    made: usize,
    /// With one thread, the order of the items is known too.
    is_ordered: bool,
}

impl Model {
    fn make(&mut self) -> usize {
        self.made += 1;
        self.made
    }

    /// The stock gave up `items`, which on one thread must be those from `at` on.
    fn lose(&mut self, items: &[usize], at: usize, count: usize) {
        assert_eq!(items.len(), count);
        assert!(!self.is_ordered || self.idle[at..at + count] == *items);
        let before = self.idle.len();
        self.idle.retain(|item| !items.contains(item));
        assert_eq!(before - self.idle.len(), count);
    }

    fn act(&mut self, stock: &Numbers, rng: &mut Rng) {
        let (len, size) = (self.idle.len(), rng.usize(..12));
        match rng.u8(..105) {
            0..36 => {
                let item = pop(stock);
                self.lose(item.as_slice(), len.saturating_sub(1), len.min(1));
                self.hits += u64::from(item.is_some());
                self.held.extend(item);
            }
            36..42 => {
                ready(stock, Need::Admit).admit();
                let item = self.make();
                self.held.push(item);
            }
            42..78 if self.held.is_empty() => {}
            42..74 => {
                let item = self.held.pop().unwrap();
                let mut shelf = stock.enter();
                assert_eq!(shelf.has_room(), shelf.room() > 0);
                drop(shelf);
                assert_eq!(put(stock, item), len < self.cap);
                self.idle.extend((len < self.cap).then_some(item));
            }
            74..78 => _ = (self.held.pop(), ready(stock, Need::Depart).depart()),
            78..85 => {
                let (mut shelf, item) = (ready(stock, Need::Fill), self.make());
                assert_eq!((shelf.idle(), shelf.room()), (len, self.cap - len));
                assert_eq!(shelf.total(), len + self.held.len());
                if len < self.cap {
                    shelf.weigh_next(weight_of(item));
                    shelf.add(item);
                    self.idle.push(item);
                }
            }
            85..87 => self.lose(&stock.lock().truncate(size), size.min(len), len - size.min(len)),
            87..89 => {
                self.cap = 2 * size;
                let kept = self.cap.min(len);
                self.lose(&stock.lock().set_cap(self.cap), kept, len - kept);
            }
            89..92 => {
                let count = self.fewest.min(len.saturating_sub(size / 4));
                self.lose(&stock.lock().trim(size / 4), 0, count);
                self.fewest = self.idle.len();
            }
            92..94 => {
                stock.lock().reset_counts();
                (self.peak, self.hits) = (0, 0);
            }
            94..96 if len > 0 => {
                let (item, mut whole) = (self.idle.remove(size % len), stock.lock());
                assert_eq!(whole.withdraw(|other| *other == item), Some(item));
                if rng.bool() {
                    whole.admit();
                    self.held.push(item);
                }
            }
            96..98 => {
                let loans = stock.lock().lend(0..usize::MAX);
                assert_eq!(loans.iter().filter(|loan| loan.is_unused).count(), self.fewest);
                assert_eq!((loans.len(), pop(stock)), (len, None));
                assert_eq!(stock.lock().restore(loans), []);
            }
            98..100 => {
                let (mut lent, mut unused) = (Vec::new(), 0);
                for index in 0..3 {
                    let loans = stock.lock().lend(len * index / 3..len * (index + 1) / 3);
                    assert_eq!(lent.len() + loans.len(), len * (index + 1) / 3);
                    lent.extend(loans.iter().map(|loan| loan.item));
                    unused += loans.iter().filter(|loan| loan.is_unused).count();
                    assert_eq!(stock.lock().restore(loans), []);
                }
                assert!(!self.is_ordered || (&lent, unused) == (&self.idle, self.fewest));
            }
            100..103 => {
                let (age, bytes) =
                    (if rng.bool() { Age::Unused } else { Age::Any }, rng.usize(..30));
                let (mut items, weight) = (Vec::new(), |item: &usize| weight_of(*item) + 1);
                let shed = stock.lock().shed(age, size, bytes, 1, &mut items);
                let most = size.min(if age == Age::Unused { self.fewest } else { len });
                assert_eq!(shed, items.iter().map(weight).sum());
                assert!(items.len() <= most && (shed >= bytes || items.len() == most));
                assert!(items.last().is_none_or(|last| shed - weight(last) < bytes));
                self.lose(&items, 0, items.len());
                // Between threads the oldest items of a shard need not be unused ones.
                let fewest = stock.lock().records().fewest;
                let expected = self.fewest.saturating_sub(items.len());
                assert!(fewest == expected || age == Age::Any && !self.is_ordered);
                self.fewest = fewest;
            }
            _ => {
                stock.lock().count_as_needed(size);
                self.fewest = self.fewest.min(len.saturating_sub(size));
            }
        }
        let (idle, in_use) = (self.idle.len(), self.held.len());
        (self.peak, self.fewest) = (self.peak.max(in_use), self.fewest.min(idle));
        assert_eq!(
            stock.lock().counts(),
            Counts { idle, in_use, peak: self.peak, hits: self.hits }
        );
        assert_eq!(stock.lock().bytes(2), self.idle.iter().map(|it| weight_of(*it) + 2).sum());
        assert_eq!((stock.idle(), *stock.enter().plate()), (idle, "plate"));
    }
}

#[test]
fn it_agrees_with_a_vec_on_one_thread_and_on_more_than_there_are_shards() {
    for threads in [1, 2, 3, 12] {
        let model = Mutex::new(Model { cap: 12, is_ordered: threads == 1, ..Model::default() });
        let (stock, mut rng) = (stock(12), Rng::with_seed(threads as u64));
        thread::scope(|scope| {
            let hire = |_| {
                let ((order, orders), (done, is_done)) = (mpsc::channel::<Rng>(), mpsc::channel());
                let (stock, model) = (&stock, &model);
                scope.spawn(move || {
                    for mut rng in orders {
                        let mut model = model.lock().unwrap();
                        (0..rng.usize(1..12)).for_each(|_| model.act(stock, &mut rng));
                        done.send(()).unwrap();
                    }
                });
                (order, is_done)
            };
            let workers: Vec<_> = (0..threads).map(hire).collect();
            for _ in 0..4_000 {
                let (order, is_done) = &workers[rng.usize(..threads)];
                order.send(rng.fork()).unwrap();
                is_done.recv().unwrap();
            }
        });
    }
}

#[test]
fn a_pop_passes_over_items_that_are_not_ready_and_a_refused_one_sets_no_peak() {
    let stock = stock(9);
    fill(&stock, 0..4);
    let mut shelf = ready(&stock, Need::Pop);
    assert_eq!((shelf.pop(|item| *item == 1), shelf.is_at_peak()), (None, true));
    shelf.raise(|item| *item == 1);
    assert_eq!((shelf.pop(|item| *item == 1), shelf.collect_hits()), (Some(1), 1));
    shelf.depart();
    shelf.revoke_peak();
    drop(shelf);
    assert_eq!(stock.lock().counts(), Counts { idle: 3, in_use: 0, peak: 0, hits: 0 });
    assert_eq!(stock.lock().truncate(0), [0, 2, 3]);
}

#[test]
fn a_shelf_tells_how_high_it_has_been_since_it_was_last_asked() {
    let stock = stock(9);
    fill(&stock, 0..4);
    let items = [(); 4].map(|()| pop(&stock).unwrap());
    let mut shelf = ready(&stock, Need::Put);
    assert_eq!((shelf.collect_height(), shelf.collect_height()), (4, 0));
    for &item in &items[..3] {
        assert!(shelf.has_room());
        shelf.put(item);
    }
    assert!(shelf.pop(|_| true).is_some());
    assert_eq!(shelf.collect_height(), 3);
}

#[test]
fn loans_go_back_beneath_newer_items_with_their_new_weights() {
    let stock = stock(9);
    fill(&stock, 1..5);
    let mut loans = stock.lock().lend(1..3);
    fill(&stock, 5..6);
    loans[0].bytes = 20;
    let mut whole = stock.lock();
    whole.restore(loans);
    whole.reweigh(|item| *item == 4, 40);
    let all: Vec<_> = whole.lend(0..9).iter().map(|loan| (loan.item, loan.bytes)).collect();
    assert_eq!(all, [(1, 1), (2, 20), (3, 3), (4, 40), (5, 5)]);
}

#[test]
fn the_medians_tell_a_few_large_items_from_the_usual_ones() {
    let stock = stock(999);
    for at in 0..300 {
        let mut shelf = ready(&stock, Need::Fill);
        shelf.weigh_next(if at >= 290 { 5_000 } else { at % 7 });
        shelf.add(at);
    }
    let Weights { sum, usual, large } = stock.lock().weights(10);
    assert!(sum == 53_864 && (12..=14).contains(&usual) && large == 5_010, "{sum} {usual} {large}");
}
