//! Prefabs, as a LayaAir game pools them: `cargo run --release --example prefabs`
//!
//! A prefab is data, so its class is known only at run time. Its path is the sign, and its nodes are
//! taken as `dyn Node`. Each node recovers itself. The same code runs in a browser.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use laya_pool::shared::*;

trait Node {
    fn on_enable(&mut self);
    fn on_update(&mut self);
}

impl SharedType for dyn Node {}

struct Bullet {
    me: WeakShared<Bullet>,
    y: f32,
}

impl Construct for Bullet {
    fn construct(me: WeakShared<Self>) -> Self {
        Self { me, y: 0.0 }
    }
}

impl Node for Bullet {
    fn on_enable(&mut self) {
        self.y = 300.0;
    }

    fn on_update(&mut self) {
        self.y -= 10.0;
        if self.y < 0.0 {
            recover_by_class(&self.me);
        }
    }
}

struct Flash {
    me: WeakShared<Flash>,
    alpha: f32,
}

impl Construct for Flash {
    fn construct(me: WeakShared<Self>) -> Self {
        Self { me, alpha: 0.0 }
    }
}

impl Node for Flash {
    fn on_enable(&mut self) {
        self.alpha = 1.0;
    }

    fn on_update(&mut self) {
        self.alpha /= 2.0;
        if self.alpha < 0.01 {
            recover_by_class(&self.me);
        }
    }
}

struct Prefab {
    path: String,
    class: fn() -> Shared<dyn Node>,
    made: Cell<usize>,
}

impl Prefab {
    fn load(name: &str) -> Rc<Self> {
        let class: fn() -> Shared<dyn Node> = match name {
            "muzzle" => || upcast!(Shared::<Flash>::default() => dyn Node),
            _ => || upcast!(Shared::<Bullet>::default() => dyn Node),
        };
        Rc::new(Self { path: format!("resources/prefabs/{name}.lh"), class, made: Cell::new(0) })
    }

    fn create(&self) -> Shared<dyn Node> {
        self.made.set(self.made.get() + 1);
        (self.class)()
    }
}

const SHOTS_PER_FRAME: usize = 25;
const NODES_PER_PREFAB: usize = 800;

/// Returns the number of frames that it took.
fn load_screen(prefabs: &[Rc<Prefab>]) -> usize {
    let mut plan = Prewarm::new().keep_through_trims();
    for prefab in prefabs {
        let own = Rc::clone(prefab);
        plan = plan.shared(&prefab.path, NODES_PER_PREFAB, move || own.create());
    }
    // A game would draw a frame after each slice.
    let mut frames = 1;
    while !plan.run_for(Duration::from_millis(4)).is_finished() {
        frames += 1;
    }
    frames
}

fn play(prefabs: &[Rc<Prefab>]) {
    let mut stage = Vec::new();
    for _frame in 0..300 {
        for prefab in prefabs.iter().cycle().take(SHOTS_PER_FRAME * prefabs.len()) {
            let node = get_item_by_create_fn(&prefab.path, || prefab.create());
            node.borrow_mut().on_enable();
            stage.push(node);
        }
        stage.retain(|node| {
            node.borrow_mut().on_update();
            !node.in_pool()
        });
    }
    recover_if(&mut stage, |_| true);
}

fn main() {
    let prefabs = ["bullet", "rocket", "muzzle"].map(Prefab::load);
    let made = || prefabs.iter().map(|prefab| prefab.made.get()).sum::<usize>();
    let frames = load_screen(&prefabs);
    let loaded = made();
    play(&prefabs);
    println!("{loaded} nodes made in {frames} frames of loading, and {} in play", made() - loaded);
    print!("{}", report());
    assert!(frames <= 60 && made() == loaded);
}
