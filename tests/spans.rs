//! What a profiler sees. `tracing` can switch a span off for the whole process when a thread without a
//! profiler is the first to reach it, so these tests have a process of their own.
#![cfg(feature = "tracing")]

#[macro_use]
#[allow(dead_code, unused_imports)]
mod support;
mod turns;

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use support::*;
use turns::alone;

/// Logs each span as it is made and left. It uses the pools, which it could not do under a lock.
struct Profiler(Log);

impl Subscriber for Profiler {
    fn enabled(&self, span: &Metadata<'_>) -> bool {
        // A logger's default level is INFO.
        *span.level() == tracing::Level::DEBUG
    }
    fn new_span(&self, span: &Attributes<'_>) -> Id {
        laya_pool::for_each_sign(|_, _| {});
        span.record(&mut |field: &tracing::field::Field, value: &dyn std::fmt::Debug| {
            self.0.push(format!("{} {field}={value:?}", span.metadata().name()));
        });
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {
        self.0.push("end");
    }
}

for_both_kinds! {
    #[test]
    fn slow_calls_have_a_span_and_warm_ones_have_none() {
        let (_alone, sign, log) = (alone(), sign(), Log::default());
        let (factory, hook) = (log.clone(), log.clone());
        let make = move || (factory.push("item"), made(0_u8)).1;
        let pool = Pool::builder(&sign, make).on_destroy(move |_| hook.push("item")).build();
        let trim = || _ = laya_pool::get_pool_by_sign(&sign).trim_unused();
        let calls: [(&dyn Fn(), Option<&str>); 8] = [
            (&|| assert!(pool.get_idle().is_none()), None),
            (&|| drop(get_item_by_create_fn(&sign, || (log.push("item"), made(0_u8)).1)), Some("create")),
            (&|| _ = pool.recover(pool.get()), Some("create")),
            (&|| _ = pool.recover(pool.get()), None),
            (&|| _ = pool.prewarm(2), Some("prewarm")),
            (&|| _ = laya_pool::Prewarm::new().pool(&pool, 3).step(1), Some("prewarm")),
            (&trim, None),
            (&|| _ = laya_pool::get_pool_by_sign(&sign).truncate(2), Some("trim")),
        ];
        tracing::subscriber::with_default(Profiler(log.clone()), || {
            for (call, name) in calls {
                call();
                let expected = name.map(|name| vec![format!("{name} sign={sign:?}"), "item".into(), "end".into()]);
                assert_eq!(log.take(), expected.unwrap_or_default());
            }
            trim();
            assert_eq!(log.take()[0], format!("trim sign={sign:?}"));
        });
    }

    #[test]
    fn every_way_to_destroy_idle_items_has_a_span_and_growth_has_one() {
        let (_alone, sign, log) = (alone(), sign(), Log::default());
        let pool = Pool::builder(&sign, || made(0_u8)).grow_by(3).build();
        let view = laya_pool::get_pool_by_sign(&sign);
        let ways: [&dyn Fn(); 7] = [
            &|| _ = view.clear(),
            &|| _ = pool.clear(),
            &|| _ = view.retain(|_: &u8| false),
            &|| _ = laya_pool::clear_all(),
            &|| _ = laya_pool::trim_to_bytes(0),
            &|| _ = laya_pool::remove_by_sign(&sign),
            &|| pool.set_max_size(1),
        ];
        tracing::subscriber::with_default(Profiler(log.clone()), || {
            for way in ways {
                pool.clear();
                log.take();
                pool.recover(pool.get());
                assert_eq!(log.take(), [format!("create sign={sign:?}"), "end".into()]);
                way();
                assert_eq!(log.take(), [format!("trim sign={sign:?}"), "end".into()]);
            }
        });
    }
}

#[test]
fn a_filter_can_ask_for_a_span_by_its_name_or_its_sign() {
    use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
    struct Names(Log);
    impl<S: Subscriber> Layer<S> for Names {
        fn on_new_span(&self, span: &Attributes<'_>, _: &Id, _: Context<'_, S>) {
            self.0.push(span.metadata().name());
        }
    }
    let filters = [
        ("laya_pool[create]=debug", "create"),
        ("[{sign=Bullet}]=debug", "create prewarm"),
        ("info", ""),
    ];
    for (filter, names) in filters {
        let (_alone, log) = (alone(), Log::default());
        let filter = tracing_subscriber::EnvFilter::new(filter);
        let subscriber = tracing_subscriber::registry().with(filter).with(Names(log.clone()));
        tracing::subscriber::with_default(subscriber, || {
            drop(laya_pool::get_item_by_class::<u8>("Bullet"));
            laya_pool::prewarm("Bullet", 1, u8::default);
        });
        assert_eq!(log.take().join(" "), names);
    }
}
