//! The thin typed shell over the engine's takes, written once for both kinds of item.
//!
//! All of this is compiled in the user's crate, for each type, so it only erases and downcasts.

use crate::engine::config::Config;
use crate::engine::hooks::{Runs, SetUp};
use crate::engine::lifecycle::{ByClass, ByKnownSign, BySign, ItemKind, Make, Popped, take};
use crate::engine::registry::{Address, Key};
use crate::engine::util::Caller;
use crate::item::{Erased, Handle, KindOf};
use crate::panics::Panics;
use crate::stats::Recovered;

const MADE: &str = "a take with a factory fails only if that does";

/// It takes the address by value, so that the shortcut need not keep that in memory.
#[inline]
#[cfg_attr(feature = "track-sites", track_caller)]
fn take_slowly<H: Handle>(
    address: impl Address<KindOf<H>>,
    make: Make<'_, KindOf<H>>,
) -> Option<H> {
    let key = Key::new(&address, H::TYPE);
    (KindOf::<H>::calls().take)(&key, make, None, Caller::here()).map(H::from_in_use)
}

/// Makes a handle of what the take's shortcut has found. It gives `None` if the take must go on.
#[cfg_attr(not(debug_assertions), inline(always))]
fn claim<H: Handle>(popped: Popped<KindOf<H>>) -> Option<H> {
    match popped {
        Popped::Plain(item, ticket, loan) => H::begin(item, ticket, loan),
        Popped::Hooked(item) => Some(H::from_in_use(item)),
        Popped::Nothing => None,
    }
}

#[inline(always)]
fn pop_by_sign<H: Handle>(sign: &str) -> Option<H> {
    #[cfg(debug_assertions)]
    return claim((KindOf::<H>::calls().pop_by_sign)(sign, H::TYPE));
    #[cfg(not(debug_assertions))]
    claim(take::pop(&BySign(sign), H::TYPE, None))
}

/// Takes an idle item, if there is one.
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(feature = "track-sites", track_caller)]
pub(crate) fn take<H: Handle>(sign: &str) -> Option<H> {
    match pop_by_sign(sign) {
        Some(item) => Some(item),
        None => take_slowly(ByKnownSign(sign), None),
    }
}

/// Takes an idle item, or else the one that `make` gives.
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(feature = "track-sites", track_caller)]
pub(crate) fn take_or_make<H: Handle>(sign: &str, make: impl FnOnce() -> Erased<H>) -> H {
    if let Some(item) = pop_by_sign(sign) {
        return item;
    }
    let mut make = Some(make);
    take_slowly(BySign(sign), Some(&mut || Some(make.take()?()))).expect(MADE)
}

/// The same, for a factory that can fail.
#[cfg_attr(feature = "track-sites", track_caller)]
pub(crate) fn try_take_or_make<H: Handle, E>(
    sign: &str,
    make: impl FnOnce() -> Result<Erased<H>, E>,
) -> Result<H, E> {
    if let Some(item) = pop_by_sign(sign) {
        return Ok(item);
    }
    let (mut make, mut error) = (Some(make), None);
    let make = &mut || make.take()?().map_err(|failure| error = Some(failure)).ok();
    take_slowly(BySign(sign), Some(make)).ok_or_else(|| error.expect(MADE))
}

#[inline]
#[cfg_attr(feature = "track-sites", track_caller)]
pub(crate) fn take_by_class<H: Handle>(make: fn() -> Erased<H>) -> H {
    match claim(take::pop(&ByClass, H::TYPE, None)) {
        Some(item) => item,
        None => take_slowly(ByClass, Some(&mut || Some(make()))).expect(MADE),
    }
}

#[inline(always)]
fn pop_from<H: Handle>(pool: &Config<KindOf<H>>) -> Option<H> {
    claim(take::pop(pool, H::TYPE, None))
}

/// Adapts a set-up that [`Runs::Once`].
#[inline]
pub(crate) fn once<T: ?Sized>(set_up: impl FnOnce(&mut T)) -> impl FnMut(&mut T) {
    let mut set_up = Some(set_up);
    move |value| set_up.take().expect("a take does not go on after its only set-up")(value)
}

/// Takes from a typed pool, with `set_up` run before the take hook.
#[inline]
#[cfg_attr(feature = "track-sites", track_caller)]
pub(crate) fn take_from<H: Handle>(
    pool: &Config<KindOf<H>>,
    mut set_up: impl FnMut(&mut H::Value),
    runs: Runs,
) -> H {
    let caller = Caller::here();
    let popped =
        take::pop(pool, H::TYPE, Some(&mut SetUp { run: &mut erased::<H>(&mut set_up), runs }));
    match popped {
        Popped::Plain(item, ticket, loan) => {
            if let Some(mut item) = H::begin(item, ticket, loan) {
                item.edit(set_up);
                return item;
            }
        }
        Popped::Hooked(item) => return H::from_in_use(item),
        Popped::Nothing => {}
    }
    let set_up = &mut SetUp { run: &mut erased::<H>(&mut set_up), runs };
    H::from_in_use(pool.take(Some(set_up), caller).expect(MADE))
}

fn erased<H: Handle>(set_up: &mut impl FnMut(&mut H::Value)) -> impl FnMut(&mut Erased<H>) {
    |item| assert!(H::edit_erased(item, &mut *set_up), "the item to set up is already borrowed")
}

/// Takes from a typed pool, with nothing to set up. So unlike `take_from`, it never borrows the item.
#[cfg_attr(not(debug_assertions), inline(always))]
#[cfg_attr(feature = "track-sites", track_caller)]
pub(crate) fn take_plain_from<H: Handle>(pool: &Config<KindOf<H>>) -> H {
    let caller = Caller::here();
    pop_from(pool).unwrap_or_else(|| H::from_in_use(pool.take(None, caller).expect(MADE)))
}

/// Takes from a typed pool, which makes only what its `initial_size` lacks.
#[inline]
#[cfg_attr(feature = "track-sites", track_caller)]
pub(crate) fn take_idle_from<H: Handle>(pool: &Config<KindOf<H>>) -> Option<H> {
    let caller = Caller::here();
    pop_from(pool).or_else(|| pool.take_idle(caller).map(H::from_in_use))
}

/// Makes room for `count` more elements, or panics where a failed allocation would abort.
#[track_caller]
pub(crate) fn reserve<T>(vec: &mut Vec<T>, count: usize) {
    if let Err(error) = vec.try_reserve(count) {
        panic!("cannot make room for {count} more items: {error}");
    }
}

/// Appends `count` items to `out`. After a panic, `out` has those that were made ready.
#[track_caller]
pub(crate) fn take_many<H: Handle>(pool: &Config<KindOf<H>>, count: usize, out: &mut Vec<H>) {
    reserve(out, count);
    for _ in 0..count {
        out.push(take_plain_from(pool));
    }
}

/// Recovers in order the items that `is_taken` picks, and returns how many the pool kept. A panic
/// costs only its own item.
pub(crate) fn recover_many<H: Handle>(
    pool: &Config<KindOf<H>>,
    items: &mut Vec<H>,
    mut is_taken: impl FnMut(&H) -> bool,
) -> usize {
    let (mut in_picking, mut in_hooks, mut kept) = (Panics::default(), Panics::default(), 0);
    for item in items.extract_if(.., |item| in_picking.catch(|| is_taken(item)) == Some(true)) {
        let outcome = in_hooks.catch(|| item.recover_in(pool));
        kept += usize::from(outcome == Some(Recovered::Kept));
    }
    in_hooks.resume();
    in_picking.resume();
    kept
}
