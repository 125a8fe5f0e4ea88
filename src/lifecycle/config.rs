//! What a typed pool's builder collects, and what its handle keeps.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Address, Target, top_up};
use crate::item::Handle;
use crate::kind::Kind;
use crate::registry::ItemType;
use crate::settings::{HookSet, Settings, Step};
use crate::stats::Stats;

static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);

#[derive(Clone)]
pub struct Config<K: Kind> {
    pub sign: Arc<str>,
    /// Larger for newer settings, and never 0.
    pub serial: u64,
    pub settings: Settings<K::Hooks>,
}

impl<K: Kind> Config<K> {
    /// The counts of this pool's lane alone. Reading them registers nothing.
    pub fn stats(&self, item_type: ItemType) -> Stats {
        let stats = K::read(|table| Some(table.find(&self.sign, item_type)?.lock()?.stats()));
        stats.flatten().unwrap_or_default()
    }
}

pub struct Draft<K: Kind, T> {
    pub sign: Arc<str>,
    pub initial_size: usize,
    /// 0 means no limit.
    pub max_size: usize,
    hooks: HookSet<K::Hook>,
    item: PhantomData<fn() -> T>,
}

impl<K: Kind, T: 'static> Draft<K, T> {
    pub fn new(sign: &str) -> Self {
        Self {
            sign: sign.into(),
            initial_size: 0,
            max_size: 0,
            hooks: HookSet::new(),
            item: PhantomData,
        }
    }

    /// Adds a hook after those that the step has.
    pub fn add(&mut self, step: Step, hook: K::Hook) {
        let slot = self.hooks.slot(step);
        *slot = Some(match slot.take() {
            Some(earlier) => K::chain(earlier, hook),
            None => hook,
        });
    }

    /// Makes these the lane's settings, and pre-warms it.
    pub fn build<H: Handle<Kind = K, Value = T>>(self, make: impl FnMut() -> H) -> Config<K> {
        let max_idle = if self.max_size == 0 { usize::MAX } else { self.max_size };
        let hooks = (!self.hooks.is_empty()).then(|| self.hooks.into());
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        let config = Config { sign: self.sign, serial, settings: Settings { max_idle, hooks } };
        Target::new(Address::Pool(&config), ItemType::of::<T>());
        top_up(Address::Pool(&config), self.initial_size, make);
        config
    }
}
