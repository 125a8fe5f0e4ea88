//! What the pools should do. Each sign has one list of idle items, and settings by type. An item
//! can be seen as its class, and as each trait that any item of that class has been upcast to.
//!
//! Where the rules leave a choice, such as which class a truncation starts with, the model is shown
//! what the crate chose, and checks that the rules allow it.

use std::collections::{BTreeMap, BTreeSet};

use laya_pool::Recovered;

use crate::calls::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Setting {
    Hook(Callback),
    Weigh,
    MaxSize,
    InitialSize,
}

/// Each setting of each type, with the time at which it was set, and its value.
type Rules = BTreeMap<(Type, Setting), (usize, usize)>;

struct Item {
    class: Type,
    /// Whether it was recovered, or was pre-warmed on top of an idle item of its class that counts so.
    is_used: bool,
    origin: Origin,
}

enum Origin {
    ByHand,
    /// The sign that the item waits under, or that counts it as in use.
    Sign(usize),
    /// The settings that its sign had when that was removed.
    Removed(Rules),
}

#[derive(Default)]
struct Sign {
    /// False until something registers it.
    is_known: bool,
    idle: Vec<usize>,
    rules: Rules,
    counts: Counts,
    /// The types that a take has missed, and the classes that one has found.
    asked: BTreeSet<Type>,
    peaks: BTreeMap<Type, usize>,
    /// For each class, how many of its oldest idle items no take has needed since the last trim.
    unused: BTreeMap<Type, usize>,
    /// What a plan has trims leave of each type.
    kept: BTreeMap<Type, usize>,
}

#[derive(Default)]
pub struct Model {
    signs: [Sign; SIGNS],
    /// The items that exist, by number.
    items: BTreeMap<usize, Item>,
    made: usize,
    /// Each class with each trait that it has been upcast to.
    casts: BTreeSet<(Type, Type)>,
    /// Each handle's settings, and its `grow_by`.
    pools: BTreeMap<Key, (Rules, usize)>,
    builds: usize,
    time: usize,
    held: Vec<usize>,
    /// An idle item that takes must pass over.
    borrowed: Option<usize>,
    stale_leases: usize,
    trap: Trap,
    panicked: bool,
    hooks: Vec<(Callback, usize, usize)>,
    gone: Vec<usize>,
}

impl Model {
    fn types(&self, item: usize) -> BTreeSet<Type> {
        let class = self.items[&item].class;
        self.casts.iter().filter(|cast| cast.0 == class).map(|cast| cast.1).chain([class]).collect()
    }

    fn idle(&self, Key { sign, ty }: Key) -> Vec<usize> {
        self.signs[sign]
            .idle
            .iter()
            .copied()
            .filter(|&item| self.types(item).contains(&ty))
            .collect()
    }

    /// The items that are idle or in use.
    fn existing(&self, Key { sign, ty }: Key) -> usize {
        let ours =
            |&&item: &&usize| self.types(item).contains(&ty) && self.origin(item) == Some(sign);
        self.items.keys().filter(ours).count()
    }

    fn in_use(&self, key: Key) -> usize {
        self.existing(key) - self.idle(key).len()
    }

    fn origin(&self, item: usize) -> Option<usize> {
        if let Origin::Sign(sign) = self.items[&item].origin { Some(sign) } else { None }
    }

    fn class_key(&self, sign: usize, item: usize) -> Key {
        Key { sign, ty: self.items[&item].class }
    }

    fn setting(&self, Key { sign, ty }: Key, setting: Setting) -> Option<usize> {
        self.signs[sign].rules.get(&(ty, setting)).map(|rule| rule.1)
    }

    /// An item gets the settings of every type that it can be seen as.
    fn values(&self, rules: &Rules, item: usize, setting: Setting) -> Vec<usize> {
        self.types(item).iter().filter_map(|&ty| Some(rules.get(&(ty, setting))?.1)).collect()
    }

    fn rules(&self, sign: usize) -> Rules {
        self.signs[sign].rules.clone()
    }

