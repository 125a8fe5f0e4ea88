//! Two levels that learn their sizes: `cargo run --release --example load_screen`
//!
//! Each level is loaded, played and unloaded, and its sizes are saved as TOML under `target/sizes`.
//! The second round loads them, and creates nothing during play, although the game trims its pools
//! as it goes. So does the next run, unless you delete the files. This example saves after every
//! level, so an edit to a file lasts for one load. The third round ends with a warning of low memory.

use std::collections::BTreeMap;
use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use indicatif::{ProgressBar, ProgressStyle};
use laya_pool::{
    Pool, Prewarm, Shared, clear_all, report, reset_stats, shared, trim_to_bytes, trim_unused,
};

const FRAME: Duration = Duration::from_millis(16);
/// The part of each frame of the load screen that goes to making items.
const SLICE: Duration = Duration::from_millis(4);
const FRAMES_OF_PLAY: usize = 60;
const FRAMES_PER_TRIM: usize = 10;
/// The bytes that idle items may keep after a warning of low memory.
const BUDGET: usize = 2 << 20;
/// What a level pre-warms of each pool before it has learned better.
const DEFAULT_SIZE: usize = 4;
/// Each level's name, and how many enemies it spawns in a frame.
const LEVELS: [(&str, usize); 2] = [("siege", 10), ("duel", 1)];

type Sizes = BTreeMap<String, usize>;

/// Expensive to make, as a baked mesh or a synthesised sound is.
struct Asset {
    samples: Vec<f32>,
    frames_left: usize,
}

impl Asset {
    fn bake() -> Self {
        let samples = (0..50_000).map(|at| black_box(at as f32).sin()).collect();
        Self { samples, frames_left: 0 }
    }

    fn weight(&self) -> usize {
        self.samples.capacity() * size_of::<f32>()
    }

    /// Plays one frame, and tells whether it was the last.
    fn play(&mut self) -> bool {
        self.frames_left -= 1;
        black_box(self.samples[self.frames_left]);
        self.frames_left == 0
    }
}

struct Game {
    sounds: Pool<Asset>,
    enemies: shared::Pool<Asset>,
}

impl Game {
    fn load_screen(&self, sizes: &Sizes) {
        let plan =
            Prewarm::new().pool(&self.sounds, DEFAULT_SIZE).pool(&self.enemies, DEFAULT_SIZE);
        let mut plan = plan.sizes(sizes).keep_through_trims();
        let style = ProgressStyle::with_template("loading {wide_bar} {percent}%");
        let bar = ProgressBar::new(1_000).with_style(style.expect("it is valid"));

        // Sounds are owned items, so another thread can make them. Enemies stay on this one.
        let loader = plan.split_off_owned();
        let loader = thread::spawn(move || loader.run());
        while !plan.progress().is_finished() {
            let start = Instant::now();
            bar.set_position((plan.run_for(SLICE).fraction() * 1_000.0) as u64);
            thread::sleep(FRAME.saturating_sub(start.elapsed()));
        }
        bar.finish_and_clear();
        loader.join().expect("baking does not panic");
    }

    /// Returns the worst frame's time.
    fn play(&self, spawns_per_frame: usize) -> Duration {
        let (mut sounds, mut enemies) = (Vec::new(), Vec::new());
        let frame = |frame| {
            let start = Instant::now();
            for _ in 0..spawns_per_frame {
                enemies.push(self.enemies.get_with(|enemy| enemy.frames_left = 15));
                sounds.push(self.sounds.get_with(|sound| sound.frames_left = 8));
            }
            laya_pool::recover_if(&mut sounds, Asset::play);
            shared::recover_if(&mut enemies, Asset::play);
            if frame % FRAMES_PER_TRIM == 0 {
                trim_unused();
            }
            start.elapsed()
        };
        let worst = (0..FRAMES_OF_PLAY).map(frame).max().unwrap_or_default();
        self.sounds.recover_many(&mut sounds);
        self.enemies.recover_many(&mut enemies);
        worst
    }
}

fn read_sizes(path: &Path) -> Result<Sizes, Box<dyn Error>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Sizes::new()),
        text => Ok(toml::from_str(&text?)?),
    }
}

fn play_level(game: &Game, spawns_per_frame: usize, file: &Path) -> Result<String, Box<dyn Error>> {
    game.load_screen(&read_sizes(file)?);
    reset_stats();
    let worst = game.play(spawns_per_frame);

    let report = report();
    fs::create_dir_all(file.parent().ok_or("it has no folder")?)?;
    fs::write(file, toml::to_string(&report.sizes())?)?;
    let created: u64 = report.signs.iter().map(|row| row.stats.misses).sum();
    Ok(format!("{created:3} items created during play, worst frame {worst:.2?}"))
}

fn main() -> ExitCode {
    let game = Game {
        sounds: Pool::builder("Sound", Asset::bake).weigh(Asset::weight).build(),
        enemies: shared::Pool::builder("Enemy", || Shared::new(Asset::bake()))
            .weigh(Asset::weight)
            .build(),
    };
    for round in 1..=3 {
        for (level, spawns_per_frame) in LEVELS {
            let file = PathBuf::from(format!("target/sizes/{level}.toml"));
            match play_level(&game, spawns_per_frame, &file) {
                Ok(outcome) => println!("round {round}, {level:5}: {outcome}"),
                Err(error) => {
                    eprintln!("{}: {error}", file.display());
                    return ExitCode::FAILURE;
                }
            }
            if round == 3 {
                print!("{}", report());
                println!("low memory: {} bytes freed\n", trim_to_bytes(BUDGET));
            }
            clear_all();
        }
    }
    ExitCode::SUCCESS
}
