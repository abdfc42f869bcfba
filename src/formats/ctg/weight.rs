//! A move's results, mark and recommendation, made into a weight.

use super::entry::CtgStatistics;
use crate::book::{Edge, PackedMove};
use crate::chess::{Annotation, Mark};

/// The glyph for the only good move.
const ONLY_MOVE_GLYPH: u8 = 8;

// ChessBase's formula is unpublished. The factors for marks are DroidFish's, times 8 so as to be whole.
const UNMARKED: u64 = 8;
const MAIN_MOVE: u64 = 16;
const ONLY_MOVE: u64 = 1000;

/// `figures` are those of the position that the move leads to.
pub(super) fn edge(mv: PackedMove, glyph: u8, figures: CtgStatistics) -> Edge<PackedMove> {
    let comment = if figures.is_shunned {
        Some("not for tournament play")
    } else if glyph == ONLY_MOVE_GLYPH {
        Some("only move")
    } else {
        figures.is_main.then_some("main move")
    };
    Edge {
        results: Some(figures.results),
        unfinished: figures.unfinished,
        weight: Some(weight(glyph, figures)),
        annotation: Annotation { mark: Mark::from_glyph(glyph.into()), comment: comment.map(str::to_owned) },
        ..Edge::new(mv)
    }
}

/// Half points, with a line without a result as a draw. A hand-made book may have no games at all.
fn weight(glyph: u8, figures: CtgStatistics) -> u64 {
    let points = (figures.results.half_points() + u64::from(figures.unfinished)).max(1);
    let by_mark = match Mark::from_glyph(glyph.into()) {
        _ if figures.is_shunned => 0,
        Some(Mark::Mistake | Mark::Blunder) => 0,
        Some(Mark::Dubious) => UNMARKED / 8,
        Some(Mark::Interesting) => UNMARKED / 2,
        None => UNMARKED,
        Some(Mark::Good) => UNMARKED * 8,
        Some(Mark::Brilliant) => UNMARKED * 32,
    };
    let by_advice = if glyph == ONLY_MOVE_GLYPH {
        ONLY_MOVE
    } else if figures.is_main {
        MAIN_MOVE
    } else {
        1
    };
    points * by_mark * by_advice
}