    fn cap(&self, key: Key) -> usize {
        self.setting(key, Setting::MaxSize).filter(|&size| size > 0).unwrap_or(usize::MAX)
    }

    fn fits(&self, sign: usize, item: usize) -> bool {
        let has_room = |&ty: &Type| self.idle(Key { sign, ty }).len() < self.cap(Key { sign, ty });
        self.types(item).iter().all(has_room)
    }

    fn bytes(&self, sign: usize, item: usize) -> usize {
        let is_weighed = !self.values(&self.signs[sign].rules, item, Setting::Weigh).is_empty();
        size_of::<usize>() + if is_weighed { item } else { 0 }
    }

    fn idle_bytes(&self, sign: usize) -> usize {
        self.signs[sign].idle.iter().map(|&item| self.bytes(sign, item)).sum()
    }

    /// Returns `false` if the callback panics.
    fn spring(&mut self, callback: Callback) -> bool {
        match self.trap.take_if(|trap| trap.0 == callback).map(|trap| trap.1) {
            None => {}
            Some(Panic) => {
                self.panicked = true;
                return false;
            }
            Some(Push(key)) => {
                let item = self.new_item(key.ty);
                self.recover(key.sign, item);
            }
            Some(RoundTrip(key)) => {
                let item = self.take(key, 1).unwrap();
                self.recover(key.sign, item);
            }
            Some(Clear(sign)) => _ = self.clear(sign),
        }
        true
    }

    fn hook(&mut self, rules: &Rules, callback: Callback, item: usize) -> bool {
        self.values(rules, item, Setting::Hook(callback)).into_iter().all(|build| {
            self.hooks.push((callback, item, build));
            self.spring(callback)
        })
    }

    fn keeps(&mut self, sign: usize, item: usize) -> bool {
        let divisors = self.values(&self.rules(sign), item, Setting::Hook(KeepIf));
        divisors.into_iter().all(|divisor| self.spring(KeepIf) && !item.is_multiple_of(divisor))
    }

    fn new_item(&mut self, ty: Type) -> usize {
        self.made += 1;
        let class = ty.class_of(self.made);
        self.learn(class, ty);
        self.items.insert(self.made, Item { class, is_used: false, origin: Origin::ByHand });
        self.made
    }

    fn factory(&mut self, ty: Type) -> Option<usize> {
        self.spring(Factory).then(|| self.new_item(ty))
    }

    fn set_origin(&mut self, item: usize, origin: Origin) -> Origin {
        std::mem::replace(&mut self.items.get_mut(&item).unwrap().origin, origin)
    }

    fn destroy(&mut self, rules: &Rules, item: usize) {
        self.set_origin(item, Origin::ByHand);
        self.hook(rules, OnDestroy, item);
        self.items.remove(&item);
        self.gone.push(item);
    }

    fn discard(&mut self, sign: usize, item: usize) {
        self.signs[sign].counts.discarded += 1;
        self.destroy(&self.rules(sign), item);
    }

    /// The settings that an item in use is owed.
    fn rules_of(&self, item: usize) -> Rules {
        match &self.items[&item].origin {
            Origin::ByHand => Rules::new(),
            Origin::Sign(sign) => self.rules(*sign),
            Origin::Removed(rules) => rules.clone(),
        }
    }

    /// Ends an item in use, with the destroy hook of `rules`.
    fn lose(&mut self, rules: &Rules, item: usize, count: fn(&mut Counts) -> &mut u64) {
        self.origin(item).inspect(|&sign| *count(&mut self.signs[sign].counts) += 1);
        self.destroy(rules, item);
    }

    fn put(&mut self, sign: usize, item: usize, is_recovered: bool) {
        let is_above_used =
            self.idle(self.class_key(sign, item)).iter().any(|it| self.items[it].is_used);
        self.items.get_mut(&item).unwrap().is_used = is_recovered || is_above_used;
        self.set_origin(item, Origin::Sign(sign));
        self.signs[sign].idle.push(item);
    }

