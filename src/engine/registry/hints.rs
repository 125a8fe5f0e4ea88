//! A thread's notes of the lanes that its keys led to, which spare a warm call the table.
//!
//! A hint is only a guess. Whoever uses one checks the lane against the key, under the lock that it
//! needs anyway. So a hint can be wrong or out of date, and never has to be corrected from outside.

use std::cell::Cell;

use crate::engine::family;
use crate::engine::item_type::ItemType;
use crate::engine::kind::{Kind, LanePtr};

/// A print is a hash of a key. Its top bits choose the place of the key's hint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Print(pub u32);

impl Print {
    /// Pools are numbered as they are built, so a game's pools all get different places.
    pub fn of_pool(number: u64) -> Self {
        Self((number as u32).reverse_bits())
    }
}

/// This says that the place of a key's hint is empty, or has another key's hint.
pub struct NoHint;

/// A hint without a lane is one whose sign was removed.
pub type Hinted<K> = Result<Option<LanePtr<K>>, NoHint>;

/// `N` is a power of two. Keys that share a place take turns in it.
pub struct Hints<K: Kind, const N: usize> {
    /// The prints tell at once that a place has another key's hint.
    prints: [Cell<u32>; N],
    lanes: [Cell<Option<LanePtr<K>>>; N],
}

impl<K: Kind, const N: usize> Hints<K, N> {
    const SHIFT: u32 = u32::BITS - N.ilog2();

    pub const fn new() -> Self {
        Self { prints: [const { Cell::new(0) }; N], lanes: [const { Cell::new(None) }; N] }
    }

    /// `read` clones the pointer in a cell.
    #[inline(always)]
    pub fn get(
        &self,
        Print(print): Print,
        read: impl FnOnce(&Cell<Option<LanePtr<K>>>) -> Option<LanePtr<K>>,
    ) -> Hinted<K> {
        let at = (print >> Self::SHIFT) as usize;
        if self.prints[at].get() == print { Ok(read(&self.lanes[at])) } else { Err(NoHint) }
    }

    pub fn set(&self, Print(print): Print, lane: LanePtr<K>) {
        let at = (print >> Self::SHIFT) as usize;
        self.prints[at].set(print);
        self.lanes[at].set(Some(lane));
    }

    /// Lets go of the lanes whose sign was removed.
    pub fn forget_removed(&self) {
        self.lanes.iter().for_each(|cell| cell.set(cell.take().filter(|lane| lane.is_open())));
    }
}

/// Makes a hint for a take whose place had none for it, by a quick look at the table.
///
/// This is what a take costs extra when a game has more signs than there are places. It compares no
/// sign, since the hint will be checked.
pub fn guess<K: Kind>(sign_hash: u64, item_type: ItemType, print: Print) -> Option<LanePtr<K>> {
    let (tag, is_trait) = (item_type.tag(), family::is_trait::<K>(item_type));
    let lane = K::read(|table| {
        let mut near = table.near(sign_hash);
        let entry = near.find(|it| if is_trait { it.lane.is_only_class() } else { it.tag == tag });
        Some(entry?.lane.clone())
    })??;
    K::set_hint(print, lane.clone());
    Some(lane)
}
