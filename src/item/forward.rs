//! The traits of std that `Pooled` and `Guard` pass on to their value, as `Box` does.

use std::{fmt, io};

use super::{Class, Guard, Pooled};

/// Implements a trait by calling the value's own methods, so that its faster ones are used too.
macro_rules! forward {
    ($handle:ident $($bound:ident)?: $trait:path { $(
        fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;
    )* }) => {
        impl<T: ?Sized + $trait $(+ $bound)?> $trait for $handle<T> {$(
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

        forward!($handle $($bound)?: io::Read {
            fn read(buffer: &mut [u8]) -> io::Result<usize>;
            fn read_vectored(buffers: &mut [io::IoSliceMut<'_>]) -> io::Result<usize>;
            fn read_to_end(buffer: &mut Vec<u8>) -> io::Result<usize>;
            fn read_to_string(buffer: &mut String) -> io::Result<usize>;
            fn read_exact(buffer: &mut [u8]) -> io::Result<()>;
        });

        forward!($handle $($bound)?: io::Write {
            fn write(buffer: &[u8]) -> io::Result<usize>;
            fn write_vectored(buffers: &[io::IoSlice<'_>]) -> io::Result<usize>;
            fn flush() -> io::Result<()>;
            fn write_all(buffer: &[u8]) -> io::Result<()>;
            fn write_fmt(arguments: fmt::Arguments<'_>) -> io::Result<()>;
        });

        forward!($handle $($bound)?: fmt::Write {
            fn write_str(text: &str) -> fmt::Result;
            fn write_char(character: char) -> fmt::Result;
            fn write_fmt(arguments: fmt::Arguments<'_>) -> fmt::Result;
        });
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
