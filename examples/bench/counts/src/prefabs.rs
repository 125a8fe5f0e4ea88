//! Round trips of shared items under many long signs, used in turn, as a game uses its prefabs' paths.

use ahash::AHashMap;
use laya_pool::shared::{Pool, Shared, get_item_by_class, get_item_by_create_fn, recover, upcast};

use crate::paths::{Item, Node, count, node, touch};

/// Where the signs differ from each other.
pub const START: u8 = 0;
pub const MIDDLE: u8 = 1;
pub const END: u8 = 2;

/// Each is 29 to 31 bytes long.
fn paths(signs: usize, differing: u8) -> Vec<String> {
    let path = |at| match differing {
        START => format!("{at:02}_resources/prefabs/enemy.lh"),
        MIDDLE => format!("resources/level_{at:02}/the_orc.lh"),
        _ => format!("resources/prefabs/enemy_{at:02}.lh"),
    };
    (0..signs).map(path).collect()
}

/// Counts a trip for each of a list in turn, once each has had one. It is a macro so that the trip is
/// compiled into the loop.
macro_rules! in_turn {
    ($all:expr, |$one:ident| $trip:block) => {{
        let all: Vec<_> = $all;
        all.iter().for_each(|$one| _ = $trip);
        let mut turns = all.iter().cycle();
        count(|| turns.next().inspect(|$one| _ = $trip));
    }};
}

fn prefab() -> Shared<dyn Node> {
    upcast!(node() => dyn Node)
}

pub fn by_path<const SIGNS: usize, const DIFFERING: u8>() {
    in_turn!(paths(SIGNS, DIFFERING), |path| {
        let item = get_item_by_class::<Item>(path);
        touch(&mut item.borrow_mut());
        recover(path, item)
    });
}

pub fn by_path_as_trait<const SIGNS: usize>() {
    in_turn!(paths(SIGNS, END), |path| {
        let item = get_item_by_create_fn(path, prefab);
        touch(item.borrow_mut().item());
        recover(path, item)
    });
}

pub fn by_pool<const SIGNS: usize>() {
    in_turn!(
        paths(SIGNS, END).iter().map(|path| Pool::builder(path, node).build()).collect(),
        |pool| {
            let item = pool.get();
            touch(&mut item.borrow_mut());
            pool.recover(item)
        }
    );
}

/// A `MAX_SIZE` of 0 means no cap.
pub fn by_pool_of_trait<const MAX_SIZE: usize>() {
    let build = |path| Pool::builder(path, prefab).max_size(MAX_SIZE).build();
    in_turn!(paths(64, END).iter().map(build).collect(), |pool| {
        let item = pool.get();
        touch(item.borrow_mut().item());
        pool.recover(item)
    });
}

pub fn two_classes_as_one_trait() {
    struct Other(Item);
    impl Node for Other {
        fn item(&mut self) -> &mut Item {
            &mut self.0
        }
    }
    recover("Node", upcast!(Shared::new(Other(Item::default())) => dyn Node));
    recover("Node", prefab());
    crate::paths::trait_object();
}

struct Make;

impl opool::PoolAllocator<Box<Item>> for Make {
    fn allocate(&self) -> Box<Item> {
        Box::default()
    }
}

/// The peer has no signs, so a map finds its pool. Its guard needs no second look to go back.
pub fn opool_by_path() {
    let pool = |path| (path, opool::LocalPool::new(8, Make));
    let pools: AHashMap<_, _> = paths(64, END).into_iter().map(pool).collect();
    in_turn!(paths(64, END), |path| { touch(&mut pools[path.as_str()].get()) });
}

pub fn opool_by_pool() {
    in_turn!((0..64).map(|_| opool::LocalPool::new(8, Make)).collect(), |pool| {
        touch(&mut pool.get())
    });
}
