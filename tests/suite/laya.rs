//! Against LayaAir: a recording of its answers, and the usages in its manual.

use laya_pool::shared::*;

#[derive(Default)]
struct Plain;
#[derive(Default)]
struct A;
#[derive(Default)]
struct B;

trait Object {}
impl<T> Object for T {}

/// The objects of a trace, numbered in the order in which they first appear.
#[derive(Default)]
struct Objects(Vec<Shared<dyn Object>>);

impl Objects {
    fn number<T: 'static>(&mut self, item: Shared<T>) -> String {
        let item = upcast!(item => dyn Object);
        let known = self.0.iter().position(|other| *other == item);
        let number = known.unwrap_or(self.0.len());
        self.0.extend(known.is_none().then_some(item));
        number.to_string()
    }

    fn get(&self, number: &str) -> &Shared<dyn Object> {
        &self.0[number.parse::<usize>().unwrap()]
    }

    fn answer(&mut self, call: &str) -> String {
        match *call.split(' ').collect::<Vec<_>>() {
            ["new"] => self.number(Shared::new(Plain)),
            ["getItem", sign] => {
                get_item::<Plain>(sign).map_or("none".into(), |item| self.number(item))
            }
            ["getItemByCreateFun", sign] => {
                self.number(get_item_by_create_fn(sign, || Shared::new(Plain)))
            }
            ["getItemByClass", sign] => self.number(get_item_by_class::<Plain>(sign)),
            ["createByClass", "A"] => self.number(create_by_class::<A>()),
            ["createByClass", "B"] => self.number(create_by_class::<B>()),
            ["length", sign] => get_pool_by_sign(sign).len().to_string(),
            ["recover", sign, number] => {
                recover(sign, self.get(number));
                get_pool_by_sign(sign).len().to_string()
            }
            ["recoverByClass", number] => {
                recover_by_class(self.get(number));
                String::new()
            }
            ["clearBySign", sign] => {
                clear_by_sign(sign);
                String::new()
            }
            _ => panic!("unknown call: {call}"),
        }
    }
}

#[test]
fn every_recorded_answer_matches() {
    let lines: Vec<_> =
        include_str!("laya-trace.txt").lines().filter(|line| !line.starts_with('#')).collect();
    let mut replayed = 0;
    for run in lines.split(|line| *line == "reset") {
        let mut replay = || {
            let mut objects = Objects::default();
            for line in run {
                let (call, expected) = line.split_once(" -> ").unwrap_or((line, ""));
                replayed += 1;
                assert_eq!(objects.answer(call), expected, "call {replayed}: {line}");
            }
        };
        // A new thread starts from empty shared pools. On wasm, the test has the process to itself.
        if cfg!(target_family = "wasm") {
            replay();
            laya_pool::signs().iter().for_each(|sign| _ = laya_pool::remove_by_sign(sign));
        } else {
            crate::support::elsewhere(replay);
        }
    }
    assert_eq!(replayed, 1188);
}

#[derive(Default)]
struct Sprite {
    x: f32,
}

#[test]
fn a_pool_can_be_looked_at_and_pushed_into() {
    let pool = get_pool_by_sign("manual: look");
    if pool.is_empty() {
        pool.push(Shared::new(Sprite::default()));
    }
    assert_eq!(get_pool_by_sign("manual: look").len(), 1);
}

#[test]
fn ten_bullets_can_be_created_ahead_and_cleared_after_the_battle() {
    for _ in 0..10 {
        get_pool_by_sign("manual: ten").push(Shared::new(Sprite::default()));
    }
    let fired = get_item_by_create_fn::<Sprite>("manual: ten", || unreachable!("ten are waiting"));
    assert_eq!(get_pool_by_sign("manual: ten").len(), 9);
    recover("manual: ten", fired);
    assert_eq!(clear_by_sign("manual: ten"), 10);
    assert!(get_item::<Sprite>("manual: ten").is_none());
}

#[test]
fn a_factory_that_pools_its_result_and_returns_it_hands_it_out_once() {
    let fire = || {
        get_item_by_create_fn("manual: fire", || {
            let bullet = Shared::new(Sprite::default());
            get_pool_by_sign("manual: fire").push(&bullet);
            bullet
        })
    };
    let (first, second) = (fire(), fire());
    assert!(first != second && !first.in_pool());
    first.borrow_mut().x = 4.0;
    recover("manual: fire", &first);
    assert_eq!(fire().borrow().x, 4.0);
}

#[test]
fn effects_are_taken_and_recovered_by_class() {
    struct Effect<const KIND: char>(WeakShared<Self>);
    impl<const KIND: char> Construct for Effect<KIND> {
        fn construct(me: WeakShared<Self>) -> Self {
            Self(me)
        }
    }
    let smoke = get_item_by_class::<Effect<'s'>>("manual: smoke");
    let flash = create_by_class::<Effect<'f'>>();
    recover_by_class(&smoke.borrow().0);
    recover_by_class(&flash.borrow().0);
    assert!(get_item_by_class::<Effect<'s'>>("manual: smoke") == smoke);
    assert!(create_by_class::<Effect<'f'>>() == flash);
}
