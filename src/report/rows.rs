//! A report, and how it is put together.

use std::collections::BTreeMap;

use super::remark::Remark;
use super::{across, diagnosis};
use crate::engine::bulk::{Signs, Survey, look, survey};
use crate::stats::Stats;

/// Every sign's counts and advice. It prints as a table with the remarks under it.
/// See [`report`](crate::report()) for an example.
///
/// Of more than 60 signs it prints the 40 busiest, and it prints at most 20 remarks. `{:#}` prints all.
///
/// With the feature `serde` it serialises, as its public fields and the `text` of each remark.
///
/// The wording and the thresholds of remarks may improve, so match on [`RemarkKind`](crate::RemarkKind), not on text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Report {
    /// One row for each sign, sorted.
    pub signs: Vec<SignReport>,
    /// What looks wrong. A healthy game has none.
    pub remarks: Vec<Remark>,
}

impl Report {
    /// The size to pre-warm for each sign, to save and give to [`Prewarm::sizes`](crate::Prewarm::sizes).
    ///
    /// A sign with several types gets the largest of their sizes. Private pools go by their label,
    /// and those with the same label get the largest too. A pool that was not used keeps the size it
    /// was loaded with.
    ///
    /// A class's own sign is its type's name, which can change with the compiler. Before you save
    /// such a size, name the class with [`register_class`](crate::register_class).
    ///
    /// ```
    /// use laya_pool::{get_item_by_class, recover_if, report};
    ///
    /// let mut bullets: Vec<_> = (0..40).map(|_| get_item_by_class::<u32>("Bullet")).collect();
    /// recover_if(&mut bullets, |_| true);
    /// assert_eq!(report().sizes()["Bullet"], 50);
    /// ```
    #[inline]
    pub fn sizes(&self) -> BTreeMap<String, usize> {
        let mut sizes = BTreeMap::new();
        for row in &self.signs {
            let size = sizes.entry(row.label.as_ref().unwrap_or(&row.sign).clone()).or_default();
            *size = row.largest_size.max(*size);
        }
        sizes
    }
}

/// One row of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SignReport {
    /// The sign, as it was given.
    pub sign: String,
    /// The types that the sign holds or has handed out. A shared one reads `Shared<T>`.
    pub types: Vec<String>,
    /// The same as [`stats`](crate::stats()).
    pub stats: Stats,
    /// The size to pre-warm next time: the peak and a quarter, or 1 for a peak of 1, summed over the
    /// types. A type keeps the size it was loaded with if it leaks, or if that size was learned and proved
    /// right. A learned size falls by at most a quarter in a round.
    pub suggested_prewarm: usize,
    /// The idle items' own size, plus what [`weigh`](crate::PoolBuilder::weigh) gives for them.
    pub idle_bytes: usize,
    /// The name that a private pool was given, which [`Report::sizes`] uses in place of its sign.
    pub label: Option<String>,
    #[cfg_attr(feature = "serde", serde(skip))]
    largest_size: usize,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) is_weighed: bool,
}

/// Reports on the owned items of all threads and the shared items of this one.
///
/// Print it after a play-through, before you clear or remove the signs. It moves no item, and
/// its cost depends only on the number of signs.
///
/// ```
/// use laya_pool::{RemarkKind, get_item_by_class, prewarm, recover, report};
///
/// prewarm("Bullet", 1, u32::default);
/// recover("bullet", get_item_by_class::<u32>("Bullet"));
///
/// let report = report();
/// println!("{report}");
/// assert_eq!(report.remarks[0].sign, "bullet");
/// assert_eq!(report.remarks[0].kind, RemarkKind::NeverTaken);
/// ```
pub fn report() -> Report {
    let mut report = Report { signs: Vec::new(), remarks: Vec::new() };
    let signs = Signs::now();
    let all: Vec<_> = signs.iter().map(|sign| (sign, survey(sign))).collect();
    for (sign, surveys) in &all {
        report.remarks.extend(diagnosis::remarks(sign, surveys));
        report.signs.push(SignReport {
            sign: sign.to_string(),
            types: surveys.iter().filter(|one| one.held_items()).map(Survey::type_name).collect(),
            stats: look::stats(sign),
            suggested_prewarm: surveys
                .iter()
                .map(Survey::suggested_prewarm)
                .fold(0, usize::saturating_add),
            idle_bytes: surveys.iter().map(|one| one.weights.sum).fold(0, usize::saturating_add),
            is_weighed: surveys.iter().any(|one| one.is_weighed),
            largest_size: surveys.iter().map(Survey::size_to_save).max().unwrap_or(0),
            label: surveys.iter().find_map(|survey| survey.label.as_deref().map(String::from)),
        });
    }
    across::revise(&mut report.remarks, &all);
    report
}
