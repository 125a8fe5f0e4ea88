//! Naming the slow calls for a profiler, with the feature `tracing`.

/// Opens a span until the end of the block. `$sign` is evaluated only if a profiler listens. A profiler
/// is user code, so the caller must hold no lock.
macro_rules! span {
    ($name:literal, $sign:expr $(, if $is_wanted:expr)?) => {
        #[cfg(feature = "tracing")]
        let _span = (true $(&& $is_wanted)?)
            .then(|| tracing::info_span!(target: "laya_pool", $name, sign = &*$sign).entered());
    };
}
pub(crate) use span;
