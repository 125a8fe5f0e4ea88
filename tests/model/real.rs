//! The calls, made on the crate.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use laya_pool::spawn::Spawner;
use laya_pool::{
    Pooled, Recoverable, Recovered, Shared, SharedType, get_pool_by_sign, recover,
    recover_by_class, register_class, remove_by_sign, shared, upcast,
};

use crate::calls::*;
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
    hooks: Vec<(Callback, usize, usize)>,
    made: usize,
    gone: Vec<usize>,
}

thread_local!(static WORLD: RefCell<World> = RefCell::default());

struct Value<const IS_ELF: bool>(usize);

trait Numbered {
    fn number(&self) -> usize;
}

trait IsNode: Numbered {}
trait IsDrawn: Numbered {}
impl SharedType for dyn IsNode {}
impl SharedType for dyn IsDrawn {}
impl<const IS_ELF: bool> IsNode for Value<IS_ELF> {}
impl<const IS_ELF: bool> IsDrawn for Value<IS_ELF> {}

impl<const IS_ELF: bool> Numbered for Value<IS_ELF> {
    fn number(&self) -> usize {
        self.0
    }
}

impl<const IS_ELF: bool> Value<IS_ELF> {
    fn new() -> Self {
        Self(WORLD.with_borrow_mut(|world| (world.made += 1, world.made).1))
    }
}

impl<const IS_ELF: bool> Default for Value<IS_ELF> {
    fn default() -> Self {
        spring(Factory);
        Self::new()
    }
}

impl<const IS_ELF: bool> Drop for Value<IS_ELF> {
    fn drop(&mut self) {
        WORLD.with_borrow_mut(|world| world.gone.push(self.0));
    }
}

/// An item in use, by a handle of its own class.
struct Held {
    number: usize,
    class: Type,
    handle: Box<dyn Any>,
}

/// A handle of one of the types.
trait Face: Sized + Recoverable<Item = Self> + 'static {
    fn hold(self) -> Held;
    /// The item must be of this class, or a shared one if this is a trait.
    fn of(held: Held) -> Self;
}

impl<const IS_ELF: bool> Face for Pooled<Value<IS_ELF>> {
    fn hold(self) -> Held {
        Held {
            number: self.0,
            class: if IS_ELF { OwnedElf } else { OwnedOrc },
            handle: Box::new(self),
        }
    }

    fn of(held: Held) -> Self {
        *held.handle.downcast().unwrap()
    }
}

impl<const IS_ELF: bool> Face for Shared<Value<IS_ELF>> {
    fn hold(self) -> Held {
        let number = self.borrow().0;
        Held { number, class: if IS_ELF { Elf } else { Orc }, handle: Box::new(self) }
    }

    fn of(held: Held) -> Self {
        *held.handle.downcast().unwrap()
    }
}

macro_rules! trait_faces {
    ($($trait:ident)*) => {$(
        impl Face for Shared<dyn $trait> {
            fn hold(self) -> Held {
                match self.downcast::<Value<false>>() {
                    Ok(orc) => orc.hold(),
                    Err(elf) => elf.downcast::<Value<true>>().ok().unwrap().hold(),
                }
            }

            /// An elf is upcast through a weak handle, which must do as well.
            fn of(held: Held) -> Self {
                // The hooks that an upcast runs on idle items spring no trap.
                let trap = WORLD.with_borrow_mut(|world| world.trap.take());
                let item = if held.class == Orc {
                    upcast!(Shared::<Value<false>>::of(held) => dyn $trait)
                } else {
                    let elf = Shared::<Value<true>>::of(held);
                    upcast!(elf.downgrade() => dyn $trait).upgrade().unwrap()
                };
                WORLD.with_borrow_mut(|world| world.trap = trap);
                item
            }
        }
    )*};
}

trait_faces!(IsNode IsDrawn);

/// Makes an item by hand, of the class that the factory of `ty` would make.
fn by_hand(ty: Type) -> Held {
    match ty.class_of(WORLD.with_borrow(|world| world.made + 1)) {
        OwnedOrc => Pooled::new(Value::<false>::new()).hold(),
        OwnedElf => Pooled::new(Value::<true>::new()).hold(),
        Orc => Shared::new(Value::<false>::new()).hold(),
        _ => Shared::new(Value::<true>::new()).hold(),
    }
}

