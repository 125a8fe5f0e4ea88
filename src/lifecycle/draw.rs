//! Drawing idle items from a lane, and asking `keep_if` about them.

use super::{Locate, Target};
use crate::item::Handle;
use crate::kind::{Kind, hooks};
use crate::panics::Panics;
use crate::registry::{Credit, Route, Stamp};
use crate::settings::Step;

/// The terms on which items left a lane. They count as in use, but are not live yet.
pub struct Draw<K: Kind> {
    stamp: Stamp,
    pub hooks: Option<K::Hooks>,
    /// Whether a single item was drawn, and set a new peak.
    raised_peak: bool,
}

/// Gives `sink` up to `count` idle items under one lock.
#[inline(always)]
pub fn draw<K: Kind>(
    target: &mut Target<K, impl Locate<K>>,
    count: usize,
    will_edit: bool,
    mut sink: impl FnMut(K::Idle),
) -> Option<Draw<K>> {
    if let Some(mut shard) = target.route.shard_with(count, Credit::Slack) {
        let hooks = shard.hooks_for(Step::Take).cloned();
        let will_edit = will_edit || hooks.is_some();
        let if_ready = |idle| if K::is_ready(&idle, will_edit) { Ok(idle) } else { Err(idle) };
        let drawn = (0..count).map_while(|_| shard.pop(if_ready)).map(&mut sink).count();
        if drawn > 0 {
            return Some(Draw { stamp: target.route.stamp, hooks, raised_peak: false });
        }
    }
    target.lock(|lane, stamp| {
        let hooks = lane.home().hooks_for(Step::Take).cloned();
        let will_edit = will_edit || hooks.is_some();
        let raised_peak = count == 1 && lane.is_at_peak();
        (0..count).map_while(|_| lane.take(will_edit)).for_each(sink);
        Draw { stamp, hooks, raised_peak }
    })
}

impl<K: Kind> Draw<K> {
    /// Makes a drawn item live, unless `keep_if` refuses it.
    #[inline(always)]
    pub fn screen<H: Handle<Kind = K>>(&self, item: &mut H, panics: &mut Panics) -> bool {
        let keeps = self
            .hooks
            .as_ref()
            .is_none_or(|hooks| hooks::keeps::<K>(&mut item.view(), hooks, panics));
        // A callback's factory can have revived a shared item, which is then not ours to give.
        let accepted = keeps && !(K::IS_SHARED && item.is_live());
        if accepted {
            item.begin(self.stamp);
        }
        accepted
    }

    #[cold]
    pub fn refuse(&self, route: &Route<K>, idle: K::Idle, panics: &mut Panics) {
        if let Some(mut lane) = route.lock() {
            lane.refuse_taken(self.raised_peak);
        }
        hooks::destroy::<K>(idle, self.hooks.as_ref(), panics);
    }
}
