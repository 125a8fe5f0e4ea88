//! Selectors, multi-pools and spawners, from the default feature `spawn`.
//!
//! A [`Spawner`] draws from a pool or a [`MultiPool`], and holds the items while they are live. A
//! [`Selector`] picks among a multi-pool's members, or among spawn points. All of them serve both
//! owned and shared items.
//!
//! ```
//! use laya_pool::Pool;
//! use laya_pool::spawn::{MultiPool, Place, Sequence, Spawner, Weighted};
//! use std::time::Duration;
//!
//! struct Enemy { hp: u32, x: f32 }
//!
//! impl Place<f32> for Enemy {
//!     fn place(&mut self, x: f32) { self.x = x; }
//! }
//!
//! let imps = Pool::builder("Imp", || Enemy { hp: 1, x: 0.0 }).build();
//! let ogres = Pool::builder("Ogre", || Enemy { hp: 9, x: 0.0 }).build();
//! let enemies = MultiPool::builder().with(imps).with(ogres).build(Weighted::new([9, 1])?)?;
//!
//! let mut spawner = Spawner::new(enemies).with_points([-10.0, 10.0], Sequence::new())?;
//! let id = spawner.spawn();
//! assert_eq!(spawner.get(id).unwrap().x, -10.0);
//!
//! spawner.despawn_after(id, Duration::from_secs(2));
//! spawner.tick(Duration::from_secs(2));
//! assert!(spawner.get(id).is_none());
//! # Ok::<(), laya_pool::spawn::SpawnError>(())
//! ```

mod error;
mod id;
mod lineup;
mod listener;
mod listeners;
mod multi_pool;
mod points;
mod rng;
mod roster;
mod seed;
pub(crate) mod selector;
mod source;
mod spawner;
mod weighted;

pub use error::SpawnError;
pub use id::SpawnId;
pub use listener::{Listener, OnDespawn, OnSpawn};
pub use listeners::{ListenerId, Listeners};
pub use multi_pool::{Leaf, Member, MultiPool, MultiPoolBuilder, SelectorFor};
pub use points::{Place, Placement, Points};
#[cfg(all(target_family = "wasm", target_os = "unknown", not(feature = "web-time")))]
pub use seed::NeedsSeed;
pub use selector::{Random, Selector, Sequence};
pub use source::{Source, Spawnable};
pub use spawner::Spawner;
pub use weighted::Weighted;
