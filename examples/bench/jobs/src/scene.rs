//! Shared nodes under 64 prefab paths. A frame updates them all, and replaces a tenth at random. By hand,
//! the pool is a plain port of LayaAir's.

use std::hint::black_box;
use std::rc::Rc;

use laya_pool::{Shared, SharedType, recover, shared, upcast};

use crate::port::{self, Marked, Port};
use crate::{Contest, Job, OBJECTS};

const PREFABS: usize = 64;

trait Node {
    fn update(&mut self);
}
impl SharedType for dyn Node {}

/// `CLASS` only makes it one of several types.
struct Sprite<const BUFFERS: usize, const CLASS: usize>([f32; 8], [Vec<f32>; BUFFERS]);

impl<const BUFFERS: usize, const CLASS: usize> Default for Sprite<BUFFERS, CLASS> {
    fn default() -> Self {
        Self([1.0; 8], std::array::from_fn(|_| vec![1.0; 16]))
    }
}

impl<const BUFFERS: usize, const CLASS: usize> Node for Sprite<BUFFERS, CLASS> {
    fn update(&mut self) {
        self.0[CLASS] += 1.0;
    }
}

/// They are 20 to 50 bytes long. `scene.mjs` makes the same ones.
fn path(prefab: usize) -> String {
    const WORDS: [&str; 8] =
        ["fx", "bullets", "orc", "level_two/bosses", "ui", "pickups", "skeleton_archer", "coin"];
    format!("resources/{}/{}_{}.lh", WORDS[prefab % 8], WORDS[prefab / 8], prefab * prefab)
}

/// Makes a node of the class that a prefab has.
macro_rules! of_class {
    ($prefab:expr, $make:ident) => {
        match $prefab % 4 {
            0 => $make::<Sprite<BUFFERS, 0>>(),
            1 => $make::<Sprite<BUFFERS, 1>>(),
            2 => $make::<Sprite<BUFFERS, 2>>(),
            _ => $make::<Sprite<BUFFERS, 3>>(),
        }
    };
}

fn our_node<T: Node + Default + 'static>() -> Shared<dyn Node> {
    upcast!(Shared::<T>::default() => dyn Node)
}

fn plain_node<T: Node + Default + 'static>() -> Rc<Marked<dyn Node>> {
    port::new::<T>()
}

/// `take` and `give_back` get a prefab's number and its path.
fn frames<N: 'static>(
    live: usize,
    take: impl Fn(usize, &str) -> N + 'static,
    update: impl Fn(&N) + 'static,
    give_back: impl Fn(usize, &str, &N) + 'static,
) -> Job {
    let (paths, mut nodes, mut seed) = (Vec::from_iter((0..PREFABS).map(path)), Vec::new(), 1_u32);
    let mut below = move |end: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((u64::from(seed) * end as u64) >> 32) as usize
    };
    Box::new(move || {
        for _ in 0..(10 * OBJECTS).div_ceil(live) {
            while nodes.len() < live {
                let prefab = below(PREFABS);
                nodes.push((prefab, take(prefab, &paths[prefab])));
            }
            nodes.iter().for_each(|(_, node)| update(node));
            for _ in 0..live / 10 {
                let (prefab, node) = nodes.swap_remove(below(nodes.len()));
                give_back(prefab, &paths[prefab], &node);
            }
            black_box(&nodes);
        }
    })
}

fn contest<T: ?Sized + Node + 'static>(
    live: usize,
    ours: Job,
    make: impl Fn(usize) -> Rc<Marked<T>> + Copy + 'static,
) -> Contest {
    let (port, same) = Port::twice();
    let update = |node: &Rc<Marked<T>>| node.value.borrow_mut().update();
    let take = move |prefab, path: &str| port.take(path, || make(prefab));
    Contest {
        ours,
        by_hand: frames(live, take, update, move |_, path, node| same.recover(path, node)),
        no_pool: Some(frames(live, move |prefab, _| make(prefab), update, |_, _, _| ())),
    }
}

pub fn by_class<const BUFFERS: usize>(live: usize) -> Contest {
    let ours = frames(
        live,
        |_, path| shared::get_item_by_class::<Sprite<BUFFERS, 0>>(path),
        |node| node.borrow_mut().update(),
        |_, path, node| _ = recover(path, node),
    );
    contest(live, ours, |_| port::new::<Sprite<BUFFERS, 0>>())
}

pub fn as_trait<const BUFFERS: usize>(live: usize) -> Contest {
    let ours = frames(
        live,
        |prefab, path| shared::get_item_by_create_fn(path, || of_class!(prefab, our_node)),
        |node| node.borrow_mut().update(),
        |_, path, node| _ = recover(path, node),
    );
    contest(live, ours, |prefab| of_class!(prefab, plain_node))
}

pub fn by_pool<const BUFFERS: usize>(live: usize) -> Contest {
    let pool = |prefab| {
        shared::Pool::builder(path(prefab), move || of_class!(prefab, our_node)).private().build()
    };
    let pools: Vec<_> = (0..PREFABS).map(pool).collect();
    let ours = frames(
        live,
        move |prefab, _| pools[prefab].get(),
        |node| node.borrow_mut().update(),
        |_, _, node| _ = node.release(),
    );
    contest(live, ours, |prefab| of_class!(prefab, plain_node))
}
