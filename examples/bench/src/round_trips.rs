//! Who runs in which workload, and the ratios that follow.

use laya_pool::Pool;
use lockfree_object_pool::{LinearObjectPool, SpinLockObjectPool};

use crate::contenders::*;
use crate::measure::{Trial, interleave};
use crate::workloads::*;

const ROUNDS: usize = 31;

pub const WORKLOADS: [&str; 4] = ["one at a time", "1,000 at a time", "two threads", "hand-off"];
const ONE: usize = 0;
const MANY: usize = 1;
const TWO: usize = 2;
const HAND_OFF: usize = 3;

const BY_SIGN: &str = "laya-pool, literal sign";
const BY_HANDLE: &str = "laya-pool, `Pool<T>`";
const BY_CLASS: &str = "laya-pool, by class";
const HOOKED: &str = "laya-pool, cap and recover hook";
const RUN_TIME: &str = "laya-pool, 64 signs of 28 bytes";
const LONG: &str = "laya-pool, 64 signs of 60 bytes";
const SHARED: &str = "laya-pool, shared";
const BOX: &str = "`Box::new`, system allocator";
const BY_PATH: &str = "laya-pool, 40-byte literal";
const LOCAL_PEERS: [&str; 2] = ["opool, local", "poolshark, local"];
const PEERS: [&str; 6] = [
    "opool",
    "object-pool",
    "lockfree-object-pool, linear",
    "lockfree-object-pool, spin",
    "sharded-slab",
    "poolshark",
];

/// A contender's nanoseconds in each workload that it can run.
pub struct Row {
    pub name: &'static str,
    pub nanos: [Option<f64>; 4],
}

#[derive(Default)]
struct Field {
    entries: Vec<(&'static str, usize)>,
    trials: Vec<Trial<'static, 1>>,
}

impl Field {
    fn add(
        &mut self,
        name: &'static str,
        workload: usize,
        mut trial: impl FnMut() -> f64 + 'static,
    ) {
        self.entries.push((name, workload));
        self.trials.push(Box::new(move || [trial()]));
    }

    /// Each workload gets its own pool: a queue that another had filled would cycle cold items.
    fn local<C: Contender + 'static>(&mut self, name: &'static str, make: impl Fn() -> C) {
        let (one, many) = (make(), make());
        self.add(name, ONE, move || one_at_a_time(&one));
        self.add(name, MANY, move || many_at_a_time(&many));
    }

    fn threaded<C: Contender<Held<'static>: Send> + Sync + 'static>(
        &mut self,
        name: &'static str,
        make: impl Fn() -> C,
    ) {
        self.local(name, &make);
        let (two, passed): (C, &'static C) = (make(), Box::leak(Box::new(make())));
        self.add(name, TWO, move || two_threads(&two));
        self.add(name, HAND_OFF, move || hand_off(passed));
    }

    fn peers<P: Payload>(&mut self) {
        self.threaded(PEERS[0], || opool::Pool::<Make, P>::new(CAPACITY, Make));
        self.threaded(PEERS[1], || object_pool::Pool::new(0, P::default));
        self.threaded(PEERS[2], || LinearObjectPool::new(P::default, |_| ()));
        self.threaded(PEERS[3], || SpinLockObjectPool::new(P::default, |_| ()));
        self.threaded(PEERS[4], sharded_slab::Pool::<Slot<P>>::new);
        self.threaded(PEERS[5], || poolshark::global::Pool::<Shark<P>>::new(CAPACITY, 1));
        self.local(LOCAL_PEERS[0], || opool::LocalPool::<Make, P>::new(CAPACITY, Make));
    }

    /// Of two entries with one name, the better counts.
    fn run(mut self) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::new();
        for ((name, workload), [nanos]) in
            self.entries.into_iter().zip(interleave(ROUNDS, &mut self.trials))
        {
            let at = rows.iter().position(|row| row.name == name).unwrap_or_else(|| {
                rows.push(Row { name, nanos: [None; 4] });
                rows.len() - 1
            });
            let best = &mut rows[at].nanos[workload];
            *best = Some(best.map_or(nanos, |other| other.min(nanos)));
        }
        rows
    }
}

pub fn run() -> Vec<Row> {
    let mut field = Field::default();
    field.threaded(BY_SIGN, || BySign);
    field.local(BY_PATH, || ByPath);
    let plain = Pool::builder("Typed", Item::default).build();
    field.threaded(BY_HANDLE, || plain.clone());
    field.threaded(BY_CLASS, || ByClass);
    let hooked = Pool::builder("Hooked", Item::default)
        .max_size(CAPACITY)
        .on_recover(|item| item.0[1] = 0)
        .build();
    field.threaded(HOOKED, || hooked.clone());
    field.local("laya-pool, that pool by sign", || HookedBySign);
    for (name, width) in [(RUN_TIME, 18), (LONG, 50)] {
        let signs: Vec<_> = (0..64).map(|number| format!("audio:{number:0width$}.ogg")).collect();
        field.add(name, ONE, move || run_time_signs(&signs));
    }
    field.local(SHARED, || SharedBySign);
    field.threaded(BOX, || BoxNew);
    field.threaded("`Box::new`, all zeros (`calloc`)", || BoxZeroed);
    field.threaded("`Box::new`, mimalloc", || Mimalloc);
    field.local("`Rc::new`", || RcNew);
    field.local("`Vec<Box<T>>`, the floor", Floor::default);
    field.threaded("one mutex around a map", MutexMap::new);
    field.peers::<Item>();
    field.peers::<Boxed>();
    field.local(LOCAL_PEERS[1], SharkLocal::new);
    field.run()
}

pub fn print(rows: &[Row]) {
    println!("| ns per take and recover | {} |\n|---|--:|--:|--:|--:|", WORKLOADS.join(" | "));
    for row in rows {
        let cells =
            row.nanos.map(|nanos| nanos.map_or(String::new(), |nanos| format!("{nanos:.1}")));
        println!("| {} | {} |", row.name, cells.join(" | "));
    }

    let best = |names: &[&str], workload: usize| {
        let entered = rows.iter().filter(|row| names.contains(&row.name));
        entered
            .filter_map(|row| Some((row.name, row.nanos[workload]?)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .expect("it was entered")
    };
    let goals: [(&str, usize, &[&str], Option<f64>); 9] = [
        (BY_SIGN, ONE, &[BOX], Some(0.6)),
        (BY_SIGN, TWO, &PEERS, Some(0.5)),
        (BY_SIGN, HAND_OFF, &PEERS, Some(1.25)),
        (BY_SIGN, MANY, &[BOX], None),
        (BY_SIGN, ONE, &PEERS, None),
        (RUN_TIME, ONE, &[BOX], None),
        (HOOKED, ONE, &[BOX], None),
        (SHARED, ONE, &[BOX], None),
        (SHARED, ONE, &LOCAL_PEERS, None),
    ];
    println!("\n| contender | workload | against | ratio | goal |\n|---|---|---|--:|--:|");
    for (name, workload, rivals, goal) in goals {
        let (rival, theirs) = best(rivals, workload);
        let ratio = best(&[name], workload).1 / theirs;
        let verdict = |goal| format!("{goal:.2}{}", if ratio <= goal { "" } else { ", missed" });
        let goal = goal.map(verdict).unwrap_or_default();
        println!("| {name} | {} | {rival} | {ratio:.2} | {goal} |", WORKLOADS[workload]);
    }
}
