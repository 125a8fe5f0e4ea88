//! Reaching the pools of both kinds.
//!
//! A kind enlists here when it is first used. So the calls that serve every sign name neither kind, and
//! a program links no code for a kind of item that it never makes.

use once_cell::race::OnceRef;

use super::destroy::Evicted;
use super::erased_pool::ErasedPool;
use crate::engine::registry::EditMisses;
use crate::engine::util::global;

pub type Visitor<'a> = &'a mut dyn FnMut(&mut dyn ErasedPool);

pub struct AnyKind {
    pub each_pool: fn(Option<&str>, Visitor<'_>),
    pub has_item_at_hand: fn(&str) -> bool,
    pub early_misses: fn(EditMisses<'_>),
    pub claim_early_misses: fn(&str),
    pub remove: fn(&str, &mut Evicted),
    pub release_classes: fn(),
}

// Owned items come first.
global! { static KINDS: [OnceRef<'static, AnyKind>; 2] = [OnceRef::new(), OnceRef::new()]; }

pub fn enlist(kind: &'static AnyKind, is_shared: bool) {
    KINDS[usize::from(is_shared)].get_or_init(|| kind);
}

pub fn kinds() -> impl Iterator<Item = &'static AnyKind> {
    KINDS.iter().filter_map(OnceRef::get)
}

/// Shows `visit` each pool of one sign, or of all signs. It runs under the table's and the pool's lock.
pub fn each_pool(sign: Option<&str>, mut visit: impl FnMut(&mut dyn ErasedPool)) {
    kinds().for_each(|kind| (kind.each_pool)(sign, &mut visit));
}

pub fn knows(sign: &str) -> bool {
    let mut is_known = false;
    each_pool(Some(sign), |_| is_known = true);
    is_known
}
