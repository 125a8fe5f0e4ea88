//! The same calls, made on the crate.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use laya_pool::recycle::{Recycled, Reset};
use laya_pool::spawn::Spawner;
use laya_pool::{
    Pooled, Prewarm, Shared, get_pool_by_sign, recover, recover_by_class, register_class,
    remove_by_sign, shared,
};

use super::*;
use crate::support::{self, fail};

fn name(sign: usize) -> String {
    let stem = ["model", "model, second", "model, third, with a name as long as a path"][sign];
    format!("{stem}{}", WORLD.with_borrow(|world| world.suffix.clone()))
}

/// What the callbacks and destructors of this thread report to.
#[derive(Default)]
struct World {
    suffix: String,
    trap: Trap,
    calls: Vec<(Callback, usize)>,
    created: usize,
    destroyed: usize,
}

thread_local!(static WORLD: RefCell<World> = RefCell::default());

struct Value<const SECOND: bool>(usize);

impl<const SECOND: bool> Value<SECOND> {
    fn new() -> Self {
        WORLD.with_borrow_mut(|world| {
            world.created += 1;
            Self(world.created)
        })
    }
}

impl<const SECOND: bool> Default for Value<SECOND> {
    fn default() -> Self {
        call(Callback::Factory, 0);
        Self::new()
    }
}

impl<const SECOND: bool> Reset for Value<SECOND> {
    fn reset(&mut self) {}
}

impl<const SECOND: bool> Drop for Value<SECOND> {
    fn drop(&mut self) {
        WORLD.with_borrow_mut(|world| world.destroyed += 1);
    }
}

/// Runs a block with `V` as the key's value type, and the names of its kind in scope.
macro_rules! with {
    ($key:expr, $body:block) => {
        match ($key.shared, $key.second_type) {
            (false, false) => with!(@ as_owned false $body),
            (false, true) => with!(@ as_owned true $body),
            (true, false) => with!(@ as_shared false $body),
            (true, true) => with!(@ as_shared true $body),
        }
    };
    (@ $kind:ident $second:literal $body:block) => {{
        #[allow(unused_imports)]
        use support::$kind::*;
        type V = Value<$second>;
        $body
    }};
}

fn call(callback: Callback, item: usize) {
    let trap = WORLD.with_borrow_mut(|world| {
        world.calls.push((callback, item));
        world.trap.take_if(|trap| trap.0 == callback)
    });
    match trap.map(|trap| trap.1) {
        None => {}
        Some(Deed::Panic) => fail("trap"),
        Some(Deed::Push(key)) => with!(key, { _ = recover(name(key.sign), Item::new(V::new())) }),
        Some(Deed::RoundTrip(key)) => {
            with!(key, { _ = release(get_item_by_class::<V>(name(key.sign))) })
        }
        Some(Deed::Clear(sign)) => _ = laya_pool::clear_by_sign(name(sign)),
    }
}

type StaleRecover = Box<dyn Fn(&str) -> Recovered>;

/// The calls that are spelt differently for the two kinds.
trait Kind: Sized + 'static {
    fn number(&self) -> usize;
    fn other_handle(&self) -> Option<(Self, StaleRecover)>;
    /// Starts a recover, which the result finishes.
    fn recover_later(self, sign: &str) -> Box<dyn FnOnce()>;
    fn recover_later_by(self, pool: &dyn Any) -> Recovered;
    /// Runs `job` while the value is borrowed and another handle recovers it, if there can be one.
    fn release_around<R>(self, job: impl FnOnce() -> R) -> Option<R>;
    fn set_and_cancel_timer(&self) {}
    fn plan(sign: &str, goal: usize) -> Prewarm;
}

impl<const SECOND: bool> Kind for Pooled<Value<SECOND>> {
    fn number(&self) -> usize {
        self.0
    }

    fn other_handle(&self) -> Option<(Self, StaleRecover)> {
        None
    }

    fn recover_later(self, _: &str) -> Box<dyn FnOnce()> {
        let guard = Pooled::guard(self);
        Box::new(|| drop(guard))
    }

