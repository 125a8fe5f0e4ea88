//! Shared items that are taken as a trait object.

use std::time::Duration;

use laya_pool::shared::*;

use crate::support::*;

trait Node {
    fn hp(&mut self) -> &mut u32;
    fn die(&self, sign: &str) -> Recovered;
}
impl SharedType for dyn Node {}

trait Drawn {}
impl SharedType for dyn Drawn {}

struct Mob<const CLASS: char> {
    me: WeakShared<Self>,
    hp: u32,
}
type Orc = Mob<'o'>;
type Elf = Mob<'e'>;

impl<const CLASS: char> Construct for Mob<CLASS> {
    fn construct(me: WeakShared<Self>) -> Self {
        Self { me, hp: 0 }
    }
}

impl<const CLASS: char> Node for Mob<CLASS> {
    fn hp(&mut self) -> &mut u32 {
        &mut self.hp
    }

    fn die(&self, sign: &str) -> Recovered {
        recover(sign, &self.me)
    }
}

impl<const CLASS: char> Drawn for Mob<CLASS> {}

fn prefab<T: Construct + Node>() -> Shared<dyn Node> {
    upcast!(Shared::<T>::default() => dyn Node)
}

fn orc(node: &Shared<dyn Node>) -> Shared<Orc> {
    node.clone().downcast().ok().unwrap()
}

fn idle(sign: &str) -> (usize, usize) {
    (get_pool_by_sign(sign).len_of::<dyn Node>(), get_pool_by_sign(sign).len_of::<Orc>())
}

#[test]
fn a_node_goes_back_among_the_nodes_whichever_handle_recovers_it() {
    #[expect(clippy::type_complexity, reason = "it is a list of functions")]
    let ways: [fn(&str, &Shared<dyn Node>); 9] = [
        |sign, node| _ = recover(sign, node),
        |sign, node| _ = node.borrow().die(sign),
        |sign, node| _ = recover(sign, upcast!(orc(node) => dyn Drawn)),
        |sign, node| _ = (recover_after(sign, orc(node), Duration::ZERO), tick(Duration::ZERO)),
        |_, node| _ = recover_by_class(orc(node)),
        |_, node| _ = orc(node).release(),
        |sign, node| _ = get_pool_by_sign(sign).push(&orc(node).lease()),
        |sign, node| _ = Pool::builder(sign, Shared::<Orc>::default).build().recover(orc(node)),
        |sign, node| {
            let orcs = Pool::builder(sign, Shared::<Orc>::default).build();
            orcs.recover_after(orc(node), Duration::ZERO);
            tick(Duration::ZERO);
        },
    ];
    for (at, way) in ways.into_iter().enumerate() {
        let sign = sign();
        prewarm(&sign, at % 2, prefab::<Orc>);
        for _ in 0..3 {
            way(&sign, &get_item_by_create_fn(&sign, prefab::<Orc>));
        }
        assert_eq!((idle(&sign), counts(&sign)), ((1, 0), (1, 0)), "way {at}");
    }
}

#[test]
fn a_take_gives_the_last_node_whatever_its_class_and_under_any_sign() {
    let (sign, other) = (sign(), sign());
    let first = get_item_by_create_fn(&sign, prefab::<Orc>);
    let second = try_get_item_by_create_fn::<_, ()>(&sign, || Ok(prefab::<Elf>())).unwrap();
    [&first, &second].iter().for_each(|node| _ = node.borrow().die(&other));
    assert!(get_item::<Elf>(&other).is_none());
    assert!([(); 3].map(|()| get_item::<dyn Node>(&other)) == [Some(second), Some(first), None]);
}

#[test]
fn nodes_that_are_made_by_hand_after_a_miss_are_reused() {
    let (sign, made) = (sign(), Counter::default());
    for round in 0..3 {
        let take = || get_item(&sign).unwrap_or_else(|| (made.bump(), prefab::<Orc>()).1);
        let [now, later] = [(); 2].map(|()| take());
        assert_eq!(signs().contains(&sign), round > 0);
        recover(&sign, &now);
        recover_after(&sign, &later.downgrade(), Duration::ZERO);
        tick(Duration::ZERO);
    }
    assert_eq!((made.get(), idle(&sign)), (2, (2, 0)));
}

#[test]
fn where_no_trait_is_asked_for_a_node_is_filed_by_its_class() {
    let (sign, elsewhere) = (sign(), sign());
    assert!(get_item::<dyn Node>(&elsewhere).is_none());
    let node = prefab::<Orc>();
    let stale = node.lease();
    recover(&sign, &node);
    assert_eq!(recover(&sign, &stale), Recovered::Ignored);
    recover(&sign, prefab::<Orc>());
    assert_eq!((idle(&sign), stats(&sign).ignored), ((0, 2), 1));

    // It keeps to its class, once it was taken as that.
    let nodes = Pool::builder(&sign, prefab::<Elf>).build();
    nodes.recover(upcast!(get_item::<Orc>(&sign).unwrap() => dyn Node));
    nodes.recover(prefab::<Orc>());
    assert_eq!(idle(&sign), (1, 2));
}

