//! A frame fires some bullets, and moves them all. By hand, a list keeps those that are done.

use std::hint::black_box;
use std::time::Duration;

use laya_pool::spawn::{Listeners, Spawner};
use slotmap::DenseSlotMap;

use crate::kinds::{Bullet, for_both_kinds, lifetime};
use crate::{Contest, Job, OBJECTS};

pub const FRAME: Duration = Duration::from_millis(16);

/// Plays frames, at a rate of fire that keeps about `live` bullets in flight.
pub fn frames<S: 'static>(
    live: usize,
    mut state: S,
    fire: impl Fn(&mut S, usize) + 'static,
    fly: impl Fn(&mut S) + 'static,
) -> Job {
    let rate = live.div_ceil(60);
    Box::new(move || {
        for first in (0..OBJECTS).step_by(rate) {
            (first..first + rate).for_each(|shot| fire(&mut state, shot));
            fly(&mut state);
        }
    })
}

for_both_kinds! {
    fn contest(live: usize, ours: Job) -> Contest {
        let add = |flying: &mut Vec<Plain>, mut bullet: Plain, shot| {
            edit_plain(&mut bullet, |it| it.fire(shot));
            flying.push(bullet);
        };
        let by_hand = frames(
            live,
            (Vec::new(), Vec::<Plain>::new()),
            move |(flying, idle), shot| add(flying, idle.pop().unwrap_or_default(), shot),
            |(flying, idle)| idle.extend(flying.extract_if(.., |it| edit_plain(it, Bullet::fly))),
        );
        let no_pool = frames(
            live,
            Vec::new(),
            move |flying, shot| add(flying, Plain::default(), shot),
            |flying| flying.retain_mut(|it| !edit_plain(it, Bullet::fly)),
        );
        Contest { ours, by_hand, no_pool: Some(no_pool) }
    }

    pub fn sweep(live: usize) -> Contest {
        let fire = |flying: &mut Vec<_>, shot| {
            let mut bullet = get_item_by_class::<Bullet>("bullet");
            edit(&mut bullet, |it| it.fire(shot));
            flying.push(bullet);
        };
        contest(live, frames(live, Vec::new(), fire, |flying| _ = recover_if(flying, Bullet::fly)))
    }

    pub fn retain(live: usize) -> Contest {
        let ours = frames(
            live,
            Spawner::new(pool("bullet")),
            |spawner, shot| _ = spawner.spawn_with(|it| it.fire(shot)),
            |spawner| _ = spawner.retain(|_, it| !edit(it, Bullet::fly)),
        );
        contest(live, ours)
    }

    pub fn timers(live: usize) -> Contest {
        let fire = |spawner: &mut Spawner<Pool<Bullet>>, shot| {
            let id = spawner.spawn_with(|it| it.fire(shot));
            spawner.despawn_after(id, FRAME * lifetime(shot));
        };
        let ours = frames(live, Spawner::new(pool("bullet")), fire, |spawner| {
            spawner.iter_mut().for_each(|(_, it)| _ = edit(it, Bullet::fly));
            spawner.tick(FRAME);
        });
        contest(live, ours)
    }

    /// Code by hand needs no listeners, since it can do their work where it spawns and despawns.
    pub fn listeners(live: usize) -> Contest {
        let mut spawner = Spawner::new(pool("bullet")).with_listener(Listeners::default());
        spawner.listener_mut().on_spawn(|id, _| _ = black_box(id));
        spawner.listener_mut().on_despawn(|id, _| _ = black_box(id));
        let ours = frames(
            live,
            spawner,
            |spawner, shot| _ = spawner.spawn_with(|it| it.fire(shot)),
            |spawner| _ = spawner.retain(|_, it| !edit(it, Bullet::fly)),
        );
        contest(live, ours)
    }
}

/// The peer gives ids too, but keeps no order. It holds the bullets by value, and their buffers are pooled.
pub fn against_slot_map(live: usize) -> Contest {
    let fire = |(flying, idle): &mut (DenseSlotMap<_, Bullet>, Vec<Bullet>), shot| {
        let mut bullet = idle.pop().unwrap_or_default();
        bullet.fire(shot);
        black_box(flying.insert(bullet));
    };
    let by_hand = frames(live, (DenseSlotMap::new(), Vec::new()), fire, |(flying, idle)| {
        flying.retain(|_, it| !it.fly() || (idle.push(std::mem::take(it)), false).1);
    });
    Contest { by_hand, ..owned::retain(live) }
}
