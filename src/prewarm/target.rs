//! The pool that an entry of a plan fills, and how it makes an item.

use std::sync::Arc;

use crate::engine::bulk::top_up;
use crate::engine::config::{Buildable, Config};
use crate::engine::util::ItemType;

pub struct Target<K: Buildable, F: ?Sized> {
    pub sign: Arc<str>,
    pub item_type: ItemType,
    maker: Maker<K, F>,
}

enum Maker<K: Buildable, F: ?Sized> {
    Factory(Box<F>),
    Pool(K::Counted<Config<K>>),
    /// With its label. A private pool ends with its last handle, and a plan has none.
    PrivatePool(K::Weak<Config<K>>, Arc<str>),
}

impl<K: Buildable, F: ?Sized + FnMut() -> K::Item> Target<K, F> {
    pub fn of_sign(sign: &str, item_type: ItemType, make: Box<F>) -> Self {
        Self { sign: sign.into(), item_type, maker: Maker::Factory(make) }
    }

    pub fn of_pool(config: &K::Counted<Config<K>>) -> Self {
        let maker = match &config.private_name {
            Some(label) => Maker::PrivatePool(K::downgrade(config), label.clone()),
            None => Maker::Pool(config.clone()),
        };
        Self { sign: config.sign.clone(), item_type: config.item_type, maker }
    }

    /// Its sign, or a private pool's label.
    pub fn name(&self) -> &str {
        if let Maker::PrivatePool(_, label) = &self.maker { label } else { &self.sign }
    }

    pub fn config(&self) -> Option<K::Counted<Config<K>>> {
        match &self.maker {
            Maker::Factory(_) => None,
            Maker::Pool(config) => Some(config.clone()),
            Maker::PrivatePool(weak, _) => K::upgrade(weak),
        }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.maker, Maker::PrivatePool(..)) && self.config().is_none()
    }

    /// `None` if it has ended.
    pub fn make(&mut self) -> Option<K::Item> {
        match &mut self.maker {
            Maker::Factory(make) => Some(make()),
            _ => self.config().map(|config| (config.create)()),
        }
    }

    /// The cap that binds it now. Asking registers nothing.
    pub fn cap(&self) -> usize {
        match self.config() {
            Some(config) => config.cap(),
            None => top_up::cap_at::<K>(&self.sign, self.item_type),
        }
    }
}