    /// Takes one idle item out. No more can be unused than are left.
    fn withdraw(&mut self, sign: usize, item: usize) {
        self.signs[sign].idle.retain(|&other| other != item);
        let key = self.class_key(sign, item);
        self.spare(key, self.idle(key).len());
    }

    /// Keeps all but the oldest `count` of a class from the next trim.
    fn spare(&mut self, class: Key, count: usize) {
        self.signs[class.sign].unused.entry(class.ty).and_modify(|it| *it = count.min(*it));
    }

    /// The number of older idle items of the same class.
    fn depth(&self, sign: usize, item: usize) -> usize {
        self.idle(self.class_key(sign, item)).iter().position(|&other| other == item).unwrap()
    }

    fn is_unused(&self, sign: usize, item: usize) -> bool {
        self.signs[sign]
            .unused
            .get(&self.items[&item].class)
            .is_some_and(|&it| self.depth(sign, item) < it)
    }

    fn count_as_needed(&mut self, key: Key, count: usize) {
        for item in self.idle(key).into_iter().rev().take(count) {
            self.spare(self.class_key(key.sign, item), self.depth(key.sign, item));
        }
    }

    /// The settings that an item is owed if it leaves its sign now. Later ones are for that sign's items.
    fn owed(&self, mut rules: Rules, item: usize) -> Rules {
        rules.retain(|setting, _| self.types(item).contains(&setting.0));
        rules
    }

    /// Takes idle items out, and only then destroys them.
    fn evict(&mut self, sign: usize, items: Vec<usize>) -> usize {
        let owed = Vec::from_iter(items.iter().map(|&item| self.owed(self.rules(sign), item)));
        for &item in &items {
            if self.is_unused(sign, item) {
                self.signs[sign].unused.entry(self.items[&item].class).and_modify(|it| *it -= 1);
            }
            self.signs[sign].idle.retain(|&other| other != item);
            self.set_origin(item, Origin::ByHand);
        }
        items.iter().zip(owed).for_each(|(&item, rules)| self.destroy(&rules, item));
        items.len()
    }

    fn clear(&mut self, sign: usize) -> usize {
        self.signs[sign].kept.clear();
        self.evict(sign, self.signs[sign].idle.clone())
    }

    /// A miss makes `grow_by` items, and so none if that is 0.
    fn take(&mut self, key: Key, grow_by: usize) -> Option<usize> {
        self.signs[key.sign].is_known |= grow_by > 0;
        self.take_and_make(key, |_| grow_by)
    }

    fn take_and_make(&mut self, key: Key, to_make: impl Fn(&Self) -> usize) -> Option<usize> {
        let sign = key.sign;
        while let Some(item) = self.idle(key).into_iter().rfind(|&item| Some(item) != self.borrowed)
        {
            self.withdraw(sign, item);
            self.signs[sign].asked.insert(self.items[&item].class);
            if self.keeps(sign, item) {
                self.signs[sign].counts.hits += 1;
                return self.hand_out(sign, item);
            }
            self.discard(sign, item);
            if self.panicked {
                return None;
            }
        }
        self.signs[sign].counts.misses += 1;
        self.signs[sign].asked.insert(key.ty);
        let further = to_make(self).checked_sub(1)?;
        let room = |model: &Self| model.cap(key).saturating_sub(model.idle(key).len());
        self.signs[sign].counts.created += self.fill(key, further, room) as u64;
        let item = self.factory(key.ty)?;
        self.signs[sign].counts.created += 1;
        self.hand_out(sign, item)
    }

    fn hand_out(&mut self, sign: usize, item: usize) -> Option<usize> {
        self.set_origin(item, Origin::Sign(sign));
        let class = self.class_key(sign, item);
        let in_use = self.in_use(class);
        let peak = self.signs[sign].peaks.entry(class.ty).or_default();
        *peak = in_use.max(*peak);
        if !self.hook(&self.rules(sign), OnTake, item) {
            self.lose(&self.rules(sign), item, |counts| &mut counts.dropped);
            return None;
        }
        Some(item)
    }

