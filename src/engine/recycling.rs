//! The way back for `Recycled` values, which bounds the memory that they keep when nobody has asked.
//!
//! A class's small values wait in its own lane, and larger ones in a lane for each power of two. All
//! of a type's lanes under one sign share one bound. So that a warm drop needs no shared counter,
//! each shelf gets an *allowance* of bytes, and comes here only when it would go past that.

use std::sync::atomic::Ordering::Relaxed;

use super::filing::keep_or_discard;
use super::hooks::{Evicted, Verdict};
use super::item_type::ItemType;
use super::kind::{Kind, LanePtr, OwnedKind};
use super::recover::put_in_origin;
use super::registry::{self, Key, To};
use super::settings::{self, Settings};
use super::stock::{Age, Lock, Mutex, Need, global};
use super::ticket::{Hold, Live};
use crate::panics::Panics;

type K = OwnedKind;
type Item = <K as Kind>::Item;

/// A type keeps at most this many bytes idle under a sign that was neither pre-warmed nor
/// configured.
pub const BOUND: usize = 32 << 20;
/// A value of at most this many heap bytes is small, and any take may get it.
pub const SMALL: usize = 4 << 10;
/// Keeping a value costs about this many bytes besides the value: its places in two lists that grow
/// by doubling, and what the allocator adds to its two blocks.
pub const OVERHEAD: usize = 10 * size_of::<usize>();
/// A shelf is allowed this much more than it needs, so that it seldom has to ask.
const STEP: usize = 256 << 10;

// Only one thread at a time deals out allowances. It is locked before the table.
global! { static TURN: Mutex<()> = Mutex::new(()); }

/// The shortcut puts an emptied value back in the lane that it came from, within the allowance there.
/// A lane with a hook of the user's has no allowance. `own_size` is the size of the value's type.
#[inline(always)]
pub fn put_back(live: Live<K>, bytes: usize, own_size: usize) -> Result<(), Live<K>> {
    put_in_origin(live, |shelf| shelf.weigh_next_if_allowed(bytes, own_size + OVERHEAD))
}

/// Tells whether a class's own lane was pre-warmed or configured. It then serves values of every
/// size.
#[inline]
pub fn is_class_tended(item_type: ItemType) -> bool {
    let key = Key::<K>::new(To::Class, item_type);
    match key.hint().filter(|lane| key.is_lane_of_class(lane)) {
        Some(lane) => lane.is_tended(),
        None => registry::hold(&key).is_some_and(|hold| hold.lane().is_tended()),
    }
}

/// Holds the lane of a key, and has it weigh its items with `weigh` unless the user says otherwise.
/// `origin` is the lane that the value came from.
pub fn enlist(
    key: &Key<'_, K>,
    origin: Option<&LanePtr<K>>,
    weigh: fn(&Item) -> usize,
) -> Option<Hold<K>> {
    let hold = registry::hold_from(key, origin)?;
    if !hold.lane().notes().is_recycled {
        let mut new = Settings::<K>::NONE.dated(settings::DEFAULT);
        new.hooks.weigh = Some(std::sync::Arc::new(Box::new(weigh)));
        Panics::defer(|panics| settings::install::<K>(hold.lane(), key.item_type, &new, panics));
        hold.lane().notes().is_recycled = true;
    }
    Some(hold)
}

/// Keeps an emptied value in a lane that has no hook of the user's, or else frees it.
pub fn keep(key: &Key<'_, K>, hold: &Hold<K>, live: Live<K>, bytes: usize, own_size: usize) {
    let (lane, each, mut evicted) = (hold.lane(), own_size + OVERHEAD, Vec::new());
    let need = bytes.saturating_add(each);
    let turn = (!lane.is_tended()).then(|| TURN.lock());
    let more = match turn {
        None => Some(usize::MAX),
        Some(_) if is_wanted(lane, bytes) => {
            make_room(key.item_type, lane, need, each, &mut evicted)
        }
        Some(_) => None,
    };
    let shelf = lane.stock.enter().obtain(Need::Put, |_| true).filter(|_| lane.is_open());
    let hooks = shelf.as_ref().and_then(|shelf| shelf.plate().hooks.clone());
    let rest = match shelf.zip(hooks.as_ref()).filter(|_| !lane.has_user_hooks.load(Relaxed)) {
        Some((mut shelf, hooks)) => {
            shelf.allow(more.unwrap_or(0), each);
            let verdict = if more.is_some() { Verdict::Accept(bytes) } else { Verdict::Full };
            Ok(keep_or_discard(lane, shelf, live, Some((hooks, verdict))))
        }
        // The sign was removed or given hooks meanwhile.
        None => Err(live),
    };
    drop(turn);
    Panics::defer(|panics| {
        evicted.iter_mut().for_each(|evicted: &mut Evicted<K>| _ = evicted.destroy(panics));
        match rest {
            Ok(rest) => rest.finish(),
            Err(live) => (K::calls().recover)(&key.at(To::Lane(lane)), live, None),
        };
    });
}

/// A lane that no take has asked keeps nothing, but for one small value to answer the first.
fn is_wanted(lane: &LanePtr<K>, bytes: usize) -> bool {
    let stats = lane.lock().stats();
    stats.hits + stats.misses > 0 || stats.idle == 0 && bytes <= SMALL
}

/// Finds `need` bytes for `lane` within the bound, and returns how many its shelf may have.
///
/// If they are not to be had otherwise, the type's other lanes lose the older half of their values.
/// So sizes that are no longer used fade away, and do not crowd out those that are.
fn make_room(
    item_type: ItemType,
    lane: &LanePtr<K>,
    need: usize,
    each: usize,
    evicted: &mut Vec<Evicted<K>>,
) -> Option<usize> {
    if lane.stock.enter().allow(0, each).saturating_add(need) > BOUND {
        return None;
    }
    let sign = lane.sign()?;
    K::read(|table| {
        let all = || table.entries_of(&sign).filter(|it| it.item_type.id() == item_type.id());
        let spare = || {
            let claims = all().map(|entry| entry.lane.stock.lock().claim(each));
            BOUND.checked_sub(claims.fold(need, usize::saturating_add))
        };
        let spare = spare().or_else(|| {
            all().for_each(|entry| entry.lane.stock.lock().withdraw_allowances());
            while spare().is_none() && lane.stock.lock().claim(each) + need <= BOUND {
                let before = evicted.len();
                for mut other in
                    all().filter(|it| it.lane.address() != lane.address()).map(|it| it.lane.lock())
                {
                    let (half, mut items) = (other.whole.idle().div_ceil(2), Vec::new());
                    other.whole.shed(Age::Any, half, usize::MAX, 0, &mut items);
                    other.whole.shrink();
                    evicted.extend((half > 0).then(|| other.evicted(items)));
                }
                if evicted.len() == before {
                    break;
                }
            }
            spare()
        })?;
        Some(need + spare.min(STEP))
    })?
}
