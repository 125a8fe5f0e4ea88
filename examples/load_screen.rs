//! A load screen, and what it saves: `cargo run --release --example load_screen`

use std::hint::black_box;
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use laya_pool::{Prewarm, Shared, clear_all, get_item_by_create_fn, recover, shared};

const FRAME: Duration = Duration::from_millis(16);
/// The part of each frame of the load screen that goes to making items.
const SLICE: Duration = Duration::from_millis(4);
const WAVE_FRAMES: usize = 15;
const SPAWNS_PER_FRAME: usize = 10;
const WAVE: usize = WAVE_FRAMES * SPAWNS_PER_FRAME;

/// Expensive to make, as a baked mesh or a synthesised sound is.
struct Asset(Vec<f32>);

impl Asset {
    fn bake() -> Self {
        Self((0..100_000).map(|at| black_box(at as f32).sin()).collect())
    }
}

fn enemy() -> Shared<Asset> {
    Shared::new(Asset::bake())
}

fn load_screen() {
    let mut plan = Prewarm::new().owned("Sound", WAVE, Asset::bake).shared("Enemy", WAVE, enemy);
    let style =
        ProgressStyle::with_template("loading {wide_bar} {pos}/{len}").expect("it is valid");
    let bar = ProgressBar::new(plan.progress().total as u64).with_style(style);

    // Sounds are owned items, so another thread can make them. Enemies stay on this one.
    let loader = plan.split_off_owned();
    let loader = thread::spawn(move || loader.run());
    while !plan.progress().is_finished() {
        let start = Instant::now();
        bar.set_position(plan.run_for(SLICE).done as u64);
        thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }
    bar.finish();
    loader.join().expect("baking does not panic");
}

/// Plays the first wave, and returns its worst frame time.
fn first_wave() -> Duration {
    let mut live = Vec::with_capacity(WAVE);
    let frame = |_| {
        let start = Instant::now();
        for _ in 0..SPAWNS_PER_FRAME {
            let enemy = shared::get_item_by_create_fn("Enemy", enemy);
            let sound = get_item_by_create_fn("Sound", Asset::bake);
            black_box(enemy.borrow().0[0] + sound.0[0]);
            live.push((enemy, sound));
        }
        start.elapsed()
    };
    let worst = (0..WAVE_FRAMES).map(frame).max().unwrap_or_default();
    for (enemy, sound) in live {
        recover("Enemy", enemy);
        recover("Sound", sound);
    }
    worst
}

fn main() {
    load_screen();
    let warm = first_wave();
    clear_all();
    let cold = first_wave();
    println!("worst frame of the first wave, with pre-warming:    {warm:.2?}");
    println!("worst frame of the first wave, without pre-warming: {cold:.2?}");
}
