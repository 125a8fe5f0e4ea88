//! Taking one item.

use std::convert::Infallible;

use super::draw::draw;
use super::{Address, Config, KnownSign, Locate, Target};
use crate::item::{Handle, Item};
use crate::kind::{Global, Kind, Local, Subject, hooks};
use crate::panics::Panics;
use crate::registry::{ItemType, Route, Stamp, Store};
use crate::settings::Step;

type Hooks<H> = <<H as Item>::Kind as Store>::Hooks;

/// The type of the placing closure that most takes do not have.
type NoPlace<H> = fn(&mut <H as Handle>::Value);

/// Serves a take from the thread's own shard, unless hooks must be fetched or an item asked about.
#[inline(always)]
fn take_near<H: Handle>(
    address: impl Locate<H::Kind>,
    will_edit: bool,
    finish: impl FnOnce(H, Option<&Hooks<H>>) -> H,
) -> Option<H> {
    if let Some((config, hooks)) = address.address().own_hooks(Step::Take) {
        return Some(finish(take_hooked(config, hooks)?, Some(hooks)));
    }
    let item = address.address().shortcut(
        ItemType::of::<H::Value>(),
        #[inline(always)]
        |route| pop(route?, will_edit, false),
    )?;
    Some(finish(item, None))
}

#[inline(always)]
fn take_near_unplaced<H: Handle>(address: impl Locate<H::Kind>) -> Option<H> {
    take_near(address, false, |item, hooks| hand_out(item, hooks, None::<NoPlace<H>>))
}

/// Takes an item for a typed pool that has a take hook, if the lane's settings are still its own.
#[inline(never)]
fn take_hooked<H: Handle>(config: &Config<H::Kind>, hooks: &Hooks<H>) -> Option<H> {
    if hooks.get(Step::Keep).is_some() {
        return None;
    }
    Address::Pool(config).shortcut(ItemType::of::<H::Value>(), |route| {
        pop(route.filter(|route| route.has_settings(config.serial))?, true, true)
    })
}

/// Takes the top item of the thread's shard, if it is ready and no hook is due that the caller lacks.
#[inline(always)]
fn pop<H: Handle>(route: &Route<H::Kind>, will_edit: bool, has_hooks: bool) -> Option<H> {
    let mut shard = route.try_shard()?;
    if !has_hooks && shard.hooks_for(Step::Take).is_some() {
        return None;
    }
    let mut item = if H::Kind::IS_SHARED {
        shard.pop(
            #[inline(always)]
            |idle| {
                let mut item = H::from_idle(idle);
                if item.view().is_ready(will_edit) { Ok(item) } else { Err(item.into_idle()) }
            },
        )?
    } else {
        // Always ready, so the downcast can wait until the lock is free.
        let idle = shard.pop(Ok)?;
        drop(shard);
        H::from_idle(idle)
    };
    item.begin(route.stamp);
    Some(item)
}

/// Takes an idle item, if there is one.
#[inline(always)]
pub fn take<H: Handle>(sign: &str) -> Option<H> {
    #[cold]
    #[inline(never)]
    fn slowly<H: Handle>(sign: &str) -> Option<H> {
        let mut target = Target::new(KnownSign(sign), ItemType::of::<H::Value>())?;
        let (item, hooks) = reuse(&mut target, false)?;
        Some(hand_out(item, hooks.as_ref(), None::<NoPlace<H>>))
    }
    match take_near_unplaced(sign) {
        None => slowly(sign),
        item => item,
    }
}

#[inline(always)]
pub fn try_take_or_make<H: Handle, E>(
    address: impl Locate<H::Kind>,
    make: impl FnOnce() -> Result<H, E>,
) -> Result<H, E> {
    match take_near_unplaced(address) {
        Some(item) => Ok(item),
        None => take_slowly(address, make, None::<NoPlace<H>>),
    }
}

#[inline(always)]
pub fn take_or_make<H: Handle>(address: impl Locate<H::Kind>, make: impl FnOnce() -> H) -> H {
    let Ok(item) = try_take_or_make(address, || Ok::<H, Infallible>(make()));
    item
}

