//! All the settings that apply to the items of one pool, in the form that is quickest to run.

use std::ops::Deref;

use super::settings::{Closures, Rule, Setting};
use crate::engine::lifecycle::{Life, Step, Verdict};
use crate::engine::storage::{Duties, Label, Rules};
use crate::panics::Panics;

pub trait Hooked: Closures {
    /// Puts hooks in the form in which a pool keeps them.
    fn to_rules(hooks: HookSet<Self>, label: Label) -> Self::Rules;

    /// Tells whether the item is borrowed. If it is, the hooks of `step` will run when that ends.
    #[inline]
    fn postpone(_item: &Self::Item, _hooks: &HookSet<Self>, _step: Step) -> bool {
        false
    }
}

pub struct HookSet<H: Hooked>(pub H::Counted<Compiled<H>>);

pub struct Compiled<H: Hooked> {
    /// Those of the pool's own type come first, and then those of each trait of its class.
    pub settings: Vec<Setting<H>>,
    /// The pools of the class's traits whose cap is for several classes together.
    pub capped_traits: Vec<H::Ptr>,
    /// The closures among the settings. The hooks are in the order of [`Step`].
    hooks: [Vec<H::Counted<H::Edit>>; 3],
    keep_ifs: Vec<H::Counted<H::Look<bool>>>,
    weighs: Vec<H::Counted<H::Look<usize>>>,
}

impl<H: Hooked> HookSet<H> {
    pub fn new(settings: Vec<Setting<H>>, capped_traits: Vec<H::Ptr>) -> Self {
        let (mut hooks, mut keep_ifs, mut weighs) = <([Vec<_>; 3], Vec<_>, Vec<_>)>::default();
        for setting in &settings {
            match &setting.rule {
                Rule::Hook(step, hook) => hooks[*step as usize].push(hook.clone()),
                Rule::KeepIf(keep) => keep_ifs.push(keep.clone()),
                Rule::Weigh(weigh) => weighs.push(weigh.clone()),
                Rule::Cap(_) | Rule::InitialSize(_) => {}
            }
        }
        Self(H::counted(Compiled { settings, capped_traits, hooks, keep_ifs, weighs }))
    }

    pub fn of(rules: Option<&H::Rules>) -> Option<&Self> {
        downcast_rs::Downcast::as_any(&*rules?.hooks).downcast_ref()
    }

    /// `erase` boxes the hooks as the trait object of their kind.
    pub fn into_rules(self, label: Label, erase: fn(Self) -> Box<H::Hooks>) -> Rules<H> {
        let (has_keep_if, has_weigh) = (!self.keep_ifs.is_empty(), self.has_weigh());
        let judges =
            self.has_checks() || self.has_hook(Step::Recover) || !self.capped_traits.is_empty();
        let duties =
            Duties { has_take_hook: self.has_hook(Step::Take), has_keep_if, has_weigh, judges };
        Rules::new(erase(self), duties, label)
    }

    /// Returns what idle items must get late: the recover hooks of the types that had none in `earlier`,
    /// and every `weigh` if a type had none.
    pub fn added_since(&self, earlier: Option<&H::Rules>) -> Option<Self> {
        let is_added = |new: &Setting<H>| {
            let mut old = Self::of(earlier).into_iter().flat_map(|hooks| &hooks.settings);
            !old.any(|old| old.of == new.of && old.rule.is_same_setting(&new.rule))
        };
        let is_weigh = |it: &Setting<H>| matches!(it.rule, Rule::Weigh(_));
        let must_weigh = self.settings.iter().any(|it| is_weigh(it) && is_added(it));
        let is_owed = |it: &&Setting<H>| {
            it.rule.is_hook(Step::Recover) && is_added(it) || is_weigh(it) && must_weigh
        };
        let owed: Vec<_> = self.settings.iter().filter(is_owed).cloned().collect();
        (!owed.is_empty()).then(|| Self::new(owed, Vec::new()))
    }

    pub fn has_hook(&self, step: Step) -> bool {
        !self.hooks[step as usize].is_empty()
    }

    pub fn has_checks(&self) -> bool {
        !self.keep_ifs.is_empty() || self.has_weigh()
    }

    pub fn has_weigh(&self) -> bool {
        !self.weighs.is_empty()
    }

    /// Runs the hooks of `step` now, or when the item's last borrow ends.
    #[inline]
    pub fn run(&self, item: &mut H::Item, step: Step) {
        if !H::postpone(item, self, step) {
            self.run_now(item, step);
        }
    }

    #[inline]
    pub fn run_now(&self, item: &mut H::Item, step: Step) {
        self.hooks[step as usize].iter().for_each(|hook| hook(item));
    }

    #[inline]
    pub fn keeps(&self, item: &H::Item) -> bool {
        self.keep_ifs.iter().all(|keep| keep(item))
    }

    #[inline]
    pub fn weight(&self, item: &H::Item) -> usize {
        self.weighs.iter().fold(0, |most, weigh| most.max(weigh(item)))
    }

    /// Asks `keep_if` about an item that is to enter the pool, and weighs it.
    #[inline]
    pub fn vet(&self, item: &H::Item) -> Verdict {
        if self.keeps(item) { Verdict::Fit { bytes: self.weight(item) } } else { Verdict::Refused }
    }
}

/// Runs user code on an item. A panic refuses the item, and the code may also take it from the pool.
#[inline]
pub fn examine<H: Hooked>(
    item: &mut H::Item,
    panics: &mut Panics,
    ask: impl FnOnce(&mut H::Item, Life) -> Verdict,
) -> Verdict {
    let life = H::life(item);
    let verdict = panics.catch(|| ask(item, life)).unwrap_or(Verdict::Refused);
    if panics.catch(|| H::settle(item)).unwrap_or_else(|| H::life(item)) == life {
        verdict
    } else {
        Verdict::Gone
    }
}

impl<H: Hooked> Deref for HookSet<H> {
    type Target = Compiled<H>;

    #[inline]
    fn deref(&self) -> &Compiled<H> {
        &self.0
    }
}
