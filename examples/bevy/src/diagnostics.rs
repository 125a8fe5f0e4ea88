//! Feeding each pool's counts to Bevy's diagnostics, where its overlays and logs find them.

use std::time::Instant;

use bevy_diagnostic::{Diagnostic, DiagnosticMeasurement, DiagnosticPath, DiagnosticsStore};
use bevy_ecs::prelude::*;
use laya_pool::for_each_sign;

/// A path may have no empty part, and a sign can have any slashes.
pub fn path(sign: &str, count: &str) -> DiagnosticPath {
    DiagnosticPath::new(format!("pool/{count}/{:?}", sign.replace('/', "|")))
}

/// Signs come and go, so this adds a diagnostic when it first sees one.
pub fn measure_pools(mut store: ResMut<DiagnosticsStore>) {
    let time = Instant::now();
    for_each_sign(|sign, stats| {
        let counts = [
            ("in_use", stats.in_use as f64),
            ("idle", stats.idle as f64),
            ("created", stats.created as f64),
        ];
        for (count, value) in counts {
            let path = path(sign, count);
            match store.get_mut(&path) {
                Some(diagnostic) => {
                    diagnostic.add_measurement(DiagnosticMeasurement { time, value })
                }
                None => store.add(Diagnostic::new(path)),
            }
        }
    });
}
