//! The ways to name a lane, and how each finds it.

use super::Config;
use crate::kind::{Global, Kind, Local, hooks};
use crate::panics::Panics;
use crate::registry::{ItemType, Key, Locked, Probe, Route, Stamp, Store, Table, class_names};
use crate::settings::Step;

#[derive(Clone, Copy)]
pub enum Address<'a, K: Kind> {
    Sign(&'a str),
    /// A sign that must not be registered by being asked for.
    KnownSign(&'a str),
    /// The class's own sign.
    Class,
    /// The sign that an item came from.
    Origin(Stamp),
    OriginOrClass(Stamp),
    /// A typed pool's sign, with its settings installed.
    Pool(&'a Config<K>),
}

/// An address. The inlined paths use one type for each variant, since those fit in registers.
pub trait Locate<K: Kind>: Copy {
    fn address(&self) -> Address<'_, K>;
}

#[derive(Clone, Copy)]
pub struct KnownSign<'a>(pub &'a str);

#[derive(Clone, Copy)]
pub struct ByClass;

#[derive(Clone, Copy)]
pub struct OriginOrClass(pub Stamp);

macro_rules! locate {
    ($($type:ty, |$this:pat_param| $address:expr;)*) => {$(
        impl<K: Kind> Locate<K> for $type {
            #[inline(always)]
            fn address(&self) -> Address<'_, K> {
                let $this = *self;
                $address
            }
        }
    )*};
}

locate! {
    &str, |sign| Address::Sign(sign);
    KnownSign<'_>, |KnownSign(sign)| Address::KnownSign(sign);
    ByClass, |_| Address::Class;
    Stamp, |stamp| Address::Origin(stamp);
    OriginOrClass, |OriginOrClass(stamp)| Address::OriginOrClass(stamp);
    &Config<K>, |config| Address::Pool(config);
    Address<'_, K>, |address| address;
}

impl<'a, K: Kind> Address<'a, K> {
    /// A typed pool's own hooks, if `step` has any. While they are the lane's too, they can run
    /// without being fetched, which takes a lock and a reference count.
    #[inline(always)]
    pub fn own_hooks(self, step: Step) -> Option<(&'a Config<K>, &'a K::Hooks)> {
        let Self::Pool(config) = self else { return None };
        Some((config, config.settings.hooks.as_ref().filter(|hooks| hooks.affects(step))?))
    }

    #[inline(always)]
    fn probe(self, item_type: ItemType) -> Option<Probe> {
        match self {
            Self::Sign(sign) | Self::KnownSign(sign) => Key::sign(sign, item_type),
            Self::Class => Some(Key::class(class_names::epoch(), item_type)),
            Self::Origin(stamp) | Self::OriginOrClass(stamp) => Some(Key::origin(stamp, item_type)),
            Self::Pool(config) => Some(Key::handle(config.serial, item_type)),
        }
    }

    /// Gives `job` the route from the first place to look. It may be stale, and `job` must run no
    /// user code.
    #[inline(always)]
    pub fn shortcut<R>(self, item_type: ItemType, job: impl FnOnce(Option<&Route<K>>) -> R) -> R {
        match self.probe(item_type) {
            Some(probe) => probe.at_home(job),
            None => job(None),
        }
    }

    /// Asks the table, and caches its answer.
    #[cold]
    #[inline(never)]
    fn resolve(self, item_type: ItemType) -> Option<Route<K>> {
        // First, so that a class renamed meanwhile is cached under the outdated key.
        let probe = self.probe(item_type);
        let route = match self {
            Self::Sign(sign) => open(sign, item_type),
            Self::KnownSign(sign) => open_known(sign, item_type),
            Self::Class => class_names::with_sign(item_type, |sign| open(sign, item_type)),
            Self::Origin(stamp) => open_origin(stamp, item_type),
            Self::OriginOrClass(stamp) => match open_origin(stamp, item_type) {
                None => return Self::Class.resolve(item_type),
                route => route,
            },
            Self::Pool(config) => install(config, item_type),
        }?
        .seated();
        if let Some(probe) = probe {
            K::cache(|cache| {
                cache.insert(&probe, route.clone());
                Some(())
            });
        }
        Some(route)
    }
}

