//! A life tells one use of a shared item from the next.

/// This number rises at each take and each recover. Whoever noted it earlier can then tell whether
/// the item has been recovered or reused since.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Life(u64);

impl Life {
    /// A new item has this life, and is in use.
    pub const FIRST: Self = Self(0);

    #[inline]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// Tells whether the item is in use. That is false from a recover until the next take.
    #[inline]
    pub fn is_live(self) -> bool {
        self.0 & 1 == 0
    }
}
