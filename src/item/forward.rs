//! The traits of std that `Pooled` and `Guard` pass on to their value, as `Box` does.

use std::fmt;

use super::class::Class;
use super::guard::Guard;
use super::pooled::Pooled;

/// Implements the traits for reading and writing by calling the value's own methods, so that its
/// faster ones are used too. `$bounds` are what the handle asks of any `T`.
macro_rules! forward_streams {
    ($bounds:tt $handle:ident) => {
        forward_streams!(@ $bounds $handle: std::io::Read {
            fn read(buffer: &mut [u8]) -> std::io::Result<usize>;
            fn read_vectored(buffers: &mut [std::io::IoSliceMut<'_>]) -> std::io::Result<usize>;
            fn read_to_end(buffer: &mut Vec<u8>) -> std::io::Result<usize>;
            fn read_to_string(buffer: &mut String) -> std::io::Result<usize>;
            fn read_exact(buffer: &mut [u8]) -> std::io::Result<()>;
        });

        forward_streams!(@ $bounds $handle: std::io::Write {
            fn write(buffer: &[u8]) -> std::io::Result<usize>;
            fn write_vectored(buffers: &[std::io::IoSlice<'_>]) -> std::io::Result<usize>;
            fn flush() -> std::io::Result<()>;
            fn write_all(buffer: &[u8]) -> std::io::Result<()>;
            fn write_fmt(arguments: std::fmt::Arguments<'_>) -> std::io::Result<()>;
        });

        forward_streams!(@ $bounds $handle: std::fmt::Write {
            fn write_str(text: &str) -> std::fmt::Result;
            fn write_char(character: char) -> std::fmt::Result;
            fn write_fmt(arguments: std::fmt::Arguments<'_>) -> std::fmt::Result;
        });
    };
    (@ [$($bounds:tt)*] $handle:ident: $trait:path { $(
        fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;
    )* }) => {
        impl<T: $trait + $($bounds)*> $trait for $handle<T> {$(
            #[inline]
            fn $name(&mut self, $($argument: $type),*) -> $result {
                T::$name(self, $($argument),*)
            }
        )*}
    };
}

macro_rules! forward_all {
    ($handle:ident $($bound:ident)?) => {
        impl<T: ?Sized + fmt::Display $(+ $bound)?> fmt::Display for $handle<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                T::fmt(self, f)
            }
        }

        impl<T: ?Sized $(+ $bound)?> fmt::Pointer for $handle<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Pointer::fmt(&std::ptr::from_ref::<T>(self), f)
            }
        }

        forward_streams!([?Sized $(+ $bound)?] $handle);
    };
}

forward_all!(Pooled);
forward_all!(Guard Class);

impl<T: ?Sized + Class + AsRef<U>, U: ?Sized> AsRef<U> for Guard<T> {
    fn as_ref(&self) -> &U {
        T::as_ref(self)
    }
}

impl<T: ?Sized + Class + AsMut<U>, U: ?Sized> AsMut<U> for Guard<T> {
    fn as_mut(&mut self) -> &mut U {
        T::as_mut(self)
    }
}
