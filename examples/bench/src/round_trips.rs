//! Who runs in which workload, and the table of their times.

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
        self.threaded("opool", || opool::Pool::<Make, P>::new(CAPACITY, Make));
        self.threaded("object-pool", || object_pool::Pool::new(0, P::default));
        self.threaded("lockfree-object-pool, linear", || LinearObjectPool::new(P::default, |_| ()));
        self.threaded("lockfree-object-pool, spin", || SpinLockObjectPool::new(P::default, |_| ()));
        self.threaded("sharded-slab", sharded_slab::Pool::<Slot<P>>::new);
        self.threaded("poolshark", || poolshark::global::Pool::<Shark<P>>::new(CAPACITY, 1));
        self.local("opool, local", || opool::LocalPool::<Make, P>::new(CAPACITY, Make));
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
    field.threaded("laya-pool, literal sign", || BySign);
    let plain = Pool::builder("Typed", Item::default).build();
    field.threaded("laya-pool, `Pool<T>`", || plain.clone());
    let hooked = Pool::builder("Hooked", Item::default)
        .max_size(CAPACITY)
        .on_recover(|item| item.0[1] = 0)
        .build();
    field.threaded("laya-pool, cap and recover hook", || hooked.clone());
    let paths: Vec<_> = (0..64).map(|at| format!("resources/prefabs/enemy_{at:02}.lh")).collect();
    field.add("laya-pool, 64 prefab paths", ONE, move || run_time_signs(&paths));
    field.local("laya-pool, shared", || SharedBySign);
    field.threaded("`Box::new`, system allocator", || BoxNew);
    field.threaded("`Box::new`, mimalloc", || Mimalloc);
    field.local("`Rc::new`", || RcNew);
    field.local("`Vec<Box<T>>`, the floor", Floor::default);
    field.threaded("one mutex around a map", MutexMap::new);
    field.peers::<Item>();
    field.peers::<Boxed>();
    field.local("poolshark, local", SharkLocal::new);
    field.run()
}

pub fn print(rows: &[Row]) {
    println!("| ns per take and recover | {} |\n|---|--:|--:|--:|--:|", WORKLOADS.join(" | "));
    for row in rows {
        let cells =
            row.nanos.map(|nanos| nanos.map_or(String::new(), |nanos| format!("{nanos:.1}")));
        println!("| {} | {} |", row.name, cells.join(" | "));
    }
}
