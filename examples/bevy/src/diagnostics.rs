//! Feeding each pool's counts to Bevy's diagnostics, where its overlays and logs find them.

use bevy_diagnostic::{Diagnostic, DiagnosticMeasurement, DiagnosticPath, DiagnosticsStore};
use bevy_ecs::prelude::*;
// That of std panics in a browser.
use bevy_platform::time::Instant;
use laya_pool::for_each_sign;

/// A path may have no empty part, and a sign can have any slashes.
pub fn path(sign: &str, count: &str) -> DiagnosticPath {
    DiagnosticPath::new(format!("pool/{count}/{:?}", sign.replace('/', "|")))
}

/// Signs come and go, so this adds a diagnostic when it first sees one. As with Bevy's own, one that is
/// switched off is not measured.
pub fn measure_pools(mut store: ResMut<DiagnosticsStore>) {
    for_each_sign(|sign, stats| {
        let counts = [
            ("in_use", stats.in_use as f64),
            ("idle", stats.idle as f64),
            ("created", stats.created as f64),
        ];
        for (count, value) in counts {
            let path = path(sign, count);
            match store.get_mut(&path) {
                Some(diagnostic) if diagnostic.is_enabled => diagnostic
                    .add_measurement(DiagnosticMeasurement { time: Instant::now(), value }),
                Some(_) => {}
                None => store.add(Diagnostic::new(path)),
            }
        }
    });
}
