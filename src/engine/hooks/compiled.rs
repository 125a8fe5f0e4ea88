//! All the settings that apply to the items of one pool, and running them on an item.

use std::ops::Deref;

use super::settings::{Closures, Rule, Setting};
use crate::engine::lifecycle::{Step, Verdict, traits};
use crate::engine::storage::Pool;
use crate::engine::util::Serial;
use crate::panics::Panics;

pub trait Hooked: Closures {
    /// Puts hooks in the form in which a pool keeps them.
    fn to_rules(hooks: Hooks<Self>) -> Self::Rules;

    /// Tells whether the item is borrowed. If it is, the hooks of `step` will run when that ends.
    #[inline]
    fn postpone(_item: &Self::Item, _hooks: &Hooks<Self>, _step: Step) -> bool {
        false
    }
}

pub struct Hooks<H: Hooked>(pub H::Counted<Compiled<H>>);

pub struct Compiled<H: Hooked> {
    /// Those of the pool's own type come first, and then those of each trait of its class.
    pub settings: Vec<Setting<H>>,
    /// The pools of the class's traits whose cap is for several classes together.
    pub capped_traits: Vec<H::Ptr>,
    /// As in the pool's label.
    pub take_rules: Option<Serial>,
    pub recover_rules: Option<Serial>,
    pub has_keep_if: bool,
    pub has_weigh: bool,
}

impl<H: Hooked> Hooks<H> {
    pub fn new(settings: Vec<Setting<H>>, capped_traits: Vec<H::Ptr>) -> Self {
        let name_of = |is_run: fn(&Rule<H>) -> bool| {
            let mut serials = settings.iter().filter(|it| is_run(&it.rule)).map(|it| it.serial);
            let first = serials.next()?;
            let is_one_build = serials.all(|other| other == first);
            Some(if is_one_build { first } else { Serial::next() })
        };
        let take_rules =
            name_of(|rule| matches!(rule, Rule::Hook(Step::Take, _) | Rule::KeepIf(_)));
        let recover_rules = match capped_traits.is_empty() {
            true => name_of(|rule| {
                matches!(rule, Rule::Hook(Step::Recover, _) | Rule::KeepIf(_) | Rule::Weigh(_))
            }),
            false => Some(Serial::next()),
        };
        Self(H::counted(Compiled {
            has_keep_if: settings.iter().any(|it| matches!(it.rule, Rule::KeepIf(_))),
            has_weigh: settings.iter().any(|it| matches!(it.rule, Rule::Weigh(_))),
            settings,
            capped_traits,
            take_rules,
            recover_rules,
        }))
    }

    /// Returns what idle items must get late: the recover hooks of the types that had none in `earlier`,
    /// and every `weigh` if a type had none.
    pub fn added_since(&self, earlier: Option<&Self>) -> Option<Self> {
        let is_added = |new: &Setting<H>| {
            let mut old = earlier.into_iter().flat_map(|hooks| &hooks.settings);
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
        self.settings.iter().any(|it| it.rule.is_hook(step))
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
        for setting in &self.settings {
            match &setting.rule {
                Rule::Hook(own, hook) if *own == step => hook(item),
                _ => {}
            }
        }
    }

    pub fn keeps(&self, item: &H::Item) -> bool {
        self.settings
            .iter()
            .all(|it| if let Rule::KeepIf(keep) = &it.rule { keep(item) } else { true })
    }

    pub fn weight(&self, item: &H::Item) -> usize {
        let weight =
            |it: &Setting<H>| if let Rule::Weigh(weigh) = &it.rule { weigh(item) } else { 0 };
        self.settings.iter().map(weight).max().unwrap_or(0)
    }

    /// Asks `keep_if` about an item that is to enter the pool, and weighs it.
    #[inline]
    pub fn vet(&self, item: &H::Item) -> Verdict {
        if self.has_keep_if && !self.keeps(item) {
            return Verdict::Refuse;
        }
        Verdict::Accept(if self.has_weigh { self.weight(item) } else { 0 })
    }

    /// Turns a verdict in favour of an item into `Full`, if one of its traits has reached its cap.
    #[inline]
    pub fn within_caps(&self, verdict: Verdict) -> Verdict {
        let is_full = |of_trait: &H::Ptr| {
            let pool = H::lock(of_trait);
            traits::sum(&pool, Pool::idle) >= pool.books.cap
        };
        match verdict {
            Verdict::Accept(_) if H::IS_SHARED && self.capped_traits.iter().any(is_full) => {
                Verdict::Full
            }
            _ => verdict,
        }
    }
}

/// Runs user code on an item. A panic refuses the item, and the code may also take it from the pool.
#[inline]
pub fn judge<H: Hooked>(
    item: &mut H::Item,
    panics: &mut Panics,
    ask: impl FnOnce(&mut H::Item) -> Verdict,
) -> Verdict {
    let life = H::life(item);
    let verdict = panics.catch(|| ask(item)).unwrap_or(Verdict::Refuse);
    panics.catch(|| H::settle(item));
    if H::life(item) == life { verdict } else { Verdict::Gone }
}

impl<H: Hooked> Clone for Hooks<H> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<H: Hooked> Deref for Hooks<H> {
    type Target = Compiled<H>;

    #[inline]
    fn deref(&self) -> &Compiled<H> {
        &self.0
    }
}
