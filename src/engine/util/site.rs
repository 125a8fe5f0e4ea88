//! Counting items by the line of the user's code that took them, with the feature `track-sites`.

use std::panic::Location;

/// Sites are counted under a pool's own lock. So with the feature, no call takes a shortcut past it.
pub const IS_TRACKING: bool = cfg!(feature = "track-sites");

/// The place of the user's call. Without the feature it is empty. Every function between that place
/// and `here` must be `#[track_caller]`.
#[derive(Clone, Copy)]
pub struct Caller {
    #[cfg(feature = "track-sites")]
    at: &'static Location<'static>,
}

impl Caller {
    #[inline]
    #[cfg_attr(feature = "track-sites", track_caller)]
    pub fn here() -> Self {
        Self {
            #[cfg(feature = "track-sites")]
            at: Location::caller(),
        }
    }

    #[inline]
    fn location(self) -> Option<&'static Location<'static>> {
        #[cfg(feature = "track-sites")]
        return Some(self.at);
        #[cfg(not(feature = "track-sites"))]
        None
    }
}

/// What became of the items that one place took from one pool.
#[derive(Clone)]
pub struct Site {
    /// A copy, since the library that took them may be unloaded.
    pub file: Box<str>,
    pub line: u32,
    pub column: u32,
    pub in_use: u64,
    pub dropped: u64,
}

/// Applies `count` to the caller's site, if sites are tracked.
#[inline]
pub fn count_at(sites: &mut Vec<Site>, caller: Caller, count: impl FnOnce(&mut Site)) {
    let Some(at) = caller.location() else { return };
    let (file, line, column) = (at.file(), at.line(), at.column());
    let is_same = |site: &Site| (site.line, site.column, &*site.file) == (line, column, file);
    let index = sites.iter().position(is_same).unwrap_or(sites.len());
    if index == sites.len() {
        sites.push(Site { file: file.into(), line, column, in_use: 0, dropped: 0 });
    }
    count(&mut sites[index]);
}
