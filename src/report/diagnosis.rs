//! Telling from the counts what looks wrong, and what to do about it.
//!
//! A mistake often has several symptoms: a leak also makes the pool look too small. Each rule here
//! steps back where another names the cause.

use super::facts::SMALLEST_LEAK;
use super::remark::{Remark, RemarkKind, escape};
use crate::engine::bulk::Survey;
use crate::engine::local::clock;
use crate::engine::util::Site;

/// An item is outsized from this many times its pool's median, and this many bytes.
const OUTSIZE_FACTOR: usize = 16;
const OUTSIZE_BYTES: usize = 64 * 1024;

pub(super) fn remarks(sign: &str, all: &[Survey]) -> Vec<Remark> {
    let is_taken = all.iter().any(Survey::is_taken);
    let has_mismatch = all.iter().any(|one| one.mismatch(all).is_some());
    let typo = all.iter().find(|one| !is_taken && one.history.adopted > 0);
    let mut found = vec![(RemarkKind::NeverTaken, typo.map(Survey::never_taken))];
    for one in all {
        let mismatch = one.mismatch(all);
        let (no_tick, refused, wrong_thread) = (one.no_tick(), one.refused(), one.wrong_thread());
        let leak = one.never_recovered().filter(|_| no_tick.is_none());
        // These explain the misses of this type, and the idle items of the one that it waits for.
        let causes = [&leak, &mismatch, &no_tick, &refused, &wrong_thread];
        let misses_explained = causes.iter().any(|cause| cause.is_some());
        let idle_explained = has_mismatch && !one.is_taken();
        found.extend([
            (RemarkKind::TooSmall, one.too_small().filter(|_| !misses_explained)),
            (RemarkKind::TooLarge, one.too_large().filter(|_| !one.has_size_of_others(all))),
            (RemarkKind::TypeMismatch, mismatch),
            (RemarkKind::Dropped, one.dropped()),
            (RemarkKind::NeverRecovered, leak),
            (RemarkKind::Growing, one.growing().filter(|_| is_taken && !idle_explained)),
            (RemarkKind::Cleared, one.cleared().filter(|_| !misses_explained)),
            (RemarkKind::Heavy, one.heavy()),
            (RemarkKind::WrongThread, wrong_thread),
            (RemarkKind::NoTick, no_tick),
            (RemarkKind::Refused, refused),
        ]);
    }
    found
        .into_iter()
        .filter_map(|(kind, text)| Some(Remark { sign: sign.into(), kind, text: text? }))
        .collect()
}

impl Survey {
    /// Whether it was given a size that was learned for several types, or for several private pools.
    fn has_size_of_others(&self, all: &[Self]) -> bool {
        self.was_learned() && (all.len() > 1 || self.label.is_some())
    }

    fn wrong_thread(&self) -> Option<String> {
        (self.was_warmed_elsewhere && self.started_cold()).then(|| {
            format!(
                "{} created during play, although another thread pre-warmed this sign. Each thread has its own shared pools, so pre-warm them on the thread that takes from them.",
                self.were(self.created())
            )
        })
    }

    /// In a game that ticks, the first timers may have been set in this very frame, but not many.
    fn no_tick(&self) -> Option<String> {
        let (ticks, waiting) = (clock::ticks(), self.stats.scheduled as u64);
        let least = if ticks == 0 { 1 } else { SMALLEST_LEAK };
        (self.history.first_timer == Some(ticks) && waiting >= least).then(|| {
            format!(
                "{} given to recover_after, and the timers still wait, because the clock has not moved. Call shared::tick once a frame on this thread.",
                self.were(waiting)
            )
        })
    }

    /// A single refusal at the start is what `keep_if` is for.
    fn refused(&self) -> Option<String> {
        let none_stay = self.stats.hits == 0 && self.stats.idle == 0 && self.created() > 1;
        (self.has_keep_if && self.history.refused > 0 && none_stay).then(|| {
            format!(
                "{} refused by keep_if, and none was reused. Have keep_if return true for the items to keep; it sees them after on_recover.",
                self.were(self.history.refused)
            )
        })
    }

    fn heavy(&self) -> Option<String> {
        let (sum, usual, large) = (self.weights.sum, self.weights.usual, self.weights.large);
        let is_heavy = large >= usual.saturating_mul(OUTSIZE_FACTOR).max(OUTSIZE_BYTES);
        is_heavy.then(|| {
            format!(
                "most of the {sum} idle bytes of {} are in items of {large} bytes or more, where a usual item has {usual}. Refuse outsized items with keep_if.",
                self.type_name(),
            )
        })
    }

    fn never_taken(&self) -> String {
        let source = self.history.source.as_ref();
        let source = source.map(|sign| format!(" They come from \"{}\".", escape(sign)));
        format!(
            "items are recovered under this sign, but nobody takes from it. Check it for a typo.{}",
            source.unwrap_or_default()
        )
    }

