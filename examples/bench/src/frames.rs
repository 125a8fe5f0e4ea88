//! A game's frames: with the pool, and with each way of doing without it.

use std::alloc::{GlobalAlloc, Layout};
use std::borrow::BorrowMut;
use std::hint::black_box;
use std::ptr::NonNull;

use allocator_api2::alloc::{AllocError, Allocator, Global};
use allocator_api2::{boxed, vec};
use laya_pool::Pooled;
use mimalloc::MiMalloc;

use crate::measure::{Trial, interleave, median, nanos_per};

const FRAMES: usize = 100;
/// A frame replaces this part of the live items, and a first wave takes this many frames.
const TURNOVER: usize = 10;
const SIGN: &str = "resources/prefabs/level_1/things/thing.lh";

/// What mimalloc does as the global allocator, without making it so for the others.
#[derive(Clone, Copy, Default)]
pub struct Mi;

// SAFETY: each call goes to mimalloc, which accepts any layout, with the layout unchanged.
unsafe impl Allocator for Mi {
    #[inline]
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let block = NonNull::new(unsafe { MiMalloc.alloc(layout) }).ok_or(AllocError)?;
        Ok(NonNull::slice_from_raw_parts(block, layout.size()))
    }

    #[inline]
    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        unsafe { MiMalloc.dealloc(block.as_ptr(), layout) }
    }
}

/// A game object with `PARTS` buffers of `LEN` numbers.
struct Thing<A: Allocator, const PARTS: usize, const LEN: usize>([vec::Vec<f32, A>; PARTS]);

impl<A: Allocator + Default, const PARTS: usize, const LEN: usize> Thing<A, PARTS, LEN> {
    fn new() -> Self {
        Self(std::array::from_fn(|_| vec::Vec::with_capacity_in(LEN, A::default())))
    }

    /// A reused thing needs this as much as a new one.
    #[inline]
    fn set_up(&mut self) {
        for part in &mut self.0 {
            part.clear();
            part.extend_from_slice(&[0.0; LEN]);
        }
    }
}

/// The median frame of a first wave and of steady play, in microseconds.
fn play<A: Allocator + Default, const PARTS: usize, const LEN: usize, H>(
    count: usize,
    take: impl Fn() -> H,
    thing: impl Fn(&mut H) -> &mut Thing<A, PARTS, LEN>,
    give: impl Fn(H),
) -> [f64; 2] {
    let mut live = Vec::with_capacity(count);
    let mut frame = |number: usize, deaths: usize| {
        nanos_per(1_000, || {
            for dead in 0..deaths {
                // A large prime scatters the deaths, the same way in every run.
                give(live.swap_remove((number * count + dead) * 7_919 % live.len()));
            }
            for _ in 0..count / TURNOVER {
                let mut held = take();
                thing(&mut held).set_up();
                live.push(held);
            }
            live.iter_mut().for_each(|held| thing(held).0[0][0] += 1.0);
            black_box(&live);
        })
    };
    let first_wave = median((0..TURNOVER).map(|number| frame(number, 0)).collect());
    let steady = median((0..FRAMES).map(|number| frame(number, count / TURNOVER)).collect());
    live.into_iter().for_each(give);
    [first_wave, steady]
}

fn pooled<const PARTS: usize, const LEN: usize>(count: usize) -> [f64; 2] {
    let make = Thing::<Global, PARTS, LEN>::new;
    // A load screen fills what it makes. Untouched buffers would leave page faults to the first wave.
    laya_pool::prewarm(SIGN, count, || {
        let mut thing = make();
        thing.set_up();
        thing
    });
    let take = || laya_pool::get_item_by_create_fn(SIGN, make);
    let times = play(count, take, Pooled::as_mut, |thing| _ = laya_pool::recover(SIGN, thing));
    laya_pool::remove_by_sign(SIGN);
    times
}

fn in_boxes<A: Allocator + Default, const PARTS: usize, const LEN: usize>(
    count: usize,
) -> [f64; 2] {
    let take = || boxed::Box::new_in(Thing::<A, PARTS, LEN>::new(), A::default());
    play(count, take, boxed::Box::as_mut, drop)
}

fn in_one_vec<A: Allocator + Default, const PARTS: usize, const LEN: usize>(
    count: usize,
) -> [f64; 2] {
    play::<A, PARTS, LEN, _>(count, Thing::<A, PARTS, LEN>::new, BorrowMut::borrow_mut, drop)
}

const WAYS: [&str; 5] = [
    "laya-pool",
    "a `Box` each",
    "one `Vec<T>`",
    "a `Box` each, mimalloc",
    "one `Vec<T>`, mimalloc",
];

fn scene<const PARTS: usize, const LEN: usize>(count: usize) -> Vec<[f64; 2]> {
    let ways: [fn(usize) -> [f64; 2]; WAYS.len()] = [
        pooled::<PARTS, LEN>,
        in_boxes::<Global, PARTS, LEN>,
        in_one_vec::<Global, PARTS, LEN>,
        in_boxes::<Mi, PARTS, LEN>,
        in_one_vec::<Mi, PARTS, LEN>,
    ];
    interleave(21, &mut ways.map(|way| Box::new(move || way(count)) as Trial<'_, 2>))
}

pub fn run() {
    let scenes = [scene::<1, 64>(10_000), scene::<11, 16>(2_000)];
    println!(
        "| µs per frame | particles, first wave | particles, steady | prefabs, first wave | prefabs, steady |\n|---|--:|--:|--:|--:|"
    );
    for (row, name) in WAYS.iter().enumerate() {
        let cells = scenes.iter().flat_map(|scene| scene[row].into_iter().zip(scene[0]));
        let cell = |(time, pool): (f64, f64)| match row {
            0 => format!("{time:.0}"),
            _ => format!("{time:.0} ({:.2})", pool / time),
        };
        println!("| {name} | {} |", cells.map(cell).collect::<Vec<_>>().join(" | "));
    }
}
