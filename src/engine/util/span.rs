//! Naming the slow calls for a profiler, with the feature `tracing`.

/// Opens a span until the end of the block. `$sign` is evaluated only if a profiler listens. A profiler
/// is user code, so the caller must hold no lock.
macro_rules! span {
    ($name:literal, $sign:expr) => {
        // Asking first keeps tracing's feature `log` from writing a line where there is no profiler.
        #[cfg(feature = "tracing")]
        let _span = $crate::engine::util::span::Span::open(|| {
            (tracing::Level::DEBUG <= tracing::level_filters::LevelFilter::current())
                .then(|| tracing::debug_span!(target: "laya_pool", $name, sign = &*$sign))
        });
    };
}
pub(crate) use span;

#[cfg(feature = "tracing")]
pub use profiler::Span;

/// Called as a thread cleans up at its exit, when the profiler's own thread-locals may be gone.
pub fn end_for_this_thread() {
    #[cfg(feature = "tracing")]
    profiler::end_for_this_thread();
}

#[cfg(feature = "tracing")]
mod profiler {
    use std::cell::Cell;

    use crate::panics::Panics;

    struct Canary;

    impl Drop for Canary {
        fn drop(&mut self) {
            end_for_this_thread();
        }
    }

    pub fn end_for_this_thread() {
        _ = MUST_NOT_CALL.try_with(|flag| flag.set(true));
    }

    thread_local! {
        /// Set while the profiler runs, since it may use a pool. Also set once the thread is exiting.
        static MUST_NOT_CALL: Cell<bool> = const { Cell::new(false) };
        /// First used after the profiler's own thread-locals, and so destroyed before them.
        static CANARY: Canary = const { Canary };
    }

    /// A profiler panics if it is called after its thread-locals are gone. That must not leave a
    /// thread-local's destructor, where it would abort the process, so it only ends this thread's spans.
    fn call<R>(job: impl FnOnce() -> R) -> Option<R> {
        let was_set = MUST_NOT_CALL.replace(true);
        let result = Panics::default().catch(job);
        MUST_NOT_CALL.set(was_set || result.is_none());
        result
    }

    pub struct Span(Option<tracing::span::EnteredSpan>);

    impl Span {
        pub fn open(make: impl FnOnce() -> Option<tracing::Span>) -> Option<Self> {
            if MUST_NOT_CALL.try_with(Cell::get).unwrap_or(true) {
                return None;
            }
            let span = call(|| make().map(tracing::Span::entered))??;
            Some(Self(Some(span)))
        }
    }

    impl Drop for Span {
        fn drop(&mut self) {
            call(|| drop(self.0.take()));
            _ = CANARY.try_with(|_| ());
        }
    }
}