    fn recover_later_by(self, pool: &dyn Any) -> Recovered {
        pool.downcast_ref::<laya_pool::Pool<Value<SECOND>>>().unwrap().recover(Pooled::guard(self))
    }

    fn release_around<R>(self, _: impl FnOnce() -> R) -> Option<R> {
        Pooled::release(self);
        None
    }

    fn plan(sign: &str, goal: usize) -> Prewarm {
        Prewarm::new().owned(sign, goal, Value::<SECOND>::default)
    }
}

impl<const SECOND: bool> Kind for Shared<Value<SECOND>> {
    fn number(&self) -> usize {
        self.borrow().0
    }

    fn other_handle(&self) -> Option<(Self, StaleRecover)> {
        let lease = self.lease();
        Some((self.clone(), Box::new(move |sign| recover(sign, &lease))))
    }

    fn recover_later(self, sign: &str) -> Box<dyn FnOnce()> {
        assert!(shared::recover_after(sign, self, Duration::ZERO));
        Box::new(|| shared::tick(Duration::ZERO))
    }

    /// Only `Foreign` is told apart from the other outcomes.
    fn recover_later_by(self, pool: &dyn Any) -> Recovered {
        let pool = pool.downcast_ref::<shared::Pool<Value<SECOND>>>().unwrap();
        let is_set = pool.recover_after(self, Duration::ZERO);
        shared::tick(Duration::ZERO);
        if is_set { Recovered::Kept } else { Recovered::Foreign }
    }

    fn release_around<R>(self, job: impl FnOnce() -> R) -> Option<R> {
        let _reading = self.borrow();
        self.release();
        Some(job())
    }

    fn set_and_cancel_timer(&self) {
        let Some(sign) = self.pool_sign().sign().map(String::from) else { return };
        assert!(shared::recover_after(sign, self, Duration::ZERO) && shared::cancel_recover(self));
        shared::tick(Duration::ZERO);
    }

    fn plan(sign: &str, goal: usize) -> Prewarm {
        Prewarm::new().shared(sign, goal, || Shared::new(Value::<SECOND>::default()))
    }
}

#[derive(Default)]
pub struct Real {
    handles: HashMap<Key, Box<dyn Any>>,
    held: Vec<(usize, Key, Box<dyn Any>)>,
    stale_leases: Vec<StaleRecover>,
}

impl Real {
    /// Only the run without a `suffix` may use the classes' sign.
    pub fn new(suffix: &str) -> Self {
        WORLD.set(World { suffix: suffix.into(), ..World::default() });
        if suffix.is_empty() {
            register_class::<Value<false>>(name(CLASS_SIGN));
            register_class::<Value<true>>(name(CLASS_SIGN));
        }
        Self::default()
    }

    fn hold(&mut self, key: Key, items: impl IntoIterator<Item: Kind>) -> Answer {
        let start = self.held.len();
        self.held.extend(items.into_iter().map(|item| (item.number(), key, Box::new(item) as _)));
        Answer::Items(self.held[start..].iter().map(|held| held.0).collect())
    }

    fn configure(&mut self, key: Key, settings: Settings) {
        let pool: Box<dyn Any> = with!(key, {
            let mut builder = Pool::builder(name(key.sign), || made(V::default()))
                .max_size(settings.max_size)
                .initial_size(settings.initial_size)
                .grow_by(settings.grow_by);
            if settings.hooks {
                let hook = |callback| move |value: &mut V| call(callback, value.0);
                builder = builder
                    .on_take(hook(Callback::Take))
                    .on_recover(hook(Callback::Recover))
                    .on_destroy(hook(Callback::Destroy));
            }
            if let Some(divisor) = settings.refuses {
                builder = builder.keep_if(move |value| {
                    call(Callback::Keep, value.0);
                    value.0 % divisor != 0
                });
            }
            Box::new(builder.build())
        });
        self.handles.insert(key, pool);
    }

