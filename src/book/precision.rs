//! How far an evaluation may be off, by the effort behind it. `benches/quality/errors.py` measures the figures here.

use super::Value;
use crate::chess::Score;

/// The root mean square of the centipawns by which a search of one node would be off.
const ERROR_OF_ONE_NODE: f64 = 260.0;
/// The error falls as this power of the nodes.
const ERROR_DECAY: f64 = 0.27;
/// The nodes that Stockfish takes for a depth are about `NODES_AT_DEPTH_0 * BRANCHING^depth`.
const NODES_AT_DEPTH_0: f64 = 300.0;
const BRANCHING: f64 = 1.45;

/// Two opinions of one move often differ by this many times their error. At twice that, one has seen something.
pub(super) const NOISE: f64 = 2.0;
/// From this many centipawns a game is decided, and no error changes that.
pub(crate) const DECIDED: i32 = 250;
/// The size of a value that no search could improve, such as a stalemate's.
pub(crate) const EXACT: u64 = 1_000_000_000_000_000;

/// In centipawns, 260 × nodes^−0.27: 33 at 2,000 nodes, and 12 at 100,000.
pub(crate) fn search_error(nodes: u64) -> f64 {
    ERROR_OF_ONE_NODE * (nodes.max(1) as f64).powf(-ERROR_DECAY)
}

/// The size of a search that is off by so many centipawns.
pub(crate) fn nodes_with_error(centipawns: f64) -> f64 {
    (ERROR_OF_ONE_NODE / centipawns).powf(ERROR_DECAY.recip())
}

/// For a source that gives only a search's depth.
pub(crate) fn nodes_at_depth(depth: u32) -> u64 {
    rounded(NODES_AT_DEPTH_0 * BRANCHING.powf(depth.into())).min(EXACT / 1000)
}

/// The centipawns between two scores, as far as they can matter to a game.
pub(crate) fn disagreement(one: Score, other: Score) -> f64 {
    f64::from(one.value().clamp(-DECIDED, DECIDED).abs_diff(other.value().clamp(-DECIDED, DECIDED)))
}

/// To one digit, which is all that an estimate has and takes one byte in a book.
fn rounded(nodes: f64) -> u64 {
    let unit = 10f64.powf(nodes.max(1.0).log10().floor());
    ((nodes / unit).round().max(1.0) * unit) as u64
}

impl Value {
    pub(crate) fn error(self) -> f64 {
        search_error(self.nodes)
    }

    /// Orders values by score, and equal ones by size.
    pub(super) fn rank(self) -> impl Ord {
        (self.score.value(), self.nodes)
    }

    /// The error of the difference between two values.
    pub(crate) fn error_against(self, other: Value) -> f64 {
        self.error().hypot(other.error())
    }

    /// Whether it is below an opinion of the same move by more than noise.
    pub(crate) fn refutes(self, opinion: Value) -> bool {
        self.score.value() < opinion.score.value()
            && disagreement(self.score, opinion.score) > NOISE * self.error_against(opinion)
    }
}
