//! The report on simulated games: healthy ones, and ones with one mistake each.

use std::collections::VecDeque;

use laya_pool::RemarkKind::{self, *};
use laya_pool::{clear_by_sign, get_pool_by_sign, recover, remove_by_sign};

use crate::support::*;
use crate::turns::alone;

const FRAMES: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    DropsSome,
    LeaksAll,
    LeaksSome,
    Typo,
    WrongSign,
    MakesItsOwn,
    RecoversAnotherType,
    TruncatesTooFar,
}

/// How many bullets a frame fires, and for how many frames each flies.
type Pace = fn(usize, &mut fastrand::Rng) -> (usize, usize);

const STEADY: Pace = |_, _| (4, 30);
const PACES: [Pace; 5] = [
    STEADY,
    |_, rng| (rng.usize(..9), rng.usize(1..90)),
    // Growing waves, an army that keeps growing, and scenery that stays for the whole level.
    |frame, _| (if frame % 100 == 99 { frame } else { 0 }, 50),
    |frame, _| (1 + frame / 50, 40),
    |frame, _| (if frame == 0 { 2_000 } else { 0 }, FRAMES),
];

/// The signs of the bullets, of the sparks, and one that nothing takes from.
struct Signs([String; 3]);

impl Signs {
    fn new() -> Self {
        Self([(); 3].map(|()| sign()))
    }

    fn report(&self) -> laya_pool::Report {
        report_on(&self.0.each_ref().map(String::as_str))
    }

    fn kinds(&self) -> Vec<RemarkKind> {
        self.report().remarks.iter().map(|remark| remark.kind).collect()
    }

    fn remove(&self) {
        self.0.iter().for_each(|sign| _ = remove_by_sign(sign));
    }
}

