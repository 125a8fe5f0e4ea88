//! One face for both kinds of item, and the bullet that most jobs pool.

#[derive(Default)]
pub struct Bullet {
    at: [f32; 8],
    frames_left: u32,
    trail: Vec<f32>,
}

impl Bullet {
    pub fn fire(&mut self, shot: usize) {
        self.frames_left = lifetime(shot);
        self.trail.clear();
        self.trail.extend([0.0; 16]);
    }

    /// Tells whether it is done.
    pub fn fly(&mut self) -> bool {
        self.at[0] += 1.0;
        self.frames_left = self.frames_left.wrapping_sub(1);
        self.frames_left == 0
    }
}

/// From 20 to 99 frames.
pub fn lifetime(shot: usize) -> u32 {
    20 + (shot * 37 % 80) as u32
}

/// Compiles its items once for each kind. In each, `Plain` is what a game would hold without the crate.
macro_rules! for_both_kinds {
    ($($item:item)*) => {
        pub mod owned {
            use super::*;
            use crate::kinds::owned::*;
            $($item)*
        }
        pub mod shared {
            use super::*;
            use crate::kinds::shared::*;
            $($item)*
        }
    };
}
pub(crate) use for_both_kinds;

pub mod owned {
    use std::ops::DerefMut;

    pub use laya_pool::{Pool, get_item_by_class, recover_if};

    use super::Bullet;

    pub type Plain = Box<Bullet>;

    pub fn pool(sign: &str) -> Pool<Bullet> {
        Pool::builder(sign, Bullet::default).private().build()
    }

    pub fn edit<R>(
        item: &mut impl DerefMut<Target = Bullet>,
        edit: impl FnOnce(&mut Bullet) -> R,
    ) -> R {
        edit(item)
    }

    pub use edit as edit_plain;
}

pub mod shared {
    use std::cell::RefCell;
    use std::rc::Rc;

    use laya_pool::Shared;
    pub use laya_pool::shared::{Pool, get_item_by_class, recover_if};

    use super::Bullet;

    pub type Plain = Rc<RefCell<Bullet>>;

    pub fn pool(sign: &str) -> Pool<Bullet> {
        Pool::builder(sign, Shared::default).private().build()
    }

    pub fn edit<R>(item: &mut Shared<Bullet>, edit: impl FnOnce(&mut Bullet) -> R) -> R {
        edit(&mut item.borrow_mut())
    }

    pub fn edit_plain<R>(item: &mut Plain, edit: impl FnOnce(&mut Bullet) -> R) -> R {
        edit(&mut item.borrow_mut())
    }
}
