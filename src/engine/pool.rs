//! What only a typed pool does: building, growing, and changing its cap.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::config::{Config, Draft};
use super::family;
use super::kind::Kind;
use super::registry::{self, Key, To};
use super::span;
use super::top_up::{self, Purpose, TopUp};
use crate::panics::Panics;

/// Adds the draft's settings to the lane's, and pre-warms it.
pub fn build<K: Kind>(draft: Draft<K>) -> K::Counted<Config<K>> {
    let sign = if draft.is_private { unused_sign::<K>(&draft.name) } else { draft.name.clone() };
    let config = K::Counted::from(Config::new(draft, sign));
    let (key, initial_size) = (Key::of_pool(&config), config.initial_size());
    top_up::check(&key, initial_size.max(config.grow_by));
    install(&config);
    top_up::prewarm(&key, initial_size, &mut || (config.create)());
    config
}

fn install<K: Kind>(config: &Config<K>) {
    if let Some(hold) = registry::hold(&Key::of_pool(config).at(To::Sign(&config.sign))) {
        config.install(hold.lane());
    }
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

/// Makes the item for a miss, after the further ones that `grow_by` asks for.
pub fn make<K: Kind>(config: &Config<K>) -> K::Item {
    span!("create", config.sign);
    let further = Purpose::Grow(config.grow_by.saturating_sub(1));
    if let Some(top_up) = TopUp::start(&Key::of_pool(config), further) {
        top_up.run(&mut || (config.create)());
    }
    (config.create)()
}

/// Makes an item in place of one that `trim_to_bytes` took from the pool's `initial_size`.
pub fn make_again<K: Kind>(config: &Config<K>) -> Option<K::Item> {
    let hold = registry::hold(&Key::of_pool(config))?;
    let (lane, mut total) = (hold.lane(), hold.lane().stock.total());
    if family::is_trait::<K>(config.item_type) {
        family::each(lane, |class| {
            total += class.stock.total();
            lane.notes().trimmed += std::mem::take(&mut class.notes().trimmed);
        });
    }
    let mut notes = lane.notes();
    let missing = notes.initial_size().min(notes.max_idle()).saturating_sub(total);
    notes.trimmed = notes.trimmed.min(missing).checked_sub(1)?;
    drop(notes);
    span!("create", config.sign);
    Panics::defer(|panics| {
        let item = panics.catch(|| (config.create)());
        lane.notes().trimmed += usize::from(item.is_none());
        item
    })
}

pub fn set_max_size<K: Kind>(config: &Config<K>, count: usize) {
    config.set_max_size(count);
    install(config);
}
