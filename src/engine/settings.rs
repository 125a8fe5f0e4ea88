//! A lane's settings. Any number of builds contribute to them, each with the settings that it names.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::family;
use super::hooks::{HookSet, Hooks, OfTraits, Step};
use super::item_type::ItemType;
use super::kind::{Kind, LanePtr};
use super::lane::Lane;
use super::registry::{Entry, Table};
use super::visit::{self, Outcome, Visit};
use crate::panics::Panics;

/// A setting that the crate makes has this serial, so that any build replaces it.
pub const DEFAULT: u64 = 1;

/// Returns a number above all that it has returned before.
pub fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(DEFAULT + 1);
    NEXT.fetch_add(1, Relaxed)
}

/// A setting is `None` where no build has named it.
pub struct Settings<K: Kind> {
    pub hooks: HookSet<K>,
    pub max_idle: Option<usize>,
    pub initial_size: Option<usize>,
    /// These say when each setting was made, in the order of the fields. A handle installs its
    /// settings again after a removal, and by these numbers it leaves the newer ones alone.
    serials: [u64; 7],
}

impl<K: Kind> Clone for Settings<K> {
    fn clone(&self) -> Self {
        Self { hooks: self.hooks.clone(), ..*self }
    }
}

impl<K: Kind> Settings<K> {
    pub const NONE: Self =
        Self { hooks: HookSet::NONE, max_idle: None, initial_size: None, serials: [0; 7] };

    /// Marks all settings as made at the time of `serial`.
    pub fn dated(self, serial: u64) -> Self {
        Self { serials: [serial; 7], ..self }
    }

    /// Copies each setting that `other` has, unless this one's is newer.
    pub fn merge(&mut self, other: &Self) {
        fn merge<T: Clone>(ours: &mut Option<T>, theirs: &Option<T>, at: (&mut u64, u64)) {
            if theirs.is_some() && (ours.is_none() || *at.0 < at.1) {
                (*ours, *at.0) = (theirs.clone(), at.1);
            }
        }
        let mut serials = self.serials.iter_mut().zip(other.serials);
        let mut next = || serials.next().expect("each setting has a serial");
        for (ours, theirs) in self.hooks.steps.iter_mut().zip(&other.hooks.steps) {
            merge(ours, theirs, next());
        }
        merge(&mut self.hooks.keep_if, &other.hooks.keep_if, next());
        merge(&mut self.hooks.weigh, &other.hooks.weigh, next());
        merge(&mut self.max_idle, &other.max_idle, next());
        merge(&mut self.initial_size, &other.initial_size, next());
    }

    /// In a lane's settings, this gives a serial for each closure that is set.
    fn hook_serials(&self) -> impl Iterator<Item = u64> {
        self.serials[..5].iter().copied().filter(|&serial| serial > 0)
    }

    /// If one build set all the closures, this returns that build's serial. Otherwise it returns 0.
    fn author_of_hooks(&self) -> u64 {
        let mut serials = self.hook_serials();
        serials.next().filter(|&first| serials.all(|other| other == first)).unwrap_or(0)
    }
}

/// Adds `new` to the settings of a lane that is held, and puts them into effect.
pub fn install<K: Kind>(
    lane: &LanePtr<K>,
    item_type: ItemType,
    new: &Settings<K>,
    panics: &mut Panics,
) {
    let mut notes = lane.notes();
    // The closures that are replaced must not be dropped under the lock.
    let old = notes.settings.clone();
    let Some(sign) = notes.sign.clone() else { return };
    notes.settings.get_or_insert_with(|| Box::new(Settings::NONE)).merge(new);
    drop(notes);
    renew_hooks::<K>(lane, item_type, panics);
    if family::is_trait::<K>(item_type) {
        let is_class = |entry: &&Entry<K>| !entry.item_type.is_trait();
        let class = |entry: &Entry<K>| (entry.hold(), entry.item_type);
        let all = K::read(|table| table.entries_of(&sign).filter(is_class).map(class).collect());
        for (hold, class) in all.unwrap_or(Vec::new()) {
            renew_hooks::<K>(hold.lane(), class, panics);
        }
        apply_cap_of_trait::<K>(lane, &sign, panics);
    }
    let mut overflow = lane.lock().apply_cap();
    overflow.destroy(panics);
    panics.drop(old);
}

