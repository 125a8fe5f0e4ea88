//! More threads than there are cores or seats, doing everything at once. `LAYA_POOL_STRESS_OPS` makes it long.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;

use laya_pool::*;

use crate::support::THREADS;

const SIGNS: [&str; 4] =
    ["stress", "stress, capped", "stress, with a name as long as a prefab's path", STEADY];
/// It is capped too, and never removed or rebuilt, so its cap must hold at every moment.
const STEADY: &str = "stress, steady";
const CAP: usize = 6;

/// Sums of a hash of each item's number, so that a lost item and a doubled one cannot cancel out.
static CREATED: AtomicU64 = AtomicU64::new(0);
static DROPPED: AtomicU64 = AtomicU64::new(0);

struct Token {
    hash: u64,
    held: AtomicBool,
    /// The sign that it was last given to.
    sign: usize,
}

impl Token {
    fn new(sign: usize) -> Self {
        let hash = fastrand::u64(..);
        CREATED.fetch_add(hash, Ordering::Relaxed);
        Self { hash, held: false.into(), sign }
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        DROPPED.fetch_add(self.hash, Ordering::Relaxed);
    }
}

fn capped() -> Pool<Token> {
    let check =
        |token: &mut Token| assert!(!token.held.load(Ordering::SeqCst), "a hook got a held item");
    Pool::builder(SIGNS[1], || Token::new(1))
        .max_size(CAP)
        .on_take(check)
        .on_recover(check)
        .on_destroy(check)
        .keep_if(|token| token.hash % 64 != 0)
        .build()
}

fn claim(token: Pooled<Token>, sign: usize) -> Pooled<Token> {
    assert!(!token.held.swap(true, Ordering::SeqCst), "an item has two holders");
    assert_eq!(token.sign, sign, "an item crossed signs");
    token
}

fn let_go(token: Pooled<Token>) -> Pooled<Token> {
    token.held.store(false, Ordering::SeqCst);
    token
}

fn work(seed: u64, ops: u64, mailbox: &Mutex<Vec<Pooled<Token>>>) {
    let (mut rng, mut pool, mut held) = (fastrand::Rng::with_seed(seed), capped(), Vec::new());
    for _ in 0..ops {
        let sign = rng.usize(..SIGNS.len());
        let name = SIGNS[sign];
        match rng.u32(..1_000) {
            0..250 => held.push(claim(get_item_by_create_fn(name, || Token::new(sign)), sign)),
            250..320 => held.extend(get_item(name).map(|token| claim(token, sign))),
            320..380 => held.push(claim(pool.get(), 1)),
            380..700 => _ = held.pop().map(let_go).map(Pooled::release),
            700..850 => {
                if let Some(mut token) = held.pop().map(let_go) {
                    token.sign = sign;
                    recover(name, token);
                }
            }
            850..900 => mailbox.lock().unwrap().extend(held.pop()),
            900..960 => held.extend(mailbox.lock().unwrap().pop()),
            960..970 => {
                let mut batch = Vec::new();
                pool.get_many(4, &mut batch);
                pool.recover_many(
                    &mut batch.into_iter().map(|token| let_go(claim(token, 1))).collect(),
                );
            }
            970..976 => drop(held.pop()),
            976..979 => _ = get_pool_by_sign(name).trim_unused(),
            979 => get_pool_by_sign(name).reset_stats(),
            980..986 => _ = prewarm(name, 8, || Token::new(sign)),
            986..990 => {
                _ = get_pool_by_sign(name).retain(|token: &Token| token.hash.is_multiple_of(2))
            }
            990..994 => _ = get_pool_by_sign(name).truncate(rng.usize(..3)),
            994..996 if name != STEADY => _ = remove_by_sign(name),
            996 => pool = capped(),
            997 => pool.set_max_size(rng.usize(1..=CAP)),
            _ => {
                let stats = stats(name);
                assert!(stats.in_use <= stats.peak_in_use, "{stats:?}");
            }
        }
        if name == STEADY {
            assert!(get_pool_by_sign(STEADY).len() <= CAP, "the cap was passed");
        }
    }
}

/// Runs `job` while another thread does nothing but look at the pools.
fn beside_a_looker(job: impl FnOnce() + Send) {
    thread::scope(|scope| {
        let worker = scope.spawn(job);
        while !worker.is_finished() {
            for_each_sign(|_, stats| assert_eq!(stats.total, stats.idle + stats.in_use));
            let steady = report().signs.into_iter().find(|row| row.sign == STEADY);
            assert!(steady.is_none_or(|row| row.stats.idle <= CAP), "the cap was passed");
            assert_eq!(trim_to_bytes(usize::MAX), 0);
        }
    });
}

#[test]
fn counts_and_order_are_exact_beside_a_thread_that_looks() {
    let next = AtomicU64::new(0);
    let make = move || next.fetch_add(1, Ordering::Relaxed);
    let pool = Pool::builder(crate::support::sign(), make).weigh(|&it| it as usize % 100).build();
    beside_a_looker(|| {
        for round in 0..500 {
            assert_eq!(pool.prewarm(50), 50);
            let mut taken: Vec<_> = std::iter::from_fn(|| pool.get_idle()).collect();
            assert!(taken.iter().map(|it| **it).eq((round * 50..round * 50 + 50).rev()));
            pool.recover_many(&mut taken);
            assert_eq!((pool.prewarm(50), pool.clear(), pool.stats().total), (0, 50, 0));
        }
    });
}

#[test]
fn no_item_has_two_holders_and_each_is_dropped_once() {
    let threads = (4 * thread::available_parallelism().unwrap().get()).max(THREADS) as u64;
    let ops = std::env::var("LAYA_POOL_STRESS_OPS")
        .map_or(200_000, |ops| ops.parse().expect("a number of operations"));
    let mailbox = Mutex::default();
    Pool::builder(STEADY, || Token::new(3)).max_size(CAP).build();
    beside_a_looker(|| {
        thread::scope(|scope| {
            for seed in 0..threads {
                let mailbox = &mailbox;
                scope.spawn(move || work(seed, u64::div_ceil(ops, threads), mailbox));
            }
        });
    });
    drop(mailbox);
    assert!(capped().stats().idle <= CAP);
    for sign in SIGNS {
        let stats = stats(sign);
        assert_eq!((stats.in_use, remove_by_sign(sign)), (0, stats.idle));
    }
    assert_eq!(CREATED.load(Ordering::Relaxed), DROPPED.load(Ordering::Relaxed));
}