/// Runs a block with `V` as the type, `$make` as its factory, and the names of its kind in scope.
/// The second form has a block for each kind.
macro_rules! with {
    ($ty:expr, $make:ident, $body:block) => { with!($ty, $make, $body, $body) };
    ($ty:expr, $make:ident, $owned:block, $shared:block) => {
        match $ty {
            OwnedOrc => with!(@ as_owned, Value<false>, $make = V::default, $owned),
            OwnedElf => with!(@ as_owned, Value<true>, $make = V::default, $owned),
            Orc => with!(@ as_shared, Value<false>, $make = make_shared::<V, { Orc as u8 }>, $shared),
            Elf => with!(@ as_shared, Value<true>, $make = make_shared::<V, { Elf as u8 }>, $shared),
            Node => with!(@ as_shared, dyn IsNode, $make = make_shared::<V, { Node as u8 }>, $shared),
            Drawn => with!(@ as_shared, dyn IsDrawn, $make = make_shared::<V, { Drawn as u8 }>, $shared),
        }
    };
    (@ $kind:ident, $type:ty, $make:ident = $factory:expr, $body:block) => {{
        #[allow(unused_imports)]
        use support::$kind::*;
        type V = $type;
        #[allow(unused_variables)]
        let $make = $factory;
        $body
    }};
}

fn make_shared<V: ?Sized, const TYPE: u8>() -> Shared<V>
where
    Shared<V>: Face,
{
    spring(Factory);
    Face::of(by_hand([Orc, Elf, Node, Drawn][usize::from(TYPE - Orc as u8)]))
}

fn spring(callback: Callback) {
    match WORLD.with_borrow_mut(|world| world.trap.take_if(|trap| trap.0 == callback)) {
        None => {}
        Some((_, Panic)) => fail("trap"),
        Some((_, Push(Key { sign, ty }))) => {
            with!(ty, make, { _ = recover(name(sign), Item::<V>::of(by_hand(ty))) })
        }
        Some((_, RoundTrip(Key { sign, ty }))) => {
            with!(ty, make, { _ = recover(name(sign), get_item_by_create_fn(name(sign), make)) })
        }
        Some((_, Clear(sign))) => _ = laya_pool::clear_by_sign(name(sign)),
    }
}

type StaleRecover = Box<dyn Fn(&str) -> Recovered>;

#[derive(Default)]
pub struct Real {
    pools: BTreeMap<Key, Box<dyn Any>>,
    builds: usize,
    held: Vec<Held>,
    stale_leases: Vec<StaleRecover>,
    /// An item of each class that no call reaches. Without them, a removal would forget the upcasts.
    _bystanders: Option<(Shared<Value<false>>, Shared<Value<true>>)>,
}

impl Real {
    /// Only the run without a `suffix` may use the classes' sign.
    pub fn new(suffix: &str) -> Self {
        WORLD.set(World { suffix: suffix.into(), ..World::default() });
        if suffix.is_empty() {
            register_class::<Value<false>>(name(CLASS_SIGN));
            register_class::<Value<true>>(name(CLASS_SIGN));
        }
        let mut real = Self::default();
        real._bystanders = Some((Shared::new(Value(0)), Shared::new(Value(0))));
        real
    }

    fn hold(&mut self, items: impl IntoIterator<Item: Face>) -> Answer {
        let start = self.held.len();
        self.held.extend(items.into_iter().map(Face::hold));
        Answer::Numbers(self.held[start..].iter().map(|held| held.number).collect())
    }

    fn pick(&mut self, at: usize) -> Held {
        self.held.remove(at % self.held.len())
    }

    fn build(&mut self, key: Key, settings: Settings) {
        self.builds += 1;
        let build = self.builds;
        let pool: Box<dyn Any> = with!(key.ty, make, {
            let mut builder = Pool::builder(name(key.sign), make).grow_by(settings.grow_by);
            if let Some(size) = settings.max_size {
                builder = builder.max_size(size);
            }
            if let Some(size) = settings.initial_size {
                builder = builder.initial_size(size);
            }
            for (callback, _) in HOOKS.into_iter().zip(settings.hooks).filter(|hook| hook.1) {
                let hook = move |value: &mut V| {
                    WORLD.with_borrow_mut(|world| {
                        world.hooks.push((callback, value.number(), build))
                    });
                    spring(callback);
                };
                builder = match callback {
                    OnTake => builder.on_take(hook),
                    OnRecover => builder.on_recover(hook),
                    _ => builder.on_destroy(hook),
                };
            }
            if let Some(divisor) = settings.refuses {
                builder =
                    builder.keep_if(move |value| (spring(KeepIf), value.number() % divisor != 0).1);
            }
            Box::new(if settings.weighs { builder.weigh(V::number) } else { builder }.build())
        });
        self.pools.insert(key, pool);
    }