    fn too_small(&self) -> Option<String> {
        let history = &self.history;
        // Items that only replace lost ones are no matter of size.
        let has_grown = self.created() > history.lost + history.cleared;
        let is_short = self.demand() > history.supply
            || has_grown && history.prewarmed.min(self.max_idle) < self.wanted();
        (self.created() > 0 && is_short).then(|| {
            let size = self.wanted();
            let remedy = if self.piles_up() {
                "None has come back, so no size is learned. If they are all meant to be live, pre-warm".into()
            } else if self.max_idle < size {
                format!("Raise max_size from {}, and pre-warm", self.max_idle)
            } else {
                "Pre-warm".into()
            };
            format!(
                "{} created during play, because the pool was too small. {remedy} {size}.",
                self.were(self.created())
            )
        })
    }

    fn too_large(&self) -> Option<String> {
        let is_large = self.history.prewarmed > self.plenty() && !self.keeps_its_size();
        (is_large && self.too_small().is_none()).then(|| {
            format!(
                "{} pre-warmed, far past the peak of {} in use. Pre-warm {} to save memory and load time.",
                self.were(self.history.prewarmed as u64),
                self.stats.peak_in_use,
                self.suggested_prewarm(),
            )
        })
    }

    fn cleared(&self) -> Option<String> {
        let remade = self.created().saturating_sub(self.history.lost).min(self.history.cleared);
        (remade > 0 && self.too_small().is_none()).then(|| {
            format!(
                "{} created during play, to replace those that a clear, a truncation or a trim destroyed. Leave at least {} idle, as a plan does with keep_through_trims, or fill the pool again before play goes on.",
                self.were(remade),
                self.stats.peak_in_use,
            )
        })
    }

    /// Two types that are each taken and recovered miss beside each other too, and that is fine.
    fn mismatch(&self, all: &[Self]) -> Option<String> {
        let is_suspect = |other: &&Self| {
            let is_stranded = !other.is_taken() || !self.held_items();
            !std::ptr::eq(*other, self) && other.stats.idle > 0 && is_stranded
        };
        let others: Vec<_> = all.iter().filter(is_suspect).map(Self::type_name).collect();
        (self.stats.misses > 0 && !others.is_empty()).then(|| {
            format!(
                "{} of the takes of {} missed, and another type waits ({}). Take the type that you recover, and look for a Box or a Shared too many.",
                self.stats.misses,
                self.type_name(),
                others.join(", "),
            )
        })
    }

    fn dropped(&self) -> Option<String> {
        (self.stats.dropped > 0).then(|| {
            let guard = if self.is_shared { "" } else { ", or keep it in a Guard" };
            format!(
                "{} dropped instead of recovered. Recover each item when you are done with it{guard}; on a Vec, use recover_if in place of retain.{}",
                self.were(self.stats.dropped),
                self.taken_at(|site| site.dropped),
            )
        })
    }

    fn never_recovered(&self) -> Option<String> {
        self.leaks().then(|| {
            format!(
                "{} taken and never recovered, and new ones keep being made. Unless they are all meant to be live, that is a leak: recover each item when you are done with it.{}",
                self.were(self.stats.in_use as u64),
                self.taken_at(|site| site.in_use),
            )
        })
    }

    fn growing(&self) -> Option<String> {
        let surplus = self.stats.idle.saturating_sub(self.history.prewarmed);
        let adopted = self.history.adopted.min(surplus as u64);
        (adopted > self.plenty() as u64).then(|| {
            let (source, remedy) = match &self.history.source {
                Some(sign) => {
                    (format!("from \"{}\"", escape(sign)), "Recover them under that sign")
                }
                None => ("from outside any pool".into(), "Take them from this pool"),
            };
            format!(
                "the pool keeps growing: {} recovered here, the last {source}, for a peak of {} in use. {remedy}, or set max_size.",
                self.were(self.history.adopted),
                self.stats.peak_in_use,
            )
        })
    }

    /// A sentence on where the items were taken, or nothing without the feature `track-sites`.
    fn taken_at(&self, count: fn(&Site) -> u64) -> String {
        let mut sites: Vec<_> = self.sites.iter().filter(|site| count(site) > 0).collect();
        sites.sort_unstable_by_key(|&site| {
            (std::cmp::Reverse(count(site)), &site.file, site.line, site.column)
        });
        let describe = |site: &Site| format!("{}:{} ({})", site.file, site.line, count(site));
        let sites: Vec<_> = sites.into_iter().map(describe).collect();
        if sites.is_empty() { String::new() } else { format!(" Taken at {}.", sites.join(", ")) }
    }
}
