//! Comparing a `Recycled` with whatever its value compares with.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::reset::Reset;
use super::value::Recycled;

impl<T: Reset + PartialEq + Send + 'static> PartialEq for Recycled<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Reset + PartialEq + Send + 'static> PartialEq<T> for Recycled<T> {
    fn eq(&self, other: &T) -> bool {
        **self == *other
    }
}

impl<T: Reset + Eq + Send + 'static> Eq for Recycled<T> {}

impl<T: Reset + PartialOrd + Send + 'static> PartialOrd for Recycled<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        T::partial_cmp(self, other)
    }
}

impl<T: Reset + Ord + Send + 'static> Ord for Recycled<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        T::cmp(self, other)
    }
}

/// One implementation for all types would clash with that for two `Recycled`s, so they are listed.
macro_rules! equal_to {
    (@ [$($generics:tt)*] $value:ty, $other:ty) => {
        impl<$($generics)*> PartialEq<$other> for Recycled<$value> {
            fn eq(&self, other: &$other) -> bool {
                <$value as PartialEq<$other>>::eq(self, other)
            }
        }
    };
    ($($generics:tt $value:ty: $($other:ty),*;)*) => {$($(equal_to!(@ $generics $value, $other);)*)*};
}

equal_to! {
    [] String: str;
    ['a] String: &'a str, Cow<'a, str>;
    [] OsString: str, OsStr, Path;
    ['a] OsString: &'a str, &'a OsStr, &'a Path;
    [] PathBuf: Path, OsStr;
    ['a] PathBuf: &'a Path, &'a OsStr;
    [T: PartialEq<U> + Send + 'static, U] Vec<T>: [U];
    ['a, T: PartialEq<U> + Send + 'static, U] Vec<T>: &'a [U], &'a mut [U];
    [T: PartialEq<U> + Send + 'static, U, const N: usize] Vec<T>: [U; N];
    ['a, T: PartialEq<U> + Send + 'static, U, const N: usize] Vec<T>: &'a [U; N];
    [T: PartialEq<U> + Send + 'static, U] VecDeque<T>: Vec<U>;
    ['a, T: PartialEq<U> + Send + 'static, U] VecDeque<T>: &'a [U], &'a mut [U];
    [T: PartialEq<U> + Send + 'static, U, const N: usize] VecDeque<T>: [U; N];
    ['a, T: PartialEq<U> + Send + 'static, U, const N: usize] VecDeque<T>: &'a [U; N];
}

/// The same, with the `Recycled` on the right.
macro_rules! equal_from {
    (@ [$($generics:tt)*] $value:ty, $other:ty) => {
        impl<$($generics)*> PartialEq<Recycled<$value>> for $other {
            fn eq(&self, other: &Recycled<$value>) -> bool {
                <Self as PartialEq<$value>>::eq(self, other)
            }
        }
    };
    ($($generics:tt $value:ty: $($other:ty),*;)*) => {$($(equal_from!(@ $generics $value, $other);)*)*};
}

equal_from! {
    [] String: str, &str, String, Cow<'_, str>;
    [] OsString: str, &str, OsStr, &OsStr, OsString;
    [] PathBuf: Path, &Path, PathBuf;
    [T: Send + 'static, U: PartialEq<T>] Vec<T>: [U], &[U], &mut [U], Vec<U>;
}
