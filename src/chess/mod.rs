//! Chess values that the rest of the crate carries: legal lines, keys, scores, names, and the facts of a position.

mod annotation;
mod key;
mod label;
mod line;
mod markup;
mod notation;
mod playback;
mod position;
mod quick;
mod score;
mod tactics;
mod tree;

pub(crate) use annotation::{Annotation, Mark, commands_in};
pub(crate) use key::{Key, KeyMap, KeySet};
pub(crate) use label::{Eco, Label};
pub(crate) use line::{FIFTY_MOVE_PLIES, Line, LineError};
pub(crate) use markup::Markup;
pub(crate) use notation::{
    MoveError, alternatives, is_annotation, is_null_move, numbered, read_move, san, side_name, uci, uci_in,
};
pub(crate) use playback::Playback;
pub(crate) use position::{
    BACK_RANKS, FenError, after, allowed, chess960_start, fen, is_chess960, is_standard_start, read_fen, read_fen_in,
};
pub(crate) use quick::{has_move, legal_move};
pub(crate) use score::{Outcome, Results, Score};
pub(crate) use tactics::{keeps_material, material};
pub(crate) use tree::Tree;

/// A random game of at most `choices.len()` plies, for property tests.
#[cfg(test)]
pub(crate) fn line_of(choices: &[u8]) -> Line {
    use shakmaty::Position;
    let mut line = Line::default();
    for &choice in choices {
        let moves = line.position().legal_moves();
        if !moves.is_empty() {
            line.push(moves[usize::from(choice) % moves.len()]);
        }
    }
    line
}

/// Seeded, so that a failure repeats.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1858);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
