//! Random programs, run on `Recycled<T>` and on plain `T` side by side. Nothing here knows of the pool,
//! but for the call that frees what is idle, to tell that apart from what is live.

use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};
use std::ffi::OsString;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use fastrand::Rng;
use laya_pool::recycle::{Recycled, Reset};

use crate::counting::*;
use crate::turns::alone;
use crate::{BOUND, SMALL, on_threads};

type Fixed = BuildHasherDefault<DefaultHasher>;

const SLOTS: usize = 6;

/// A collection, with what a program can do to it and see of it.
trait Plain:
    Reset + Clone + Default + Send + FromIterator<Self::Element> + Extend<Self::Element> + 'static
{
    type Element;

    fn element(number: u32) -> Self::Element;
    fn with_capacity(count: usize) -> Self;
    fn remove_one(&mut self);
    /// A hash of all that is in it. The order counts, wherever the plain type has one.
    fn digest(&self) -> u64;
}

fn in_order(numbers: impl Iterator<Item = u32>) -> u64 {
    numbers.fold(1, |hash, number| hash.wrapping_mul(1_000_003) ^ u64::from(number))
}

fn in_any_order(numbers: impl Iterator<Item = u32>) -> u64 {
    numbers.fold(1, |sum, number| sum.wrapping_add(u64::from(number).pow(2)))
}

fn letter(number: u32) -> char {
    char::from(b'a' + (number % 26) as u8)
}

fn word(number: u32) -> &'static str {
    ["a", "bc", "def"][number as usize % 3]
}

macro_rules! plain {
    ($($type:ty: $element:ty = $make:expr, $new:expr, $remove:expr, $digest:expr;)*) => {$(
        impl Plain for $type {
            type Element = $element;

            fn element(number: u32) -> $element {
                let make: fn(u32) -> $element = $make;
                make(number)
            }

            fn with_capacity(count: usize) -> Self {
                $new(count)
            }

            fn remove_one(&mut self) {
                let remove: fn(&mut Self) = $remove;
                remove(self);
            }

            fn digest(&self) -> u64 {
                let digest: fn(&Self) -> u64 = $digest;
                digest(self)
            }
        }
    )*};
}

fn bytes(text: &std::ffi::OsStr) -> u64 {
    in_order(text.as_encoded_bytes().iter().map(|&byte| byte.into()))
}

plain! {
    Vec<[u32; 3]>: [u32; 3] = |n| [n; 3], Self::with_capacity, |it| _ = it.pop(), |it| in_order(it.iter().map(|it| it[0]));
    VecDeque<u32>: u32 = |n| n, Self::with_capacity, |it| _ = it.pop_front(), |it| in_order(it.iter().copied());
    BinaryHeap<u32>: u32 = |n| n, Self::with_capacity, |it| _ = it.pop(), |it| in_order(it.iter().copied());
    String: char = letter, Self::with_capacity, |it| _ = it.pop(), |it| bytes(it.as_ref());
    OsString: &'static std::ffi::OsStr = |n| word(n).as_ref(), Self::with_capacity, Self::clear, |it| bytes(it);
    PathBuf: &'static str = word, Self::with_capacity, |it| _ = it.pop(), |it| bytes(it.as_ref());
    HashSet<u32>: u32 = |n| n, Self::with_capacity, |it| it.retain(|n| n % 4 == 0), |it| in_any_order(it.iter().copied());
    HashMap<u32, u32>: (u32, u32) = |n| (n, !n), Self::with_capacity, |it| it.retain(|_, _| false), |it| in_any_order(it.values().copied());
    HashSet<u32, Fixed>: u32 = |n| n, |count| Self::with_capacity_and_hasher(count, Fixed::new()), |it| it.retain(|n| n % 4 == 0), |it| in_order(it.iter().copied());
    HashMap<u32, u32, Fixed>: (u32, u32) = |n| (n, !n), |count| Self::with_capacity_and_hasher(count, Fixed::new()), Self::clear, |it| in_order(it.values().copied());
}

