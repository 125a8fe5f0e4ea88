//! Ten cubes a second, each living two seconds: `cargo run --example launcher`

use std::time::Duration;

use laya_pool::Pool;
use laya_pool::spawn::Spawner;

const SHOTS_PER_SECOND: u32 = 10;
const LIFETIME: Duration = Duration::from_secs(2);

struct Cube;

fn main() {
    let cubes = Pool::builder("Cube", || Cube).initial_size(10).build();
    let mut launcher = Spawner::new(cubes.clone());

    println!("second  fired  in use  idle  total");
    for second in 1..=8 {
        for _ in 0..SHOTS_PER_SECOND {
            launcher.tick(Duration::from_secs(1) / SHOTS_PER_SECOND);
            let cube = launcher.spawn();
            launcher.despawn_after(cube, LIFETIME);
        }
        let stats = cubes.stats();
        let fired = stats.hits + stats.misses;
        println!("{second:6}  {fired:5}  {:6}  {:4}  {:5}", stats.in_use, stats.idle, stats.total);
    }
}
