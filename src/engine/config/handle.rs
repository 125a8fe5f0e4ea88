//! A builder collects a [`Draft`]. Building turns that into a [`Config`], which the pool's handles share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::install::{install, linked};
use super::kinds::Buildable;
use crate::engine::bulk::{Goal, clear, look, top_up};
use crate::engine::hooks::settings::{Rule, Setting, cap_in, initial_size_in, merge};
use crate::engine::hooks::{Hooks, SetUp};
use crate::engine::lifecycle::{BySign, Destination, addresses, knows, recover, take};
use crate::engine::marked::InUse;
use crate::engine::registry::{Address, Entered, Hold, Key, Ticketed, Want};
use crate::engine::storage::Label;
use crate::engine::util::{
    AtomicSerial, Caller, ItemType, Mutex, Serial, TypeTag, span, text, warn,
};
use crate::panics::Panics;
use crate::stats::{Recovered, Stats};

pub struct Draft<H: Buildable> {
    pub name: Arc<str>,
    item_type: ItemType,
    create: Box<H::Factory>,
    pub grow_by: usize,
    pub is_private: bool,
    rules: Vec<Rule<H>>,
}

impl<H: Buildable> Draft<H> {
    pub fn new(name: &str, item_type: ItemType, create: Box<H::Factory>) -> Self {
        Self {
            name: name.into(),
            item_type,
            create,
            grow_by: 1,
            is_private: false,
            rules: Vec::new(),
        }
    }

    /// Hooks and checks add up. Any other setting replaces an earlier one.
    pub fn add(&mut self, rule: Rule<H>) {
        if !matches!(rule, Rule::Hook(..) | Rule::KeepIf(_)) {
            self.rules.retain(|other| !other.is_same_setting(&rule));
        }
        self.rules.push(rule);
    }

    /// Adds the draft's settings to the pool's, and makes the items that `initial_size` lacks.
    pub fn build(self) -> H::Counted<Config<H>> {
        let (serial, of) = (Serial::next(), self.item_type.tag());
        let settings: Vec<_> =
            self.rules.into_iter().map(|rule| Setting { of, serial, rule }).collect();
        let size = initial_size_in(&settings);
        let sign = if self.is_private { unused_sign(&self.name) } else { self.name.clone() };
        let mut config = Config {
            first_pool: None,
            sign_hash: text::hash(&sign),
            sign,
            private_name: self.is_private.then_some(self.name),
            item_type: self.item_type,
            sign_id: AtomicSerial::new(serial),
            create: self.create,
            grow_by: self.grow_by,
            settings: Mutex::new(settings),
        };
        top_up::check(&config.sign, size.max(config.grow_by), || config.cap());
        config.first_pool = config.hold_installed().and_then(|hold| {
            let sign_id = hold.lock().label().sign_id?;
            Some(FirstPool { ptr: hold.ptr().clone(), tag: of, sign_id })
        });
        top_up::run(&config.key(), Goal::Existing(size), &mut &*config.create);
        H::counted(config)
    }
}

fn unused_sign(label: &str) -> Arc<str> {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    loop {
        let sign = format!("{label} (private {})", NEXT.fetch_add(1, Relaxed));
        if !knows(&sign) {
            return sign.into();
        }
    }
}

/// The pool that a handle was built on.
struct FirstPool<H: Buildable> {
    ptr: H::Ptr,
    tag: TypeTag,
    sign_id: Serial,
}

pub struct Config<H: Buildable> {
    /// It is the handle's hint until the sign is removed. The thread's hints serve after that.
    first_pool: Option<FirstPool<H>>,
    pub sign: Arc<str>,
    sign_hash: u64,
    pub private_name: Option<Arc<str>>,
    pub item_type: ItemType,
    /// The id that the sign had when these settings were installed. A removal ends that id, so the next
    /// use of a handle installs them again.
    sign_id: AtomicSerial,
    pub create: Box<H::Factory>,
    grow_by: usize,
    /// The settings of this build, with any cap that a handle has set since.
    settings: Mutex<Vec<Setting<H>>>,
}

impl<H: Buildable> Address<H> for Config<H> {
    #[inline]
    fn hint(&self, tag: TypeTag) -> Option<H::Ptr> {
        match &self.first_pool {
            Some(it) if it.tag == tag && Some(it.sign_id) == self.sign_id.get() => {
                Some(it.ptr.clone())
            }
            _ => self.hint_of_thread(tag),
        }
    }

    #[inline]
    fn names(&self, label: &Label) -> bool {
        label.sign_id == self.sign_id.get()
    }

    fn look_up(&self, item_type: ItemType) -> Option<H::Ptr> {
        let hold = Key::<H>::new(&BySign(&self.sign), self.item_type).hold()?;
        if !self.names(hold.lock().label()) {
            self.install(&hold);
        }
        Address::<H>::look_up(&BySign(&self.sign), item_type)
    }

    fn own_rules(&self) -> Option<H::Rules> {
        Some(
            Hooks::<H>::new(linked(), self.settings.lock().clone(), Vec::new())
                .into_rules(Label::blank()),
        )
    }
}

