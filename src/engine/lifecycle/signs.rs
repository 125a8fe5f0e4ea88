//! Registering and removing signs, and reaching the pools of both kinds.
//!
//! A kind enlists here when it is first used. So the calls that serve every sign name neither kind, and
//! a program links no code for a kind of item that it never makes.

use std::sync::Arc;

use once_cell::race::OnceRef;

use super::destroy::Evicted;
use super::erased_pool::ErasedPool;
use super::hooks::Hooks;
use super::kind::ItemKind;
use super::traits;
use crate::engine::registry::{EditMisses, Entered, Entry, Hold, Table};
use crate::engine::storage::{Books, Label};
use crate::engine::util::{ItemType, Name, Serial, TypeTag, global};
use crate::panics::Panics;

pub type Visitor<'a> = &'a mut dyn FnMut(&mut dyn ErasedPool);

pub struct AnyKind {
    each_pool: fn(Option<&str>, Visitor<'_>),
    claim_early_misses: fn(&str),
    pub has_item_at_hand: fn(&str) -> bool,
    pub early_misses: fn(EditMisses<'_>),
    pub remove: fn(&str, &mut Evicted),
}

// Owned items come first.
global! { static KINDS: [OnceRef<'static, AnyKind>; 2] = [OnceRef::new(), OnceRef::new()]; }

fn enlist<H: ItemKind>() {
    KINDS[usize::from(H::IS_SHARED)].get_or_init(|| {
        const {
            &AnyKind {
                each_pool: each_pool_of::<H>,
                claim_early_misses: claim_if_any::<H>,
                has_item_at_hand: has_item_at_hand::<H>,
                early_misses: H::early_misses,
                remove: remove::<H>,
            }
        }
    });
}

pub fn kinds() -> impl Iterator<Item = &'static AnyKind> {
    KINDS.iter().filter_map(OnceRef::get)
}

/// Shows `visit` each pool of one sign, or of all signs. It runs under the table's and the pool's lock.
pub fn each_pool(sign: Option<&str>, mut visit: impl FnMut(&mut dyn ErasedPool)) {
    kinds().for_each(|kind| (kind.each_pool)(sign, &mut visit));
}

fn each_pool_of<H: ItemKind>(sign: Option<&str>, visit: Visitor<'_>) {
    let mut show = |entry: &Entry<H::Ptr>| visit(&mut *H::lock(&entry.pool));
    H::read(|table| match sign {
        Some(sign) => table.of(sign).iter().for_each(&mut show),
        None => table.all().for_each(&mut show),
    });
}

/// Tells whether the calling thread's own part of any pool under a sign has an item.
fn has_item_at_hand<H: ItemKind>(sign: &str) -> bool {
    let has_item = |it: &Entry<H::Ptr>| {
        H::try_enter(&it.pool).is_some_and(|mut it| !it.stack().items.is_empty())
    };
    H::read(|table| table.of(sign).iter().any(has_item)) == Some(true)
}

pub fn knows(sign: &str) -> bool {
    let mut is_known = false;
    each_pool(Some(sign), |_| is_known = true);
    is_known
}

/// Finds or makes the pool of a sign and a type, if `may_open` agrees. That is asked under the table's
/// lock, and is told whether this kind has any pool under the sign.
pub fn open<H: ItemKind>(
    sign: &str,
    item_type: ItemType,
    may_open: &dyn Fn(bool) -> bool,
) -> Option<H::Ptr> {
    enlist::<H>();
    let (pool, was_known, is_new) = H::write(|table| {
        let was_known = !table.of(sign).is_empty();
        let is_new = table.find(sign, item_type.tag()).is_none();
        let pool = may_open(was_known).then(|| find_or_insert::<H>(table, sign, item_type))?;
        claim::<H>(table, sign);
        Some((pool, was_known, is_new))
    })??;
    if !was_known {
        let other_kind = KINDS[usize::from(!H::IS_SHARED)].get();
        other_kind.into_iter().for_each(|kind| (kind.claim_early_misses)(sign));
    }
    if H::IS_SHARED && is_new && !item_type.is_trait() {
        spread_rules_of_traits::<H>(H::read(|table| table.of(sign).to_vec())?);
    }
    Some(pool)
}

/// Has each pool of a trait find its classes anew, after one of them has got a cast to it.
pub fn renew_trait<H: ItemKind>(tag: TypeTag) {
    let pools = H::read(|table| {
        let pools: Vec<_> = table.all().filter(|entry| entry.tag == tag).cloned().collect();
        let signs = pools.iter().filter_map(|entry| H::sign(&entry.pool));
        signs.for_each(|sign| traits::link::<H>(table.of(&sign)));
        pools
    });
    spread_rules_of_traits::<H>(pools.unwrap_or_default());
}

/// Has the traits among some pools apply their settings to their classes.
fn spread_rules_of_traits<H: ItemKind>(pools: Vec<Entry<H::Ptr>>) {
    Panics::defer(|panics| {
        for entry in pools {
            let pool = H::lock(&entry.pool);
            let rules = pool.rules.clone().filter(|_| pool.books.item_type.is_trait());
            drop(pool);
            if let Some(rules) = rules {
                rules.hooks.spread(&entry.pool, panics);
            }
        }
    });
}

fn find_or_insert<H: ItemKind>(
    table: &mut Table<H::Ptr>,
    sign: &str,
    item_type: ItemType,
) -> H::Ptr {
    let tag = item_type.tag();
    if let Some(pool) = table.find(sign, tag) {
        return pool.clone();
    }
    let ptr = H::allocate();
    let (mut label, mut books) = (Label { tag, ..Label::blank() }, Books::new(item_type));
    if let Some(sibling) = table.of(sign).first().map(|entry| H::lock(&entry.pool)) {
        (label.name, label.sign_id) = (sibling.label().name.clone(), sibling.label().sign_id);
        books.private_name.clone_from(&sibling.books.private_name);
    } else {
        (label.name, label.sign_id) = (Name::new(sign.into()), Some(Serial::next()));
    }
    table.insert(Arc::clone(&label.name.sign), Entry { tag, pool: ptr.clone() });
    let mut pool = H::lock(&ptr);
    (*pool.label_mut(), pool.books) = (label, books);
    if !item_type.is_trait() {
        pool.class = H::record(tag);
    }
    drop(pool);
    if H::IS_SHARED {
        traits::link::<H>(table.of(sign));
    }
    ptr
}

/// Keeps count of a miss under a sign that asking for must not register.
///
/// Ported code then makes an item by hand and recovers it. That registers the sign, and the misses move
/// to its pools.
pub fn note_early_miss<H: ItemKind>(sign: &str, item_type: ItemType) {
    enlist::<H>();
    H::early_misses(&mut |all| {
        let known = all.notes(sign).find(|(other, _)| other.id() == item_type.id());
        match known {
            Some((_, misses)) => *misses += 1,
            None => all.add(sign, (item_type, 1)),
        }
    });
}

fn claim<H: ItemKind>(table: &mut Table<H::Ptr>, sign: &str) {
    let mut early = Vec::new();
    H::early_misses(&mut |all| early = all.remove(sign));
    for (item_type, misses) in early {
        H::lock(&find_or_insert::<H>(table, sign, item_type)).books.history.misses += misses;
    }
}

fn claim_if_any<H: ItemKind>(sign: &str) {
    let mut has_any = false;
    H::early_misses(&mut |all| has_any = all.notes(sign).next().is_some());
    if has_any {
        H::write(|table| claim::<H>(table, sign));
    }
}

fn remove<H: ItemKind>(sign: &str, into: &mut Evicted) {
    H::write(|table| {
        H::early_misses(&mut |all| drop(all.remove(sign)));
        table.remove(sign).iter().for_each(|entry| close::<H>(&entry.pool, into));
    });
}

/// Empties for good a pool that has left its table. It keeps its hooks for the items that are in use.
pub fn close<H: ItemKind>(ptr: &H::Ptr, into: &mut Evicted) {
    let mut pool = H::lock(ptr);
    let (hold, idle, mut items) = (Hold::new(ptr, &mut pool), pool.idle(), Vec::new());
    pool.take_out(0..idle, &mut items);
    into.add(&pool, items, Some(hold));
    pool.set_cap(0);
    *pool.label_mut() = Label::blank();
    pool.stack.set_rules(None);
    pool.rules.iter().for_each(|rules| rules.outdate());
    // A class's hooks point to its traits' pools, so this list would close a circle.
    pool.classes = Vec::new();
}
