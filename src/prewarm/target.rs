//! The pool that an entry of a plan fills, and how it makes an item.

use std::sync::Arc;

use crate::engine::{Config, Counted, ItemType, Key, Kind, To, top_up};

type Handle<K> = <K as Kind>::Counted<Config<K>>;

pub struct Target<K: Kind, F: ?Sized> {
    pub sign: Arc<str>,
    item_type: ItemType,
    maker: Maker<K, F>,
}

enum Maker<K: Kind, F: ?Sized> {
    Factory(Box<F>),
    Pool(Handle<K>),
    /// With its label. A private pool ends with its last handle, and a plan has none.
    PrivatePool(<Handle<K> as Counted<Config<K>>>::Weak, Arc<str>),
}

impl<K: Kind, F: ?Sized + FnMut() -> K::Item> Target<K, F> {
    pub fn of_sign(sign: &str, item_type: ItemType, make: Box<F>) -> Self {
        Self { sign: sign.into(), item_type, maker: Maker::Factory(make) }
    }

    pub fn of_pool(config: &Handle<K>) -> Self {
        let maker = match &config.label {
            Some(label) => Maker::PrivatePool(config.downgrade(), label.clone()),
            None => Maker::Pool(config.clone()),
        };
        Self { sign: config.sign.clone(), item_type: config.item_type, maker }
    }

    /// Its sign, or a private pool's label.
    pub fn name(&self) -> &str {
        if let Maker::PrivatePool(_, label) = &self.maker { label } else { &self.sign }
    }

    /// `None` if it is a private pool that has ended.
    pub fn with_key<R>(&self, job: impl FnOnce(&Key<'_, K>) -> Option<R>) -> Option<R> {
        match &self.maker {
            Maker::Factory(_) => job(&Key::new(To::Sign(&self.sign), self.item_type)),
            Maker::Pool(config) => job(&Key::of_pool(config)),
            Maker::PrivatePool(weak, _) => job(&Key::of_pool(&*Handle::<K>::upgrade(weak)?)),
        }
    }

    pub fn make(&mut self) -> Option<K::Item> {
        Some(match &mut self.maker {
            Maker::Factory(make) => make(),
            Maker::Pool(config) => (config.create)(),
            Maker::PrivatePool(weak, _) => (Handle::<K>::upgrade(weak)?.create)(),
        })
    }

    /// The cap that binds it now. Asking registers nothing.
    pub fn max_idle(&self) -> usize {
        self.with_key(|key| Some(top_up::cap_at(key))).unwrap_or(usize::MAX)
    }
}
