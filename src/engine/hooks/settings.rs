//! The settings of one type under one sign. Any number of builds add to them.

use std::mem::discriminant;
use std::ops::Deref;

use crate::engine::marked::Marked;
use crate::engine::util::{Serial, TypeTag};

/// Counted pointers to the user's closures, with the types of their items erased.
pub trait Closures: Marked {
    type Edit: Clone + Deref<Target: Fn(&mut Self::Item)>;
    type Look<R: 'static>: Clone + Deref<Target: Fn(&Self::Item) -> R>;
}

/// A moment at which a pool runs a hook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Take,
    Recover,
    Destroy,
}

pub enum Rule<H: Closures> {
    Hook(Step, H::Edit),
    KeepIf(H::Look<bool>),
    Weigh(H::Look<usize>),
    Cap(usize),
    InitialSize(usize),
}

impl<H: Closures> Rule<H> {
    /// Users write 0 for no limit.
    pub fn max_size(count: usize) -> Self {
        Self::Cap(if count == 0 { usize::MAX } else { count })
    }

    pub fn is_hook(&self, step: Step) -> bool {
        matches!(self, Self::Hook(own, _) if *own == step)
    }

    pub fn is_same_setting(&self, other: &Self) -> bool {
        match self {
            Self::Hook(step, _) => other.is_hook(*step),
            _ => discriminant(self) == discriminant(other),
        }
    }
}

/// A rule, with the type that it is for and the build that made it.
pub struct Setting<H: Closures> {
    pub of: TypeTag,
    /// A handle installs its settings again after a removal, and by this it leaves newer ones alone.
    pub serial: Serial,
    pub rule: Rule<H>,
}

impl<H: Closures> Clone for Setting<H> {
    fn clone(&self) -> Self {
        let rule = match &self.rule {
            Rule::Hook(step, hook) => Rule::Hook(*step, hook.clone()),
            Rule::KeepIf(keep) => Rule::KeepIf(keep.clone()),
            Rule::Weigh(weigh) => Rule::Weigh(weigh.clone()),
            Rule::Cap(count) => Rule::Cap(*count),
            Rule::InitialSize(count) => Rule::InitialSize(*count),
        };
        Self { rule, ..*self }
    }
}

/// Returns the newer of each setting. One build can have several closures for a setting.
pub fn merge<H: Closures>(old: &[Setting<H>], new: &[Setting<H>]) -> Vec<Setting<H>> {
    let serial_in = |list: &[Setting<H>], setting: &Setting<H>| {
        list.iter().find(|other| other.rule.is_same_setting(&setting.rule)).map(|it| it.serial)
    };
    let kept = old.iter().filter(|setting| serial_in(new, setting) <= Some(setting.serial));
    let added = new.iter().filter(|setting| serial_in(old, setting) < Some(setting.serial));
    kept.chain(added).cloned().collect()
}

pub fn cap_in<H: Closures>(settings: &[Setting<H>]) -> Option<usize> {
    settings.iter().find_map(|it| if let Rule::Cap(count) = it.rule { Some(count) } else { None })
}

pub fn initial_size_in<H: Closures>(settings: &[Setting<H>]) -> usize {
    let size = |it: &Setting<H>| if let Rule::InitialSize(count) = it.rule { count } else { 0 };
    settings.iter().map(size).sum()
}
