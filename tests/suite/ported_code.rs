//! Code in the style of LayaAir's own: a chain of tweens, and a scene of prefabs with scripts.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use laya_pool::shared::*;

use crate::support::{counts, sign};

struct Tween {
    me: WeakShared<Tween>,
    frames_left: u32,
    on_complete: Option<Box<dyn FnOnce()>>,
}

impl Construct for Tween {
    fn construct(me: WeakShared<Self>) -> Self {
        Self { me, frames_left: 0, on_complete: None }
    }
}

thread_local!(static TWEENS: RefCell<Vec<Lease<Tween>>> = RefCell::default());

impl Tween {
    fn to(sign: &str, frames: u32, on_complete: impl FnOnce() + 'static) -> Shared<Tween> {
        let handle = get_item_by_class::<Tween>(sign);
        let mut tween = handle.borrow_mut();
        (tween.frames_left, tween.on_complete) = (frames, Some(Box::new(on_complete) as _));
        TWEENS.with_borrow_mut(|tweens| tweens.push(handle.lease()));
        handle.clone()
    }

    /// It is back in its pool, and still borrowed, when its handler starts the next tween.
    fn update(&mut self) {
        self.frames_left -= 1;
        if let Some(handler) = self.on_complete.take_if(|_| self.frames_left == 0) {
            recover_by_class(&self.me);
            handler();
        }
    }
}

#[test]
fn a_tween_that_recovers_itself_can_start_the_next() {
    fn chain(sign: String, links: u32, alive: Rc<RefCell<Vec<Shared<Tween>>>>) {
        if links > 0 {
            let (own, all) = (sign.clone(), alive.clone());
            let tween = Tween::to(&sign, 2, move || chain(own, links - 1, all));
            alive.borrow_mut().push(tween);
        }
    }
    let (sign, started) = (sign(), Rc::default());
    chain(sign.clone(), 10, Rc::clone(&started));
    for _frame in 0..20 {
        let running = TWEENS.with_borrow(Vec::clone);
        running.iter().filter_map(Lease::get).for_each(|tween| tween.borrow_mut().update());
    }
    assert_eq!((started.borrow().len(), counts(&sign)), (10, (2, 0)));
}

/// The base class. A subclass holds one, and gives it its own handle.
struct Sprite {
    me: WeakShared<dyn Node>,
    y: i32,
}

trait Node {
    fn sprite(&self) -> &Sprite;
    fn on_update(&mut self, scene: &Scene);
}

struct Crate {
    sprite: Sprite,
    hp: u32,
}

struct Bullet {
    sprite: Sprite,
}

struct Flash {
    sprite: Sprite,
}

macro_rules! prefab {
    ($name:ident { $($field:ident),* }) => {
        impl Construct for $name {
            fn construct(me: WeakShared<Self>) -> Self {
                Self { sprite: Sprite { me: upcast!(me => dyn Node), y: 0 }, $($field: 0),* }
            }
        }
    };
}

prefab!(Crate { hp });
prefab!(Bullet {});
prefab!(Flash {});

impl Node for Crate {
    fn sprite(&self) -> &Sprite {
        &self.sprite
    }

    fn on_update(&mut self, scene: &Scene) {
        self.sprite.y -= 1;
        if self.hp == 0 {
            scene.remove(&self.sprite);
            let flash = scene.add::<Flash>("flash", |flash| flash.sprite.y = self.sprite.y);
            recover_after("flash", &flash, Duration::from_secs(3));
            // The crate that replaces it is taken while this one is still in its method.
            scene.drop_crate();
        }
    }
}

impl Node for Bullet {
    fn sprite(&self) -> &Sprite {
        &self.sprite
    }

    fn on_update(&mut self, scene: &Scene) {
        self.sprite.y += 4;
        let crates = scene.children().into_iter().filter_map(|node| node.downcast::<Crate>().ok());
        for hit in
            crates.filter(|hit| hit.borrow().hp > 0 && hit.borrow().sprite.y <= self.sprite.y)
        {
            *RefMut::map(hit.borrow_mut(), |hit| &mut hit.hp) -= 1;
            scene.remove(&self.sprite);
        }
    }
}

impl Node for Flash {
    fn sprite(&self) -> &Sprite {
        &self.sprite
    }

    fn on_update(&mut self, _: &Scene) {}
}

#[derive(Default)]
struct Scene(RefCell<Vec<Child>>);

type Child = (Shared<dyn Node>, Lease<dyn Node>);

impl Scene {
    fn add<T: Construct + Node>(&self, prefab: &str, set_up: impl FnOnce(&mut T)) -> Shared<T> {
        let node = get_item_by_class::<T>(prefab);
        set_up(&mut node.borrow_mut());
        let child = (upcast!(node.clone() => dyn Node), upcast!(node.lease() => dyn Node));
        assert_eq!(child.0.downgrade(), node.borrow().sprite().me);
        self.0.borrow_mut().push(child);
        node
    }

    fn remove(&self, sprite: &Sprite) {
        recover_by_class(&sprite.me);
    }

    fn drop_crate(&self) {
        self.add::<Crate>("crate", |it| (it.sprite.y, it.hp) = (40, 2));
    }

    fn children(&self) -> Vec<Shared<dyn Node>> {
        self.0.borrow_mut().retain(|(_, life)| life.get().is_some());
        self.0.borrow().iter().map(|(node, _)| node.clone()).collect()
    }
}

#[test]
fn a_scene_of_prefabs_with_scripts_reuses_all_of_them() {
    let scene = Scene::default();
    scene.drop_crate();
    for frame in 0..600 {
        if frame % 5 == 0 {
            scene.add::<Bullet>("bullet", |bullet| bullet.sprite.y = 0);
        }
        let lives: Vec<_> = scene.children().iter().map(Shared::lease).collect();
        lives.iter().filter_map(Lease::get).for_each(|node| node.borrow_mut().on_update(&scene));
        tick(Duration::from_secs(1));
    }
    let live = scene.children().len();
    let all = ["crate", "bullet", "flash"].map(stats);
    assert_eq!(all.iter().map(|stats| stats.in_use).sum::<usize>(), live);
    assert!(
        all.iter().all(|stats| stats.total <= 3 && stats.hits > 50 && stats.dropped == 0),
        "{all:?}"
    );
}