    fn hold(&mut self, items: impl IntoIterator<Item = usize>) -> Answer {
        let items: Vec<_> = items.into_iter().collect();
        self.held.extend(&items);
        Answer::Numbers(items)
    }

    fn take_and_hold(&mut self, key: Key, grow_by: usize) -> Answer {
        let item = self.take(key, grow_by);
        self.hold(item)
    }

    fn take_by_pool(&mut self, key: Key) -> usize {
        self.use_pool(key);
        self.take(key, self.pools[&key].1.max(1)).unwrap()
    }

    /// Runs the recover hooks of all types but those `done`, and then the checks. A callback can give the
    /// item another type, whose settings then hold too.
    fn accepts(&mut self, sign: usize, item: usize, done: BTreeSet<Type>) -> bool {
        let (types, mut rules) = (self.types(item), self.rules(sign));
        rules.retain(|setting, _| !done.contains(&setting.0));
        self.hook(&rules, OnRecover, item)
            && (self.types(item) != types || self.keeps(sign, item))
            && (self.types(item) == types || self.accepts(sign, item, types))
    }

    fn recover(&mut self, sign: usize, item: usize) -> Recovered {
        self.signs[sign].is_known = true;
        let is_accepted = self.accepts(sign, item, BTreeSet::new());
        let is_in_play = !self.signs[sign].asked.is_disjoint(&self.types(item));
        let is_new = matches!(self.items[&item].origin, Origin::ByHand);
        self.signs[sign].counts.created += u64::from(is_new && is_in_play);
        if is_accepted && self.fits(sign, item) {
            self.put(sign, item, true);
            return Recovered::Kept;
        }
        self.discard(sign, item);
        Recovered::Discarded
    }

    fn release(&mut self, item: usize) -> Recovered {
        if let Some(sign) = self.origin(item) {
            return self.recover(sign, item);
        }
        let rules = self.rules_of(item);
        self.hook(&rules, OnRecover, item);
        self.destroy(&rules, item);
        Recovered::Discarded
    }

    fn recover_by_pool(&mut self, key: Key, item: usize) -> Recovered {
        self.use_pool(key);
        if self.origin(item).is_none_or(|origin| origin == key.sign) {
            return self.recover(key.sign, item);
        }
        if key.ty.is_shared() {
            self.held.push(item)
        } else {
            _ = self.release(item)
        }
        Recovered::Foreign
    }

    /// Returns the type of the handle, which for an owned item stays its class.
    fn upcast(&mut self, item: usize, ty: Type) -> Type {
        let class = self.items[&item].class;
        let ty = if class.is_shared() && ty.is_trait() { ty } else { class };
        self.learn(class, ty);
        ty
    }

    /// The idle items of a class get the recover hook and the cap of a trait that is new to it.
    fn learn(&mut self, class: Type, ty: Type) {
        if ty != class && self.casts.insert((class, ty)) {
            let trap = self.trap.take();
            for sign in 0..SIGNS {
                let mut rules = self.rules(sign);
                rules.retain(|setting, _| setting.0 == ty);
                self.hook_late(&rules, Key { sign, ty: class });
                self.apply_cap(Key { sign, ty });
            }
            self.trap = trap;
        }
    }

    fn hook_late(&mut self, rules: &Rules, key: Key) {
        for item in self.idle(key) {
            if self.items[&item].is_used {
                self.hook(rules, OnRecover, item);
            }
        }
    }

    fn apply_cap(&mut self, key: Key) {
        self.evict(key.sign, self.idle(key).into_iter().skip(self.cap(key)).collect());
    }

