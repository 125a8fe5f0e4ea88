//! Telling one use of a shared item from the next.

/// It moves on at each take and at each recover, so that no two stretches of an item have the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Life(u64);

impl Life {
    /// Of a new item, which is live.
    pub const FIRST: Self = Self(0);

    #[inline]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// False from a recover until the next take.
    #[inline]
    pub fn is_live(self) -> bool {
        self.0 & 1 == 0
    }
}
