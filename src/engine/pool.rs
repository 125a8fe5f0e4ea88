//! What only a typed pool does: building, growing, and changing its cap.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::config::{Config, Draft};
use super::hooks::{Hooks, Step};
use super::kind::Kind;
use super::registry::{self, Key, To};
use super::top_up::{self, Purpose, TopUp};
use crate::panics::Panics;

/// Makes the draft's settings the lane's, and pre-warms it.
pub fn build<K: Kind>(draft: Draft<K>) -> K::Counted<Config<K>> {
    let sign = if draft.is_private { unused_sign::<K>(&draft.name) } else { draft.name.clone() };
    let config = K::Counted::from(Config::new(draft, sign));
    let key = Key::of_pool(&config);
    let count = config.initial_size.max(config.grow_by);
    top_up::check_count(&config.sign, count, config.max_idle(), config.hooks.as_ref());
    Panics::defer(|panics| {
        let hold = registry::hold(&key.at(To::Sign(&config.sign)));
        if let Some(old) = hold.and_then(|hold| config.install(hold.lane(), panics)) {
            panics.catch(|| warn_of_lost_hooks(&config, &old));
            panics.drop(old);
        }
    });
    top_up::prewarm(&key, config.initial_size, &mut || (config.create)());
    config
}

fn unused_sign<K: Kind>(label: &str) -> Arc<str> {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    loop {
        let sign = format!("{label} (private {})", NEXT.fetch_add(1, Relaxed));
        if !registry::knows::<K>(&sign) && !registry::knows::<K::Other>(&sign) {
            return sign.into();
        }
    }
}

fn warn_of_lost_hooks<K: Kind>(config: &Config<K>, old: &Hooks<K>) {
    let names = |hooks: &Hooks<K>| {
        let steps = [Step::Take, Step::Recover, Step::Destroy].map(|step| hooks.has(step));
        let all = ["on_take", "on_recover", "on_destroy", "keep_if"].into_iter();
        let has = steps.into_iter().chain([hooks.has_keep_if()]);
        all.zip(has).filter_map(|(name, has)| has.then_some(name)).collect::<Vec<_>>()
    };
    let (mut lost, kept) = (names(old), config.hooks.as_ref().map(names).unwrap_or_default());
    lost.retain(|name| !kept.contains(name));
    if !lost.is_empty() {
        log::warn!(
            "building pool {:?} again took away its {}. Use private() for a pool of its own, or \
             set_max_size to change only the cap",
            config.sign,
            lost.join(" and "),
        );
    }
}

/// Makes the item for a miss, after the further ones that `grow_by` asks for.
pub fn make<K: Kind>(config: &Config<K>) -> K::Item {
    let further = Purpose::Grow(config.grow_by.saturating_sub(1));
    if let Some(top_up) = TopUp::start(&Key::of_pool(config), further) {
        top_up.run(&mut || (config.create)());
    }
    (config.create)()
}

pub fn set_max_size<K: Kind>(config: &Config<K>, count: usize) {
    config.set_max_size(count);
    let Some(hold) = registry::hold(&Key::of_pool(config)) else { return };
    let mut lane = hold.lane().lock();
    // Read again under the lock, so that the lane and the handle agree after two calls race.
    let overflow = lane.set_max_idle(config.max_idle());
    drop(lane);
    Panics::defer(|panics| overflow.destroy(panics));
}
