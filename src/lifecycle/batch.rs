//! Taking and recovering many items with a fixed number of locks, and no buffer but the caller's.

use super::draw::draw;
use super::recover::{ignore, is_foreign};
use super::{Address, Config, Target, release, take_or_make};
use crate::extract::Extract;
use crate::item::Handle;
use crate::kind::{Kind, Subject, hooks};
use crate::panics::Panics;
use crate::registry::{Book, ItemType, Route};
use crate::settings::Step;

/// Appends `count` items to `out`. After a panic, `out` has those that were made ready.
pub fn take_many<H: Handle>(
    config: &Config<H::Kind>,
    make: &dyn Fn() -> H,
    count: usize,
    out: &mut Vec<H>,
) {
    if count == 0 {
        return;
    }
    out.reserve(count);
    let start = out.len();
    if let Some(mut target) = Target::new(config, ItemType::of::<H::Value>()) {
        if let Some(draw) = draw(&mut target, count, false, |idle| out.push(H::from_idle(idle))) {
            Panics::defer(|panics| {
                let screened = keep_first(out, start, |item| draw.screen(item, panics));
                for item in out.drain(screened..) {
                    draw.refuse(&target.route, item.into_idle(), panics);
                }
                let Some(hooks) = &draw.hooks else { return };
                let ready = keep_first(out, start, |item| {
                    panics
                        .catch(|| hooks::run::<H::Kind>(&mut item.view(), hooks, Step::Take))
                        .is_some()
                });
                out.drain(ready..).for_each(|item| panics.drop(item));
            });
        }
    }
    while out.len() - start < count {
        out.push(take_or_make(config, make));
    }
}

/// Moves the items from `start` on that `keep` accepts before the others, and returns their end.
fn keep_first<H>(items: &mut [H], start: usize, mut keep: impl FnMut(&mut H) -> bool) -> usize {
    let mut end = start;
    for at in start..items.len() {
        if keep(&mut items[at]) {
            items.swap(end, at);
            end += 1;
        }
    }
    end
}

/// Recovers `items` in order, and returns how many were kept. Foreign shared items stay.
pub fn recover_many<H: Handle>(config: &Config<H::Kind>, items: &mut Vec<H>) -> usize {
    if items.is_empty() {
        return 0;
    }
    let Some(mut target) = Target::new(config, ItemType::of::<H::Value>()) else {
        Panics::defer(|panics| items.drain(..).for_each(|item| panics.drop(item)));
        return 0;
    };
    let plain = recover_plain(&target.route, items);
    if items.is_empty() {
        return plain;
    }
    plain + Panics::defer(|panics| recover_rest(config, &mut target, items, panics))
}

/// Recovers the leading items that the thread's own shard can take without hooks.
fn recover_plain<H: Handle>(route: &Route<H::Kind>, items: &mut Vec<H>) -> usize {
    let Some(mut shard) = route.shard().filter(|shard| shard.hooks_for(Step::Recover).is_none())
    else {
        return 0;
    };
    let own = items
        .iter_mut()
        .take(shard.room())
        .take_while(|item| item.stamp() == route.stamp && item.is_live());
    // Ending each at once reveals a second handle to the same item.
    let count = own.map(|item| item.end().redeem()).count();
    items.drain(..count).for_each(|item| shard.push(item.into_idle()));
    count
}

fn recover_rest<H: Handle>(
    config: &Config<H::Kind>,
    target: &mut Target<H::Kind, &Config<H::Kind>>,
    items: &mut Vec<H>,
    panics: &mut Panics,
) -> usize {
    let hooks = target.hooks_for(Step::Recover).flatten();
    let own = target.route.stamp;
    let is_foreign = |item: &H, panics: &mut Panics| {
        item.stamp() != own && panics.catch(|| is_foreign(config, item)) != Some(false)
    };
    if !H::Kind::IS_SHARED {
        let mut pass = Extract::new(items);
        while let Some(item) = pass.next_if(|item| is_foreign(item, panics)) {
            panics.catch(|| release(item));
        }
    }

    // How many of the accepted items the lane counts already. Which ones does not matter.
    let mut counted = 0;
    let accepted = keep_first(items, 0, |item| {
        if !item.is_live() {
            panics.catch(|| ignore(Address::Pool(config), item.item_type()));
            return false;
        }
        if H::Kind::IS_SHARED && is_foreign(item, panics) {
            return false;
        }
        let ticket = item.end();
        if let Some(hooks) = &hooks {
            if !hooks::vet::<H::Kind>(&mut item.view(), hooks, panics) {
                target.route.note(Book::refuse);
                ticket.leave();
                panics.catch(|| hooks::run::<H::Kind>(&mut item.view(), hooks, Step::Destroy));
                return false;
            }
        }
        if ticket.stamp() == own {
            counted += 1;
            ticket.redeem();
        } else {
            ticket.leave();
        }
        true
    });

    let filed = target.lock(|lane, stamp| {
        let kept = lane.admit_batch(accepted, if stamp == own { counted } else { 0 });
        for mut item in items.drain(..kept) {
            item.view().file(stamp);
            lane.push(item.into_idle());
        }
        (kept, lane.hooks())
    });
    let (kept, hooks) = filed.unwrap_or((0, hooks));
    for item in items.drain(..accepted - kept) {
        hooks::destroy::<H::Kind>(item.into_idle(), hooks.as_ref(), panics);
    }

    // What is left was refused or ignored, or is a foreign shared item, which stays.
    let mut rest = Extract::new(items);
    while let Some(item) = rest.next_if(|item| !(H::Kind::IS_SHARED && item.is_live())) {
        panics.drop(item);
    }
    kept
}
