//! The outcome of running hooks and checks.

/// What the hooks decided about an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The item is fit to use, and owns so many bytes on the heap.
    Fit { bytes: usize },
    /// `keep_if` refused the item, or a hook panicked.
    Refused,
    /// The item is fit to wait, but the cap of one of its traits is reached.
    Full,
    /// A hook discarded the item, or called a factory that returned it. The pool must leave it alone.
    Gone,
}

impl Verdict {
    /// The verdict on an item that is fit, and that nothing has weighed.
    pub const UNWEIGHED: Self = Self::Fit { bytes: 0 };
}
