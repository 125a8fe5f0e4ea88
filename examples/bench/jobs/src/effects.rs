//! What only shared items have: timers on the thread's clock, and leases.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;
use std::rc::Rc;

use laya_pool::shared;

use crate::bullets::{FRAME, frames};
use crate::kinds::{Bullet, lifetime};
use crate::port::{self, Marked, Port};
use crate::{Contest, Job, OBJECTS};

type Effect = Rc<Marked<Bullet>>;

/// A heap of deadlines, each with its effect's place in a list. It cannot cancel a timer.
#[derive(Default)]
struct Clock {
    now: u64,
    deadlines: BinaryHeap<Reverse<(u64, usize)>>,
    effects: Vec<Option<Effect>>,
    free: Vec<usize>,
}

fn by_hand(
    live: usize,
    take: impl Fn() -> Effect + 'static,
    give_back: impl Fn(&Effect) + 'static,
) -> Job {
    let start = move |clock: &mut Clock, shot| {
        let effect = take();
        effect.value.borrow_mut().fire(shot);
        let place = clock.free.pop().unwrap_or_else(|| {
            clock.effects.push(None);
            clock.effects.len() - 1
        });
        clock.effects[place] = Some(effect);
        clock.deadlines.push(Reverse((clock.now + u64::from(lifetime(shot)), place)));
    };
    frames(live, Clock::default(), start, move |clock| {
        clock.now += 1;
        while let Some(&Reverse((_, place))) =
            clock.deadlines.peek().filter(|it| it.0.0 <= clock.now)
        {
            clock.deadlines.pop();
            clock.effects[place].take().inspect(&give_back);
            clock.free.push(place);
        }
    })
}

pub fn timers(live: usize) -> Contest {
    let start = |(): &mut (), shot| {
        let effect = shared::get_item_by_class::<Bullet>("effect");
        effect.borrow_mut().fire(shot);
        shared::recover_after("effect", &effect, FRAME * lifetime(shot));
    };
    let (port, same) = Port::twice();
    Contest {
        ours: frames(live, (), start, |()| shared::tick(FRAME)),
        by_hand: by_hand(
            live,
            move || port.take("effect", port::new),
            move |it| same.recover("effect", it),
        ),
        no_pool: Some(by_hand(live, port::new, |_| ())),
    }
}

/// Each missile looks at its target. By hand, it has a weak handle and the target's count of lives.
pub fn leases(live: usize) -> Contest {
    fn follow<T: 'static, L: 'static>(
        targets: Vec<T>,
        lease: fn(&T) -> L,
        look: impl Fn(&L) -> bool + 'static,
    ) -> Job {
        let leases: Vec<_> = targets.iter().map(lease).collect();
        Box::new(move || {
            for _ in 0..OBJECTS.div_ceil(targets.len()) {
                black_box(leases.iter().filter(|it| look(it)).count());
            }
        })
    }
    let ours = (0..live).map(|_| shared::get_item_by_class::<Bullet>("target")).collect();
    let plain = (0..live).map(|_| Rc::new((Cell::new(0_u64), Bullet::default()))).collect();
    Contest {
        ours: follow(ours, shared::Shared::lease, |lease| lease.get().is_some()),
        by_hand: follow(
            plain,
            |it| (Rc::downgrade(it), it.0.get()),
            |(weak, life)| weak.upgrade().is_some_and(|it| it.0.get() == *life),
        ),
        no_pool: None,
    }
}
