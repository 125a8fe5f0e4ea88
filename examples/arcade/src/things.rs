//! What is pooled: plain structs, with no trait needed for pooling itself.

use laya_pool::spawn::Place;
use macroquad::prelude::*;

pub const FIELD: Vec2 = vec2(640.0, 480.0);
pub const BULLET: &str = "Bullet";
pub const SPARK: &str = "Spark";
/// The most sparks at once. Beyond that the oldest goes out, so the pool never needs more.
pub const MAX_SPARKS: usize = 48;

#[derive(Default)]
pub struct Bullet {
    pub at: Vec2,
}

impl Place<Vec2> for Bullet {
    fn place(&mut self, at: Vec2) {
        self.at = at;
    }
}

#[derive(Default)]
pub struct Spark {
    pub at: Vec2,
    pub velocity: Vec2,
    pub color: Color,
}

pub struct EnemyKind {
    pub sign: &'static str,
    /// How often it appears compared with the others: at first, and more for each point of score.
    pub weight: (f64, f64),
    pub prewarm: usize,
    pub hp: u32,
    pub radius: f32,
    pub speed: f32,
    pub color: Color,
}

pub static ENEMY_KINDS: [EnemyKind; 2] = [
    EnemyKind {
        sign: "Scout",
        weight: (4.0, 0.0),
        prewarm: 24,
        hp: 1,
        radius: 13.0,
        speed: 70.0,
        color: SKYBLUE,
    },
    EnemyKind {
        sign: "Tank",
        weight: (1.0, 0.2),
        prewarm: 24,
        hp: 5,
        radius: 22.0,
        speed: 45.0,
        color: VIOLET,
    },
];

pub struct Enemy {
    pub kind: &'static EnemyKind,
    pub at: Vec2,
    pub hp: u32,
}

impl Enemy {
    pub fn new(kind: &'static EnemyKind) -> Self {
        Self { kind, at: Vec2::ZERO, hp: kind.hp }
    }
}

impl Place<Vec2> for Enemy {
    fn place(&mut self, at: Vec2) {
        self.at = at;
    }
}