    fn recover_held(&mut self, way: Way, handle: Handle, item: usize) -> Answer {
        let ty = self.upcast(item, if let As(ty) | WeakAs(ty) = handle { ty } else { Orc });
        let outcome = match way {
            UnderSign(sign) => self.recover(sign, item),
            ByPool(sign) | LaterByPool(sign) => self.recover_by_pool(Key { sign, ty }, item),
            ByClass if self.origin(item).is_none() => self.recover(CLASS_SIGN, item),
            Later(sign) if ty.is_shared() => self.recover(sign, item),
            AfterRemoval(sign) => {
                // A timer's item is owed the hooks of the sign that it was to go to.
                if ty.is_shared() {
                    self.set_origin(item, Origin::Sign(sign));
                }
                self.remove(sign);
                self.release(item)
            }
            Release | ByClass | Later(_) | RecoverIf => self.release(item),
        };
        self.stale_leases +=
            usize::from(ty.is_shared() && outcome != Recovered::Foreign && !self.panicked);
        match way {
            Later(_) | AfterRemoval(_) => Answer::Nothing,
            LaterByPool(_) => Answer::Count((outcome == Recovered::Foreign).into()),
            RecoverIf => Answer::Count(1),
            _ => Answer::Outcome(outcome),
        }
    }

    /// The item is idle at once if it fits, and its hooks run after the take.
    fn recover_borrowed(&mut self, item: usize) -> Answer {
        let Some(sign) = self.origin(item).filter(|_| self.items[&item].class.is_shared()) else {
            self.release(item);
            return Answer::Numbers(Vec::new());
        };
        let fits = self.fits(sign, item);
        if fits {
            self.put(sign, item, true)
        } else {
            _ = self.set_origin(item, Origin::ByHand)
        }
        self.borrowed = Some(item);
        let taken = self.take_and_hold(self.class_key(sign, item), 0);
        self.borrowed = None;
        if !(self.hook(&self.rules(sign), OnRecover, item) && self.keeps(sign, item) && fits) {
            self.withdraw(sign, item);
            self.discard(sign, item);
        }
        taken
    }

    fn remove(&mut self, sign: usize) -> usize {
        let count = self.clear(sign);
        let rules = std::mem::take(&mut self.signs[sign]).rules;
        for item in Vec::from_iter(self.items.keys().copied()) {
            if self.origin(item) == Some(sign) {
                self.set_origin(item, Origin::Removed(self.owed(rules.clone(), item)));
            }
        }
        count
    }

    fn prewarm(&mut self, key: Key, goal: usize) -> usize {
        self.prewarm_until(key, goal, |model| model.idle(key).len())
    }

    fn prewarm_until(&mut self, key: Key, goal: usize, count: impl Fn(&Self) -> usize) -> usize {
        self.signs[key.sign].is_known |= goal > 0;
        self.count_as_needed(key, goal);
        self.fill(key, goal, |model| goal.min(model.cap(key)).saturating_sub(count(model)))
    }

    /// Makes at most what is missing at the start, and stops at the first item that is not kept.
    fn fill(&mut self, key: Key, most: usize, missing: impl Fn(&Self) -> usize) -> usize {
        let (sign, mut added) = (key.sign, 0);
        for _ in 0..most.min(missing(self)) {
            let Some(item) = self.factory(key.ty) else { break };
            if !self.keeps(sign, item) {
                self.discard(sign, item);
                break;
            }
            if missing(self) == 0 || !self.fits(sign, item) {
                self.destroy(&self.rules(sign), item);
                break;
            }
            self.put(sign, item, false);
            added += 1;
            if missing(self) == 0 {
                break;
            }
        }
        added
    }

    fn build(&mut self, key: Key, settings: Settings) {
        (self.builds, self.time) = (self.builds + 1, self.time + 1);
        let hooks = HOOKS.into_iter().zip(settings.hooks);
        let named = hooks
            .map(|(hook, is_set)| (Setting::Hook(hook), is_set.then_some(self.builds)))
            .chain([
                (Setting::Hook(KeepIf), settings.refuses),
                (Setting::Weigh, settings.weighs.then_some(0)),
                (Setting::MaxSize, settings.max_size),
                (Setting::InitialSize, settings.initial_size),
            ]);
        let rules =
            named.filter_map(|(setting, value)| Some(((key.ty, setting), (self.time, value?))));
        self.pools.insert(key, (rules.collect(), settings.grow_by));
        self.use_pool(key);
        self.prewarm_until(key, settings.initial_size.unwrap_or(0), |model| model.existing(key));
    }