/// Destroys the newest idle items of a trait, as far as they are over its cap.
pub fn apply_cap_of_trait<K: Kind>(of_trait: &Lane<K>, sign: &str, panics: &mut Panics) {
    let (mut room, tag) = (of_trait.notes().max_idle(), of_trait.tag());
    if room < usize::MAX && family::idle::<K>(sign, tag) > room {
        let mut fit = |_: &mut K::Item| match room.checked_sub(1) {
            Some(rest) => (room = rest, Outcome::Untouched).1,
            None => Outcome::Refused,
        };
        // The visit stops at any panic, so it must not see those that were caught earlier.
        panics.catch(|| Panics::defer(|own| visit::sift::<K>(sign, tag, &mut fit, own)));
    }
}

/// Runs recover hooks on idle items that have not had them, and weighs the items again.
pub fn run_late<K: Kind>(owed: &Hooks<K>, mut visit: Visit<K>, panics: &mut Panics) {
    let mut run = |item: &mut K::Item, panics: &mut Panics| {
        let has_run = panics.catch(|| owed.run(item, Step::Recover)).is_some();
        if has_run { Outcome::Edited } else { Outcome::Refused }
    };
    (0..visit.len()).for_each(|at| visit.show(at, &mut run, panics));
    visit.end(panics).destroy(panics);
}

/// Returns what the settings of a sign's traits add to each of its classes.
pub fn of_traits<K: Kind>(table: &Table<K>, sign: &str) -> Option<OfTraits<K>> {
    let mut all = None;
    for entry in table.entries_of(sign).filter(|it| family::is_trait::<K>(it.item_type)) {
        let notes = entry.lane.notes();
        let Some(settings) = &notes.settings else { continue };
        let new =
            || OfTraits { sign: entry.name.sign.clone(), hooks: Vec::new(), caps: Vec::new() };
        let all = all.get_or_insert_with(new);
        all.hooks.push(settings.hooks.clone());
        all.caps.extend(Some((entry.tag, notes.max_idle())).filter(|cap| cap.1 < usize::MAX));
    }
    all
}

/// Gives a lane the hooks that its settings name. The items that are idle get any new recover hook,
/// and are weighed again. They leave the pool under the lock that sets the hooks, so that no take
/// can get one first.
fn renew_hooks<K: Kind>(lane: &LanePtr<K>, item_type: ItemType, panics: &mut Panics) {
    let sign = (K::IS_SHARED && !item_type.is_trait()).then(|| lane.sign()).flatten();
    let of_traits = sign.and_then(|sign| K::read(|table| of_traits(table, &sign))?);
    let mut locked = lane.lock();
    if !lane.is_open() {
        return;
    }
    let settings = lane.notes().settings.as_deref().cloned().unwrap_or(Settings::NONE);
    let author = if of_traits.is_some() { 0 } else { settings.author_of_hooks() };
    lane.author_of_hooks.store(author, Relaxed);
    let has_user_hooks = settings.hook_serials().any(|serial| serial > DEFAULT);
    lane.has_user_hooks.store(has_user_hooks, Relaxed);
    if has_user_hooks {
        locked.whole.withdraw_allowances();
    }
    let hooks = Hooks::new(settings.hooks, of_traits);
    let old = locked.set_hooks(hooks.clone());
    let owed = hooks.as_ref().and_then(|hooks| hooks.added_since(old.as_ref()));
    let visit = owed.as_ref().map(|_| Visit::start(lane, &mut locked, 0..usize::MAX));
    drop(locked);
    if let Some((owed, visit)) = owed.zip(visit) {
        run_late(&owed, visit, panics);
    }
    panics.drop((old, hooks));
}
