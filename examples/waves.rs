//! Waves from a nested, weighted multi-pool: `cargo run --example waves`

use laya_pool::spawn::{
    Listener, MultiPool, Place, Random, Sequence, SpawnError, SpawnId, Spawner, Weighted,
};
use laya_pool::{Pool, Pooled, report};

struct Enemy {
    kind: &'static str,
    hp: u32,
    bounty: u32,
    gate: char,
}

impl Place<char> for Enemy {
    fn place(&mut self, gate: char) {
        self.gate = gate;
    }
}

fn pool(kind: &'static str, hp: u32, count: usize) -> Pool<Enemy> {
    Pool::builder(kind, move || Enemy { kind, hp, bounty: 10 * hp, gate: ' ' })
        .initial_size(count)
        .on_take(move |enemy| enemy.hp = hp)
        .build()
}

struct Score(u32);

impl Listener<Pooled<Enemy>> for Score {
    fn despawned(&mut self, _: SpawnId, enemy: Option<&mut Pooled<Enemy>>) {
        self.0 += enemy.filter(|enemy| enemy.hp == 0).map_or(0, |enemy| enemy.bounty);
    }
}

fn main() -> Result<(), SpawnError> {
    let small = MultiPool::builder()
        .with(pool("imp", 1, 6))
        .with(pool("bat", 2, 6))
        .build(Random::new().seeded(1))?;
    let enemies = MultiPool::builder()
        .with(small)
        .with(pool("ogre", 5, 4))
        .build(Weighted::new([4, 1])?.seeded(2))?;
    let mut spawner = Spawner::new(enemies)
        .with_points(['N', 'E', 'S', 'W'], Sequence::new())?
        .with_listener(Score(0));

    for wave in 1..=5 {
        spawner.spawn_many(wave + 2);
        let roll: Vec<_> =
            spawner.iter().map(|(_, enemy)| format!("{} at {}", enemy.kind, enemy.gate)).collect();
        println!("wave {wave}: {}", roll.join(", "));

        // The towers fire once more with each wave. Whoever survives gets away.
        for _volley in 0..wave {
            spawner.retain(|_, enemy| {
                enemy.hp -= 1;
                enemy.hp > 0
            });
        }
        println!("        {} got away, score {}", spawner.despawn_all(), spawner.listener().0);
    }
    print!("\n{}", report());
    Ok(())
}
