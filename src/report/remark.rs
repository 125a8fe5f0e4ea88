//! What a report says looks wrong.

use std::fmt;

/// A sign can be a megabyte long. This many characters of each end are shown.
const SHOWN_AT_EACH_END: usize = 32;

/// Something in a [`Report`](crate::Report) that looks wrong. It prints with its remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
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
    /// Items are taken and never recovered, so new ones keep being made. A part that an idle parent
    /// holds counts as in use too.
    NeverRecovered,
    /// The pool keeps growing, with items from another sign or from outside any pool.
    Growing,
    /// Items were created during play, because the pool was cleared, truncated or capped too far, or a
    /// trim destroyed pre-warmed items.
    Cleared,
    /// Most of the pool's bytes sit in a few outsized items. It needs [`weigh`](crate::PoolBuilder::weigh).
    Heavy,
    /// Items were created during play, while another sign was pre-warmed with that type and never used.
    WrongSign,
    /// Shared items were created during play, although another thread had pre-warmed the sign.
    WrongThread,
    /// Items wait for timers, but nothing calls [`tick`](crate::shared::tick).
    NoTick,
    /// No item was reused, because [`keep_if`](crate::PoolBuilder::keep_if) refuses them.
    Refused,
    /// Hundreds of signs have one type and hardly use their pools, as when each object has its own sign.
    /// The remark is about the first of them.
    ManySigns,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\": {}", escape(&self.sign), self.text)
    }
}

/// Makes a sign short, and safe to print on one line of a terminal.
pub(super) fn escape(sign: &str) -> String {
    let head = sign.char_indices().nth(SHOWN_AT_EACH_END);
    let tail = sign.char_indices().nth_back(SHOWN_AT_EACH_END - 1);
    match head.zip(tail) {
        Some(((head, _), (tail, _))) if head < tail => {
            format!("{}...{}", sign[..head].escape_debug(), sign[tail..].escape_debug())
        }
        _ => sign.escape_debug().to_string(),
    }
}
