//! Vectors that grow by pushing, and go back when dropped. A third are copied into a short history. By
//! hand, the idle ones are in a list behind a mutex.

use std::collections::VecDeque;
use std::hint::black_box;
use std::mem;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use laya_pool::{Pool, PoolBuilder};

use crate::{Contest, Job, OBJECTS};

static IDLE: Mutex<Vec<Vec<u32>>> = Mutex::new(Vec::new());

/// Like a guard, it may be dropped on any thread.
struct Buffer<const IS_POOLED: bool>(Vec<u32>);

impl<const IS_POOLED: bool> Drop for Buffer<IS_POOLED> {
    fn drop(&mut self) {
        if IS_POOLED {
            self.0.clear();
            IDLE.lock().unwrap().push(mem::take(&mut self.0));
        }
    }
}

impl<const IS_POOLED: bool> Deref for Buffer<IS_POOLED> {
    type Target = Vec<u32>;
    fn deref(&self) -> &Vec<u32> {
        &self.0
    }
}

impl<const IS_POOLED: bool> DerefMut for Buffer<IS_POOLED> {
    fn deref_mut(&mut self) -> &mut Vec<u32> {
        &mut self.0
    }
}

fn job<B: DerefMut<Target = Vec<u32>>>(take: impl Fn() -> B + 'static) -> Job {
    Box::new(move || {
        let mut history = VecDeque::new();
        for turn in 0..OBJECTS as u32 {
            let mut ids = take();
            (0..turn % 25).for_each(|id| ids.push(id));
            if turn % 3 == 0 {
                let mut copy = take();
                copy.extend_from_slice(&ids);
                history.push_back(copy);
            }
            if history.len() > 96 {
                history.pop_front();
            }
            black_box(ids);
        }
    })
}

fn contest(builder: PoolBuilder<Vec<u32>>) -> Contest {
    let pool = builder.on_recover(Vec::clear).private().build();
    Contest {
        ours: job(move || pool.get_guard()),
        by_hand: job(|| Buffer::<true>(IDLE.lock().unwrap().pop().unwrap_or_default())),
        no_pool: Some(job(|| Buffer::<false>(Vec::new()))),
    }
}

pub fn unbounded(_: usize) -> Contest {
    contest(Pool::builder("ids", Vec::new))
}

pub fn bounded(_: usize) -> Contest {
    contest(Pool::builder("ids", Vec::new).max_size(1000).keep_if(|it| it.capacity() <= 1024))
}
