//! Printing a report.

use std::cmp::Reverse;
use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::remark::escape;
use super::rows::{Report, SignReport};

const HEADINGS: [&str; 8] =
    ["sign", "types", "idle", "in use", "peak", "hit rate", "pre-warm", "idle bytes"];
/// The columns before this one hold text, and are aligned to the left.
const FIRST_NUMBER: usize = 2;
/// A table with more rows than `MOST_ROWS` is cut down to the busiest, so that it can still be read.
const MOST_ROWS: usize = 60;
const BUSIEST_ROWS: usize = 40;
const MOST_REMARKS: usize = 20;

impl fmt::Display for Report {
    // Only a program that prints a report then compiles its two sorts.
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown: Vec<_> = self.signs.iter().collect();
        if shown.len() > MOST_ROWS && !f.alternate() {
            shown.sort_by_key(|row| Reverse((row.stats.hits + row.stats.misses, row.stats.total)));
            shown.truncate(BUSIEST_ROWS);
            shown.sort_by_key(|row| &row.sign);
        }
        let rows: Vec<_> = std::iter::once(HEADINGS.map(String::from))
            .chain(shown.iter().copied().map(cells))
            .collect();
        let widths: [usize; HEADINGS.len()] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].width()).max().unwrap_or(0)
        });
        let columns = HEADINGS.len() - usize::from(!self.signs.iter().any(|row| row.is_weighed));
        for row in &rows {
            for (column, cell) in row[..columns].iter().enumerate() {
                let gap = if column == 0 { "" } else { "  " };
                let padding = " ".repeat(widths[column] - cell.width());
                if column < FIRST_NUMBER {
                    write!(f, "{gap}{cell}{padding}")?;
                } else {
                    write!(f, "{gap}{padding}{cell}")?;
                }
            }
            writeln!(f)?;
        }
        write_rest(f, self.signs.len() - shown.len(), "quieter signs")?;
        if !self.remarks.is_empty() {
            writeln!(f)?;
        }
        let most = if f.alternate() { usize::MAX } else { MOST_REMARKS };
        self.remarks.iter().take(most).try_for_each(|remark| writeln!(f, "- {remark}"))?;
        write_rest(f, self.remarks.len().saturating_sub(most), "remarks")
    }
}

fn write_rest(f: &mut fmt::Formatter<'_>, count: usize, what: &str) -> fmt::Result {
    if count == 0 {
        Ok(())
    } else {
        writeln!(f, "Further {what}: {count}. Print with {{:#}} to see all.")
    }
}

fn cells(row: &SignReport) -> [String; HEADINGS.len()] {
    let types: Vec<String> = row.types.iter().map(|name| without_paths(name)).collect();
    // Rounded down, so that 100% means no miss.
    let hit_rate =
        row.stats.hit_rate().map(|rate| format!("{:.1}%", (rate * 1000.0).floor() / 10.0));
    [
        if row.sign.is_empty() { "\"\"".into() } else { escape(&row.sign) },
        if types.is_empty() { "-".into() } else { types.join(", ") },
        row.stats.idle.to_string(),
        row.stats.in_use.to_string(),
        row.stats.peak_in_use.to_string(),
        hit_rate.unwrap_or_else(|| "-".into()),
        row.suggested_prewarm.to_string(),
        row.idle_bytes.to_string(),
    ]
}

/// `Vec<game::Bullet>` for `alloc::vec::Vec<game::Bullet>`.
fn without_paths(name: &str) -> String {
    let ends_path = |c: char| !(c.is_alphanumeric() || "_:{}".contains(c));
    name.split_inclusive(ends_path).filter_map(|path| path.rsplit("::").next()).collect()
}
