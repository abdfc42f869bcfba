//! Why a line of movetext ends early. Each text follows a move's number.

use super::limits::MAX_PLIES;
use crate::chess::MoveError;

#[derive(Debug, thiserror::Error)]
pub(super) enum LineFault {
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("a variation opens with `(` and is never closed")]
    Unclosed,
    #[error("a `)` closes no variation")]
    Unopened,
    #[error("is numbered {0}, so moves are missing or games are joined")]
    Misnumbered(u32),
    #[error("is numbered as Black's, so a move is missing")]
    NumberedAsBlack,
    #[error("`N {0}` is ambiguous: write N{0} for the knight, or $146 for a novelty")]
    KnightOrNovelty(String),
    #[error("has a variation `{0}` that fits no position with that number")]
    StrayVariation(String),
    #[error("has a variation `{0}` that could be White's or Black's, so put it right after the move it replaces")]
    AmbiguousVariation(String),
    #[error("is over the limit of {MAX_PLIES} plies")]
    TooLong,
}
