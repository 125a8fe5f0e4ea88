//! The rules: two spawners, and one pass over each per frame.

use std::time::Duration;

use laya_pool::Pool;
use laya_pool::spawn::{MultiPool, Points, Sequence, SpawnError, Spawner, Weighted};
use macroquad::prelude::*;

use crate::things::{BULLET, Bullet, ENEMY_KINDS, Enemy, FIELD};

const SHIP_SPEED: f32 = 300.0;
const BULLET_SPEED: f32 = 220.0;
const BULLET_LIFE: Duration = Duration::from_secs(2);
const SECONDS_PER_SHOT: f32 = 0.08;
const SECONDS_PER_WAVE: f32 = 1.6;
const ENEMIES_PER_WAVE: usize = 4;

pub struct Game {
    pub shots: u64,
    ship: Vec2,
    bullets: Spawner<Pool<Bullet>>,
    enemies: Spawner<MultiPool<Pool<Enemy>>, (), Points<Vec2, Sequence>>,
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
        let kinds = kinds.build(Weighted::new(ENEMY_KINDS.iter().map(|kind| kind.weight))?)?;
        let gates = (1..=7).map(|gate| vec2(FIELD.x / 8.0 * gate as f32, -20.0));
        Ok(Self {
            shots: 0,
            ship: vec2(FIELD.x / 2.0, FIELD.y - 30.0),
            bullets: Spawner::new(Pool::builder(BULLET, Bullet::default).build()),
            enemies: Spawner::new(kinds).with_points(gates, Sequence::new().step(3))?,
            until_shot: 0.0,
            until_wave: 0.0,
        })
    }

    pub fn update(&mut self, dt: f32) {
        let steer = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        self.ship.x = (self.ship.x + steer * SHIP_SPEED * dt).clamp(0.0, FIELD.x);

        self.bullets.tick(Duration::from_secs_f32(dt));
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
            self.enemies.spawn_many(ENEMIES_PER_WAVE);
        }

        // A bullet that hits goes back to its pool now, which also cancels its timer.
        self.bullets.retain(|_, bullet| {
            bullet.at.y -= BULLET_SPEED * dt;
            let mut enemies = self.enemies.iter_mut().map(|(_, enemy)| enemy);
            let hit = enemies
                .find(|enemy| enemy.hp > 0 && enemy.at.distance(bullet.at) < enemy.kind.radius);
            hit.map(|enemy| enemy.hp -= 1).is_none()
        });
        self.enemies.retain(|_, enemy| {
            enemy.at.y += enemy.kind.speed * dt;
            enemy.hp > 0 && enemy.at.y < FIELD.y + enemy.kind.radius
        });
    }

    pub fn draw(&self) {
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
