//! A small graph of each pool over the last seconds. It finds the pools by itself, so it fits any game.

use std::collections::{BTreeMap, VecDeque};

use laya_pool::{Stats, for_each_sign};
use macroquad::prelude::*;

const SECONDS_PER_COLUMN: f32 = 0.1;
const COLUMNS: usize = 100;
const ROW: f32 = 30.0;
const GRAPH: Rect = Rect { x: 150.0, y: 28.0, w: COLUMNS as f32, h: ROW - 6.0 };
const IN_USE: Color = ORANGE;
const IDLE: Color = DARKBLUE;
const CREATED: Color = WHITE;

#[derive(Default)]
pub struct Overlay {
    /// Each sign's counts, oldest first.
    samples: BTreeMap<String, VecDeque<Stats>>,
    until_sample: f32,
}

impl Overlay {
    pub fn update(&mut self, dt: f32) {
        self.until_sample -= dt;
        if self.until_sample <= 0.0 {
            self.until_sample = SECONDS_PER_COLUMN;
            for_each_sign(|sign, stats| {
                let samples = self.samples.entry(sign.into()).or_default();
                if samples.len() == COLUMNS {
                    samples.pop_front();
                }
                samples.push_back(stats);
            });
        }
    }

    pub fn draw(&self) {
        let height = GRAPH.y + ROW * self.samples.len() as f32;
        draw_rectangle(0.0, 0.0, GRAPH.right() + 10.0, height, Color::new(0.0, 0.0, 0.0, 0.8));
        for (x, text, color) in
            [(66.0, "in use", IN_USE), (115.0, "idle", BLUE), (GRAPH.x, "| created", CREATED)]
        {
            draw_text(text, x, 18.0, 16.0, color);
        }
        for (row, (sign, samples)) in self.samples.iter().enumerate() {
            let area = GRAPH.offset(vec2(0.0, ROW * row as f32));
            let now = samples.back().copied().unwrap_or_default();
            let text = format!("{sign:8}{:6} {:4}", now.in_use, now.idle);
            draw_text(&text, 10.0, area.y + 17.0, 16.0, LIGHTGRAY);
            draw_graph(samples, area);
        }
    }
}

/// Stacks the idle items on those in use, and marks each column in which the game had to create one.
fn draw_graph(samples: &VecDeque<Stats>, area: Rect) {
    let most = samples.iter().map(|stats| stats.total).fold(1, usize::max);
    let mut created = samples.front().map_or(0, |stats| stats.created);
    for (column, stats) in samples.iter().enumerate() {
        let bar = |count: usize, color| {
            let height = area.h * count as f32 / most as f32;
            draw_rectangle(area.x + column as f32, area.bottom() - height, 1.0, height, color);
        };
        bar(stats.total, IDLE);
        bar(stats.in_use, IN_USE);
        if std::mem::replace(&mut created, stats.created) < stats.created {
            bar(most, CREATED);
        }
    }
}
