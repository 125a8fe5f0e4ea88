//! Telling from the counts what looks wrong, and what to do about it.

use std::fmt;

use super::Usage;
use super::table::escape;
use crate::stats::Stats;

/// A pool is too large from this many times its peak, plus `OVERSIZE_MARGIN`.
const OVERSIZE_FACTOR: usize = 3;
/// Keeps small pools, where a few spare items cost nothing, out of the remarks.
const OVERSIZE_MARGIN: usize = 16;

/// Something in a [`Report`](crate::Report) that looks wrong. It prints with its remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// The sign that it is about.
    pub sign: String,
    /// What looks wrong.
    pub kind: RemarkKind,
    text: String,
}

/// What a [`Remark`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RemarkKind {
    /// Items were created during play, because the pool or its cap was too small.
    TooSmall,
    /// The pool was pre-warmed far past its peak.
    TooLarge,
    /// Items are recovered under a sign that nobody takes from.
    NeverTaken,
    /// Takes miss while another type waits.
    TypeMismatch,
    /// Items are dropped instead of recovered.
    Dropped,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\": {}", escape(&self.sign), self.text)
    }
}

pub(super) fn find(sign: &str, sum: &Stats, usages: &[Usage]) -> Vec<Remark> {
    let mut found = vec![(RemarkKind::NeverTaken, never_taken(sum, usages))];
    for usage in usages {
        found.extend([
            (RemarkKind::TooSmall, too_small(usage)),
            (RemarkKind::TooLarge, too_large(usage)),
            (RemarkKind::TypeMismatch, mismatch(usage, usages)),
            (RemarkKind::Dropped, dropped(usage)),
        ]);
    }
    found
        .into_iter()
        .filter_map(|(kind, text)| Some(Remark { sign: sign.into(), kind, text: text? }))
        .collect()
}

fn never_taken(sum: &Stats, usages: &[Usage]) -> Option<String> {
    (sum.hits + sum.misses == 0 && usages.iter().any(|usage| usage.history.adopted)).then(|| {
        "items are recovered under this sign, but nobody takes from it. Check it for a typo.".into()
    })
}

fn too_small(usage: &Usage) -> Option<String> {
    let Usage { stats, history, max_idle, .. } = usage;
    // Items that only replace lost ones are no matter of size.
    let short = stats.peak_in_use > history.prewarmed || history.created > history.lost;
    (history.created > 0 && short).then(|| {
        let size = usage.suggested_prewarm();
        let remedy = if *max_idle < size {
            format!("Raise max_size from {max_idle}, and pre-warm")
        } else {
            "Pre-warm".into()
        };
        format!(
            "{} created during play, because the pool was too small. {remedy} {size}.",
            were(history.created, usage)
        )
    })
}

fn too_large(usage: &Usage) -> Option<String> {
    let (prewarmed, peak) = (usage.history.prewarmed, usage.stats.peak_in_use);
    (prewarmed > peak.saturating_mul(OVERSIZE_FACTOR).saturating_add(OVERSIZE_MARGIN)).then(|| {
        format!(
            "{} pre-warmed, far past the peak of {peak} in use. Pre-warm {} to save memory and load time.",
            were(prewarmed as u64, usage),
            usage.suggested_prewarm(),
        )
    })
}

fn mismatch(usage: &Usage, all: &[Usage]) -> Option<String> {
    (usage.stats.mismatches > 0).then(|| {
        let others = all.iter().filter(|other| !std::ptr::eq(*other, usage) && other.held_items());
        let others: Vec<&str> = others.map(|other| other.type_name.as_str()).collect();
        format!(
            "{} of the takes of {} missed while another type waited ({}). Take the type that you recover, and look for a Box or a Shared too many.",
            usage.stats.mismatches,
            usage.type_name,
            others.join(", "),
        )
    })
}

fn dropped(usage: &Usage) -> Option<String> {
    (usage.stats.dropped > 0).then(|| {
        format!(
            "{} dropped instead of recovered. Recover each item when you are done with it; on a Vec, use recover_if in place of retain.",
            were(usage.stats.dropped, usage),
        )
    })
}

fn were(count: u64, usage: &Usage) -> String {
    let (items, were) = if count == 1 { ("item", "was") } else { ("items", "were") };
    format!("{count} {items} of {} {were}", usage.type_name)
}
