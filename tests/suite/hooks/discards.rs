//! A shared item gets its destroy hook once, wherever it ends, and is not used after that.

use std::time::Duration;

use laya_pool::shared::*;

use crate::support::*;

struct Node {
    me: WeakShared<Node>,
    number: usize,
}

impl Node {
    fn discard_if(&self, is_broken: bool) {
        if is_broken {
            assert_eq!(self.me.upgrade().unwrap().discard(), Recovered::Discarded);
        }
    }
}

/// Makes nodes 0, 1, 2 and so on, and logs those that are destroyed.
fn nodes(log: &Log) -> PoolBuilder<Node> {
    let (numbers, log) = (Counter::default(), log.clone());
    let make = move || Shared::new_cyclic(|me| Node { me, number: numbers.bump() });
    Pool::builder(sign(), make).on_destroy(move |node| log.push(node.number))
}

#[test]
fn a_node_that_discards_itself_in_its_recover_hook_is_destroyed_once_its_borrow_ends() {
    for is_borrowed in [false, true] {
        let log = Log::default();
        let pool = nodes(&log).on_recover(|node| node.discard_if(true)).build();
        let node = pool.get();
        let borrow = is_borrowed.then(|| node.borrow());
        let outcome = recover(pool.sign(), &node);
        drop(borrow);
        assert_eq!(outcome, if is_borrowed { Recovered::Kept } else { Recovered::Discarded });
        assert_eq!((log.take(), counts(pool.sign())), (vec!["0".into()], (0, 0)));
        assert_eq!((pool.stats().discarded, node.discard()), (1, Recovered::Ignored));
    }
}

#[test]
fn a_node_that_discards_itself_in_a_visit_or_a_check_is_destroyed() {
    let log = Log::default();
    let pool = nodes(&log).initial_size(4).build();
    let view = get_pool_by_sign(pool.sign());
    view.for_each(|node: &mut Node| node.discard_if(node.number == 1));
    assert_eq!((log.take(), counts(pool.sign())), (vec!["1".into()], (3, 0)));
    let keep = |node: &Node| {
        node.discard_if(node.number == 3);
        true
    };
    Pool::builder(pool.sign(), || -> Shared<Node> { unreachable!() }).keep_if(keep).build();
    let taken = pool.get();
    assert_eq!((taken.borrow().number, log.take()), (2, vec!["3".into()]));
    assert_eq!((counts(pool.sign()), pool.stats().discarded), ((1, 1), 2));
}

#[test]
fn a_take_goes_on_past_the_nodes_that_its_hook_discards() {
    type Take = fn(&Pool<Node>) -> Option<Shared<Node>>;
    let takes: [Take; 3] = [|pool| Some(pool.get()), Pool::get_idle, |pool| get_item(pool.sign())];
    for take in takes {
        let log = Log::default();
        let pool = nodes(&log).initial_size(3).on_take(|it| it.discard_if(it.number > 0)).build();
        let node = take(&pool).unwrap();
        assert_eq!((node.borrow().number, log.take().join(" ")), (0, "2 1".into()));
        assert_eq!((node.in_pool(), counts(pool.sign())), (false, (0, 1)));
    }
}

#[test]
fn a_take_whose_hook_discards_the_new_node_too_panics_and_says_so() {
    let log = Log::default();
    let pool = nodes(&log).initial_size(1).on_take(|node| node.discard_if(true)).build();
    assert!(panic_of(|| pool.get()).starts_with("the take hook discarded the "));
    assert_eq!((log.take().join(" "), counts(pool.sign())), ("0 1".into(), (0, 0)));
}

#[test]
fn nodes_that_wait_for_a_timer_get_the_destroy_hook_when_their_thread_ends() {
    for is_clock_older in [false, true] {
        let log = Log::default();
        elsewhere(|| {
            if is_clock_older {
                tick(Duration::ZERO);
            }
            let pool = nodes(&log).initial_size(2).build();
            assert!(pool.recover_after(pool.get(), Duration::MAX));
        });
        let mut destroyed = log.take();
        destroyed.sort();
        assert_eq!(destroyed, ["0", "1"]);
    }
}

