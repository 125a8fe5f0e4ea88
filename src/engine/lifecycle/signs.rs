//! Opening and closing the pools of a sign.

use std::sync::Arc;

use super::destroy::Evicted;
use super::kind::ItemKind;
use super::kinds::{self, Visitor, kinds};
use super::traits;
use crate::engine::registry::{Entered, Entry, Hold, Table};
use crate::engine::storage::{Books, Label};
use crate::engine::util::{ItemType, LastingType, Name, Serial, TypeTag};
use crate::panics::Panics;

pub fn enlist<H: ItemKind>() {
    kinds::enlist(&H::calls().any, H::IS_SHARED);
}

pub fn each_pool<H: ItemKind>(sign: Option<&str>, visit: Visitor<'_>) {
    let mut show = |entry: &Entry<H::Ptr>| visit(&mut *H::lock(&entry.pool));
    H::read(|table| match sign {
        Some(sign) => table.of(sign).iter().for_each(&mut show),
        None => table.all().for_each(&mut show),
    });
}

/// Tells whether the calling thread's own part of any pool under a sign has an item.
pub fn has_item_at_hand<H: ItemKind>(sign: &str) -> bool {
    let has_item = |it: &Entry<H::Ptr>| {
        H::try_enter(&it.pool).is_some_and(|mut it| !it.stack().items.is_empty())
    };
    H::read(|table| table.of(sign).iter().any(has_item)) == Some(true)
}

/// Finds or makes the pool of a sign and a type. It runs no user code.
pub fn open<H: ItemKind>(table: &mut Table<H::Ptr>, sign: &str, item_type: LastingType) -> H::Ptr {
    let tag = item_type.tag();
    if let Some(pool) = table.find(sign, tag) {
        return pool.clone();
    }
    enlist::<H>();
    let ptr = H::allocate();
    let (mut label, mut books) = (Label { tag, ..Label::blank() }, Books::new(item_type));
    if let Some(sibling) = table.of(sign).first().map(|entry| H::lock(&entry.pool)) {
        (label.name, label.sign_id) = (sibling.label().name.clone(), sibling.label().sign_id);
        books.asked.private_name.clone_from(&sibling.books.asked.private_name);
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
        let of_traits: Vec<_> = traits::of_class(&H::lock(&ptr)).cloned().collect();
        for of_trait in &of_traits {
            let rules = H::lock(of_trait).rules.clone();
            rules.iter().for_each(|rules| (rules.hooks.linked.inherit)(of_trait));
        }
    }
    ptr
}

/// Has each pool of a trait find its classes anew, after one of them has got a cast to it.
pub fn renew_trait<H: ItemKind>(tag: TypeTag) {
    let pools = H::read(|table| {
        let pools: Vec<_> = table.all().filter(|entry| entry.tag == tag).cloned().collect();
        let signs = pools.iter().filter_map(|entry| H::sign(&entry.pool));
        signs.for_each(|sign| traits::link::<H>(table.of(&sign)));
        pools
    });
    Panics::defer(|panics| {
        for entry in pools.into_iter().flatten() {
            let rules = H::lock(&entry.pool).rules.clone();
            rules.iter().for_each(|rules| (rules.hooks.linked.spread)(&entry.pool, panics));
        }
    });
}

/// Keeps count of a miss under a sign that asking for must not register.
///
/// Ported code then makes an item by hand and recovers it. That registers the sign, and the misses move
/// to its pools.
pub fn note_early_miss<H: ItemKind>(sign: &str, item_type: ItemType) {
    enlist::<H>();
    H::early_misses(&mut |all| {
        let known = all.notes(sign).find(|(other, _)| other.tag() == item_type.tag());
        match known {
            Some((_, misses)) => *misses += 1,
            None => all.add(sign, (LastingType::of(item_type), 1)),
        }
    });
}

/// Moves the early misses of a sign that has just been registered to its pools, for both kinds.
pub fn claim_early_misses(sign: &str) {
    kinds().for_each(|kind| (kind.claim_early_misses)(sign));
}

pub fn claim_early_misses_of<H: ItemKind>(sign: &str) {
    let mut early = Vec::new();
    H::early_misses(&mut |all| early.extend(all.notes(sign).map(|note| *note)));
    if !early.is_empty() {
        // A removal forgets the misses under the table's lock, so they are taken under it too.
        H::write(|table| {
            H::early_misses(&mut |all| early = all.remove(sign));
            for &(item_type, misses) in &early {
                H::lock(&open::<H>(table, sign, item_type)).books.counts.misses += misses;
            }
        });
    }
}

pub fn remove<H: ItemKind>(sign: &str, into: &mut Evicted) {
    H::write(|table| {
        H::early_misses(&mut |all| drop(all.remove(sign)));
        table.remove(sign).iter().for_each(|entry| close::<H>(&entry.pool, into));
    });
}

/// Empties for good a pool that has left its table. It keeps its hooks for the items that are in use.
pub fn close<H: ItemKind>(ptr: &H::Ptr, into: &mut Evicted) {
    let mut pool = H::lock(ptr);
    H::release_classes(Some(pool.label().tag));
    let (hold, idle, mut items) = (Hold::new(ptr, &mut pool), pool.idle(), Vec::new());
    pool.take_out(0..idle, &mut items);
    into.add(&pool, items, Some(hold));
    pool.set_cap(0);
    *pool.label_mut() = Label::blank();
    pool.stack.set_rules(None);
    pool.rules.iter().for_each(|rules| rules.outdate());
    // Classes and traits point to each other.
    pool.relatives = Vec::new();
}
