//! The other calls that work on many items. By hand, each is a few lines on a `Vec`.

use std::hint::black_box;

use laya_pool::spawn::{MultiPool, Selector, Weighted};
use laya_pool::{Prewarm, get_pool_by_sign};

use crate::kinds::{Bullet, for_both_kinds};
use crate::{Contest, Job, OBJECTS};

/// Repeats a job on `live` items.
fn rounds(live: usize, mut job: impl FnMut() + 'static) -> Job {
    Box::new(move || (0..OBJECTS.div_ceil(live)).for_each(|_| job()))
}

fn odds() -> Weighted {
    Weighted::new([4, 3, 2, 1]).expect("the weights are valid").seeded(1)
}

for_both_kinds! {
    /// `round` fills a pool and empties it.
    fn filling(live: usize, round: impl Fn(&Pool<Bullet>) + 'static) -> Contest {
        let pool = pool("filled");
        let by_hand = move || drop(black_box(Vec::from_iter((0..live).map(|_| Plain::default()))));
        Contest { ours: rounds(live, move || round(&pool)), by_hand: rounds(live, by_hand), no_pool: None }
    }

    pub fn prewarm(live: usize) -> Contest {
        filling(live, move |pool| _ = (pool.prewarm(live), pool.clear()))
    }

    pub fn plan(live: usize) -> Contest {
        filling(live, move |pool| _ = (Prewarm::new().pool(pool, live).run(), pool.clear()))
    }

    pub fn trim_unused(live: usize) -> Contest {
        filling(live, move |pool| _ = (pool.prewarm(live), [(); 2].map(|()| laya_pool::trim_unused())))
    }

    pub fn trim_to_bytes(live: usize) -> Contest {
        filling(live, move |pool| _ = (pool.prewarm(live), laya_pool::trim_to_bytes(0)))
    }

    /// Each round takes a volley, fires it, and gives it back.
    fn volleys(live: usize, ours: Job, mut take: impl FnMut(&mut [Vec<Plain>; 4]) -> (usize, Plain) + 'static) -> Contest {
        let (mut idle, mut volley, mut plain) = (Default::default(), Vec::new(), Vec::new());
        let by_hand = rounds(live, move || {
            volley.extend((0..live).map(|_| take(&mut idle)));
            volley.iter_mut().for_each(|(_, it)| edit_plain(it, |it| it.fire(0)));
            volley.drain(..).for_each(|(kind, it)| idle[kind].push(it));
        });
        let no_pool = rounds(live, move || {
            plain.extend((0..live).map(|_| Plain::default()));
            plain.iter_mut().for_each(|it| edit_plain(it, |it| it.fire(0)));
            black_box(&mut plain).clear();
        });
        Contest { ours, by_hand, no_pool: Some(no_pool) }
    }

    pub fn batches(live: usize) -> Contest {
        let (pool, mut volley) = (pool("volley"), Vec::new());
        let ours = rounds(live, move || {
            pool.get_many(live, &mut volley);
            volley.iter_mut().for_each(|it| edit(it, |it| it.fire(0)));
            pool.recover_many(&mut volley);
        });
        volleys(live, ours, |idle| (0, idle[0].pop().unwrap_or_default()))
    }

    pub fn multi_pool(live: usize) -> Contest {
        let builder = (0..4).fold(MultiPool::builder(), |builder, _| builder.with(pool("kind")));
        let (mut all, mut volley) = (builder.build(odds()).expect("there are four pools"), Vec::new());
        let ours = rounds(live, move || {
            all.get_many(live, &mut volley).expect("the selector is in range");
            volley.iter_mut().for_each(|it| edit(it, |it| it.fire(0)));
            volley.drain(..).for_each(|it| _ = all.recover(it));
        });
        let mut odds = odds();
        volleys(live, ours, move |idle| {
            let kind = odds.select(4);
            (kind, idle[kind].pop().unwrap_or_default())
        })
    }

    pub fn for_each(live: usize) -> Contest {
        let (pool, mut idle) = (pool("visited"), Vec::from_iter((0..live).map(|_| Plain::default())));
        pool.prewarm(live);
        Contest {
            ours: rounds(live, move || get_pool_by_sign(pool.sign()).for_each(|it: &mut Bullet| _ = it.fly())),
            by_hand: rounds(live, move || black_box(&mut idle).iter_mut().for_each(|it| _ = edit_plain(it, Bullet::fly))),
            no_pool: None,
        }
    }
}
