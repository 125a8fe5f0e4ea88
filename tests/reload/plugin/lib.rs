//! Each game here makes the crate note something of this library's. The host plays one on a new thread.

use std::time::Duration;

use common::laya_pool::spawn::Spawner;
use common::laya_pool::{self, Prewarm, Shared, SharedType, recover, shared, upcast};

#[derive(Default)]
struct Orc(u32);

trait Node {
    fn hit(&mut self);
}

impl SharedType for dyn Node {}

impl Node for Orc {
    fn hit(&mut self) {
        self.0 += 1;
    }
}

fn node() -> Shared<dyn Node> {
    upcast!(Shared::<Orc>::default() => dyn Node)
}

const SECOND: Duration = Duration::from_secs(1);

const GAMES: &[fn()] = &[
    || assert!(laya_pool::get_item::<Orc>("never filled").is_none()),
    || assert!(shared::get_item::<dyn Node>("never filled").is_none()),
    || _ = recover("orc", shared::get_item_by_class::<Orc>("orc")),
    || _ = recover("orc", laya_pool::get_item_by_class::<Orc>("orc")),
    || node().borrow_mut().hit(),
    || {
        for _ in 0..3 {
            let orc = shared::get_item_by_create_fn("orc", node);
            orc.borrow_mut().hit();
            recover("orc", orc);
        }
    },
    || {
        let owned = laya_pool::Pool::builder("orc", Orc::default).on_recover(Orc::hit).build();
        let nodes = shared::Pool::builder("orc", node).on_recover(|it| it.hit()).private().build();
        Prewarm::new().pool(&owned, 2).pool(&nodes, 2).run();
        drop(owned.get_guard());
        let orc = nodes.get();
        let _busy = orc.borrow();
        nodes.recover(&orc);
        // The second recover gives a warning.
        let (public, orc) = (shared::Pool::builder("orc", node).build(), node());
        _ = [public.recover(&orc), public.recover(&orc)];
    },
    || {
        let mut spawner = Spawner::new(shared::Pool::builder("orc", node).build());
        let id = spawner.spawn();
        spawner.despawn_after(id, SECOND);
        shared::recover_after("orc", node(), SECOND);
        shared::recover_after("orc", spawner.get(id).unwrap(), 9 * SECOND);
        shared::tick(SECOND);
    },
    || {
        laya_pool::register_class::<Orc>("class");
        laya_pool::recover_by_class(laya_pool::create_by_class::<Orc>());
        laya_pool::recover_by_class(shared::create_by_class::<Orc>());
    },
    // The host keeps this sign, and has items of this class.
    || drop((laya_pool::get_item::<Orc>("host's"), shared::get_item_by_class::<u8>("host's"))),
];

/// Tells whether there is such a game.
#[unsafe(no_mangle)]
pub fn play(game: usize) -> bool {
    GAMES.get(game).inspect(|play| play()).is_some()
}
