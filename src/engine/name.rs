//! A lane's sign, in the form that is quickest to compare.

use std::sync::Arc;

use super::text;

#[derive(Clone, Default)]
pub struct Name {
    /// The sign's last bytes, which are all of a short sign. They spare a look at the heap.
    tail: u64,
    pub sign: Arc<str>,
}

impl Name {
    pub fn new(sign: Arc<str>) -> Self {
        Self { tail: text::tail(sign.as_bytes()), sign }
    }

    #[inline(always)]
    pub fn is(&self, sign: &str) -> bool {
        let (ours, theirs) = (self.sign.as_bytes(), sign.as_bytes());
        ours.len() == theirs.len()
            && self.tail == text::tail(theirs)
            && text::same_before_tail(ours, theirs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_differs_from_any_other_by_one_byte_or_its_length() {
        for len in 0..70 {
            let sign = "~".repeat(len);
            let name = Name::new(sign.as_str().into());
            assert!(name.is(&sign) && !name.is(&"~".repeat(len + 1)));
            for at in 0..len {
                assert!(!name.is(&format!("{}!{}", &sign[..at], &sign[at + 1..])));
            }
        }
    }
}
