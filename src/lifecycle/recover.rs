//! Recovering one item.

use super::{Address, Config, Locate, Target};
use crate::item::{IntoItem, Item};
use crate::kind::{Kind, Subject, hooks};
use crate::panics::Panics;
use crate::registry::{Credit, ItemType, Locked, Route, Stamp, Store, Ticket};
use crate::settings::Step;
use crate::stats::Recovered;

/// Recovers anything that `recover` accepts, at the address that suits the item's stamp.
#[inline(always)]
pub fn recover<R: IntoItem, A: Locate<<R::Item as Item>::Kind>>(
    handle: R,
    address: impl FnOnce(Stamp) -> A,
) -> Recovered {
    match handle.into_item() {
        Ok(item) => recover_item(address(item.stamp()), item),
        Err(item_type) => ignore(address(Stamp::NONE).address(), item_type),
    }
}

/// Recovers an item under its own sign.
#[inline(always)]
pub fn release<I: Item>(item: I) -> Recovered {
    recover_item(item.stamp(), item)
}

#[inline(always)]
fn recover_item<I: Item>(address: impl Locate<I::Kind>, item: I) -> Recovered {
    if let Some((config, hooks)) = address.address().own_hooks(Step::Recover) {
        return recover_hooked(config, hooks, item);
    }
    let refused = address.address().shortcut(
        item.item_type(),
        #[inline(always)]
        |route| push(route, item),
    );
    match refused {
        Ok(()) => Recovered::Kept,
        Err(item) => recover_slowly(address, item),
    }
}

/// Pushes an item onto the thread's shard, or returns it if there is more to do.
#[inline(always)]
fn push<I: Item>(route: Option<&Route<I::Kind>>, mut item: I) -> Result<(), I> {
    let Some(route) = route else { return Err(item) };
    if route.stamp == item.stamp() && item.is_live() {
        if let Some(mut shard) = route.try_shard() {
            if shard.room() > 0 && shard.hooks_for(Step::Recover).is_none() {
                item.end().redeem();
                shard.push(item.into_idle());
                return Ok(());
            }
        }
    }
    Err(item)
}

/// Recovers for a typed pool with its own hooks, if the lane's settings are still its own.
#[inline(never)]
fn recover_hooked<I: Item>(
    config: &Config<I::Kind>,
    hooks: &<I::Kind as Store>::Hooks,
    mut item: I,
) -> Recovered {
    match Target::at_hand(config, item.item_type()) {
        Some(target)
            if target.route.stamp == item.stamp()
                && target.route.has_settings(config.serial)
                && item.is_live() =>
        {
            let ticket = item.end();
            vet_and_file(target, Some(hooks), item.into_idle(), ticket)
        }
        _ => recover_slowly(config, item),
    }
}

#[cold]
#[inline(never)]
fn recover_slowly<I: Item>(address: impl Locate<I::Kind>, mut item: I) -> Recovered {
    let item_type = item.item_type();
    if !item.is_live() {
        return ignore(address.address(), item_type);
    }
    let target = Target::new(address, item_type);
    if let Address::Pool(config) = address.address() {
        let is_own = target.as_ref().is_some_and(|target| target.route.stamp == item.stamp());
        if !is_own && is_foreign(config, &item) {
            // Like any other use of the handle, this reinstalls its settings after a removal.
            target.and_then(|mut target| target.lock(|_, _| ()));
            if !I::Kind::IS_SHARED {
                recover_slowly(item.stamp(), item);
            }
            return Recovered::Foreign;
        }
    }
    let ticket = item.end();
    recover_erased(target, item.into_idle(), ticket)
}

