//! Each use of a `Recycled` vector, which is also counted on the plain one.

use std::hint::black_box;
use std::ops::DerefMut;

use laya_pool::recycle::Recycled;

use crate::paths::count;

pub type Plain = Vec<u32>;
pub type Reused = Recycled<Plain>;

pub trait Vector: From<Plain> + FromIterator<u32> + IntoIterator<Item = u32> + Clone {
    fn with_capacity(capacity: usize) -> Self;
    fn plain(&mut self) -> &mut Plain;
}

impl Vector for Plain {
    #[inline]
    fn with_capacity(capacity: usize) -> Self {
        Self::with_capacity(capacity)
    }

    #[inline]
    fn plain(&mut self) -> &mut Plain {
        self
    }
}

impl Vector for Reused {
    #[inline]
    fn with_capacity(capacity: usize) -> Self {
        Self::with_capacity(capacity)
    }

    #[inline]
    fn plain(&mut self) -> &mut Plain {
        self.deref_mut()
    }
}

fn touch(mut vector: impl Vector) {
    black_box(vector.plain());
}

pub fn small<V: Vector>() {
    count(|| touch(V::with_capacity(black_box(12))));
}

pub fn wrapped<V: Vector>() {
    count(|| touch(V::from(vec![1; black_box(12)])));
}

pub fn cloned<V: Vector>() {
    let source = V::from(vec![1; 12]);
    count(|| touch(black_box(&source).clone()));
}

pub fn filtered<V: Vector, const LEN: u32>() {
    count(|| {
        let all: V = (0..black_box(LEN)).collect();
        touch(black_box(all).into_iter().filter(|number| number % 3 > 0).collect::<V>());
    });
}

pub fn named() {
    count(|| Reused::take("numbers").push(black_box(1)));
}
