//! A small shooter on laya-pool. Hold Space to fire, and steer with the arrow keys.

mod game;
mod overlay;
mod things;

use laya_pool::{Prewarm, stats};
use macroquad::prelude::*;

use game::Game;
use overlay::Overlay;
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
    let (mut overlay, mut logged) = (Overlay::default(), 0);
    loop {
        // A tab that was in the background must not jump ahead.
        game.update(get_frame_time().min(0.1)).expect("the odds are valid");
        game.draw();
        overlay.update(get_frame_time());
        overlay.draw();
        let score = format!("score {}, shots {}", game.score, game.shots);
        draw_text(&score, 10.0, FIELD.y - 10.0, 16.0, LIGHTGRAY);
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
