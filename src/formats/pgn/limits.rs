//! The sizes past which input is no PGN that we read.

const MIB: usize = 1 << 20;

pub(crate) const MAX_GAME: usize = 32 * MIB;
pub(super) const MAX_COMMENT: usize = 8 * MIB;
pub(super) const MAX_TAG: usize = MIB;
pub(super) const MAX_TAGS: usize = 1000;
pub(super) const MAX_TOKEN: usize = 4096;
pub(super) const MAX_NESTING: usize = 1000;
/// Of one line in a tree. The rules end any game before ply 18,000.
pub(super) const MAX_PLIES: usize = 100_000;

/// A game that ends this near the end of the buffer may look different with more input.
pub(super) const LOOKAHEAD: usize = 128;

#[derive(Debug, thiserror::Error)]
pub(super) enum OverLimit {
    #[error("{0} is over the limit of {1} MiB")]
    Size(&'static str, usize),
    #[error("{0} is over the limit of {1}")]
    Count(&'static str, usize),
}

#[inline]
pub(super) fn within(size: usize, limit: usize, what: &'static str) -> Result<(), OverLimit> {
    match limit {
        _ if size <= limit => Ok(()),
        MIB.. => Err(OverLimit::Size(what, limit / MIB)),
        _ => Err(OverLimit::Count(what, limit)),
    }
}
