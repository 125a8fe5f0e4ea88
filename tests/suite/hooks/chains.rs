//! Items whose hook or destructor recovers the next, as the links of a rope do.

use std::cell::RefCell;

use laya_pool::{Guard, Pooled, Recovered, Shared, clear_by_sign, recover, remove_by_sign};

use crate::support::*;

/// `cargo test --release` tries a million. Either is far more than the stack could hold.
const LINKS: usize = if cfg!(debug_assertions) { 10_000 } else { 1_000_000 };

fn on_a_small_stack<R: Send + 'static>(job: impl FnOnce() -> R + Send + 'static) -> R {
    std::thread::Builder::new().stack_size(256 << 10).spawn(job).unwrap().join().unwrap()
}

for_both_kinds! {
    struct Link(Option<Item<Link>>);

    thread_local!(static POOLS: RefCell<Vec<Pool<Link>>> = const { RefCell::new(Vec::new()) });

    fn pool(at: usize) -> Pool<Link> {
        POOLS.with_borrow(|pools| pools[at].clone())
    }

    fn builder() -> PoolBuilder<Link> {
        Pool::builder(sign(), || made(Link(None)))
    }

    fn rope(pool: Pool<Link>, links: usize) -> Item<Link> {
        (0..links).fold(None, |next, _| Some(pool.get_with(|link| link.0 = next))).unwrap()
    }

    #[test]
    fn a_long_chain_of_recover_hooks_fits_a_small_stack() {
        let [by_release, by_class, by_pool, by_batch, by_sign]: [fn(Item<Link>); 5] = [
            |link| _ = release(link),
            |link| _ = laya_pool::recover_by_class(link),
            |link| _ = pool(0).recover(link),
            |link| _ = pool(0).recover_many(&mut vec![link]),
            |link| _ = recover(pool(0).sign(), link),
        ];
        // The way back, the pool that the links come from, whether their sign is removed, and how many end up idle.
        let cases = [
            (by_release, 0, false, LINKS), (by_class, 0, false, LINKS), (by_pool, 0, false, LINKS),
            (by_batch, 0, false, LINKS), (by_sign, 0, false, LINKS), (by_sign, 1, false, LINKS),
            (by_release, 0, true, 0), (by_pool, 0, true, LINKS),
        ];
        for (way, source, is_removed, idle) in cases {
            let unlink = move || {
                let calls = Counter::default();
                let counter = calls.clone();
                let hook = move |link: &mut Link| _ = (counter.bump(), link.0.take().map(way));
                POOLS.set(vec![builder().on_recover(hook).build(), builder().build()]);
                let head = rope(pool(source), LINKS);
                if is_removed {
                    remove_by_sign(pool(0).sign());
                }
                way(head);
                (calls.get(), pool(source).stats().in_use, remove_by_sign(pool(0).sign()))
            };
            assert_eq!(on_a_small_stack(unlink), (LINKS, 0, idle));
        }
    }

    #[test]
    fn a_long_chain_of_destroy_hooks_fits_a_small_stack() {
        let unlink = || {
            let calls = Counter::default();
            let counter = calls.clone();
            let hook = move |link: &mut Link| _ = (counter.bump(), link.0.take().map(release));
            let pool = builder().max_size(1).on_destroy(hook).build();
            let head = rope(pool.clone(), LINKS);
            pool.prewarm(1);
            (release(head), calls.get(), counts(pool.sign()))
        };
        assert_eq!(on_a_small_stack(unlink), (Recovered::Discarded, LINKS, (1, 0)));
    }

    #[test]
    fn a_panic_deep_in_a_chain_costs_one_link_and_the_next_chain_still_ends() {
        let calls = Counter::default();
        let hook = move |link: &mut Link| {
            let number = calls.bump();
            link.0.take().map(release);
            if number == 50 { fail("fiftieth") }
        };
        let pool = builder().on_recover(hook).build();
        assert_eq!(panic_of(|| release(rope(pool.clone(), 100))), "fiftieth");
        assert_eq!(counts(pool.sign()).1, 0);
        release(rope(pool.clone(), 100));
        assert_eq!(counts(pool.sign()), (100, 0));
    }
}

