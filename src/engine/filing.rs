//! The general recover, which every one that is not warm ends in. As in `recover.rs`, what is on
//! the stack while a hook runs is kept small.

use std::borrow::Cow;

use super::credit::Need;
use super::hooks::{self, Verdict};
use super::lane::Guard;
use super::search::Search;
use super::{Hold, Hooks, Key, Kind, LanePtr, Live, Step, Ticket, To};
use crate::panics::Panics;
use crate::stats::Recovered;

/// Recovers under any sign an item from anywhere, with or without room for it.
#[inline(always)]
pub fn recover_slowly<K: Kind>(key: &Key<'_, K>, item: K::Item, ticket: Ticket<K>) -> Recovered {
    // The item is edited in place, since every move costs a debug build stack.
    let mut filed = file_unvetted(key, item, ticket);
    let mut panics = Panics::default();
    let verdict = match &mut filed {
        Ok(outcome) => return *outcome,
        Err(Unvetted { live, hooks, is_lane_removed: false }) => {
            Some(hooks.vet(&mut live.item, &mut panics))
        }
        Err(unvetted) => {
            panics.catch(move || unvetted.hooks.run(&mut unvetted.live.item, Step::Recover));
            None
        }
    };
    finish(key, filed, verdict, panics)
}

/// There is no verdict on an item of a removed lane, since `keep_if` has nothing to decide.
#[cfg_attr(not(debug_assertions), inline(always))]
fn finish<K: Kind>(
    key: &Key<'_, K>,
    filed: Result<Recovered, Unvetted<'_, K>>,
    verdict: Option<Verdict>,
    panics: Panics,
) -> Recovered {
    filed.unwrap_or_else(|Unvetted { live, hooks, .. }| match verdict {
        Some(verdict) => file_vetted(key, live, &hooks, verdict, panics),
        None => send_off(live, Some(hooks), panics),
    })
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn file_unvetted<'a, K: Kind>(
    key: &'a Key<'a, K>,
    item: K::Item,
    ticket: Ticket<K>,
) -> Result<Recovered, Unvetted<'a, K>> {
    match key.to {
        // A shared item was checked before its life was ended, since a foreign one stays as it is.
        To::Pool(config) if !K::IS_SHARED && config.turns_away(ticket.lane()) => {
            K::recover_slowly(&key.at(To::Origin), item, ticket);
            return Ok(Recovered::Foreign);
        }
        To::Origin | To::OriginOrClass => {
            let origin = ticket.lane().cloned();
            return with_origin(key, origin, |key| file_at_origin(key, Live { ticket, item }));
        }
        _ => {}
    }
    file(key, Live { ticket, item }, None)
}

/// An item that this hands back owns its hooks, since `key` does not last until they run.
fn file_at_origin<'a, K: Kind>(
    key: &Key<'_, K>,
    live: Live<K>,
) -> Result<Recovered, Unvetted<'a, K>> {
    file_at_last(Search::new(key), live, None).map_err(|back| Unvetted {
        hooks: Cow::Owned(back.hooks.into_owned()),
        live: back.live,
        is_lane_removed: back.is_lane_removed,
    })
}

/// Calls `go_on` with a key that says where an item's origin is.
#[inline(never)]
fn with_origin<K: Kind, R>(
    key: &Key<'_, K>,
    origin: Option<LanePtr<K>>,
    go_on: impl FnOnce(&Key<'_, K>) -> R,
) -> R {
    let name = origin.as_ref().map(|lane| lane.own_shard().name.clone()).unwrap_or_default();
    go_on(&key.at(match (key.to, &origin) {
        (To::OriginOrClass, _) if name.is_blank() => To::Class,
        (_, None) => To::Nowhere,
        (_, Some(lane)) if name.is_blank() || name.has_type(key.tag) => To::Lane(lane),
        // Coercion has changed the item's type.
        (_, Some(_)) => To::KnownSign(&name.sign),
    }))
}

/// Files an item whose hooks have run, and then resumes their panic.
#[inline(never)]
pub fn file_vetted<K: Kind>(
    key: &Key<'_, K>,
    live: Live<K>,
    hooks: &Hooks<K>,
    verdict: Verdict,
    mut panics: Panics,
) -> Recovered {
    let origin = live.ticket.lane().cloned();
    let go_on = |key: &Key<'_, K>| match verdict {
        Verdict::Revived => {
            live.ticket.leave();
            Recovered::Ignored
        }
        _ => file(key, live, Some((hooks, verdict))).unwrap_or(Recovered::Discarded),
    };
    let outcome = panics.catch(|| match key.to {
        To::Origin | To::OriginOrClass => with_origin(key, origin, go_on),
        _ => go_on(key),
    });
    panics.resume();
    outcome.unwrap_or(Recovered::Discarded)
}

/// An item that is handed back, since these hooks must run on it first.
struct Unvetted<'a, K: Kind> {
    live: Live<K>,
    hooks: Cow<'a, Hooks<K>>,
    is_lane_removed: bool,
}