/// As `take_or_make`, with `place` run before the take hook.
#[inline(always)]
pub fn take_with<H: Handle>(
    address: impl Locate<H::Kind>,
    make: impl FnOnce() -> H,
    place: impl FnOnce(&mut H::Value),
) -> H {
    let mut place = Some(place);
    if let Some(item) = take_near(address, true, |item, hooks| hand_out(item, hooks, place.take()))
    {
        return item;
    }
    let Ok(item) = take_slowly(address, || Ok::<H, Infallible>(make()), place);
    item
}

#[cold]
#[inline(never)]
fn take_slowly<H: Handle, E>(
    address: impl Locate<H::Kind>,
    make: impl FnOnce() -> Result<H, E>,
    place: Option<impl FnOnce(&mut H::Value)>,
) -> Result<H, E> {
    let mut target = Target::new(address, ItemType::of::<H::Value>());
    if let Some(target) = &mut target {
        if let Some((item, hooks)) = reuse(target, place.is_some()) {
            return Ok(hand_out(item, hooks.as_ref(), place));
        }
    }
    let (item, hooks) = admit(address.address(), target, make()?);
    Ok(hand_out(item, hooks.as_ref(), place))
}

#[inline(always)]
fn hand_out<H: Handle>(
    mut item: H,
    hooks: Option<&Hooks<H>>,
    place: Option<impl FnOnce(&mut H::Value)>,
) -> H {
    if let Some(place) = place {
        item.edit(place);
    }
    if let Some(hooks) = hooks {
        hooks::run::<H::Kind>(&mut item.view(), hooks, Step::Take);
    }
    item
}

/// Counts a factory's item as in use.
#[inline(never)]
fn admit<H: Handle>(
    address: Address<'_, H::Kind>,
    target: Option<Target<H::Kind, impl Locate<H::Kind>>>,
    mut item: H,
) -> (H, Option<Hooks<H>>) {
    item.reclaim();
    let admitted = target.and_then(|mut target| {
        target.lock(|lane, stamp| {
            lane.admit();
            item.enrol(stamp);
            lane.home().hooks_for(Step::Take).cloned()
        })
    });
    let hooks = admitted.unwrap_or_else(|| match address {
        // The thread is exiting, but its pool's items should still be made ready.
        Address::Pool(config) => config.settings.hooks.clone(),
        _ => None,
    });
    (item, hooks)
}

/// Finds an idle item that `keep_if` still accepts, or counts a miss.
#[inline(always)]
fn reuse<H: Handle>(
    target: &mut Target<H::Kind, impl Locate<H::Kind>>,
    will_edit: bool,
) -> Option<(H, Option<Hooks<H>>)> {
    loop {
        let mut top = None;
        let draw = draw(target, 1, will_edit, |idle| top = Some(idle))?;
        let Some(idle) = top else {
            count_miss(&target.route);
            return None;
        };
        let mut item = H::from_idle(idle);
        let accepted = Panics::defer(|panics| {
            if draw.screen(&mut item, panics) {
                return Some(item);
            }
            draw.refuse(&target.route, item.into_idle(), panics);
            None
        });
        if let Some(item) = accepted {
            return Some((item, draw.hooks));
        }
    }
}

#[inline(never)]
fn count_miss<K: Kind>(route: &Route<K>) {
    fn any_idle<K: Store>(sign: &str, except: Stamp) -> bool {
        let waits = |route: Route<K>| {
            route.stamp != except && route.lock().is_some_and(|lane| lane.idle() > 0)
        };
        K::read(|table| table.lanes(sign).any(|(_, route)| waits(route))) == Some(true)
    }
    let Some(sign) = route.stamp.sign::<K>() else { return };
    let (owned, shared) =
        if K::IS_SHARED { (Stamp::NONE, route.stamp) } else { (route.stamp, Stamp::NONE) };
    let others_wait = any_idle::<Global>(&sign, owned) || any_idle::<Local>(&sign, shared);
    route.note(|book| book.miss(others_wait));
}
