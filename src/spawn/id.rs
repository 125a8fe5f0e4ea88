//! The name of a spawn.

/// Names one spawn of one [`Spawner`](super::Spawner). It is never valid for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SpawnId {
    pub(super) spawner: u64,
    /// Counts the spawner's spawns, and is too wide to wrap.
    pub(super) serial: u64,
    pub(super) slot: usize,
}
