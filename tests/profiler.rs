//! The crate beside a real subscriber. A process can set its global one only once.
#![cfg(feature = "tracing")]

use std::cell::Cell;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use laya_pool::{Shared, clear_by_sign, get_item_by_class, prewarm, recover, shared, stats};
use tracing::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

static SPANS: AtomicUsize = AtomicUsize::new(0);

/// Makes a call that has a span of its own, as each of the crate's spans opens and closes.
struct UsesPools;

impl<S: tracing::Subscriber + for<'a> LookupSpan<'a>> Layer<S> for UsesPools {
    fn on_new_span(&self, _: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        self.on_close(id.clone(), context);
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        if context.metadata(&id).is_some_and(|span| span.target() == "laya_pool") {
            SPANS.fetch_add(1, Relaxed);
            drop(get_item_by_class::<String>("line"));
        }
    }
}

fn subscribe() {
    static ONCE: Once = Once::new();
    let subscriber = tracing_subscriber::registry().with(UsesPools);
    ONCE.call_once(|| tracing::subscriber::set_global_default(subscriber).unwrap());
}

#[test]
fn a_thread_that_cleans_up_at_its_exit_opens_no_span() {
    static PANICS: AtomicUsize = AtomicUsize::new(0);
    subscribe();
    // The crate would catch the subscriber's panic, which with `panic = "abort"` ends the process.
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let is_late = panic.to_string().contains("Thread Local Storage");
        if is_late && IS_WATCHED.try_with(Cell::get) == Ok(true) {
            PANICS.fetch_add(1, Relaxed);
        }
        print(panic);
    }));
    thread_local!(static IS_WATCHED: Cell<bool> = const { Cell::new(false) });
    /// Its destructor has a miss, which has a span.
    struct Node;
    impl Drop for Node {
        fn drop(&mut self) {
            drop(get_item_by_class::<u8>("missed at the exit"));
        }
    }
    let uses: [fn(); 2] = [
        || _ = recover("idle", Shared::new(Node)),
        || _ = shared::recover_after("waiting", Shared::new(Node), std::time::Duration::MAX),
    ];
    for first_use in uses {
        let life = move || {
            IS_WATCHED.set(true);
            first_use();
            drop(tracing::info_span!("the game's own").entered());
        };
        std::thread::spawn(life).join().unwrap();
    }
    assert_eq!((PANICS.load(Relaxed), stats("missed at the exit").misses), (0, 2));
}

#[test]
fn a_subscriber_may_use_the_pools() {
    subscribe();
    let before = SPANS.load(Relaxed);
    recover("bullet", get_item_by_class::<u8>("bullet"));
    assert!(SPANS.load(Relaxed) > before && stats("line").misses >= 2);
}

#[test]
fn slow_calls_in_a_destructor_that_outlives_the_subscribers_storage_work() {
    struct Late;
    impl Drop for Late {
        fn drop(&mut self) {
            recover("late", get_item_by_class::<u8>("missed"));
            prewarm("cleared", 2, u8::default);
            clear_by_sign("cleared");
        }
    }
    thread_local!(static LATE: Late = const { Late });
    subscribe();
    let first_spans: [fn(); 3] = [
        || (),
        || drop(get_item_by_class::<u8>("early")),
        || drop(tracing::info_span!("the game's own").entered()),
    ];
    for first_span in first_spans {
        let life = move || {
            LATE.with(|_| ());
            recover("node", Shared::new(0));
            first_span();
            assert!(shared::get_item::<u8>("node").is_none());
        };
        std::thread::spawn(life).join().unwrap();
    }
    assert_eq!((stats("late").idle, stats("cleared").idle), (3, 0));
}
