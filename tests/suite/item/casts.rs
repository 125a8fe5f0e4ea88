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
        assert_eq!((idle(&sign), counts(&sign)), ((1, 1), (1, 0)), "way {at}");
    }
}

#[test]
fn a_take_gives_the_last_node_whatever_its_class_and_under_any_sign() {
    let (sign, other) = (sign(), sign());
    let first = get_item_by_create_fn(&sign, prefab::<Orc>);
    let second = try_get_item_by_create_fn::<_, ()>(&sign, || Ok(prefab::<Elf>())).unwrap();
    [&first, &second].iter().for_each(|node| _ = node.borrow().die(&other));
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
    assert_eq!((made.get(), idle(&sign)), (2, (2, 2)));
    assert_eq!((stats(&sign).misses, stats(&sign).created, stats(&sign).mismatches), (2, 2, 0));
}

#[test]
fn nodes_that_a_load_screen_pushes_under_a_new_sign_are_all_found() {
    let sign = sign();
    (0..20).for_each(|_| _ = get_pool_by_sign(&sign).push(prefab::<Orc>()));
    assert_eq!(std::iter::from_fn(|| get_item::<dyn Node>(&sign)).count(), 20);
}

#[test]
fn a_node_made_by_hand_that_recovers_itself_is_found_whatever_else_has_missed() {
    let (sign, made) = (sign(), Counter::default());
    for _ in 0..3 {
        let node = get_item::<dyn Node>(&sign).unwrap_or_else(|| (made.bump(), prefab::<Orc>()).1);
        (0..5_000).for_each(|at| assert!(get_item::<dyn Node>(format!("{sign}/{at}")).is_none()));
        node.borrow().die(&sign);
    }
    assert_eq!((made.get(), counts(&sign)), (1, (1, 0)));
}

#[test]
fn a_node_is_seen_as_its_class_and_as_each_trait_that_any_of_its_class_was_upcast_to() {
    let sign = sign();
    let (node, plain) = (get_item_by_create_fn(&sign, prefab::<Orc>), Shared::<Orc>::default());
    assert_eq!([&orc(&node), &plain].map(|orc| recover(&sign, orc)), [Recovered::Kept; 2]);
    assert!(idle(&sign) == (2, 2) && get_item::<dyn Drawn>(&sign).is_none());
    let _ = upcast!(orc(&node).lease() => dyn Drawn);
    assert!(get_item::<dyn Drawn>(&sign).unwrap().is(&plain));
    assert!(get_item::<Orc>(&sign).unwrap().is(&node) && get_item::<dyn Node>(&sign).is_none());
}

#[test]
fn an_upcast_of_a_node_that_is_still_being_made_counts_for_that_node_alone() {
    struct Parent(
        #[expect(dead_code, reason = "it is only kept")] WeakShared<dyn Drawn>,
        Shared<Orc>,
    );
    impl Drawn for Parent {}
    let (sign, mut early) = (sign(), Lease::default());
    let parent = Shared::new_cyclic(|me| {
        early = me.lease();
        let mut base = WeakShared::default();
        let child =
            Shared::new_cyclic(|own| (base = upcast!(me => dyn Drawn), Orc::construct(own)).1);
        Parent(base, child)
    });
    assert!(early == parent.lease() && early.get().is_some());
    recover(&sign, &parent);
    recover(&sign, &parent.borrow().1);
    assert!(get_item::<dyn Drawn>(&sign).unwrap().is(&parent) && !parent.in_pool());
    assert!(get_item::<dyn Drawn>(&sign).is_none());
}

#[test]
fn a_node_gets_the_settings_of_its_class_and_of_its_trait() {
    let (sign, take) = (sign(), |sign| get_item_by_create_fn(sign, prefab::<Orc>));
    Pool::builder(&sign, Shared::<Orc>::default).max_size(2).on_recover(|orc| orc.hp += 1).build();
    let nodes =
        Pool::builder(&sign, prefab::<Elf>).max_size(3).on_recover(|it| *it.hp() += 10).build();
    let wave = [take(&sign), take(&sign), take(&sign), nodes.get(), nodes.get()];
    let kept = wave
        .each_ref()
        .map(|node| (recover(&sign, node) == Recovered::Kept, *node.borrow_mut().hp()));
    assert_eq!(kept, [(true, 11), (true, 11), (false, 11), (true, 10), (false, 10)]);
    assert_eq!((nodes.stats().idle, nodes.stats().discarded, nodes.stats().misses), (3, 2, 5));
}

#[test]
fn a_node_that_is_upcast_after_its_recover_gets_the_trait_s_hook_once_and_its_cap() {
    // The node is borrowed not at all, from before its recover, or only during the upcast.
    for (before, after) in [(false, false), (true, false), (false, true)] {
        let builder = Pool::builder(sign(), prefab::<Elf>).max_size(1);
        let nodes = builder.on_recover(|it| *it.hp() += 10).build();
        let orcs = [(); 2].map(|()| Shared::<Orc>::default());
        for orc in &orcs {
            let early = before.then(|| orc.borrow());
            recover(nodes.sign(), orc);
            let late = after.then(|| orc.borrow());
            let _ = upcast!(orc.downgrade() => dyn Node);
            drop((early, late));
        }
        assert_eq!((orcs[0].borrow().hp, idle(nodes.sign())), (10, (1, 1)));
        assert!(nodes.get().is(&orcs[0]));
    }
}

