//! laya-pool in a headless Bevy app: `cargo run --manifest-path examples/bevy/Cargo.toml`
//!
//! Two worlds run side by side. Each loads a level, plays it, learns its sizes, and goes on to the
//! next. When a level comes round again, every take is served from the pool.

mod diagnostics;

use std::collections::BTreeMap;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_diagnostic::{Diagnostic, DiagnosticsPlugin, DiagnosticsStore};
use bevy_ecs::prelude::*;
use laya_pool::spawn::Spawner;
use laya_pool::{Guard, Loader, Pool, Prewarm, get_pool_by_sign, report};

/// The levels in the order of play, as the bullets that each fires in a frame.
const LEVELS: [usize; 4] = [20, 2, 20, 2];
const FRAMES_PER_LEVEL: usize = 100;
const BULLET_FRAMES: usize = 30;
const FRAME: Duration = Duration::from_millis(16);

/// A guard returns its item when it is dropped, so a plain `despawn()` is all that a bullet needs.
#[derive(Component)]
struct Trail(Guard<Vec<f32>>);

/// It exists while the load screen is up.
#[derive(Resource)]
struct Loading(Loader);

#[derive(Resource)]
struct Trails(Pool<Vec<f32>>);

#[derive(Resource)]
struct Voices(Spawner<Pool<[f32; 256]>>);

#[derive(Resource, Default)]
struct Campaign {
    /// What this world multiplies the levels by.
    difficulty: usize,
    frame: usize,
    /// The sizes that each level has learned. A game would save them to a file.
    sizes: BTreeMap<usize, BTreeMap<String, usize>>,
    /// One for each level that has been played.
    hit_rates: Vec<f64>,
}

impl Campaign {
    fn level(&self) -> Option<usize> {
        LEVELS.get(self.hit_rates.len()).copied()
    }
}

fn start_loading(mut commands: Commands, campaign: Res<Campaign>, trails: Res<Trails>) {
    let learned = campaign.level().and_then(|level| campaign.sizes.get(&level));
    let mut plan = Prewarm::new().pool(&trails.0, 10).sizes(learned.into_iter().flatten());
    commands.insert_resource(Loading(plan.split_off_owned()));
}

fn load(mut commands: Commands, mut loading: ResMut<Loading>, trails: Res<Trails>) {
    if loading.0.run_for(Duration::from_millis(4)).is_finished() {
        get_pool_by_sign(trails.0.sign()).reset_stats();
        commands.remove_resource::<Loading>();
    }
}

fn fire(mut commands: Commands, campaign: Res<Campaign>, trails: Res<Trails>) {
    for _ in 0..campaign.level().unwrap_or(0) * campaign.difficulty {
        commands.spawn(Trail(trails.0.get_guard()));
    }
}

fn fly(commands: ParallelCommands, mut bullets: Query<(Entity, &mut Trail)>) {
    bullets.par_iter_mut().for_each(|(bullet, mut trail)| {
        let height = trail.0.last().map_or(0.0, |height| height + 1.0);
        trail.0.push(height);
        if trail.0.len() == BULLET_FRAMES {
            commands.command_scope(|mut commands| commands.entity(bullet).despawn());
        }
    });
}

fn play_sounds(mut voices: ResMut<Voices>) {
    voices.0.tick(FRAME);
    let id = voices.0.spawn_with(|samples| samples.fill(0.5));
    voices.0.despawn_after(id, Duration::from_secs(1));
}

fn count_frame(mut campaign: ResMut<Campaign>) {
    campaign.frame += 1;
}

fn level_is_over(campaign: Res<Campaign>) -> bool {
    campaign.frame.is_multiple_of(FRAMES_PER_LEVEL)
}

fn unload(mut commands: Commands, bullets: Query<Entity, With<Trail>>) {
    bullets.iter().for_each(|bullet| commands.entity(bullet).despawn());
}

fn learn(mut campaign: ResMut<Campaign>, trails: Res<Trails>) {
    // The report is on every pool in the process, and the other world has its own sizes.
    let ours = report().signs.into_iter().filter(|row| row.sign == trails.0.sign());
    let sizes = ours.filter_map(|row| Some((row.label?, row.suggested_prewarm))).collect();
    let level = campaign.level().expect("a level was being played");
    campaign.sizes.insert(level, sizes);
    campaign.hit_rates.extend(trails.0.stats().hit_rate());
    trails.0.clear();
}

fn world(difficulty: usize) -> App {
    // Private, so that the two worlds share neither items nor counts.
    let trails = Pool::builder("Trail", Vec::new).private().on_recover(Vec::clear).build();
    let voices = Pool::builder("Voice", || [0.0; 256]).private().initial_size(16).build();

    let playing = (fire, fly, play_sounds, count_frame);
    let next_level = (unload, learn, start_loading).chain().run_if(level_is_over);
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), DiagnosticsPlugin))
        .insert_resource(Campaign { difficulty, ..Campaign::default() })
        .insert_resource(Trails(trails))
        .insert_resource(Voices(Spawner::new(voices).max_live(16)))
        .add_systems(Startup, start_loading)
        .add_systems(Update, (playing, next_level).chain().run_if(not(resource_exists::<Loading>)))
        .add_systems(Last, (load.run_if(resource_exists::<Loading>), diagnostics::measure_pools));
    app
}

fn main() {
    let mut worlds = [world(1), world(3)];
    let switched_off = diagnostics::path("Unwatched", "idle");
    laya_pool::prewarm("Unwatched", 1, u8::default);
    let mut diagnostic = Diagnostic::new(switched_off.clone());
    diagnostic.is_enabled = false;
    worlds[0].world_mut().resource_mut::<DiagnosticsStore>().add(diagnostic);

    let is_running = |app: &&mut App| app.world().resource::<Campaign>().level().is_some();
    while worlds.iter_mut().filter(is_running).map(App::update).count() > 0 {}

    for app in &worlds {
        let Campaign { difficulty, sizes, hit_rates, .. } = app.world().resource();
        println!("difficulty {difficulty}: hit rates {hit_rates:.2?}, learned sizes {sizes:?}");
        assert!(hit_rates[0] < 0.9 && hit_rates[2..] == [1.0, 1.0]);
        let voices = app.world().resource::<Voices>().0.source();
        assert_eq!((voices.stats().total, voices.stats().hit_rate()), (16, Some(1.0)));
        let store = app.world().resource::<DiagnosticsStore>();
        let measured = |count| store.get(&diagnostics::path(voices.sign(), count))?.value();
        assert_eq!(["in_use", "idle", "created"].map(measured), [16.0, 0.0, 0.0].map(Some));
    }
    let store = worlds[0].world().resource::<DiagnosticsStore>();
    assert_eq!(store.get(&switched_off).map(Diagnostic::history_len), Some(0));
}