    fn pool<P: Clone + 'static>(&mut self, key: Key) -> P {
        if !self.pools.contains_key(&key) {
            self.build(key, Settings::default());
        }
        self.pools[&key].downcast_ref::<P>().unwrap().clone()
    }

    fn recover_owned<V: Send + 'static>(&mut self, way: Way, ty: Type, item: Pooled<V>) -> Answer {
        let mut pool = |sign| self.pool::<laya_pool::Pool<V>>(Key { sign, ty });
        Answer::Outcome(match way {
            UnderSign(sign) => recover(name(sign), item),
            ByPool(sign) => pool(sign).recover(item),
            Release => Pooled::release(item),
            ByClass => recover_by_class(item),
            Later(sign) | AfterRemoval(sign) => {
                let _guard = Pooled::guard(item);
                matches!(way, AfterRemoval(_)).then(|| remove_by_sign(name(sign)));
                return Answer::Nothing;
            }
            LaterByPool(sign) => {
                let outcome = pool(sign).recover(Pooled::guard(item));
                return Answer::Count((outcome == Recovered::Foreign).into());
            }
            RecoverIf => return Answer::Count(laya_pool::recover_if(&mut vec![item], |_| true)),
        })
    }

    /// `handle` is one of any kind to `item`.
    fn recover_shared<V: ?Sized + SharedType>(
        &mut self,
        way: Way,
        ty: Type,
        item: &Shared<V>,
        handle: impl Recoverable<Item = Shared<V>>,
    ) -> Answer {
        let mut pool = |sign| self.pool::<shared::Pool<V>>(Key { sign, ty });
        Answer::Outcome(match way {
            UnderSign(sign) => recover(name(sign), handle),
            ByPool(sign) => pool(sign).recover(handle),
            Release => item.release(),
            ByClass => recover_by_class(handle),
            Later(sign) | AfterRemoval(sign) => {
                assert!(shared::recover_after(name(sign), handle, Duration::ZERO));
                assert_eq!(laya_pool::stats(name(sign)).scheduled, 1);
                matches!(way, AfterRemoval(_)).then(|| remove_by_sign(name(sign)));
                shared::tick(Duration::ZERO);
                return Answer::Nothing;
            }
            LaterByPool(sign) => {
                let is_set = pool(sign).recover_after(handle, Duration::ZERO);
                shared::tick(Duration::ZERO);
                return Answer::Count((!is_set).into());
            }
            RecoverIf => {
                return Answer::Count(shared::recover_if(&mut vec![item.clone()], |_| true));
            }
        })
    }

    fn recover_held(&mut self, way: Way, handle: Handle, held: Held) -> Answer {
        let ty = match handle {
            As(ty) | WeakAs(ty) if held.class.is_shared() => ty,
            _ => held.class,
        };
        with!(ty, make, { self.recover_owned(way, ty, Item::<V>::of(held)) }, {
            let item = Item::<V>::of(held);
            let lease = item.lease();
            let answer = match handle {
                Own | As(_) => self.recover_shared(way, ty, &item, &item),
                Leased => self.recover_shared(way, ty, &item, &lease),
                WeakAs(_) => self.recover_shared(way, ty, &item, &item.downgrade()),
            };
            if item.in_pool() {
                self.stale_leases.push(Box::new(move |sign| recover(sign, &lease)));
            } else {
                self.hold([item]);
            }
            answer
        })
    }

    fn recover_borrowed(&mut self, held: Held) -> Answer {
        with!(
            held.class,
            make,
            { (Pooled::release(Item::<V>::of(held)), Answer::Numbers(Vec::new())).1 },
            {
                let item = Item::<V>::of(held);
                let (sign, _reading) = (item.pool_sign().sign().map(String::from), item.borrow());
                item.release();
                self.hold(sign.and_then(get_item::<V>))
            }
        )
    }

    fn look(&self) -> Answer {
        let (report, mut visited) = (laya_pool::report(), BTreeMap::new());
        laya_pool::for_each_sign(|sign, stats| _ = visited.insert(sign.to_owned(), stats));
        let bytes = |sign| {
            let row = report.signs.iter().find(|row| row.sign == name(sign));
            assert_eq!(row.map(|row| &row.stats), visited.get(&name(sign)));
            assert!(row.is_none_or(|row| row.stats == laya_pool::stats(name(sign))));
            row.map_or(usize::MAX, |row| row.idle_bytes)
        };
        Answer::Numbers((0..SIGNS).map(bytes).collect())
    }

    fn answer(&mut self, op: Op) -> Answer {
        let view = |sign| get_pool_by_sign(name(sign));
        match op {
            GetItem(Key { sign, ty }, _) => {
                return with!(ty, make, { self.hold(get_item::<V>(name(sign))) });
            }
            GetOrCreate(Key { sign, ty }, _) => {
                return with!(ty, make, {
                    self.hold([get_item_by_create_fn::<V>(name(sign), make)])
                });
            }
            CreateByClass(OwnedOrc) => {
                return self.hold([laya_pool::create_by_class::<Value<false>>()]);
            }
            CreateByClass(OwnedElf) => {
                return self.hold([laya_pool::create_by_class::<Value<true>>()]);
            }
            CreateByClass(Orc) => return self.hold([shared::create_by_class::<Value<false>>()]),
            CreateByClass(_) => return self.hold([shared::create_by_class::<Value<true>>()]),
            PoolGet(key, count) => with!(key.ty, make, {
                let (pool, mut items) = (self.pool::<Pool<V>>(key), Vec::new());
                if count == 1 {
                    items.push(pool.get())
                } else {
                    pool.get_many(count, &mut items)
                }
                return self.hold(items);
            }),
            GetIdle(key) => with!(key.ty, make, {
                let item = self.pool::<Pool<V>>(key).get_idle();
                return self.hold(item);
            }),
            Guarded(Key { sign, ty }) => {
                with!(ty, make, { drop(Pooled::guard(get_item_by_create_fn(name(sign), make))) }, {
                    unreachable!("only owned items have guards")
                })
            }
            Spawn(key, count) => with!(key.ty, make, {
                let mut spawner = Spawner::new(self.pool::<Pool<V>>(key)).max_live(2);
                let newest = spawner.spawn_many(count)[count - 1];
                spawner.despawn_after(newest, Duration::ZERO);
                spawner.set_max_live(1);
                assert_eq!(laya_pool::stats(name(key.sign)).scheduled, spawner.len());
                spawner.tick(Duration::ZERO);
            }),
            Private(key) => with!(key.ty, make, {
                let note = |value: &mut V| {
                    WORLD.with_borrow_mut(|it| it.hooks.push((OnDestroy, value.number(), 0)))
                };
                let pool = Pool::builder(name(key.sign), make).private().on_destroy(note).build();
                pool.recover(pool.get());
            }),
            New(class) => self.held.push(by_hand(class)),
            Upcast(..) | UpcastIdle(..) | Recover(..) | RecoverBorrowed(_) | CancelledTimer(_)
            | Discard(_) | DropItem(_)
                if self.held.is_empty() => {}
            Upcast(ty, at) => {
                let held = self.pick(at);
                let ty = if held.class.is_shared() { ty } else { held.class };
                with!(ty, make, { self.hold([Item::<V>::of(held)]) });
            }
            UpcastIdle(ty, at) => {
                let held = self.pick(at);
                with!(held.class, make, { _ = Pooled::release(Item::<V>::of(held)) }, {
                    let item = Item::<V>::of(held);
                    item.release();
                    match ty {
                        Node => drop(Shared::<dyn IsNode>::of(item.hold())),
                        _ => drop(Shared::<dyn IsDrawn>::of(item.hold())),
                    }
                })
            }
            Recover(way, handle, _, at) => {
                let held = self.pick(at);
                return self.recover_held(way, handle, held);
            }
            RecoverBorrowed(at) => {
                let held = self.pick(at);
                return self.recover_borrowed(held);
            }
            RecoverMany(key) => with!(key.ty, make, {
                let suits = |held: &Held| {
                    held.class == key.ty || key.ty.is_trait() && held.class.is_shared()
                };
                let batch: Vec<_>;
                (batch, self.held) = self.held.drain(..).partition(suits);
                let mut batch: Vec<_> = batch.into_iter().map(Item::<V>::of).collect();
                let kept = self.pool::<Pool<V>>(key).recover_many(&mut batch);
                self.hold(batch);
                return Answer::Count(kept);
            }),
            RecoverStaleLease(..) if self.stale_leases.is_empty() => {}
            RecoverStaleLease(sign, at) => {
                return Answer::Outcome(self.stale_leases[at % self.stale_leases.len()](&name(
                    sign,
                )));
            }
            CancelledTimer(at) => {
                let held = self.pick(at);
                with!(held.class, make, { self.hold([Item::<V>::of(held)]) }, {
                    let item = Item::<V>::of(held);
                    if let Some(sign) = item.pool_sign().sign() {
                        assert!(shared::recover_after(sign, &item, Duration::ZERO));
                        assert!(shared::cancel_recover(&item));
                    }
                    shared::tick(Duration::ZERO);
                    self.hold([item])
                });
            }
            Discard(at) => {
                let held = self.pick(at);
                with!(
                    held.class,
                    make,
                    {
                        let guard = Pooled::guard(Item::<V>::of(held));
                        support::panic_of(move || {
                            Some(guard).inspect(|_| fail("with a guard in hand"))
                        });
                    },
                    {
                        Item::<V>::of(held).discard();
                    }
                )
            }
            DropItem(at) => drop(self.pick(at)),
            Prewarm(Key { sign, ty }, goal, _) => {
                return Answer::Count(with!(ty, make, { prewarm::<V>(name(sign), goal, make) }));
            }
            Plan(Key { sign, ty }, goal, keeps) => {
                let plan = laya_pool::Prewarm::new();
                let plan = with!(ty, make, { plan.owned(name(sign), goal, make) }, {
                    plan.shared(name(sign), goal, make)
                });
                return Answer::Count(
                    if keeps { plan.keep_through_trims() } else { plan }.run().done,
                );
            }
            PlanPool(key, goal) => with!(key.ty, make, {
                let mut plan = laya_pool::Prewarm::new().pool(&self.pool::<Pool<V>>(key), goal);
                return Answer::Count(plan.run().done);
            }),
            Build(key, settings) => self.build(key, settings),
            SetMaxSize(key, size) => {
                with!(key.ty, make, { self.pool::<Pool<V>>(key).set_max_size(size) })
            }
            ClearPool(key) => {
                return Answer::Count(with!(key.ty, make, { self.pool::<Pool<V>>(key).clear() }));
            }
            ClearSign(sign, _) => return Answer::Count(view(sign).clear()),
            Truncate(sign, len) => return Answer::Count(view(sign).truncate(len)),
            TrimUnused(sign) => return Answer::Count(view(sign).trim_unused()),
            TrimToBytes(budget) => return Answer::Count(laya_pool::trim_to_bytes(budget)),
            Retain(Key { sign, ty }) => {
                return Answer::Count(with!(ty, make, {
                    view(sign).retain(|value: &V| value.number() % 2 == 1)
                }));
            }
            ForEach(Key { sign, ty }) => with!(ty, make, {
                let mut seen = Vec::new();
                view(sign).for_each::<V>(|value| seen.push(value.number()));
                return Answer::Numbers(seen);
            }),
            Look => return self.look(),
            ResetStats(sign) => view(sign).reset_stats(),
            Remove(sign) => return Answer::Count(remove_by_sign(name(sign))),
        }
        Answer::Nothing
    }

    pub fn apply(&mut self, op: Op) -> Seen {
        WORLD.with_borrow_mut(|world| world.trap = op.trap());
        let answer = match catch_unwind(AssertUnwindSafe(|| self.answer(op))) {
            Err(panic) if panic.downcast_ref() != Some(&"trap") => std::panic::resume_unwind(panic),
            answer => answer.unwrap_or(Answer::Panicked),
        };
        let counts = std::array::from_fn(|sign| {
            let (stats, view) = (laya_pool::stats(name(sign)), get_pool_by_sign(name(sign)));
            assert_eq!(stats.scheduled, 0, "no timer outlasts the call that set it");
            Counts {
                idle: stats.idle,
                idle_as: [view.len_of::<Value<false>>(), view.len_of::<dyn IsNode>()],
                in_use: stats.in_use,
                peak: stats.peak_in_use,
                hits: stats.hits,
                misses: stats.misses,
                created: stats.created,
                discarded: stats.discarded,
                dropped: stats.dropped,
                ignored: stats.ignored,
            }
        });
        WORLD.with_borrow_mut(|world| {
            world.trap = None;
            let (hooks, gone) = (std::mem::take(&mut world.hooks), std::mem::take(&mut world.gone));
            Seen { answer, hooks, made: world.made, gone, counts }.sorted()
        })
    }
}

impl Drop for Real {
    fn drop(&mut self) {
        (0..SIGNS).for_each(|sign| _ = remove_by_sign(name(sign)));
    }
}