#[test]
fn a_long_chain_of_guards_fits_a_small_stack_however_it_ends() {
    struct Link(Option<Guard<Link>>);
    fn rope(sign: &str) -> Option<Guard<Link>> {
        let link = |next| Pooled::guard(laya_pool::get_item_by_create_fn(sign, || Link(next)));
        (0..LINKS).fold(None, |next, _| Some(link(next)))
    }
    on_a_small_stack(|| {
        let (sign, destroyed) = (sign(), Counter::default());
        let builder = || laya_pool::Pool::builder(&sign, || Link(None));
        builder().on_destroy(destroyed.hook()).build();
        panic_of(|| rope(&sign).inspect(|_| fail("with a rope in hand")));
        assert_eq!((counts(&sign), destroyed.get()), ((0, 0), LINKS));

        builder().on_recover(|link| link.0 = None).build();
        drop(rope(&sign));
        assert_eq!(clear_by_sign(&sign), LINKS);
    });
}

#[test]
fn a_long_chain_of_nodes_that_recover_themselves_while_borrowed_fits_a_small_stack() {
    struct Link(Option<Shared<Link>>);
    fn die(link: Shared<Link>) {
        let _editing = link.borrow_mut();
        link.release();
    }
    let unlink = || {
        let builder = laya_pool::shared::Pool::builder(sign(), || Shared::new(Link(None)));
        let pool = builder.on_recover(|link| _ = link.0.take().map(die)).build();
        die((0..LINKS).fold(None, |next, _| Some(pool.get_with(|link| link.0 = next))).unwrap());
        counts(pool.sign())
    };
    assert_eq!(on_a_small_stack(unlink), (LINKS, 0));
}

/// Runs `job` in the last hook of a chain, where any further hook has to wait its turn.
fn at_the_end_of_a_chain(job: impl FnOnce() + 'static) {
    type Job = Option<Box<dyn FnOnce()>>;
    let builder = laya_pool::shared::Pool::builder(sign(), || Shared::new(Job::None));
    let pool = builder.on_recover(|job| _ = job.take().map(|job| job())).build();
    let wrap = |inner: Box<dyn FnOnce()>, _| {
        let link = pool.get_with(|job| *job = Some(inner));
        Box::new(move || _ = link.release()) as _
    };
    (0..50).fold(Box::new(job) as _, wrap)();
}

#[test]
fn no_take_gets_a_node_whose_hook_waits_behind_a_chain() {
    let builder = laya_pool::shared::Pool::builder(sign(), || Shared::new("dirty"));
    let pool = builder.on_recover(|state| *state = "clean").build();
    let (node, same_pool) = (&*Box::leak(Box::new(pool.get())), pool.clone());
    let editing = node.borrow_mut();
    node.release();
    at_the_end_of_a_chain(move || {
        drop(editing);
        assert!(same_pool.get_idle().is_none());
    });
    assert_eq!(*pool.get().borrow(), "clean");
}

#[test]
fn a_timer_that_ends_deep_in_a_chain_still_knows_that_its_sign_was_removed() {
    use laya_pool::shared::{Pool, recover_after, tick};
    let pool = || Pool::builder(sign(), || Shared::new(0)).on_recover(|_| ()).build();
    let (from, to) = (pool(), pool());
    recover_after(to.sign(), from.get(), std::time::Duration::ZERO);
    remove_by_sign(to.sign());
    at_the_end_of_a_chain(|| tick(std::time::Duration::ZERO));
    assert_eq!([counts(from.sign()), counts(to.sign())], [(0, 0); 2]);
}

#[test]
fn a_node_that_is_discarded_while_its_hook_waits_behind_a_chain_never_gets_that_hook() {
    let log = Log::default();
    let hooks = as_shared::numbered(&sign()).on_recover(log.hook("recover"));
    let pool = hooks.on_destroy(log.hook("destroy")).build();
    let node = pool.get();
    at_the_end_of_a_chain(move || _ = [node.release(), node.discard()]);
    assert_eq!((log.take(), counts(pool.sign())), (vec!["destroy 0".into()], (0, 0)));
}
