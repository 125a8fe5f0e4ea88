//! What the pools did, and how to size them.

mod remark;
mod table;

pub use remark::{Remark, RemarkKind};

use crate::kind::{Global, Kind, Local};
use crate::lifecycle::bulk;
use crate::registry::History;
use crate::stats::Stats;

/// Every sign's counts and advice. It prints as a table with the remarks under it.
/// See [`report`](crate::report()) for an example.
///
/// The wording and the thresholds of remarks may improve, so match on [`RemarkKind`], not on text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// One row for each sign, sorted.
    pub signs: Vec<SignReport>,
    /// What looks wrong. A healthy game has none.
    pub remarks: Vec<Remark>,
}

/// One row of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignReport {
    /// The sign, as it was given.
    pub sign: String,
    /// The types that the sign holds or has handed out. A shared one reads `Shared<T>`.
    pub types: Vec<String>,
    /// The same as [`stats`](crate::stats()).
    pub stats: Stats,
    /// The size to pre-warm next time: the peak and a quarter, summed over the types.
    pub suggested_prewarm: usize,
}

/// Reports on the owned items of all threads and the shared items of this one.
///
/// Print it after a play-through, before you clear or remove the signs.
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
    for sign in bulk::signs() {
        let mut usages = Vec::new();
        survey::<Global>(&sign, &mut usages);
        survey::<Local>(&sign, &mut usages);

        let mut stats = Stats::default();
        usages.iter().for_each(|usage| stats.add(usage.stats));
        report.remarks.extend(remark::find(&sign, &stats, &usages));
        report.signs.push(SignReport {
            sign: sign.to_string(),
            types: usages
                .iter()
                .filter(|usage| usage.held_items())
                .map(|usage| usage.type_name.clone())
                .collect(),
            stats,
            suggested_prewarm: usages.iter().map(Usage::suggested_prewarm).sum(),
        });
    }
    report
}

/// How one type was used under a sign.
struct Usage {
    type_name: String,
    stats: Stats,
    history: History,
    max_idle: usize,
}

impl Usage {
    /// False for a type that was only asked for.
    fn held_items(&self) -> bool {
        self.stats.total + self.stats.peak_in_use + self.history.prewarmed > 0
            || self.history.adopted
    }

    /// The quarter is for a play-through that is busier than this one.
    fn suggested_prewarm(&self) -> usize {
        self.stats.peak_in_use + self.stats.peak_in_use.div_ceil(4)
    }
}

fn survey<K: Kind>(sign: &str, usages: &mut Vec<Usage>) {
    bulk::each_lane::<K>(sign, |item_type, lane| {
        let name = item_type.name();
        usages.push(Usage {
            type_name: if K::IS_SHARED { format!("Shared<{name}>") } else { name.into() },
            stats: lane.stats(),
            history: lane.history(),
            max_idle: lane.max_idle(),
        });
    });
}