/// Either `T` or `Recycled<T>`.
trait Either<T: Plain>:
    Clone + Default + From<T> + FromIterator<T::Element> + std::borrow::BorrowMut<T>
{
    fn with_capacity(count: usize) -> Self;
}

impl<T: Plain> Either<T> for T {
    fn with_capacity(count: usize) -> Self {
        Plain::with_capacity(count)
    }
}

impl<T: Plain> Either<T> for Recycled<T> {
    fn with_capacity(count: usize) -> Self {
        Self::with_capacity(count)
    }
}

/// Runs the program that `seed` stands for, and returns the values that it ends with and all that it saw.
fn play<T: Plain, V: Either<T>>(seed: u64) -> ([V; SLOTS], u64) {
    let (mut rng, mut seen) = (Rng::with_seed(seed), 0_u64);
    let mut values: [V; SLOTS] = Default::default();
    for _ in 0..40 {
        // Each power of two is about as likely, but the megabytes are rare since they take long.
        let power = if rng.u8(..60) == 0 { 18 } else { rng.u32(..13) };
        let (size, start) = (rng.usize(..1 << power), rng.u32(..));
        let (at, other) = (rng.usize(..SLOTS), rng.usize(..SLOTS));
        let elements =
            (0..size as u32).map(|at| T::element((start ^ at).wrapping_mul(2_654_435_761)));
        match rng.u8(..9) {
            0 => values[at] = V::default(),
            1 => values[at] = V::with_capacity(size << rng.u8(..4)),
            2 => values[at] = elements.collect(),
            3 => values[at] = elements.filter(|_| true).collect(),
            4 => values[at] = V::from(elements.collect()),
            5 => values[at] = values[other].clone(),
            6 => values[at].borrow_mut().remove_one(),
            _ => values[at].borrow_mut().extend(elements),
        }
        seen = seen.rotate_left(7) ^ values[at].borrow().digest();
    }
    (values, seen)
}

fn check<T: Plain>() {
    let (_alone, name) = (alone(), std::any::type_name::<T>());
    let mut idle = 0;
    for seed in 0..20 {
        let (mut plain, mut ours) = (None, None);
        let plain_bytes = growth(|| plain = Some(play::<T, T>(seed)));
        idle += growth(|| ours = Some(play::<T, Recycled<T>>(seed)));
        let (plain, plain_saw) = plain.unwrap();
        let (ours, we_saw) = ours.unwrap();
        assert_eq!(we_saw, plain_saw, "{name}, seed {seed}");
        let live = -growth(|| drop(ours.map(Recycled::into_inner)));
        assert!(
            live <= 4 * plain_bytes + (SLOTS * (SMALL + 64)) as isize,
            "{name}, seed {seed}: {live} for {plain_bytes}"
        );
        idle -= live;
        assert!(idle <= BOUND, "{name}, seed {seed}: {idle}");
        drop(plain);
    }
}

fn check_on_threads<T: Plain>() {
    let _alone = alone();
    let work = |thread: u64| {
        for seed in 100 * thread..100 * thread + 4 {
            assert_eq!(play::<T, Recycled<T>>(seed).1, play::<T, T>(seed).1, "seed {seed}");
        }
    };
    let idle = growth(|| on_threads(4, |at| work(at as u64)));
    assert!(idle <= BOUND, "{idle}");
}

macro_rules! each_type {
    ($($name:ident: $type:ty;)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn is_the_plain_type_on_one_thread() {
                check::<$type>();
            }

            #[test]
            fn is_the_plain_type_on_several() {
                check_on_threads::<$type>();
            }
        }
    )*};
}

each_type! {
    vec: Vec<[u32; 3]>;
    deque: VecDeque<u32>;
    heap: BinaryHeap<u32>;
    string: String;
    os_string: OsString;
    path: PathBuf;
    set: HashSet<u32>;
    map: HashMap<u32, u32>;
    fixed_set: HashSet<u32, Fixed>;
    fixed_map: HashMap<u32, u32, Fixed>;
}