    fn handle<P: Clone + 'static>(&mut self, key: Key) -> P {
        if !self.handles.contains_key(&key) {
            self.configure(key, Settings::default());
        }
        self.handles[&key].downcast_ref::<P>().unwrap().clone()
    }

    fn recover_held(&mut self, way: Way, at: usize) -> Answer {
        let (_, key, item) = self.held.remove(at % self.held.len());
        with!(key, {
            let item = *item.downcast::<Item<V>>().unwrap();
            let (other_handle, lease) = item.other_handle().unzip();
            self.stale_leases.extend(lease);
            let outcome = match way {
                Way::Sign(sign) => recover(name(sign), item),
                Way::Pool(sign) => self.handle::<Pool<V>>(Key { sign, ..key }).recover(item),
                Way::Release => release(item),
                Way::ByClass => recover_by_class(item),
                Way::Later(sign) | Way::AfterRemoval(sign) => {
                    let finish = item.recover_later(&name(sign));
                    if let Way::AfterRemoval(_) = way {
                        remove_by_sign(name(sign));
                    }
                    drop(other_handle);
                    finish();
                    return Answer::Nothing;
                }
                Way::LaterByPool(sign) => {
                    item.recover_later_by(&self.handle::<Pool<V>>(Key { sign, ..key }))
                }
                Way::RecoverIf => return Answer::Count(recover_if(&mut vec![item], |_| true)),
            };
            if outcome == Recovered::Foreign && key.shared {
                self.stale_leases.pop();
                self.hold(key, other_handle);
            }
            match way {
                Way::LaterByPool(_) => Answer::Count((outcome == Recovered::Foreign).into()),
                _ => Answer::Outcome(outcome),
            }
        })
    }

    fn answer(&mut self, op: Op) -> Answer {
        match op {
            Op::GetItem(key, _) => {
                return with!(key, { self.hold(key, get_item::<V>(name(key.sign))) });
            }
            Op::GetOrCreate(key, _) => {
                return with!(key, { self.hold(key, [get_item_by_class::<V>(name(key.sign))]) });
            }
            Op::CreateByClass(key) => {
                return with!(key, { self.hold(key, [create_by_class::<V>()]) });
            }
            Op::PoolGet(key, count) => with!(key, {
                let (pool, mut items) = (self.handle::<Pool<V>>(key), Vec::new());
                if count == 1 {
                    items.push(pool.get())
                } else {
                    pool.get_many(count, &mut items)
                }
                return self.hold(key, items);
            }),
            Op::GetIdle(key) => with!(key, {
                let item = self.handle::<Pool<V>>(key).get_idle();
                return self.hold(key, item);
            }),
            Op::Spawn(key, count) => with!(key, {
                Spawner::new(self.handle::<Pool<V>>(key)).max_live(2).spawn_many(count);
            }),
            Op::Recycle(key) => with!(key, { drop(Recycled::<V>::take(name(key.sign))) }),
            Op::Private(key) => with!(key, {
                let pool = Pool::builder(name(key.sign), || made(V::default())).private();
                let pool = pool.on_destroy(|value| call(Callback::Destroy, value.0)).build();
                pool.recover(pool.get());
            }),
            Op::PlanPool(key, goal) => with!(key, {
                return Answer::Count(
                    Prewarm::new().pool(&self.handle::<Pool<V>>(key), goal).run().done,
                );
            }),
            Op::SetMaxSize(key, size) => {
                with!(key, { self.handle::<Pool<V>>(key).set_max_size(size) })
            }
            Op::ClearPool(key) => {
                return Answer::Count(with!(key, { self.handle::<Pool<V>>(key).clear() }));
            }
            Op::ResetStats(sign) => get_pool_by_sign(name(sign)).reset_stats(),
            Op::TrimUnused(sign) => {
                return Answer::Count(get_pool_by_sign(name(sign)).trim_unused());
            }
            Op::New(key) => with!(key, { _ = self.hold(key, [Item::new(V::new())]) }),
            Op::Recover(..) | Op::Drop(_) | Op::RecoverBorrowed(_) | Op::CancelledTimer(_)
                if self.held.is_empty() => {}
            Op::RecoverBorrowed(at) => {
                let (_, key, item) = self.held.remove(at % self.held.len());
                with!(key, {
                    let item = *item.downcast::<Item<V>>().unwrap();
                    let sign = Item::pool_sign(&item).sign().map(String::from);
                    let taken = item.release_around(|| sign.and_then(get_item::<V>));
                    return self.hold(key, taken.flatten());
                })
            }
            Op::CancelledTimer(at) => {
                let (_, key, item) = &self.held[at % self.held.len()];
                with!(key, { item.downcast_ref::<Item<V>>().unwrap().set_and_cancel_timer() })
            }
            Op::Recover(way, _, at) => return self.recover_held(way, at),
            Op::RecoverMany(key) => with!(key, {
                let batch: Vec<_>;
                (batch, self.held) = self.held.drain(..).partition(|held| held.2.is::<Item<V>>());
                let mut batch: Vec<Item<V>> =
                    batch.into_iter().map(|held| *held.2.downcast().unwrap()).collect();
                let kept = if batch.is_empty() {
                    0
                } else {
                    self.handle::<Pool<V>>(key).recover_many(&mut batch)
                };
                self.hold(key, batch);
                self.held.sort_by_key(|held| held.0);
                return Answer::Count(kept);
            }),
            Op::RecoverStaleLease(..) if self.stale_leases.is_empty() => {}
            Op::RecoverStaleLease(sign, at) => {
                return Answer::Outcome(self.stale_leases[at % self.stale_leases.len()](&name(
                    sign,
                )));
            }
            Op::Drop(at) => drop(self.held.remove(at % self.held.len())),
            Op::Prewarm(key, goal, _) => {
                return Answer::Count(with!(key, {
                    prewarm(name(key.sign), goal, || made(V::default()))
                }));
            }
            Op::Plan(key, goal) => {
                return Answer::Count(with!(key, {
                    Item::<V>::plan(&name(key.sign), goal).run().done
                }));
            }
            Op::KeptPlan(key, goal) => {
                let plan = with!(key, { Item::<V>::plan(&name(key.sign), goal) });
                return Answer::Count(plan.keep_through_trims().run().done);
            }
            Op::Configure(key, settings) => self.configure(key, settings),
            Op::Retain(key) => {
                return Answer::Count(with!(key, {
                    get_pool_by_sign(name(key.sign)).retain(|value: &V| value.0 % 2 == 1)
                }));
            }
            Op::ForEach(key) => with!(key, {
                let mut seen = Vec::new();
                get_pool_by_sign(name(key.sign)).for_each::<V>(|value| seen.push(value.0));
                return Answer::Items(seen);
            }),
            Op::Truncate(sign, len, _) => {
                return Answer::Count(get_pool_by_sign(name(sign)).truncate(len));
            }
            Op::Remove(sign) => return Answer::Count(remove_by_sign(name(sign))),
        }
        Answer::Nothing
    }

    pub fn apply(&mut self, op: Op) -> Seen {
        WORLD.with_borrow_mut(|world| world.trap = op.trap());
        let answer = catch_unwind(AssertUnwindSafe(|| self.answer(op))).unwrap_or(Answer::Panicked);
        let counts = std::array::from_fn(|sign| laya_pool::stats(name(sign))).map(|stats| {
            let events = [
                stats.hits,
                stats.misses,
                stats.discarded,
                stats.dropped,
                stats.ignored,
                stats.mismatches,
            ];
            [
                &[stats.idle, stats.in_use, stats.peak_in_use][..],
                &events.map(|count| count as usize),
            ]
            .concat()
            .try_into()
            .unwrap()
        });
        WORLD.with_borrow_mut(|world| {
            world.trap = None;
            world.calls.sort();
            Seen {
                answer,
                calls: std::mem::take(&mut world.calls),
                counts,
                created: world.created,
                destroyed: world.destroyed,
            }
        })
    }
}

impl Drop for Real {
    fn drop(&mut self) {
        (0..SIGNS).for_each(|sign| _ = remove_by_sign(name(sign)));
    }
}