#[test]
fn a_node_is_filed_as_what_it_was_last_taken_as() {
    let (sign, class) = (sign(), sign());
    let node = get_item_by_create_fn(&sign, prefab::<Orc>);
    recover_after(&sign, &node, Duration::ZERO);
    let _drawn = get_item_by_create_fn(&sign, || upcast!(orc(&node) => dyn Drawn));
    tick(Duration::ZERO);
    assert!(get_item::<dyn Node>(&sign).is_none() && get_item::<dyn Drawn>(&sign).is_some());
    get_item_by_create_fn(&sign, || orc(&node)).release();
    assert_eq!(idle(&sign), (0, 1));

    // Without a sign, it goes to its class's own.
    register_class::<Mob<'c'>>(&class);
    let node = get_item_by_create_fn(&sign, prefab::<Mob<'c'>>);
    remove_by_sign(&sign);
    recover_by_class(&node);
    assert!(upcast!(create_by_class::<Mob<'c'>>() => dyn Node) == node);
}

#[test]
fn a_pool_of_nodes_has_its_hooks_and_its_cap_also_for_one_that_recovers_itself() {
    let (sign, destroyed) = (sign(), Counter::default());
    let counter = destroyed.clone();
    let pool = Pool::builder(&sign, prefab::<Orc>).max_size(1).on_take(|node| *node.hp() += 10);
    let pool = pool.on_recover(|node| *node.hp() += 1).on_destroy(move |_| _ = counter.bump());
    let pool = pool.keep_if(|_| true).build();
    let mut nodes = vec![pool.get_with(|node| *node.hp() = 100)];
    pool.get_many(1, &mut nodes);
    assert_eq!(nodes[0].borrow_mut().die(&sign), Recovered::Kept);
    assert_eq!(pool.recover(&nodes[1]), Recovered::Discarded);
    assert_eq!((*pool.get().borrow_mut().hp(), destroyed.get()), (121, 1));
}

#[test]
fn a_plan_and_the_report_treat_nodes_like_any_other_items() {
    let sign = sign();
    let play = |size| {
        Prewarm::new().shared(&sign, 2, prefab::<Elf>).sizes([(&sign, size)]).run();
        get_pool_by_sign(&sign).reset_stats();
        let nodes = [(); 8].map(|()| get_item_by_create_fn(&sign, prefab::<Orc>));
        nodes.iter().for_each(|node| _ = node.borrow().die(&sign));
        (report_on(&[&sign]), clear_by_sign(&sign)).0
    };
    let cold = play(2);
    assert_eq!((cold.remarks[0].kind, cold.sizes()[&sign]), (RemarkKind::TooSmall, 10));
    assert_eq!(cold.signs[0].types, ["Shared<dyn suite::trait_objects::Node>"]);
    assert_eq!(play(10).remarks, []);
}

#[test]
fn idle_nodes_can_be_walked_and_sifted() {
    let (sign, numbers) = (sign(), Counter::default());
    let view = get_pool_by_sign(&sign);
    prewarm(&sign, 2, prefab::<Orc>);
    prewarm(&sign, 3, prefab::<Elf>);
    view.for_each::<dyn Node>(|node| *node.hp() = numbers.bump() as u32);
    assert_eq!(view.retain::<dyn Node>(|_| numbers.bump() != 4), 1);
    let left = std::iter::from_fn(|| get_item::<dyn Node>(&sign));
    assert_eq!(left.map(|node| *node.borrow_mut().hp()).collect::<Vec<_>>(), [2, 0]);
}

#[cfg(feature = "spawn")]
impl laya_pool::spawn::Place<u32> for dyn Node {
    fn place(&mut self, hp: u32) {
        *self.hp() = hp;
    }
}

#[cfg(feature = "spawn")]
#[test]
fn a_spawner_draws_nodes_from_several_prefabs() {
    use laya_pool::spawn::*;
    let (orcs, elves) = (sign(), sign());
    let all = MultiPool::builder().with(Pool::builder(&orcs, prefab::<Orc>).build());
    let all = all.with(Pool::builder(&elves, prefab::<Elf>).build()).build(Sequence::new());
    let spawner = Spawner::new(all.unwrap()).with_listener(Listeners::<Shared<dyn Node>>::new());
    let mut spawner = spawner.with_points([5], Sequence::new()).unwrap();
    spawner.listener_mut().on_spawn(|_, node| *node.borrow_mut().hp() += 1);
    let ids = [spawner.spawn(), spawner.spawn_with(|node| *node.hp() *= 2)];
    assert_eq!(ids.map(|id| *spawner.get(id).unwrap().borrow_mut().hp()), [6, 11]);
    spawner.get(ids[0]).unwrap().borrow().die(&orcs);
    assert_eq!((spawner.despawn_all(), idle(&orcs), idle(&elves)), (1, (1, 0), (1, 0)));
}