fn find<K: Kind>(sign: &str, item_type: ItemType) -> Option<Route<K>> {
    K::read(|table| table.find(sign, item_type))?
}

fn open<K: Kind>(sign: &str, item_type: ItemType) -> Option<Route<K>> {
    find(sign, item_type).or_else(|| K::write(|table| table.open(sign, item_type)))
}

/// A sign that is known for another type gets a lane for this one, to count the miss in.
fn open_known<K: Kind>(sign: &str, item_type: ItemType) -> Option<Route<K>> {
    fn knows<K: Store>(sign: &str) -> bool {
        K::read(|table| table.name(sign).is_some()) == Some(true)
    }
    find(sign, item_type).or_else(|| {
        (knows::<Global>(sign) || knows::<Local>(sign)).then(|| open(sign, item_type))?
    })
}

/// Goes by the sign and not the stamp's own lane, since coercion can change an item's type.
fn open_origin<K: Kind>(stamp: Stamp, item_type: ItemType) -> Option<Route<K>> {
    let reopen = |table: &mut Table<K>| {
        let sign = table.sign_of(stamp)?.clone();
        Some(table.open(&sign, item_type))
    };
    let found = K::read(|table| Some(table.find(table.sign_of(stamp)?, item_type)))??;
    found.or_else(|| K::write(reopen)?)
}

fn install<K: Kind>(config: &Config<K>, item_type: ItemType) -> Option<Route<K>> {
    loop {
        let route = open::<K>(&config.sign, item_type)?;
        let Some(replaced) =
            route.lock().map(|mut lane| lane.configure(config.serial, &config.settings))
        else {
            continue;
        };
        Panics::defer(|panics| {
            for evicted in replaced.into_iter().flatten() {
                hooks::destroy_all(evicted, panics);
            }
        });
        return Some(route);
    }
}

#[inline(never)]
fn look_further<K: Kind>(address: impl Locate<K>, item_type: ItemType) -> Option<Route<K>> {
    let address = address.address();
    let promoted =
        address.probe(item_type).and_then(|probe| K::cache(|cache| cache.promote(&probe)));
    promoted.or_else(|| address.resolve(item_type))
}

/// An address with the route that it last led to, looked up again whenever the sign was removed.
pub struct Target<K: Kind, A> {
    address: A,
    item_type: ItemType,
    pub route: Route<K>,
}

impl<K: Kind, A: Locate<K>> Target<K, A> {
    /// `None` if the address leads nowhere: to a removed origin, an unknown sign that must stay
    /// so, or the registry of a thread that is exiting.
    #[inline(always)]
    pub fn new(address: A, item_type: ItemType) -> Option<Self> {
        Self::at_hand(address, item_type)
            .or_else(|| Some(Self { address, item_type, route: look_further(address, item_type)? }))
    }

    /// `None` too if finding the lane would take more than one look.
    #[inline(always)]
    pub fn at_hand(address: A, item_type: ItemType) -> Option<Self> {
        let route = address.address().shortcut(item_type, |route| route.cloned())?;
        Some(Self { address, item_type, route })
    }

    /// Runs `job` with the whole lane locked. It must run no user code.
    #[inline(never)]
    pub fn lock<R>(&mut self, job: impl FnOnce(&mut Locked<'_, K>, Stamp) -> R) -> Option<R> {
        loop {
            if let Some(mut lane) = self.route.lock() {
                return Some(job(&mut lane, self.route.stamp));
            }
            self.route = self.address.address().resolve(self.item_type)?;
        }
    }

    /// The lane's hooks, if `step` has any to run. `route` is current afterwards.
    #[inline(always)]
    pub fn hooks_for(&mut self, step: Step) -> Option<Option<K::Hooks>> {
        if let Some(shard) = self.route.shard() {
            return Some(shard.hooks_for(step).cloned());
        }
        self.lock(|lane, _| lane.home().hooks_for(step).cloned())
    }
}
