//! The ways to name a pool without a handle: by a sign, by a class, or by having it already.

use super::class_names;
use super::kind::ItemKind;
use super::{kinds, signs};
use crate::engine::registry::{Address, Key, Table};
use crate::engine::storage::Label;
use crate::engine::util::{ItemType, LastingType, TypeTag, text};

/// Returns the thread's hint for a sign with this hash, or else asks the table.
///
/// A sign has two hashes, for two jobs. This one is worked out by the compiler for a literal, and only
/// has to pick among the hints. The table hashes the sign itself, with ahash.
#[inline]
pub fn hint<H: ItemKind>(sign: &str, hash: u64, tag: TypeTag) -> Option<H::Ptr> {
    let hash = hash ^ tag.bits();
    H::hint(hash).or_else(|| H::refresh_hint(hash, sign, tag))
}

#[inline(never)]
fn find<H: ItemKind>(sign: &str, item_type: ItemType) -> Option<H::Ptr> {
    let tag = item_type.tag();
    H::refresh_hint(text::hash(sign) ^ tag.bits(), sign, tag)
}

#[inline(never)]
pub fn look_up<H: ItemKind>(sign: &str, item_type: ItemType) -> Option<H::Ptr> {
    find::<H>(sign, item_type).or_else(|| {
        let pool = H::write(|table| signs::open::<H>(table, sign, LastingType::of(item_type)));
        signs::claim_early_misses(sign);
        pool
    })
}

/// A sign that is known for another type gets a pool all the same, to count the miss in.
pub fn look_up_known<H: ItemKind>(sign: &str, item_type: ItemType) -> Option<H::Ptr> {
    find::<H>(sign, item_type).or_else(|| {
        let (mut is_known, mut has_other_kind) = (false, false);
        kinds::each_pool(Some(sign), |pool| {
            is_known = true;
            has_other_kind |= pool.is_shared() != H::IS_SHARED;
        });
        // Asked again under the lock, or a take could bring back a sign that was just removed.
        let open = |table: &mut Table<H::Ptr>| {
            let is_still_known = has_other_kind || !table.of(sign).is_empty();
            is_still_known.then(|| signs::open::<H>(table, sign, LastingType::of(item_type)))
        };
        is_known.then(|| H::write(open))??
    })
}

pub fn look_up_class<H: ItemKind>(class: ItemType) -> Option<H::Ptr> {
    // The version is read before the name. If the class is renamed in between, the pool gets the
    // outdated version, and is looked up again.
    let version = class_names::version();
    let sign = class_names::sign_of(LastingType::of(class));
    Key::<H>::new(&BySign(&sign), class).with_pool(|ptr, pool| {
        if pool.label().class_names < version {
            pool.label_mut().class_names = version;
        }
        H::set_hint(class.tag().bits(), ptr);
        ptr.clone()
    })
}

/// A sign, which is registered if it is new.
#[derive(Clone, Copy)]
pub struct BySign<'a>(pub &'a str);

impl<H: ItemKind> Address<H> for BySign<'_> {
    #[inline(always)]
    fn hint(&self, tag: TypeTag) -> Option<H::Ptr> {
        hint::<H>(self.0, text::hash(self.0), tag)
    }

    #[inline]
    fn names(&self, label: &Label) -> bool {
        label.name.is(self.0)
    }

    fn look_up(&self, item_type: ItemType) -> Option<H::Ptr> {
        (H::calls().look_up)(self.0, item_type)
    }
}

/// A sign that asking for must not register.
#[derive(Clone, Copy)]
pub struct ByKnownSign<'a>(pub &'a str);

impl<H: ItemKind> Address<H> for ByKnownSign<'_> {
    fn hint(&self, tag: TypeTag) -> Option<H::Ptr> {
        Address::<H>::hint(&BySign(self.0), tag)
    }

    fn names(&self, label: &Label) -> bool {
        Address::<H>::names(&BySign(self.0), label)
    }

    fn look_up(&self, item_type: ItemType) -> Option<H::Ptr> {
        (H::calls().look_up_known)(self.0, item_type)
    }

    fn note_early_miss(&self, item_type: ItemType) {
        signs::note_early_miss::<H>(self.0, item_type);
    }
}

/// The class's own sign.
#[derive(Clone, Copy)]
pub struct ByClass;

impl<H: ItemKind> Address<H> for ByClass {
    #[inline]
    fn hint(&self, tag: TypeTag) -> Option<H::Ptr> {
        H::hint(tag.bits())
    }

    #[inline]
    fn names(&self, label: &Label) -> bool {
        label.class_names == class_names::version()
    }

    fn look_up(&self, class: ItemType) -> Option<H::Ptr> {
        (H::calls().look_up_class)(class)
    }
}

/// A pool that a ticket or a hold keeps from serving another sign.
pub struct Pinned<H: ItemKind>(pub H::Ptr);

impl<H: ItemKind> Address<H> for Pinned<H> {
    fn hint(&self, _: TypeTag) -> Option<H::Ptr> {
        Some(self.0.clone())
    }

    fn names(&self, label: &Label) -> bool {
        label.is_open()
    }

    fn look_up(&self, _: ItemType) -> Option<H::Ptr> {
        None
    }
}
