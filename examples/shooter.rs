//! A small headless shooter in LayaAir's style: `cargo run --release --example shooter`
//!
//! Bullets and enemies are shared items that recover themselves, and sparks are owned ones.

use laya_pool::shared::*;
use laya_pool::{Pooled, recover_if};

// A sign can be any string. As in LayaAir, a prefab's path makes a good one.
const BULLET: &str = "resources/prefabs/weapons/twin_bullet.lh";
const ENEMY: &str = "resources/prefabs/enemies/scout.lh";
const SPARK: &str = "resources/prefabs/effects/spark.lh";

const FRAMES_PER_SECOND: u32 = 60;
const SECONDS: u32 = 10;
const WIDTH: f32 = 200.0;
const HEIGHT: f32 = 300.0;
const HIT_RADIUS: f32 = 10.0;

/// A bullet or an enemy.
struct Role {
    me: WeakShared<Role>,
    sign: &'static str,
    x: f32,
    y: f32,
    speed: f32,
}

impl Construct for Role {
    fn construct(me: WeakShared<Self>) -> Self {
        Role { me, sign: "", x: 0.0, y: 0.0, speed: 0.0 }
    }
}

impl Role {
    fn spawn(sign: &'static str, x: f32, y: f32, speed: f32) -> Shared<Role> {
        let handle = get_item_by_class::<Role>(sign);
        {
            // A reused role is as it died, so every field is set again.
            let mut role = handle.borrow_mut();
            (role.sign, role.x, role.y, role.speed) = (sign, x, y, speed);
        }
        handle
    }

    fn fly(&mut self) {
        self.y += self.speed;
        if !(0.0..=HEIGHT).contains(&self.y) {
            self.die();
        }
    }

    /// Two bullets can hit one enemy in the same frame. The marker makes that harmless.
    fn die(&mut self) {
        recover(self.sign, &self.me);
    }
}

#[derive(Default)]
struct Spark {
    frames_left: u32,
}

struct Game {
    rng: fastrand::Rng,
    bullets: Vec<Shared<Role>>,
    enemies: Vec<Shared<Role>>,
    sparks: Vec<Pooled<Spark>>,
    hits: u32,
}

impl Game {
    fn frame(&mut self, frame: u32) {
        if frame.is_multiple_of(4) {
            let ship = WIDTH / 2.0 * (1.0 + (frame as f32 / 30.0).sin());
            self.bullets.extend([-3.0, 3.0].map(|gun| Role::spawn(BULLET, ship + gun, 0.0, 6.0)));
        }
        if frame.is_multiple_of(6) {
            self.enemies.push(Role::spawn(ENEMY, self.rng.f32() * WIDTH, HEIGHT, -1.5));
        }
        self.bullets.iter().chain(&self.enemies).for_each(|role| role.borrow_mut().fly());
        self.collide();

        // Before the next spawn, which would bring these handles back to life.
        self.bullets.retain(|bullet| !bullet.in_pool());
        self.enemies.retain(|enemy| !enemy.in_pool());
        recover_if(&mut self.sparks, |spark| {
            spark.frames_left -= 1;
            spark.frames_left == 0
        });
    }

    fn collide(&mut self) {
        for (bullet, enemy) in
            self.bullets.iter().flat_map(|b| self.enemies.iter().map(move |e| (b, e)))
        {
            let (mut bullet, mut enemy) = (bullet.borrow_mut(), enemy.borrow_mut());
            if (bullet.x - enemy.x).hypot(bullet.y - enemy.y) < HIT_RADIUS {
                bullet.die();
                enemy.die();
                self.hits += 1;
                for _ in 0..4 {
                    let mut spark = laya_pool::get_item_by_class::<Spark>(SPARK);
                    spark.frames_left = self.rng.u32(10..30);
                    self.sparks.push(spark);
                }
            }
        }
    }
}

fn main() {
    let role = Shared::<Role>::default;
    let mut plan = Prewarm::new().shared(BULLET, 32, role).shared(ENEMY, 32, role).owned(
        SPARK,
        64,
        Spark::default,
    );
    while !plan.progress().is_finished() {
        println!("loading: {:3.0}%", plan.step(32).fraction() * 100.0);
    }

    let rng = fastrand::Rng::with_seed(7);
    let mut game =
        Game { rng, bullets: Vec::new(), enemies: Vec::new(), sparks: Vec::new(), hits: 0 };
    (0..SECONDS * FRAMES_PER_SECOND).for_each(|frame| game.frame(frame));

    let report = report();
    let sum =
        |count: fn(&Stats) -> u64| report.signs.iter().map(|row| count(&row.stats)).sum::<u64>();
    println!("\n{SECONDS} seconds of play, {} hits", game.hits);
    println!("items reused: {}", sum(|stats| stats.hits));
    println!("items created during play: {}", sum(|stats| stats.misses));
    println!("second recovers ignored: {}\n", sum(|stats| stats.ignored));
    print!("{report}");
}