#[test]
fn a_node_that_was_discarded_is_not_checked_weighed_or_visited() {
    let log = Log::default();
    let (checked, weighed) = (log.clone(), log.clone());
    let pool = nodes(&log)
        .on_recover(|node| node.discard_if(node.number == 0))
        .keep_if(move |node| (checked.push(format!("check {}", node.number)), true).1)
        .weigh(move |node| (weighed.push(format!("weigh {}", node.number)), 0).1)
        .build();
    let [broken, first, second] = [(); 3].map(|()| pool.get());
    broken.release();
    assert_eq!(log.take(), ["0"]);
    _ = [first.release(), second.release()];
    log.take();
    get_pool_by_sign(pool.sign()).for_each(|node: &mut Node| {
        log.push(format!("visit {}", node.number));
        second.discard();
        node.discard_if(true);
    });
    assert_eq!(log.take(), ["visit 1", "2", "1"]);
}

#[test]
fn discarding_an_idle_node_changes_no_other_s_turn_to_be_trimmed() {
    for (discarded, trimmed) in [(0, "1"), (1, "0"), (2, "0 1"), (3, "0 1")] {
        let log = Log::default();
        let pool = nodes(&log).build();
        let (view, all) = (get_pool_by_sign(pool.sign()), [(); 4].map(|()| pool.get()));
        all[..2].iter().for_each(|node| _ = node.release());
        view.trim_unused();
        all[2..].iter().for_each(|node| _ = node.release());
        all[discarded].discard();
        log.take();
        view.trim_unused();
        assert_eq!((log.take().join(" "), pool.stats().peak_in_use), (trimmed.into(), 4));
    }
}

/// Its take hook discards the newest two of three idle nodes.
#[cfg(feature = "spawn")]
fn two_broken(log: &Log) -> Pool<Node> {
    nodes(log).initial_size(3).on_take(|it| it.discard_if(it.number % 10 > 0)).build()
}

#[cfg(feature = "spawn")]
impl laya_pool::spawn::Place<usize> for Node {
    fn place(&mut self, point: usize) {
        self.number += point;
    }
}

#[cfg(feature = "spawn")]
#[test]
fn a_spawn_point_places_the_next_node_if_the_take_hook_discards_one() {
    use laya_pool::spawn::{MultiPool, Sequence, Spawner};
    let log = Log::default();
    let multi = || MultiPool::builder().with(two_broken(&log)).build(Sequence::new()).unwrap();
    let mut direct = Spawner::new(two_broken(&log)).with_points([50], Sequence::new()).unwrap();
    let mut nested = Spawner::new(multi()).with_points([50], Sequence::new()).unwrap();
    let ids = [direct.spawn(), nested.spawn()];
    let placed = [direct.get(ids[0]), nested.get(ids[1])].map(|it| it.unwrap().borrow().number);
    assert_eq!((placed, multi().get().unwrap().borrow().number), ([50; 2], 0));
    assert_eq!(log.take().join(" "), "52 51 52 51 2 1");
}

#[cfg(feature = "spawn")]
#[test]
fn a_take_whose_only_set_up_was_spent_on_a_discarded_node_panics_and_loses_nothing() {
    use laya_pool::spawn::Spawner;
    let takes: [fn(Pool<Node>); 3] = [
        |pool| drop(pool.get_with(|node| node.number += 50)),
        |pool| _ = Spawner::new(pool).spawn_with(|node| node.number += 50),
        |pool| _ = Spawner::new(pool).spawn_at(50),
    ];
    for take in takes {
        let log = Log::default();
        let pool = two_broken(&log);
        assert!(panic_of(|| take(pool.clone())).contains("keep_if"));
        assert_eq!((log.take().join(" "), counts(pool.sign())), ("52".into(), (2, 0)));
        assert_eq!((pool.stats().discarded, pool.stats().dropped), (1, 0));
    }
}
