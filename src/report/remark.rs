//! What a report says looks wrong.

use std::fmt;

use super::table::escape;

/// Something in a [`Report`](crate::Report) that looks wrong. It prints with its remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// The sign that it is about.
    pub sign: String,
    /// What looks wrong.
    pub kind: RemarkKind,
    pub(super) text: String,
}

/// What a [`Remark`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RemarkKind {
    /// Items were created during play, because the pool or its cap was too small.
    TooSmall,
    /// The pool was pre-warmed far past its peak.
    TooLarge,
    /// Items are recovered under a sign that nobody takes from.
    NeverTaken,
    /// Takes miss while another type waits that nobody takes.
    TypeMismatch,
    /// Items are dropped instead of recovered.
    Dropped,
    /// Items are taken and never recovered, so new ones keep being made.
    NeverRecovered,
    /// The pool keeps growing, with items from another sign or from outside any pool.
    Growing,
    /// Items were created during play, because the pool was cleared or truncated too far, or a trim
    /// destroyed pre-warmed items.
    Cleared,
    /// Most of the pool's bytes sit in a few outsized items. It needs [`weigh`](crate::PoolBuilder::weigh).
    Heavy,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\": {}", escape(&self.sign), self.text)
    }
}
