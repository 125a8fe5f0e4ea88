//! Draws the round trips as an SVG: a panel of bars for each workload.

use std::fmt::{self, Write};

use crate::round_trips::{Row, WORKLOADS};

const LABELS: usize = 215;
const PANEL: usize = 165;
const ROW: usize = 19;
const TOP: usize = 52;
const PIXELS_PER_NANO: f64 = 3.0;
/// Longer bars are cut here and drawn pale, so that the short ones can be told apart.
const LONGEST: f64 = 40.0;

pub fn draw(rows: &[Row]) -> Result<String, fmt::Error> {
    let (width, height) = (LABELS + PANEL * WORKLOADS.len(), TOP + ROW * rows.len() + 8);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' font-family='sans-serif' font-size='11'>\n\
         <rect width='{width}' height='{height}' fill='white'/>\n\
         <text x='8' y='18' font-size='13'>Nanoseconds per take and recover. Shorter is better; pale bars are cut at {LONGEST}.</text>\n"
    );
    for (panel, workload) in WORKLOADS.iter().enumerate() {
        writeln!(
            svg,
            "<text x='{}' y='42' font-weight='bold'>{workload}</text>",
            LABELS + panel * PANEL
        )?;
    }
    for (line, row) in rows.iter().enumerate() {
        let (top, baseline) = (TOP + line * ROW, TOP + line * ROW + 11);
        let label = row.name.replace('`', "").replace('<', "&lt;").replace('>', "&gt;");
        let colour = if row.name.starts_with("laya-pool") { "#d9480f" } else { "#5c7cad" };
        writeln!(svg, "<text x='8' y='{baseline}'>{label}</text>")?;
        for (panel, nanos) in row.nanos.iter().enumerate() {
            let Some(nanos) = *nanos else { continue };
            let (left, length) =
                (LABELS + panel * PANEL, (nanos.min(LONGEST) * PIXELS_PER_NANO) as usize);
            let opacity = if nanos > LONGEST { 0.4 } else { 1.0 };
            writeln!(
                svg,
                "<rect x='{left}' y='{top}' width='{length}' height='14' fill='{colour}' opacity='{opacity}'/>\
                 <text x='{}' y='{baseline}'>{nanos:.1}</text>",
                left + length + 4,
            )?;
        }
    }
    Ok(svg + "</svg>\n")
}
