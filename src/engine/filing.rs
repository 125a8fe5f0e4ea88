//! Filing a recovered item means finding its lane, and putting it there or destroying it.

use super::config::Config;
use super::family;
use super::hooks::{self, Hooks, Step, Verdict};
use super::kind::{Kind, LanePtr};
use super::lane::{Plate, Shelf};
use super::registry::{self, Key, Search, To};
use super::stock::Need;
use super::ticket::{Departure, Live, Ticket};
use super::warning::warn;
use crate::panics::Panics;
use crate::stats::Recovered;

/// These are the hooks that have run on an item, and their verdict.
type Vetted<'a, K> = Option<(&'a Hooks<K>, Verdict)>;

/// This item is not filed yet, because these hooks must run on it first.
pub struct Unvetted<K: Kind> {
    pub live: Live<K>,
    pub hooks: Hooks<K>,
    pub lane: Found,
}

/// This says which lane a recover's hooks belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Found {
    /// They belong to the lane that the item came from.
    Origin,
    Any,
    /// They belong to a removed lane, so `keep_if` has nothing to decide.
    Removed,
}

type Filed<K> = Result<Recovered, Unvetted<K>>;

/// Tells whether a typed pool must refuse an item that came from `origin`, and warns if so.
#[inline]
pub fn is_foreign<K: Kind>(config: &Config<K>, origin: Option<&LanePtr<K>>) -> bool {
    origin.is_some_and(|lane| !config.is_installed_in(lane) && warn_if_foreign(config, lane))
}

#[cold]
fn warn_if_foreign<K: Kind>(config: &Config<K>, origin: &LanePtr<K>) -> bool {
    let Some(sign) = origin.sign().filter(|sign| *sign != config.sign) else { return false };
    // Like any other use of the handle, this reinstalls its settings after a removal.
    registry::hold(&Key::of_pool(config));
    let (own, name) = (&config.sign, config.item_type.name());
    warn(own, format_args!("pool {own:?} refused a {name} that belongs to {sign:?}"));
    true
}

/// Tells whether an item that `hooks` have run on may enter a lane. It may not if a build has
/// meanwhile given the lane its first recover hook.
#[inline]
pub fn has_had_enough<K: Kind>(hooks: &Hooks<K>, plate: &Plate<K>) -> bool {
    let has_hook = |hooks: &Hooks<K>| hooks.has_hook(Step::Recover);
    has_hook(hooks) || !plate.hooks.as_ref().is_some_and(has_hook)
}

/// Puts an item in the lane of `key` or destroys it, unless hooks must run first.
pub fn file<K: Kind>(key: &Key<'_, K>, live: Live<K>, vetted: Vetted<'_, K>) -> Filed<K> {
    let is_refused = matches!(vetted, Some((_, Verdict::Refuse | Verdict::Full)));
    let need = if is_refused { Need::Depart } else { Need::Put };
    let mut search = Search::new(key, live.ticket.lane());
    while let Some(lane) = search.next() {
        let shelf = key.enter(&lane).and_then(|shelf| key.obtain(&lane, shelf, need));
        let Some(shelf) = shelf else { continue };
        let is_vetted = |(hooks, _)| is_refused || has_had_enough(hooks, shelf.plate());
        return match shelf.plate().hooks_for(Step::Recover) {
            Some(hooks) if !vetted.is_some_and(is_vetted) => {
                Err(Unvetted { live, hooks: hooks.clone(), lane: Found::Any })
            }
            _ => Ok(keep_or_discard(&lane, shelf, live, vetted).finish()),
        };
    }
    file_elsewhere(key, live, vetted)
}

/// This is the work that is left of a recover once the lane is unlocked. It may run user code.
#[must_use]
pub struct Rest<K: Kind> {
    /// This is the item's ticket, if the item came from another lane.
    ticket: Ticket<K>,
    discarded: Option<(K::Item, Option<Hooks<K>>)>,
}

impl<K: Kind> Rest<K> {
    #[inline]
    pub fn finish(self) -> Recovered {
        let Self { ticket, discarded } = self;
        match discarded {
            Some((item, hooks)) => send_off(Live { ticket, item }, hooks, Departure::Moved),
            None => (ticket.leave(), Recovered::Kept).1,
        }
    }
}

/// Puts an item on a shelf that is ready for that, unless it is full or the item was refused.
#[inline]
pub fn keep_or_discard<K: Kind>(
    lane: &LanePtr<K>,
    mut shelf: Shelf<'_, K>,
    Live { mut ticket, item }: Live<K>,
    vetted: Vetted<'_, K>,
) -> Rest<K> {
    // An item of this lane counts from here on like one from elsewhere.
    if ticket.is_of(lane) {
        shelf.depart();
        std::mem::replace(&mut ticket, Ticket::NONE).redeem();
    } else {
        K::file(&item, lane);
        let source = ticket.lane().and_then(|lane| lane.sign());
        let misses = if ticket.lane().is_none() { family::misses(lane, &item) } else { 0 };
        let history = &mut lane.notes().history;
        history.adopt(source);
        history.hits += shelf.collect_hits();
        // Pushing new items before the first take is how LayaAir games pre-warm.
        if ticket.lane().is_none() && history.hits + misses > 0 {
            history.make_by_hand(misses, shelf.total());
        }
    }
    match vetted.map_or(Verdict::Accept(0), |(_, verdict)| verdict) {
        Verdict::Accept(bytes) if shelf.room() > 0 => {
            K::restamp(&item);
            shelf.weigh_next(bytes);
            shelf.add(item);
            return Rest { ticket, discarded: None };
        }
        Verdict::Accept(_) | Verdict::Full => lane.notes().history.overflow(),
        _ => lane.notes().history.refuse(),
    }
    let hooks = shelf.plate().hooks.as_ref().or(vetted.map(|(hooks, _)| hooks)).cloned();
    Rest { ticket, discarded: Some((item, hooks)) }
}

/// Handles an item whose key leads to no lane.
#[cold]
fn file_elsewhere<K: Kind>(key: &Key<'_, K>, live: Live<K>, vetted: Vetted<'_, K>) -> Filed<K> {
    let home = match key.to {
        To::Lane(lane) => Some(lane.clone()),
        To::Origin | To::OriginOrClass => live.ticket.lane().cloned(),
        _ => None,
    };
    if let Some(sign) = home.as_ref().and_then(|lane| lane.sign()) {
        // The item's type has changed, as by coercion.
        return file(&key.at(To::KnownSign(&sign)), live, vetted);
    }
    let was_private = home.as_ref().is_some_and(|lane| lane.notes().label.is_some());
    if matches!(key.to, To::OriginOrClass) && !was_private {
        return file(&key.at(To::Class), live, vetted);
    }
    home.as_ref().inspect(|lane| K::file(&live.item, lane));
    match (vetted, home.and_then(|lane| lane.hooks())) {
        (None, Some(hooks)) => Err(Unvetted { live, hooks, lane: Found::Removed }),
        _ => Ok(send_off(live, vetted.map(|(hooks, _)| hooks.clone()), Departure::Moved)),
    }
}

/// Destroys an item that no lane takes.
pub fn send_off<K: Kind>(
    Live { mut ticket, item }: Live<K>,
    hooks: Option<Hooks<K>>,
    why: Departure,
) -> Recovered {
    Panics::defer(|panics| {
        panics.catch(|| ticket.end(why));
        hooks::destroy(item, hooks.as_ref(), panics);
        panics.drop(hooks);
    });
    Recovered::Discarded
}