for_kinds_and_traits! {
    /// Plays with `size` bullets pre-warmed, and returns those that are still live.
    fn play(Signs([bullets, sparks, typo]): &Signs, size: usize, pace: Pace, mistake: Option<Mistake>) -> Vec<Item<u32>> {
        let (mut rng, mut live, mut leaked) = (fastrand::Rng::with_seed(1), VecDeque::new(), Vec::new());
        prewarm(bullets, size, || made(0_u32));
        prewarm(sparks, 2, || made(0_u32));
        for frame in 0..FRAMES {
            let (count, life) = pace(frame, &mut rng);
            live.extend((0..count).map(|_| (frame + life, get_item_by_class::<u32>(bullets))));
            let spark = get_item_by_class::<u32>(sparks);
            if mistake == Some(Mistake::MakesItsOwn) {
                recover(sparks, Item::new(0_u32));
            }
            recover(sparks, spark);
            for _ in 0..live.len() {
                let (end, bullet) = live.pop_front().unwrap();
                let sometimes = rng.u8(..10) == 0;
                match mistake {
                    _ if end > frame => live.push_back((end, bullet)),
                    Some(Mistake::DropsSome) if sometimes => drop(bullet),
                    Some(Mistake::LeaksSome) if sometimes => leaked.push(bullet),
                    Some(Mistake::LeaksAll) => leaked.push(bullet),
                    Some(Mistake::Typo) => _ = recover(typo, bullet),
                    Some(Mistake::WrongSign) => _ = recover(sparks, bullet),
                    Some(Mistake::RecoversAnotherType) => {
                        recover(bullets, Item::new(Box::new(value(&bullet))));
                        recover(sparks, bullet);
                        get_pool_by_sign(sparks).truncate(2);
                    }
                    _ => _ = recover(bullets, bullet),
                }
            }
            if mistake == Some(Mistake::TruncatesTooFar) && frame % 100 == 50 {
                get_pool_by_sign(bullets).truncate(0);
            }
        }
        live.into_iter().map(|(_, bullet)| bullet).chain(leaked).collect()
    }

    /// The size that the report suggests after a cold run and the level's end.
    fn learn(pace: Pace) -> usize {
        let signs = Signs::new();
        recover_if(&mut play(&signs, 0, pace, None), |_| true);
        assert_eq!(signs.kinds(), [TooSmall]);
        signs.report().sizes()[&signs.0[0]]
    }

    #[test]
    fn a_game_with_learned_sizes_is_healthy_however_many_items_are_live() {
        let _alone = alone();
        for pace in PACES {
            let signs = Signs::new();
            let live = play(&signs, learn(pace), pace, None);
            assert_eq!((live.len() > 100, signs.report().remarks), (true, vec![]));
        }
    }

    #[test]
    fn a_cold_game_in_full_swing_is_too_small_and_no_leak() {
        let _alone = alone();
        // An army that outgrows its pool all level long cannot be told from a leak.
        for pace in &PACES[..3] {
            let signs = Signs::new();
            let _live = play(&signs, 10, *pace, None);
            assert_eq!(signs.kinds(), [TooSmall]);
        }
    }

    #[test]
    fn each_mistake_gets_its_own_remark_which_ends_when_it_is_mended() {
        let _alone = alone();
        let size = learn(STEADY);
        for (mistake, kind, words) in [
            (Mistake::DropsSome, Dropped, "dropped instead"),
            (Mistake::LeaksAll, NeverRecovered, "2400 items"),
            (Mistake::LeaksSome, NeverRecovered, "leak"),
            (Mistake::Typo, NeverTaken, "They come from \"BULLETS\""),
            (Mistake::WrongSign, Growing, "from \"BULLETS\""),
            (Mistake::MakesItsOwn, Growing, "from outside any pool"),
            (Mistake::RecoversAnotherType, TypeMismatch, "Box<u32>"),
            (Mistake::TruncatesTooFar, Cleared, "Leave at least 124 idle"),
        ] {
            let signs = Signs::new();
            let live = play(&signs, size, STEADY, Some(mistake));
            let report = signs.report();
            assert_eq!(signs.kinds(), [kind], "{mistake:?}\n{report}");
            let text = report.remarks[0].to_string().replace(&format!("from \"{}\"", signs.0[0]), "from \"BULLETS\"");
            assert!(text.contains(words) && !text.to_lowercase().contains("pre-warm"), "{text}");
            assert!(mistake == Mistake::LeaksSome || report.sizes()[&signs.0[0]] <= size, "{report}");

            drop(live);
            signs.remove();
            let _live = play(&signs, size, STEADY, None);
            assert_eq!(signs.kinds(), []);
        }
    }

    #[test]
    fn advice_on_sizes_can_be_followed() {
        let _alone = alone();
        for (size, cap, kind) in [(10, 0, TooSmall), (5_000, 0, TooLarge), (700, 50, TooSmall)] {
            let signs = Signs::new();
            let pool = Pool::builder(&signs.0[0], || made(0_u32)).max_size(cap).build();
            recover_if(&mut play(&signs, size, PACES[2], None), |_| true);
            assert_eq!(signs.kinds(), [kind]);
            let advised = signs.report().sizes()[&signs.0[0]];
            pool.set_max_size(advised);
            pool.prewarm(advised);
            signs.0.iter().for_each(|sign| get_pool_by_sign(sign).reset_stats());
            let _live = play(&signs, advised, PACES[2], None);
            assert_eq!(signs.kinds(), []);
        }
    }

    fn wave(sign: &str, count: usize) {
        recover_if(&mut (0..count).map(|_| get_item_by_class::<u32>(sign)).collect(), |_| true);
    }

    #[test]
    fn clearing_and_trimming_are_not_mistaken_for_a_small_pool() {
        let _alone = alone();
        let signs = Signs::new();
        let [cleared, truncated, trimmed] = &signs.0;
        for (sign, size) in [(cleared, 500), (truncated, 50), (trimmed, 50)] {
            prewarm(sign, size, || made(0_u32));
        }
        for _ in 0..3 {
            signs.0.iter().for_each(|sign| wave(sign, 40));
            clear_by_sign(cleared);
            get_pool_by_sign(truncated).truncate(20);
            (0..2).for_each(|_| _ = get_pool_by_sign(trimmed).trim_unused());
        }
        let kinds = |sign: &str| report_on(&[sign]).remarks.iter().map(|remark| remark.kind).collect::<Vec<_>>();
        assert_eq!([kinds(cleared), kinds(truncated), kinds(trimmed)], [vec![TooLarge, Cleared], vec![Cleared], vec![Cleared]]);
    }

    #[test]
    fn two_types_that_are_each_used_rightly_are_no_mismatch() {
        let _alone = alone();
        let signs = Signs::new();
        wave(&signs.0[0], 2);
        recover(&signs.0[0], get_item_by_class::<u8>(&signs.0[0]));
        assert_eq!(signs.kinds(), [TooSmall, TooSmall]);
    }

    #[test]
    fn items_that_grow_by_makes_count_as_created_during_play() {
        let _alone = alone();
        let pool = Pool::builder(sign(), || made(0)).grow_by(8).build();
        pool.recover(pool.get());
        assert!(report_on(&[pool.sign()]).remarks[0].to_string().contains("8 items"));
    }
}
