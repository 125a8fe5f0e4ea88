//! A thread's registry of shared items.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::cache::{Hints, SLOTS};
use super::entry::entry_points;
use super::lane::{Guard, Lane};
use super::shard::Shard;
use super::site::Site;
use super::table::Table;
use super::*;
use crate::panics::Panics;
use crate::stats::Recovered;

/// One thread-local, since some platforms free those without a destructor before the others.
struct Registry {
    /// Half as many as for owned items, which keeps a thread's storage under 8 KiB.
    recent: [Cell<Option<LanePtr<SharedKind>>>; SLOTS / 2],
    hints: RefCell<Hints<SharedKind>>,
    table: RefCell<Table<SharedKind>>,
}

thread_local! {
    static REGISTRY: Registry = const {
        Registry {
            recent: [const { Cell::new(None) }; SLOTS / 2],
            hints: RefCell::new(Hints::new()),
            table: RefCell::new(Table::new()),
        }
    };
}

impl Drop for Registry {
    fn drop(&mut self) {
        let table = self.table.get_mut();
        let signs: Vec<_> = table.signs().cloned().collect();
        let removed: Vec<_> = signs.iter().flat_map(|sign| table.remove(sign)).collect();
        // Never resumed: a panic that left a thread-local's destructor would abort the process.
        hooks::destroy_all(removed, &mut Panics::default());
    }
}

pub struct SharedKind;

impl Kind for SharedKind {
    type Item = Rc<dyn AnyNode>;
    type Factory = dyn Fn() -> Self::Item;
    type Edit = dyn Fn(&mut dyn Any);
    type Ask = dyn Fn(&dyn Any) -> bool;
    type Counted<T> = Rc<T>;
    type Ptr<T: 'static> = Rc<T>;
    type Lock<T: 'static> = RefCell<T>;
    type Shards = RefCell<Shard<Self>>;

    const SEATS: usize = 1;
    const IS_SHARED: bool = true;

    fn allocate<T: 'static>(value: T) -> Rc<T> {
        Rc::new(value)
    }

    fn spare_lane() -> LanePtr<Self> {
        Rc::default()
    }

    fn retire_lane(_: &LanePtr<Self>) {}

    fn claim_seat() -> usize {
        0
    }

    #[inline(always)]
    fn own_shard(lane: &Lane<Self>) -> Option<&Self::Shards> {
        Some(&lane.shards)
    }

    #[inline(always)]
    fn try_own_shard(lane: &Lane<Self>) -> Option<Guard<'_, Self>> {
        // It is never busy. Saying so is cheaper in a debug build, and asking in a release build.
        if cfg!(debug_assertions) {
            Some(lane.shards.borrow_mut())
        } else {
            lane.shards.try_borrow_mut().ok()
        }
    }

    #[inline(always)]
    fn shard(lane: &Lane<Self>, _: usize) -> Option<&Self::Shards> {
        Some(&lane.shards)
    }

    fn add_shard(lane: &Lane<Self>, _: usize) -> &Self::Shards {
        &lane.shards
    }

    fn read<R>(look: impl FnOnce(&Table<Self>) -> R) -> Option<R> {
        REGISTRY.try_with(|registry| look(&registry.table.borrow())).ok()
    }

    fn write<R>(edit: impl FnOnce(&mut Table<Self>) -> R) -> Option<R> {
        REGISTRY.try_with(|registry| edit(&mut registry.table.borrow_mut())).ok()
    }

    #[inline(always)]
    #[expect(clippy::manual_unwrap_or_default, reason = "in a debug build that would be a call")]
    fn recent(slot: usize) -> Option<LanePtr<Self>> {
        match REGISTRY.try_with(move |registry| copy_of(&registry.recent[slot / 2])) {
            Ok(lane) => lane,
            Err(_) => None,
        }
    }

    fn set_recent(slot: usize, lane: LanePtr<Self>) {
        _ = REGISTRY.try_with(|registry| registry.recent[slot / 2].set(Some(lane)));
    }

    #[inline]
    fn hints<R>(edit: impl FnOnce(&mut Hints<Self>) -> R) -> Option<R> {
        REGISTRY.try_with(|registry| edit(&mut registry.hints.borrow_mut())).ok()
    }

    #[inline(always)]
    fn edit(item: &mut Self::Item, mut edit: impl FnMut(&mut dyn Any)) {
        item.edit(&mut edit);
    }

    fn ask(item: &Self::Item, mut ask: impl FnMut(&dyn Any) -> bool) -> Option<bool> {
        item.ask(&mut ask)
    }

    #[inline(always)]
    fn is_ready(item: &Self::Item) -> bool {
        item.is_ready()
    }

    fn postpone(item: &Self::Item, hooks: &Hooks<Self>, step: Step) -> bool {
        let is_borrowed = item.is_borrowed();
        if is_borrowed {
            item.marker().postpone(hooks, step);
        }
        is_borrowed
    }

    fn life(item: &Self::Item) -> u64 {
        item.marker().life()
    }

    #[inline(always)]
    fn begin(item: &Self::Item, ticket: Ticket<Self>) -> Ticket<Self> {
        item.marker().begin(ticket);
        Ticket::NONE
    }

    fn reclaim(item: &Self::Item) {
        item.marker().reclaim();
    }

    fn enrol(item: &Self::Item, ticket: Ticket<Self>) -> Ticket<Self> {
        item.marker().enrol(ticket);
        Ticket::NONE
    }

    fn end(item: &Self::Item) {
        item.marker().end();
    }

    fn file(item: &Self::Item, lane: &LanePtr<Self>) {
        item.marker().file(lane);
    }

    entry_points!(define);
}

/// Clones the pointer in a cell.
#[inline(always)]
#[expect(clippy::question_mark, reason = "in a debug build that would be a call")]
pub fn copy_of(cell: &Cell<Option<LanePtr<SharedKind>>>) -> Option<LanePtr<SharedKind>> {
    let Some(lane) = cell.replace(None) else { return None };
    // The cell is empty. Saying so spares the code that would drop its content.
    std::mem::forget(cell.replace(Some(Rc::clone(&lane))));
    Some(lane)
}