impl<H: Buildable> Config<H> {
    #[inline]
    fn key(&self) -> Key<'_, H> {
        Key::new(self, self.item_type)
    }

    /// Adds this build's settings to those of its pool.
    pub fn install(&self, hold: &Hold<H>) {
        if self.private_name.is_some() {
            hold.lock().books.asked.private_name.clone_from(&self.private_name);
        }
        let settings = self.settings.lock().clone();
        Panics::defer(|panics| install(hold.ptr(), &settings, panics));
        if let Some(id) = hold.lock().label().sign_id {
            self.sign_id.set(Some(id));
        }
    }

    fn hold_installed(&self) -> Option<Hold<H>> {
        Key::new(&BySign(&self.sign), self.item_type).hold().inspect(|hold| self.install(hold))
    }

    #[inline(never)]
    fn hint_of_thread(&self, tag: TypeTag) -> Option<H::Ptr> {
        addresses::hint::<H>(&self.sign, self.sign_hash, tag)
    }

    /// Tells whether `pool` serves this sign, and the sign has these settings.
    #[inline]
    pub fn is_installed_in(&self, pool: &H::Ptr) -> bool {
        self.names(&H::enter(pool, Want::Room).stack().label)
    }

    /// Returns the cap that a pre-warm through this handle would meet. Asking registers nothing.
    pub fn cap(&self) -> usize {
        let pool = H::read(|table| table.find(&self.sign, self.item_type.tag()).cloned()).flatten();
        let is_installed = pool.is_some_and(|pool| self.is_installed_in(&pool));
        let pending = cap_in(&self.settings.lock()).filter(|_| !is_installed);
        pending.unwrap_or_else(|| top_up::cap_at::<H>(&self.sign, self.item_type))
    }

    pub fn set_max_size(&self, count: usize) {
        let (of, rule) = (self.item_type.tag(), Rule::max_size(count));
        let mut settings = self.settings.lock();
        *settings = merge(&settings, &[Setting { of, serial: Serial::next(), rule }]);
        drop(settings);
        self.hold_installed();
    }

    pub fn prewarm(&self, count: usize) -> usize {
        top_up::check(&self.sign, count, || self.cap());
        top_up::run(&self.key(), Goal::Idle(count), &mut &*self.create)
    }

    pub fn clear(&self) -> usize {
        clear::clear_type(&self.sign, self.item_type.tag(), H::IS_SHARED)
    }

    pub fn stats(&self) -> Stats {
        look::stats_of_type(&self.sign, self.item_type.tag(), H::IS_SHARED)
    }

    /// Takes an item, or makes one after the further ones that `grow_by` asks for.
    #[cold]
    pub fn take(&self, set_up: Option<&mut SetUp<'_, H>>, caller: Caller) -> Option<InUse<H>> {
        let mut make = || {
            top_up::run(
                &self.key(),
                Goal::More(self.grow_by.saturating_sub(1)),
                &mut &*self.create,
            );
            Some((self.create)())
        };
        (H::calls().take)(&self.key(), Some(&mut make), set_up, caller)
    }

    /// Takes an item, or makes one if fewer exist than the pool's `initial_size`.
    #[cold]
    pub fn take_idle(&self, caller: Caller) -> Option<InUse<H>> {
        let key = self.key();
        (H::calls().take)(&key, None, None, caller).or_else(|| {
            let mut hold = key.hold()?;
            let size = hold.lock().books.asked.initial_size;
            let item = top_up::claim_missing(&mut hold, size).then(|| {
                span!("create", self.sign);
                (self.create)()
            })?;
            Some(take::admit(&key, item, Some(&mut hold), None, caller))
        })
    }

    /// Tells whether an item of `origin` belongs to another sign, and warns if so.
    #[inline]
    pub fn refuses(&self, origin: Option<&H::Ptr>) -> bool {
        origin.is_some_and(|pool| !self.is_installed_in(pool) && self.warn_if_foreign(pool))
    }

    #[cold]
    fn warn_if_foreign(&self, origin: &H::Ptr) -> bool {
        let Some(sign) = H::sign(origin).filter(|sign| *sign != self.sign) else { return false };
        // Like any other use of the handle, this reinstalls its settings after a removal.
        self.key().hold();
        let (own, name) = (&self.sign, self.item_type.name());
        warn(own, format_args!("pool {own:?} refused a {name} that belongs to {sign:?}"));
        true
    }

    /// Recovers an item of `class` that the shortcut has not. Another sign's item goes back to that sign.
    #[cold]
    pub fn recover(&self, class: ItemType, ticketed: Ticketed<H>) -> Recovered {
        if self.refuses(ticketed.ticket.pool()) {
            (H::calls().recover)(&Destination::Origin, class, ticketed);
            return Recovered::Foreign;
        }
        recover::to_key(&Key::new(self, class), ticketed)
    }
}

impl<H: Buildable> Drop for Config<H> {
    fn drop(&mut self) {
        if self.private_name.is_some() {
            clear::remove(&self.sign);
        }
    }
}