/// Counts a recover that does nothing. It registers no sign.
#[cold]
#[inline(never)]
pub(super) fn ignore<K: Kind>(address: Address<'_, K>, item_type: ItemType) -> Recovered {
    let address = match address {
        Address::Sign(sign) => Address::KnownSign(sign),
        Address::OriginOrClass(stamp) => Address::Origin(stamp),
        Address::Pool(config) => {
            log::warn!(
                "pool {:?} ignored a {} that was already recovered",
                config.sign,
                item_type.name()
            );
            address
        }
        _ => address,
    };
    if let Some(mut target) = Target::new(address, item_type) {
        target.lock(|lane, _| lane.ignore());
    }
    Recovered::Ignored
}

/// Whether a typed pool must turn the item away. It then warns.
#[inline(never)]
pub(super) fn is_foreign<I: Item>(config: &Config<I::Kind>, item: &I) -> bool {
    let Some(sign) = item.stamp().sign::<I::Kind>().filter(|sign| **sign != *config.sign) else {
        return false;
    };
    log::warn!(
        "pool {:?} refused a {} that belongs to {sign:?}",
        config.sign,
        item.item_type().name()
    );
    true
}

/// Runs the hooks on an item that has ended, and files it.
#[inline(always)]
pub fn recover_erased<K: Kind>(
    target: Option<Target<K, impl Locate<K>>>,
    idle: K::Idle,
    ticket: Ticket<K>,
) -> Recovered {
    let Some(mut target) = target else { return Recovered::Discarded };
    let Some(hooks) = target.hooks_for(Step::Recover) else { return Recovered::Discarded };
    vet_and_file(target, hooks.as_ref(), idle, ticket)
}

#[inline(always)]
fn vet_and_file<K: Kind>(
    target: Target<K, impl Locate<K>>,
    hooks: Option<&K::Hooks>,
    mut idle: K::Idle,
    ticket: Ticket<K>,
) -> Recovered {
    Panics::defer(
        #[inline(always)]
        |panics| {
            let mut accepted = true;
            if let Some(hooks) = hooks {
                let mut item = K::view(&mut idle);
                let life = item.life();
                accepted = hooks::vet::<K>(&mut item, hooks, panics);
                if item.life() != life {
                    // A factory that a hook called has returned the item, so it is in use again.
                    ticket.leave();
                    return Recovered::Ignored;
                }
            }
            if accepted && ticket.stamp() == target.route.stamp {
                if let Some(mut shard) = target.route.shard_with(1, Credit::Room) {
                    shard.push(idle);
                    ticket.redeem();
                    return Recovered::Kept;
                }
            }
            file_slowly(target, idle, ticket, accepted, hooks, panics)
        },
    )
}

#[inline(never)]
fn file_slowly<K: Kind>(
    mut target: Target<K, impl Locate<K>>,
    idle: K::Idle,
    ticket: Ticket<K>,
    accepted: bool,
    hooks: Option<&K::Hooks>,
    panics: &mut Panics,
) -> Recovered {
    // Out here, so that they outlive a `lock` that finds no lane.
    let mut idle = Some(idle);
    let mut owed = hooks.cloned();
    let stamp = target.lock(|lane, stamp| {
        idle = idle.take().and_then(|idle| file(lane, stamp, idle, ticket.stamp(), accepted).err());
        if idle.is_some() && owed.is_none() {
            owed = lane.hooks();
        }
        stamp
    });
    if stamp == Some(ticket.stamp()) {
        ticket.redeem();
    } else {
        ticket.leave();
    }
    let Some(idle) = idle else { return Recovered::Kept };
    hooks::destroy::<K>(idle, owed.as_ref(), panics);
    Recovered::Discarded
}

/// Puts an item from `origin` in the lane of `stamp`, or returns it to be destroyed.
fn file<K: Kind>(
    lane: &mut Locked<'_, K>,
    stamp: Stamp,
    mut idle: K::Idle,
    origin: Stamp,
    accepted: bool,
) -> Result<(), K::Idle> {
    if origin != stamp {
        lane.adopt(origin);
        K::view(&mut idle).file(stamp);
    }
    if accepted {
        return lane.put(idle);
    }
    lane.refuse();
    Err(idle)
}
