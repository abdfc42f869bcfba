//! Opening suites for engine matches: distinct positions from a book, from random starts or from another suite.

mod branching;
mod check;
mod collector;
mod drawn;
mod examiner;
mod frontier;
mod genfens;
mod lengths;
mod random;
mod redraw;
mod sample;
mod searches;
mod shard;
mod window;

use std::path::Path;

use shakmaty::CastlingMode;

use crate::chess::Line;
use crate::error::{Error, Result};
use crate::play::Steering;

pub(crate) use self::drawn::book_suite;
pub(crate) use self::lengths::Lengths;
pub(crate) use self::searches::Searches;

pub(crate) use self::examiner::Examiner;
pub(crate) use self::genfens::genfens;
pub(crate) use self::random::{Starts, random_suite};
pub(crate) use self::redraw::redraw;
pub(crate) use self::shard::Shard;
pub(crate) use self::window::Window;
pub(crate) use check::{CheckedSuite, check};
pub(crate) use collector::Collector;

/// The most positions in a suite that is read or made.
pub(crate) const MAX_SUITE: u64 = 100_000_000;

#[derive(Debug)]
pub(crate) struct SuiteOptions<'a> {
    /// Without one, all the positions of another suite that pass, in its order.
    pub(crate) count: Option<usize>,
    /// Another suite's longer lines are cut to the greatest.
    pub(crate) plies: Option<Lengths>,
    pub(crate) seed: u64,
    pub(crate) window: Option<Window>,
    pub(crate) wants_scores: bool,
    pub(crate) shard: Shard,
    pub(crate) steering: Option<&'a Steering>,
    pub(crate) castling: CastlingMode,
}

/// Whether a game could start here: it is not over, and has not gone round in a circle.
fn is_fresh(line: &Line) -> bool {
    line.occurrences(line.key()) == 1 && !line.is_over()
}

pub(super) fn check_size(path: &Path, positions: u64) -> Result<()> {
    if positions > MAX_SUITE {
        return Err(Error::data(path, format!("the suite is over the limit of {MAX_SUITE} positions; split it")));
    }
    Ok(())
}
