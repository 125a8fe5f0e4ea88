//! A small shooter on laya-pool. Hold Space to fire, and steer with the arrow keys.

mod game;
mod things;

use laya_pool::{Prewarm, stats};
use macroquad::prelude::*;

use game::Game;
use things::{BULLET, Bullet, ENEMY_KINDS, Enemy, FIELD};

/// A real game would pass `run_while` a clock. These items are so cheap that the bar would not show.
const ITEMS_PER_FRAME: usize = 2;

async fn load_screen() {
    let mut plan = Prewarm::new().owned(BULLET, 32, Bullet::default);
    for kind in &ENEMY_KINDS {
        plan = plan.owned(kind.sign, kind.prewarm, || Enemy::new(kind));
    }
    while !plan.progress().is_finished() {
        let done = plan.step(ITEMS_PER_FRAME).fraction();
        draw_text("Loading", 120.0, 220.0, 30.0, WHITE);
        draw_rectangle(120.0, 240.0, 400.0, 16.0, DARKGRAY);
        draw_rectangle(120.0, 240.0, 400.0 * done, 16.0, ORANGE);
        next_frame().await;
    }
}

/// The pools are global, so the corner reads them by sign and needs nothing from the game.
fn draw_counts(shots: u64) {
    let row =
        |line: usize, text: &str| draw_text(text, 10.0, 20.0 + 16.0 * line as f32, 16.0, LIGHTGRAY);
    draw_rectangle(0.0, 0.0, 208.0, 94.0, Color::new(0.0, 0.0, 0.0, 0.8));
    row(0, "pool    idle  in use  total");
    let signs = std::iter::once(BULLET).chain(ENEMY_KINDS.iter().map(|kind| kind.sign));
    for (line, sign) in signs.enumerate() {
        let pool = stats(sign);
        row(line + 1, &format!("{sign:6}  {:4}  {:6}  {:5}", pool.idle, pool.in_use, pool.total));
    }
    row(ENEMY_KINDS.len() + 2, &format!("shots fired: {shots}"));
}

fn window() -> Conf {
    let (window_width, window_height) = (FIELD.x as i32, FIELD.y as i32);
    Conf {
        window_title: "laya-pool arcade".into(),
        window_width,
        window_height,
        window_resizable: false,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    load_screen().await;
    let mut game = Game::new().expect("the weights and gates are valid");
    let mut logged = 0;
    loop {
        // A tab that was in the background must not jump ahead.
        game.update(get_frame_time().min(0.1));
        game.draw();
        draw_counts(game.shots);
        if game.shots >= logged + 10 {
            logged = game.shots;
            info!("shots={} bullets={}", game.shots, stats(BULLET).total);
        }
        next_frame().await;
    }
}
