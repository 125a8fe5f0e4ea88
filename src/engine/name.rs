//! A lane's sign, in the form that is quickest to compare.

use std::sync::Arc;

use super::text;

#[derive(Clone)]
pub struct Name {
    /// These are the sign's last bytes, which are all of a short sign. They spare a look at the
    /// heap.
    tail: u64,
    pub sign: Arc<str>,
}

impl Name {
    /// Returns a name that matches no sign, not even the empty one.
    pub fn blank() -> Self {
        Self { tail: u64::MAX, sign: Arc::default() }
    }

    pub fn new(sign: Arc<str>) -> Self {
        Self { tail: text::tail(sign.as_bytes()), sign }
    }

    #[inline(always)]
    pub fn is(&self, sign: &str) -> bool {
        self.sign.len() == sign.len() && self.has_bytes(sign)
    }

    /// Compares the name with a sign that is known to have the right length.
    #[inline(always)]
    pub fn has_bytes(&self, sign: &str) -> bool {
        text::is_same(self.sign.as_bytes(), self.tail, sign.as_bytes())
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
            assert!(!Name::blank().is(&sign) && name.is(&sign) && !name.is(&"~".repeat(len + 1)));
            for at in 0..len {
                assert!(!name.is(&format!("{}!{}", &sign[..at], &sign[at + 1..])));
            }
        }
    }
}
