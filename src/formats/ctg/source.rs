//! A ChessBase book as a source, with its results, marks and recommendations made into weights.

use shakmaty::Chess;

use super::{CtgMove, CtgReader};
use crate::book::{Edge, PackedMove, Record, Source};
use crate::chess::{Annotation, Key, Mark};
use crate::error::Result;

// ChessBase's formula is unpublished. The factors for marks are DroidFish's, times 8 so as to be whole.
const UNMARKED: u64 = 8;
const MAIN_MOVE: u64 = 16;
const ONLY_MOVE: u64 = 1000;

impl Source for CtgReader {
    fn record(&self, _: Key, position: &Chess) -> Result<Record> {
        Ok(Record { edges: self.moves(position)?.iter().map(edge).collect(), ..Record::default() })
    }

    fn expect_walk(&self) -> Result<()> {
        self.hold()
    }

    fn verify(&self) -> Result<u64> {
        self.count_entries()
    }

    fn entries(&self) -> Option<u64> {
        Some(self.positions())
    }
}

fn edge(found: &CtgMove) -> Edge<PackedMove> {
    let comment = if found.figures.is_shunned {
        Some("not for tournament play")
    } else if found.is_only_move {
        Some("only move")
    } else {
        found.figures.is_main.then_some("main move")
    };
    Edge {
        results: Some(found.figures.results),
        unfinished: found.figures.unfinished,
        weight: Some(weight(found)),
        annotation: Annotation { mark: found.mark, comment: comment.map(str::to_owned) },
        ..Edge::new(PackedMove::of(found.mv))
    }
}

/// Half points, with a line without a result as a draw. A hand-made book may have no games at all.
fn weight(found: &CtgMove) -> u64 {
    let points = (found.figures.results.half_points() + u64::from(found.figures.unfinished)).max(1);
    let by_mark = match found.mark {
        _ if found.figures.is_shunned => 0,
        Some(Mark::Mistake | Mark::Blunder) => 0,
        Some(Mark::Dubious) => UNMARKED / 8,
        Some(Mark::Interesting) => UNMARKED / 2,
        None => UNMARKED,
        Some(Mark::Good) => UNMARKED * 8,
        Some(Mark::Brilliant) => UNMARKED * 32,
    };
    let by_advice = if found.is_only_move {
        ONLY_MOVE
    } else if found.figures.is_main {
        MAIN_MOVE
    } else {
        1
    };
    points * by_mark * by_advice
}
