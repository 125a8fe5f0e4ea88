//! A lane's sign and type, in the form that is quickest to compare.

use std::sync::Arc;

use super::item_type::TypeTag;
use super::text;

/// The default one is blank: it stands for no sign and no type.
#[derive(Clone, Default)]
pub struct Name {
    /// The type's tag, mixed with the sign's length. With `tail`, it is all of a short sign.
    head: u64,
    tail: u64,
    pub sign: Arc<str>,
}

impl Name {
    pub fn new(sign: Arc<str>, tag: TypeTag) -> Self {
        Self { head: tag.0 ^ sign.len() as u64, tail: text::tail(sign.as_bytes()), sign }
    }

    #[inline]
    pub fn tag(&self) -> TypeTag {
        TypeTag(self.head ^ self.sign.len() as u64)
    }

    #[inline(always)]
    pub fn is(&self, sign: &str, tag: TypeTag) -> bool {
        let sign = sign.as_bytes();
        self.head == tag.0 ^ sign.len() as u64
            && self.tail == text::tail(sign)
            && text::same_before_tail(self.sign.as_bytes(), sign)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_differs_from_any_other_by_one_byte_its_length_or_its_type() {
        let (tag, other) = (TypeTag(7 << 40), TypeTag(9 << 40));
        for len in 0..70 {
            let sign = "~".repeat(len);
            let name = Name::new(sign.as_str().into(), tag);
            assert!(name.is(&sign, tag) && !name.is(&sign, other) && name.tag() == tag);
            assert!(!name.is(&"~".repeat(len + 1), tag));
            for at in 0..len {
                assert!(!name.is(&format!("{}!{}", &sign[..at], &sign[at + 1..]), tag));
            }
        }
    }
}