    fn have_pool(&mut self, key: Key) {
        if !self.pools.contains_key(&key) {
            self.build(key, Settings::default());
        }
    }

    /// Gives the sign each of the handle's settings, unless it has that one or a newer one.
    fn use_pool(&mut self, key: Key) {
        self.have_pool(key);
        let (mut new, sign) = (self.pools[&key].0.clone(), &mut self.signs[key.sign]);
        new.retain(|setting, rule| sign.rules.get(setting).is_none_or(|old| old.0 < rule.0));
        let mut firsts = new.clone();
        firsts.retain(|setting, _| !sign.rules.contains_key(setting));
        sign.rules.extend(new);
        sign.is_known = true;
        self.hook_late(&firsts, key);
        self.apply_cap(key);
    }

    fn plan(&mut self, key: Key, goal: usize, keeps: bool) -> Answer {
        self.signs[key.sign].kept.insert(key.ty, if keeps { goal } else { 0 });
        self.prewarm(key, goal);
        Answer::Count(goal)
    }

    fn trim_unused(&mut self, sign: usize) -> usize {
        for ty in [OwnedOrc, OwnedElf, Orc, Elf, Node, Drawn] {
            let (key, loaded) = (Key { sign, ty }, self.signs[sign].kept.get(&ty).copied());
            self.count_as_needed(
                key,
                self.setting(key, Setting::InitialSize).max(loaded).unwrap_or(0),
            );
        }
        let unused = self.signs[sign].idle.iter().copied().filter(|&it| self.is_unused(sign, it));
        let count = self.evict(sign, unused.collect());
        let idle = |ty| (ty, self.idle(Key { sign, ty }).len());
        self.signs[sign].unused = [OwnedOrc, OwnedElf, Orc, Elf].map(idle).into();
        count
    }

    /// The idle items of a sign that the crate destroyed, or else the ones that it left.
    fn chosen(&self, sign: usize, seen: &Seen, is_gone: bool) -> Vec<usize> {
        self.signs[sign]
            .idle
            .iter()
            .copied()
            .filter(|it| seen.gone.contains(it) == is_gone)
            .collect()
    }

    /// Whether, within each class, all of `older` have waited longer than all of `newer`.
    fn are_older(&self, sign: usize, older: &[usize], newer: &[usize]) -> bool {
        let is_older = |a: &usize, b: &usize| {
            self.items[a].class != self.items[b].class
                || self.depth(sign, *a) < self.depth(sign, *b)
        };
        older.iter().all(|a| newer.iter().all(|b| is_older(a, b)))
    }

    fn truncate(&mut self, sign: usize, len: usize, seen: &Seen) -> usize {
        let [gone, left] = [true, false].map(|is_gone| self.chosen(sign, seen, is_gone));
        assert_eq!(left.len(), len.min(self.signs[sign].idle.len()));
        assert!(self.are_older(sign, &left, &gone));
        self.evict(sign, gone)
    }

    fn trim_to_bytes(&mut self, budget: usize, seen: &Seen) -> usize {
        let total = |model: &Self| (0..SIGNS).map(|sign| model.idle_bytes(sign)).sum::<usize>();
        let (before, mut heaviest, mut took_needed, mut left_unused) =
            (total(self), 0, false, false);
        for sign in 0..SIGNS {
            let [gone, left] = [true, false].map(|is_gone| self.chosen(sign, seen, is_gone));
            assert!(self.are_older(sign, &gone, &left));
            heaviest = gone.iter().map(|&item| self.bytes(sign, item)).fold(heaviest, usize::max);
            took_needed |= gone.iter().any(|&item| !self.is_unused(sign, item));
            left_unused |= left.iter().any(|&item| self.is_unused(sign, item));
            self.evict(sign, gone);
        }
        let after = total(self);
        assert!(after <= budget && (after == before || after + heaviest > budget));
        assert!(!(took_needed && left_unused));
        before - after
    }

