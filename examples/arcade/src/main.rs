//! A small shooter on laya-pool. Hold Space to fire, and steer with the arrow keys.

mod game;
mod things;

use laya_pool::{Prewarm, stats};
use macroquad::prelude::*;

use game::Game;
use things::{BULLET, Bullet, ENEMY_KINDS, Enemy, FIELD, MAX_SPARKS, SPARK, Spark};

/// A real game would pass `run_while` a clock. These items are so cheap that the bar would not show.
const ITEMS_PER_FRAME: usize = 4;

async fn load_screen() {
    let mut plan =
        Prewarm::new().owned(BULLET, 32, Bullet::default).owned(SPARK, MAX_SPARKS, Spark::default);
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

/// The pools are global, so the corner reads their counts by sign.
fn draw_corner(shots: u64, score: u32) {
    let row =
        |line: usize, text: &str| draw_text(text, 10.0, 20.0 + 16.0 * line as f32, 16.0, LIGHTGRAY);
    draw_rectangle(0.0, 0.0, 208.0, 110.0, Color::new(0.0, 0.0, 0.0, 0.8));
    row(0, "pool    idle  in use  total");
    let signs = [BULLET, SPARK].into_iter().chain(ENEMY_KINDS.iter().map(|kind| kind.sign));
    for (line, sign) in signs.enumerate() {
        let pool = stats(sign);
        row(line + 1, &format!("{sign:6}  {:4}  {:6}  {:5}", pool.idle, pool.in_use, pool.total));
    }
    row(ENEMY_KINDS.len() + 3, &format!("score {score}, shots {shots}"));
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
        game.update(get_frame_time().min(0.1)).expect("the odds are valid");
        game.draw();
        draw_corner(game.shots, game.score);
        if game.shots >= logged + 10 {
            logged = game.shots;
            let (bullets, sparks) = (stats(BULLET).total, stats(SPARK));
            info!(
                "shots={} bullets={} score={} sparks={} thrown={}",
                game.shots, bullets, game.score, sparks.total, sparks.hits
            );
        }
        next_frame().await;
    }
}
