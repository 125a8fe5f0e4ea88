//! The marker, as users read it.

use std::fmt;
use std::sync::Arc;

/// The name of the marker that tells whether an item is in a pool. LayaAir has the same name for it.
///
/// A recover sets the marker, and a take clears it. A recover of an item whose marker is set is
/// ignored, so an item never waits twice, and two takes never get the same one. An owned item moves into
/// its pool, so for that the compiler does this job.
///
/// Where LayaAir code reads `item[Pool.POOLSIGN]`, call [`in_pool`](crate::Shared::in_pool).
/// [`pool_sign`](crate::Shared::pool_sign) also gives the item's sign, and `Debug` prints the marker
/// under this name.
///
/// ```
/// use laya_pool::{POOLSIGN, Recovered, Shared, recover};
///
/// let node = Shared::new(1);
/// recover("node", &node);
/// assert!(node.in_pool());
/// assert_eq!(recover("node", &node), Recovered::Ignored);
/// assert!(format!("{node:?}").contains(&format!("{POOLSIGN}: true")));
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
    pub(crate) sign: Option<Arc<str>>,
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
