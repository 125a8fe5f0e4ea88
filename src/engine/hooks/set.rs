//! All the settings that apply to the items of one pool, in the form that is quickest to run.

use super::linked::Linked;
use super::settings::{Closures, Rule, Setting, Step};
use super::verdict::Verdict;
use crate::engine::storage::{Duties, Label, Rules};

pub trait Hooked: Closures<Hooks = Hooks<Self>> {
    /// Tells whether the item is borrowed. If it is, the hooks of `step` will run when that ends.
    #[inline]
    fn postpone(_item: &Self::Item, _rules: &Self::Rules, _step: Step) -> bool {
        false
    }
}

pub struct Hooks<H: Closures> {
    pub linked: Linked<H>,
    /// Those of the pool's own type come first, and then those of each trait of its class.
    pub settings: Vec<Setting<H>>,
    /// The pools of the class's traits whose cap is for several classes together.
    pub capped_traits: Vec<H::Ptr>,
    /// The closures among the settings. The hooks are in the order of [`Step`].
    hooks: [Vec<H::Edit>; 3],
    keep_ifs: Vec<H::Look<bool>>,
    weighs: Vec<H::Look<usize>>,
}

impl<H: Hooked> Hooks<H> {
    pub fn new(linked: Linked<H>, settings: Vec<Setting<H>>, capped_traits: Vec<H::Ptr>) -> Self {
        let (mut hooks, mut keep_ifs, mut weighs) = <([Vec<_>; 3], Vec<_>, Vec<_>)>::default();
        for setting in &settings {
            match &setting.rule {
                Rule::Hook(step, hook) => hooks[*step as usize].push(hook.clone()),
                Rule::KeepIf(keep) => keep_ifs.push(keep.clone()),
                Rule::Weigh(weigh) => weighs.push(weigh.clone()),
                Rule::Cap(_) | Rule::InitialSize(_) => {}
            }
        }
        Self { linked, settings, capped_traits, hooks, keep_ifs, weighs }
    }

    pub fn into_rules(self, label: Label) -> H::Rules {
        let (has_keep_if, has_weigh) = (!self.keep_ifs.is_empty(), self.has_weigh());
        let judges =
            self.has_checks() || self.has_hook(Step::Recover) || !self.capped_traits.is_empty();
        let duties =
            Duties { has_take_hook: self.has_hook(Step::Take), has_keep_if, has_weigh, judges };
        Rules::new(self, duties, label).into()
    }

    /// Returns what idle items must get late: the recover hooks of the types that had none in `earlier`,
    /// and every `weigh` if a type had none.
    pub fn added_since(&self, earlier: Option<&H::Rules>) -> Option<Self> {
        let is_added = |new: &Setting<H>| {
            let mut old = earlier.into_iter().flat_map(|rules| &rules.hooks.settings);
            !old.any(|old| old.of == new.of && old.rule.is_same_setting(&new.rule))
        };
        let is_weigh = |it: &Setting<H>| matches!(it.rule, Rule::Weigh(_));
        let must_weigh = self.settings.iter().any(|it| is_weigh(it) && is_added(it));
        let is_owed = |it: &&Setting<H>| {
            it.rule.is_hook(Step::Recover) && is_added(it) || is_weigh(it) && must_weigh
        };
        let owed: Vec<_> = self.settings.iter().filter(is_owed).cloned().collect();
        (!owed.is_empty()).then(|| Self::new(self.linked.clone(), owed, Vec::new()))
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
