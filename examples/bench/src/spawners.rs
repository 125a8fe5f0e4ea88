//! What a spawner's calls cost beside many live items, each with a timer waiting.

use std::time::Duration;

use laya_pool::spawn::{Source, Spawner};
use laya_pool::{Pool, Shared, shared};

use crate::contenders::Item;
use crate::measure::{Trial, interleave, nanos_per};

const CALLS: usize = 200_000;
const FRAME: Duration = Duration::from_millis(16);

fn trial(source: impl Source + 'static, live: usize) -> Trial<'static, 3> {
    let mut spawner = Spawner::new(source);
    for id in spawner.spawn_many(live) {
        spawner.despawn_after(id, Duration::MAX);
    }
    Box::new(move || {
        let mut time = |call: fn(&mut Spawner<_>)| {
            nanos_per(CALLS, || (0..CALLS).for_each(|_| call(&mut spawner)))
        };
        [
            time(|spawner| {
                let id = spawner.spawn();
                spawner.despawn(id);
            }),
            time(|spawner| spawner.tick(FRAME)),
            time(|spawner| {
                let id = spawner.spawn();
                spawner.despawn_after(id, FRAME);
                spawner.tick(FRAME);
            }),
        ]
    })
}

pub fn run() {
    let owned = Pool::builder("Spawned", Item::default).build();
    let shared = shared::Pool::builder("Spawned", || Shared::new(Item::default())).build();
    let (mut names, mut trials) = (Vec::new(), Vec::new());
    for live in [10_000, 100_000] {
        names.extend([format!("{live} owned"), format!("{live} shared")]);
        trials.extend([trial(owned.clone(), live), trial(shared.clone(), live)]);
    }
    println!(
        "| ns, with this many live | spawn and despawn | tick, none due | spawn, timer and tick |\n|---|--:|--:|--:|"
    );
    for (name, [cycle, idle, due]) in names.into_iter().zip(interleave(15, &mut trials)) {
        println!("| {name} | {cycle:.1} | {idle:.1} | {due:.1} |");
    }
}