    /// It makes an item if fewer exist than the pool's initial size.
    fn get_idle(&mut self, key: Key) -> Answer {
        self.use_pool(key);
        let size = self.setting(key, Setting::InitialSize).unwrap_or(0).min(self.cap(key));
        let item = self.take_and_make(key, |model| (model.existing(key) < size).into());
        self.hold(item)
    }

    /// The idle items that `for_each` and `retain` see: the owned ones of a class, then the shared.
    fn of_both_kinds(&self, Key { sign, ty }: Key) -> Vec<usize> {
        let types = match ty {
            OwnedOrc | Orc => vec![OwnedOrc, Orc],
            OwnedElf | Elf => vec![OwnedElf, Elf],
            _ => vec![ty],
        };
        types.into_iter().flat_map(|ty| self.idle(Key { sign, ty })).collect()
    }

    fn pick(&mut self, at: usize) -> usize {
        self.held.remove(at % self.held.len())
    }

    fn answer(&mut self, op: Op, seen: &Seen) -> Answer {
        match op {
            GetItem(key, _) => return self.take_and_hold(key, 0),
            GetOrCreate(key, _) => return self.take_and_hold(key, 1),
            CreateByClass(ty) => return self.take_and_hold(Key { sign: CLASS_SIGN, ty }, 1),
            PoolGet(key, count) => {
                self.have_pool(key);
                let items: Vec<_> = (0..count).map(|_| self.take_by_pool(key)).collect();
                return self.hold(items);
            }
            GetIdle(key) => return self.get_idle(key),
            Guarded(key) => _ = self.take(key, 1).map(|item| self.release(item)),
            Spawn(key, count) => {
                let mut live = Vec::new();
                for _ in 0..count {
                    if live.len() == 2 {
                        self.release(live.remove(0));
                    }
                    live.push(self.take_by_pool(key));
                }
                live.into_iter().for_each(|item| _ = self.release(item));
            }
            Private(Key { ty, .. }) => {
                let item = self.new_item(ty);
                self.destroy(&[((ty, Setting::Hook(OnDestroy)), (0, 0))].into(), item);
            }
            New(class) => {
                let item = self.new_item(class);
                self.held.push(item);
            }
            Upcast(..) | UpcastIdle(..) | Recover(..) | RecoverBorrowed(_) | CancelledTimer(_)
            | Discard(_) | DropItem(_)
                if self.held.is_empty() => {}
            Upcast(_, at) | CancelledTimer(at) => {
                let item = self.pick(at);
                self.upcast(item, if let Upcast(ty, _) = op { ty } else { Orc });
                self.held.push(item);
            }
            UpcastIdle(ty, at) => {
                let item = self.pick(at);
                let class = self.items[&item].class;
                self.release(item);
                if class.is_shared() {
                    self.learn(class, ty);
                }
            }
            Recover(way, handle, _, at) => {
                let item = self.pick(at);
                return self.recover_held(way, handle, item);
            }
            RecoverBorrowed(at) => {
                let item = self.pick(at);
                return self.recover_borrowed(item);
            }
            RecoverMany(key) => {
                let suits = |class: Type| class == key.ty || key.ty.is_trait() && class.is_shared();
                let batch: Vec<_>;
                (batch, self.held) =
                    self.held.iter().partition(|item| suits(self.items[item].class));
                batch.iter().for_each(|&item| _ = self.upcast(item, key.ty));
                self.have_pool(key);
                let outcomes = batch.into_iter().map(|item| self.recover_by_pool(key, item));
                return Answer::Count(
                    outcomes.filter(|&outcome| outcome == Recovered::Kept).count(),
                );
            }
            RecoverStaleLease(..) if self.stale_leases == 0 => {}
            RecoverStaleLease(sign, _) => {
                self.signs[sign].counts.ignored += u64::from(self.signs[sign].is_known);
                return Answer::Outcome(Recovered::Ignored);
            }
            Discard(at) => {
                let item = self.pick(at);
                match self.items[&item].class.is_shared() {
                    true => self.lose(&self.rules_of(item), item, |counts| &mut counts.discarded),
                    false => self.lose(&self.rules_of(item), item, |counts| &mut counts.dropped),
                }
            }
            DropItem(at) => {
                let item = self.pick(at);
                self.lose(&Rules::new(), item, |counts| &mut counts.dropped);
            }
            Prewarm(key, goal, _) => return Answer::Count(self.prewarm(key, goal)),
            Plan(key, goal, keeps) => return self.plan(key, goal, keeps),
            PlanPool(key, goal) => {
                if goal > 0 {
                    self.use_pool(key)
                } else {
                    self.have_pool(key)
                }
                return self.plan(key, goal, false);
            }
            Build(key, settings) => self.build(key, settings),
            SetMaxSize(key, size) => {
                self.have_pool(key);
                self.time += 1;
                self.pools
                    .get_mut(&key)
                    .unwrap()
                    .0
                    .insert((key.ty, Setting::MaxSize), (self.time, size));
                self.use_pool(key);
            }
            ClearPool(key) => {
                self.have_pool(key);
                self.signs[key.sign].kept.remove(&key.ty);
                return Answer::Count(self.evict(key.sign, self.idle(key)));
            }
            ClearSign(sign, _) => return Answer::Count(self.clear(sign)),
            Truncate(sign, len) => return Answer::Count(self.truncate(sign, len, seen)),
            TrimUnused(sign) => return Answer::Count(self.trim_unused(sign)),
            TrimToBytes(budget) => return Answer::Count(self.trim_to_bytes(budget, seen)),
            Retain(key) => {
                let even = self.of_both_kinds(key).into_iter().filter(|item| item % 2 == 0);
                return Answer::Count(self.evict(key.sign, even.collect()));
            }
            ForEach(key) => return Answer::Numbers(self.of_both_kinds(key)),
            Look => {
                let bytes = |sign: usize| {
                    if self.signs[sign].is_known { self.idle_bytes(sign) } else { usize::MAX }
                };
                return Answer::Numbers((0..SIGNS).map(bytes).collect());
            }
            ResetStats(sign) => {
                let peaks =
                    [OwnedOrc, OwnedElf, Orc, Elf].map(|ty| (ty, self.in_use(Key { sign, ty })));
                let sign = &mut self.signs[sign];
                (sign.counts, sign.asked, sign.peaks) =
                    (Counts::default(), BTreeSet::new(), peaks.into());
            }
            Remove(sign) => return Answer::Count(self.remove(sign)),
        }
        Answer::Nothing
    }

    fn counts(&self, sign: usize) -> Counts {
        let Sign { is_known: true, idle, counts, peaks, .. } = &self.signs[sign] else {
            return Counts::default();
        };
        Counts {
            idle: idle.len(),
            idle_as: [Orc, Node].map(|ty| self.of_both_kinds(Key { sign, ty }).len()),
            in_use: [OwnedOrc, OwnedElf, Orc, Elf]
                .map(|ty| self.in_use(Key { sign, ty }))
                .iter()
                .sum(),
            peak: peaks.values().sum(),
            ..*counts
        }
    }

    /// `seen` is what the crate did, and is read only where the rules leave it a choice.
    pub fn apply(&mut self, op: Op, seen: &Seen) -> Seen {
        (self.trap, self.panicked) = (op.trap(), false);
        let answer = self.answer(op, seen);
        Seen {
            answer: if self.panicked { Answer::Panicked } else { answer },
            hooks: std::mem::take(&mut self.hooks),
            made: self.made,
            gone: std::mem::take(&mut self.gone),
            counts: std::array::from_fn(|sign| self.counts(sign)),
        }
        .sorted()
    }
}