#[test]
fn a_fixed_set_of_nodes_that_is_private_ends_with_its_hooks() {
    let destroyed = Counter::default();
    let counter = destroyed.clone();
    let builder = Pool::builder("nodes", prefab::<Orc>).private().initial_size(2);
    let nodes = builder.on_destroy(move |_| _ = counter.bump()).build();
    let node = nodes.get_idle().unwrap();
    assert_eq!(report_on(&[nodes.sign()]).sizes()["nodes"], 1);
    drop(nodes);
    assert_eq!((recover_by_class(orc(&node)), destroyed.get()), (Recovered::Discarded, 2));
}

#[test]
fn a_node_that_is_discarded_gets_the_destroy_hook_once_whether_in_use_or_idle() {
    let (sign, log) = (sign(), Log::default());
    let (recovers, destroys) = (log.clone(), log.clone());
    let builder = Pool::builder(&sign, prefab::<Orc>).on_recover(move |_| recovers.push("recover"));
    let nodes = builder.on_destroy(move |_| destroys.push("destroy")).build();
    let [live, waiting] = [(); 2].map(|()| nodes.get());
    waiting.release();
    recover_after(&sign, &live, Duration::ZERO);
    let editing = live.borrow_mut();
    for node in [&live, &waiting] {
        assert_eq!(
            [node.discard(), node.discard(), node.release()],
            [Recovered::Discarded, Recovered::Ignored, Recovered::Ignored]
        );
    }
    drop(editing);
    tick(Duration::ZERO);
    assert_eq!(log.take(), ["recover", "destroy", "destroy"]);
    assert_eq!((counts(&sign), stats(&sign).dropped, stats(&sign).discarded), ((0, 0), 0, 2));
}

#[test]
fn leases_are_equal_within_one_life_and_the_default_one_is_dead() {
    let (sign, dead) = (sign(), Lease::<Orc>::default());
    let node = get_item_by_class::<Orc>(&sign);
    let first = node.borrow().me.lease();
    assert_eq!(
        std::collections::HashSet::from([first.clone(), node.lease(), dead.clone()]).len(),
        2
    );
    node.release();
    assert!(get_item_by_class::<Orc>(&sign).lease() != first && dead.get().is_none());
    assert_eq!(recover(&sign, &dead), Recovered::Ignored);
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
    assert_eq!(cold.signs[0].types, ["Shared<dyn suite::item::casts::Node>"]);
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
    assert_eq!((spawner.despawn_all(), idle(&orcs), idle(&elves)), (1, (1, 1), (1, 0)));
}

#[test]
fn nodes_that_were_pre_warmed_as_their_class_are_taken_as_the_trait_after_one_upcast() {
    let sign = sign();
    prewarm(&sign, 500, Shared::<Orc>::default);
    let _live: Vec<_> = (0..400).map(|_| get_item_by_create_fn(&sign, prefab::<Orc>)).collect();
    assert_eq!(stats(&sign).created, 1);
}

#[test]
fn a_constructor_may_upcast_itself_any_number_of_times() {
    let sign = sign();
    let mut links = Vec::new();
    let node = Shared::new_cyclic(|me: WeakShared<Orc>| {
        links.extend((0..100_000).map(|_| upcast!(me.clone() => dyn Node)));
        Orc::construct(me)
    });
    recover(&sign, &links[0]);
    assert!(get_item::<dyn Node>(&sign).unwrap().is(&node));
}

#[test]
fn takes_of_a_trait_do_not_search_the_items_of_a_class_without_it() {
    // A search past the others at each take would need ten billion steps.
    let (sign, count) = (sign(), 100_000);
    prewarm(&sign, count, prefab::<Orc>);
    prewarm(&sign, count, Shared::<Elf>::default);
    assert_eq!(std::iter::from_fn(|| get_item::<dyn Node>(&sign)).count(), count);
}

#[test]
fn a_visit_leaves_no_trait_over_its_cap() {
    for other in [prefab::<Orc>, prefab::<Elf>] {
        let nodes = Pool::builder(sign(), prefab::<Orc>).max_size(3).initial_size(3).build();
        get_pool_by_sign(nodes.sign()).for_each::<Orc>(|_| _ = recover(nodes.sign(), other()));
        assert_eq!(nodes.stats().idle, 3);
    }
}

#[test]
fn an_upcast_from_a_trait_counts_for_its_classes_even_when_the_node_is_gone() {
    trait Boss: Drawn {}
    impl Boss for Orc {}
    let sign = sign();
    recover(&sign, Shared::<Orc>::default());
    let gone = upcast!(Shared::<Orc>::default() => dyn Boss).downgrade();
    assert!(get_item::<dyn Drawn>(&sign).is_none());
    upcast!(gone => dyn Drawn);
    assert!(get_item::<dyn Drawn>(&sign).is_some());
}
