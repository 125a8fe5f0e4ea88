//! Counting the idle items of one class that can be seen as one trait.
//!
//! Warm calls push and pop without telling anyone, and looking at every item for each count would be
//! too slow. So a census remembers what it saw. A stack changes at its top, and no stamp is used
//! twice, so the census need only look at the items above the highest one that is still in its place.

use super::item_type::TypeTag;
use super::kind::Kind;

pub struct Census {
    pub tag: TypeTag,
    /// For each item, oldest first: its stamp, and the count up to and with it.
    rows: Vec<(u64, usize)>,
}

impl Census {
    pub fn new(tag: TypeTag) -> Self {
        Self { tag, rows: Vec::new() }
    }

    /// Makes the next count start afresh, and frees the storage.
    pub fn forget(&mut self) {
        self.rows = Vec::new();
    }

    pub fn count<K: Kind>(&mut self, items: &[K::Item]) -> usize {
        self.rows.truncate(items.len());
        let unchanged = self.rows.iter().zip(items).rposition(|(row, it)| row.0 == K::stamp(it));
        self.rows.truncate(unchanged.map_or(0, |at| at + 1));
        let mut count = self.rows.last().map_or(0, |row| row.1);
        for item in &items[self.rows.len()..] {
            count += usize::from(K::has_view(item, self.tag));
            self.rows.push((K::stamp(item), count));
        }
        count
    }
}
