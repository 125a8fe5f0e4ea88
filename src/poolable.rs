//! Hooks that a type brings along.

use crate::item::Pooled;

/// Hooks that belong to a type. A pool built with [`poolable`](crate::PoolBuilder::poolable)
/// calls them.
///
/// All are optional. `Box`, `Option`, `Vec`, arrays, slices and [`Pooled`] pass them on to their
/// contents, so a type can pass them on to its parts with one call each.
///
/// ```
/// use laya_pool::{Pool, Poolable};
///
/// #[derive(Default)]
/// struct Gun { heat: u32 }
/// impl Poolable for Gun {
///     fn on_recover(&mut self) { self.heat = 0; }
/// }
///
/// #[derive(Default)]
/// struct Ship { guns: [Gun; 2] }
/// impl Poolable for Ship {
///     fn on_recover(&mut self) { self.guns.on_recover(); }
/// }
///
/// let ships = Pool::builder("Ship", Ship::default).poolable().build();
/// let mut ship = ships.get();
/// ship.guns[1].heat = 90;
/// ships.recover(ship);
/// assert_eq!(ships.get().guns[1].heat, 0);
/// ```
pub trait Poolable {
    /// Runs once per take, for a new item too.
    fn on_take(&mut self) {}

    /// Runs once per recover, also if the item is then discarded.
    fn on_recover(&mut self) {}

    /// Runs when the pool lets the item go.
    fn on_destroy(&mut self) {}
}

macro_rules! pass_on {
    ($([$($generics:tt)*] $type:ty, |$this:ident| $parts:expr;)*) => {$(
        impl<$($generics)*> Poolable for $type {
            pass_on!(@hooks $this $parts; on_take on_recover on_destroy);
        }
    )*};
    (@hooks $this:ident $parts:expr; $($hook:ident)*) => {$(
        fn $hook(&mut self) {
            let $this = self;
            $parts.into_iter().for_each(T::$hook);
        }
    )*};
}

pass_on! {
    [T: Poolable + ?Sized] Box<T>, |boxed| [&mut **boxed];
    [T: Poolable + ?Sized] Pooled<T>, |item| [&mut **item];
    [T: Poolable] Option<T>, |option| option.as_mut();
    [T: Poolable] [T], |parts| parts.iter_mut();
    [T: Poolable] Vec<T>, |parts| parts.iter_mut();
    [T: Poolable, const N: usize] [T; N], |parts| parts.iter_mut();
}