/// Puts an item in the lane of `key` or destroys it, and counts that.
#[cfg_attr(not(debug_assertions), inline(always))]
fn file<'a, K: Kind>(
    key: &'a Key<'a, K>,
    live: Live<K>,
    vetted: Option<(&Hooks<K>, Verdict)>,
) -> Result<Recovered, Unvetted<'a, K>> {
    let mut search = Search::new(key);
    // The first attempt stands apart, since preparing for a loop would cost it a tenth more.
    try_to_file(&mut search, live, vetted).unwrap_or_else(|live| file_at_last(search, live, vetted))
}

#[cold]
#[inline(never)]
fn file_at_last<'a, K: Kind>(
    mut search: Search<'a, K>,
    mut live: Live<K>,
    vetted: Option<(&Hooks<K>, Verdict)>,
) -> Result<Recovered, Unvetted<'a, K>> {
    loop {
        match try_to_file(&mut search, live, vetted) {
            Ok(filed) => return filed,
            Err(back) => live = back,
        }
    }
}

/// Hands the item back if the lane that `search` offers is not the right one.
#[cfg_attr(not(debug_assertions), inline(always))]
fn try_to_file<'a, K: Kind>(
    search: &mut Search<'a, K>,
    live: Live<K>,
    vetted: Option<(&Hooks<K>, Verdict)>,
) -> Result<Result<Recovered, Unvetted<'a, K>>, Live<K>> {
    let is_refused = matches!(vetted, Some((_, Verdict::Refuse)));
    let hooks = vetted.map(|(hooks, _)| hooks);
    let Some(lane) = search.next() else { return Ok(file_nowhere(search.key, live, hooks)) };
    let Some(shard) = search.enter(&lane) else { return Err(live) };
    if let (None, Some(hooks)) = (vetted, shard.recover_hooks()) {
        let hooks = search.key.to.fetch(&lane, hooks);
        return Ok(Err(Unvetted { live, hooks, is_lane_removed: false }));
    }
    match lane.obtain(shard, if is_refused { Need::Depart } else { Need::Put }) {
        Some(shard) => Ok(Ok(put(&lane, shard, live, is_refused, hooks))),
        None => Err(live),
    }
}

/// Pushes an item or turns it away. `hooks` are those that vetted it.
#[inline(always)]
fn put<K: Kind>(
    lane: &LanePtr<K>,
    mut shard: Guard<'_, K>,
    Live { ticket, item }: Live<K>,
    is_refused: bool,
    hooks: Option<&Hooks<K>>,
) -> Recovered {
    let (is_own, fits) = (ticket.is_of(lane), !is_refused && shard.room() > 0);
    let mut counts = lane.counts();
    let mut sampled = None;
    if !is_own {
        K::file(&item, lane);
        sampled =
            counts.history.adopt(ticket.lane().is_some()).then(|| Hold::new(lane, &mut counts));
    }
    match (fits, is_refused) {
        (true, _) => {}
        (false, true) => counts.history.refuse(),
        (false, false) => counts.history.overflow(),
    }
    let gained = isize::from(fits) - isize::from(is_own);
    counts.total = counts.total.wrapping_add_signed(gained);
    drop(counts);
    if fits {
        if is_own {
            shard.items.push(item)
        } else {
            shard.stock(item)
        }
        drop(shard);
        settle(ticket, is_own, sampled);
        return Recovered::Kept;
    }
    shard.move_peak_mark(gained);
    let own_hooks = if hooks.is_none() { shard.hooks.clone() } else { None };
    drop(shard);
    Panics::defer(|panics| {
        panics.catch(|| settle(ticket, is_own, sampled));
        hooks::destroy(item, hooks.or(own_hooks.as_ref()), panics);
    });
    Recovered::Discarded
}

/// Ends the ticket of an item that a lane has dealt with. `sampled` is that lane, if it wants to
/// know where the item came from.
#[inline(always)]
fn settle<K: Kind>(ticket: Ticket<K>, is_own: bool, sampled: Option<Hold<K>>) {
    if let Some(hold) = sampled {
        let source = ticket.lane().and_then(|lane| lane.sign());
        hold.lane().counts().history.note_source(source);
    }
    if is_own { ticket.redeem() } else { ticket.leave() }
}

/// Destroys an item that has nowhere to go. If that is because its lane was removed, it is handed
/// back for that lane's hooks, unless it was `vetted`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn file_nowhere<'a, K: Kind>(
    key: &Key<'_, K>,
    live: Live<K>,
    vetted: Option<&Hooks<K>>,
) -> Result<Recovered, Unvetted<'a, K>> {
    if let To::Lane(lane) = key.to {
        K::file(&live.item, lane);
        if let (None, Some(hooks)) = (vetted, lane.hooks()) {
            return Err(Unvetted { live, hooks: Cow::Owned(hooks), is_lane_removed: true });
        }
    }
    Ok(send_off(live, vetted.map(Cow::Borrowed), Panics::default()))
}

/// Destroys an item outside any lane, and then resumes `panics`.
#[cold]
fn send_off<K: Kind>(
    Live { ticket, item }: Live<K>,
    hooks: Option<Cow<'_, Hooks<K>>>,
    mut panics: Panics,
) -> Recovered {
    panics.catch(|| ticket.leave());
    hooks::destroy(item, hooks.as_deref(), &mut panics);
    panics.drop(hooks);
    panics.resume();
    Recovered::Discarded
}
