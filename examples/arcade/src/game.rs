//! The rules: three spawners, and one pass over each per frame.

use std::time::Duration;

use laya_pool::Pool;
use laya_pool::spawn::{MultiPool, Points, Sequence, SpawnError, Spawner, Weighted};
use macroquad::prelude::*;

use crate::things::{BULLET, Bullet, ENEMY_KINDS, Enemy, FIELD, MAX_SPARKS, SPARK, Spark};

const SHIP_SPEED: f32 = 300.0;
const BULLET_SPEED: f32 = 220.0;
const BULLET_LIFE: Duration = Duration::from_secs(2);
const SECONDS_PER_SHOT: f32 = 0.08;
const SECONDS_PER_WAVE: f32 = 1.6;
const ENEMIES_PER_WAVE: usize = 4;
const SPARKS_PER_HIT: usize = 12;
const SPARK_LIFE: Duration = Duration::from_millis(900);

/// The higher the score, the more of the enemies are tanks.
fn odds(score: u32) -> Result<Weighted, SpawnError> {
    let weights = ENEMY_KINDS.iter().map(|kind| kind.weight.0 + kind.weight.1 * f64::from(score));
    // A browser has nothing to seed from, and each wave should differ from the last.
    Ok(Weighted::new(weights)?.seeded(rand::rand().into()))
}

pub struct Game {
    pub shots: u64,
    pub score: u32,
    ship: Vec2,
    bullets: Spawner<Pool<Bullet>>,
    enemies: Spawner<MultiPool<Pool<Enemy>>, (), Points<Vec2, Sequence>>,
    sparks: Spawner<Pool<Spark>>,
    until_shot: f32,
    until_wave: f32,
}

impl Game {
    pub fn new() -> Result<Self, SpawnError> {
        // These handles reach the pools that the load screen filled, since the signs are the same.
        let mut kinds = MultiPool::builder();
        for kind in &ENEMY_KINDS {
            let pool = Pool::builder(kind.sign, || Enemy::new(kind));
            kinds = kinds.with(pool.on_take(|enemy| enemy.hp = enemy.kind.hp).build());
        }
        let kinds = kinds.build(odds(0)?)?;
        let gates = (1..=7).map(|gate| vec2(FIELD.x / 8.0 * gate as f32, -20.0));
        Ok(Self {
            shots: 0,
            score: 0,
            ship: vec2(FIELD.x / 2.0, FIELD.y - 30.0),
            bullets: Spawner::new(Pool::builder(BULLET, Bullet::default).build()),
            enemies: Spawner::new(kinds).with_points(gates, Sequence::new().step(3))?,
            sparks: Spawner::new(Pool::builder(SPARK, Spark::default).build()).max_live(MAX_SPARKS),
            until_shot: 0.0,
            until_wave: 0.0,
        })
    }

    pub fn update(&mut self, dt: f32) -> Result<(), SpawnError> {
        let steer = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        self.ship.x = (self.ship.x + steer * SHIP_SPEED * dt).clamp(0.0, FIELD.x);

        self.bullets.tick(Duration::from_secs_f32(dt));
        self.sparks.tick(Duration::from_secs_f32(dt));
        self.until_shot -= dt;
        if is_key_down(KeyCode::Space) && self.until_shot <= 0.0 {
            self.until_shot = SECONDS_PER_SHOT;
            self.shots += 1;
            let bullet = self.bullets.spawn_at(self.ship);
            self.bullets.despawn_after(bullet, BULLET_LIFE);
        }
        self.until_wave -= dt;
        if self.until_wave <= 0.0 {
            self.until_wave = SECONDS_PER_WAVE;
            self.enemies.source_mut().set_selector(odds(self.score)?)?;
            self.enemies.spawn_many(ENEMIES_PER_WAVE);
        }

        // A bullet that hits goes back to its pool now, which also cancels its timer.
        self.bullets.retain(|_, bullet| {
            bullet.at.y -= BULLET_SPEED * dt;
            let mut enemies = self.enemies.iter_mut().map(|(_, enemy)| enemy);
            let hit = enemies
                .find(|enemy| enemy.hp > 0 && enemy.at.distance(bullet.at) < enemy.kind.radius);
            let Some(enemy) = hit else { return true };
            enemy.hp -= 1;
            self.score += if enemy.hp == 0 { enemy.kind.hp } else { 0 };
            throw_sparks(&mut self.sparks, bullet.at, enemy.kind.color);
            false
        });
        self.enemies.retain(|_, enemy| {
            enemy.at.y += enemy.kind.speed * dt;
            enemy.hp > 0 && enemy.at.y < FIELD.y + enemy.kind.radius
        });
        for (_, spark) in self.sparks.iter_mut() {
            let step = spark.velocity * dt;
            spark.at += step;
        }
        Ok(())
    }

    pub fn draw(&self) {
        for (_, spark) in self.sparks.iter() {
            draw_rectangle(spark.at.x, spark.at.y, 3.0, 3.0, spark.color);
        }
        for (_, bullet) in self.bullets.iter() {
            draw_circle(bullet.at.x, bullet.at.y, 3.0, YELLOW);
        }
        for (_, enemy) in self.enemies.iter() {
            draw_poly(enemy.at.x, enemy.at.y, 6, enemy.kind.radius, 0.0, enemy.kind.color);
        }
        let ship = self.ship;
        draw_triangle(
            ship + vec2(0.0, -14.0),
            ship + vec2(-14.0, 14.0),
            ship + vec2(14.0, 14.0),
            ORANGE,
        );
        if self.shots == 0 {
            draw_text("Hold Space to fire. Arrows steer.", 175.0, FIELD.y - 70.0, 20.0, WHITE);
        }
    }
}

fn throw_sparks(sparks: &mut Spawner<Pool<Spark>>, at: Vec2, color: Color) {
    for _ in 0..SPARKS_PER_HIT {
        let direction = Vec2::from_angle(rand::gen_range(0.0, std::f32::consts::TAU));
        let velocity = direction * rand::gen_range(30.0, 110.0);
        let id = sparks.spawn_with(|spark| *spark = Spark { at, velocity, color });
        sparks.despawn_after(id, SPARK_LIFE);
    }
}
