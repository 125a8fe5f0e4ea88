//! The marker, as users read it.

use std::fmt;
use std::sync::Arc;

/// LayaAir's name for the marker, under which `Debug` prints it.
///
/// ```
/// use laya_pool::{POOLSIGN, Shared};
///
/// assert!(format!("{:?}", Shared::new(1)).contains(&format!("{POOLSIGN}: false")));
/// ```
#[doc(alias = "__InPool")]
pub const POOLSIGN: &str = "__InPool";

/// A copy of an item's marker: whether it is in a pool, and which sign it belongs to.
///
/// ```
/// use laya_pool::{Shared, recover};
///
/// let node = Shared::new(1);
/// assert_eq!(node.pool_sign().sign(), None);
/// recover("node", &node);
/// assert!(node.pool_sign().in_pool());
/// assert_eq!(node.pool_sign().sign(), Some("node"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct PoolSign {
    pub(super) in_pool: bool,
    pub(super) sign: Option<Arc<str>>,
}

impl PoolSign {
    /// Whether the item was recovered, and has not been taken since.
    ///
    /// As in LayaAir, this stays `true` for a shared item that the pool then let go.
    pub fn in_pool(&self) -> bool {
        self.in_pool
    }

    /// The item's sign, or `None` if it never had one or that sign was removed.
    pub fn sign(&self) -> Option<&str> {
        self.sign.as_deref()
    }

    pub(super) fn describe(
        &self,
        f: &mut fmt::Formatter<'_>,
        name: &str,
        value: Option<&dyn fmt::Debug>,
    ) -> fmt::Result {
        let mut fields = f.debug_struct(name);
        fields.field(POOLSIGN, &self.in_pool).field("sign", &self.sign);
        if let Some(value) = value {
            fields.field("value", value);
        }
        fields.finish()
    }
}

impl fmt::Debug for PoolSign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(f, "PoolSign", None)
    }
}
