//! Making a `Recycled` from what its value is made from, and getting the plain value back.
//!
//! All of it is `#[inline]`. Otherwise every program would compile the recycling of four text types.

use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};
use std::convert::Infallible;
use std::ffi::{OsStr, OsString};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::value::Recycled;

/// `$fill` writes `$source` into a value that has room for `$len` elements.
macro_rules! copied {
    (@ [$($generics:tt)*] $value:ty, $from:ty, $source:ident, $len:expr, $fill:ident) => {
        impl<$($generics)*> From<$from> for Recycled<$value> {
            #[inline]
            #[cfg_attr(feature = "track-sites", track_caller)]
            fn from($source: $from) -> Self {
                let mut this = Self::with_capacity($len);
                this.$fill($source);
                this
            }
        }
    };
    ($($generics:tt $value:ty: $($from:ty),* => |$source:ident| $len:expr, $fill:ident;)*) => {
        $($(copied!(@ $generics $value, $from, $source, $len, $fill);)*)*
    };
}

copied! {
    [] String: &str, &mut str, &String => |text| text.len(), push_str;
    [] String: char => |letter| letter.len_utf8(), push;
    [] OsString: &str, &String, &OsStr => |text| text.len(), push;
    [] PathBuf: &str, &String, &OsStr, &Path => |path| Path::new(path).as_os_str().len(), push;
    [T: Clone + Send + 'static] Vec<T>: &[T], &mut [T] => |items| items.len(), extend_from_slice;
    [T: Clone + Send + 'static, const N: usize] Vec<T>: &[T; N] => |items| N, extend_from_slice;
    [T: Send + 'static, const N: usize] Vec<T>: [T; N] => |items| N, extend;
    [T: Send + 'static, const N: usize] VecDeque<T>: [T; N] => |items| N, extend;
    [T: Ord + Send + 'static, const N: usize] BinaryHeap<T>: [T; N] => |items| N, extend;
    [T: Eq + Hash + Send + 'static, const N: usize] HashSet<T>: [T; N] => |items| N, extend;
    [K: Eq + Hash + Send + 'static, V: Send + 'static, const N: usize] HashMap<K, V>: [(K, V); N] => |items| N, extend;
}

impl From<&str> for Recycled<Vec<u8>> {
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

macro_rules! texts {
    ($($text:ty),*) => {$(
        impl FromStr for Recycled<$text> {
            type Err = Infallible;

            #[inline]
            fn from_str(text: &str) -> Result<Self, Infallible> {
                Ok(text.into())
            }
        }

        impl From<Recycled<$text>> for $text {
            #[inline]
            fn from(text: Recycled<$text>) -> Self {
                Recycled::into_inner(text)
            }
        }
    )*};
}

texts!(String, OsString, PathBuf);

impl<T: Send + 'static> From<Recycled<Vec<T>>> for Vec<T> {
    #[inline]
    fn from(items: Recycled<Vec<T>>) -> Self {
        Recycled::into_inner(items)
    }
}
