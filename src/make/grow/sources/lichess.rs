//! lichess's dump: one JSON object a line, with White's scores.

use std::borrow::Cow;

use memchr::memmem;
use serde::Deserialize;
use shakmaty::{CastlingMode, Chess, Position};

use super::{Found, RowFault, StatedSearch, UNSTATED_NODES, Wanted, stated_size};
use crate::book::PackedMove;
use crate::chess::{Key, Score, read_fen_in, read_move};

const SOURCE: &str = "lichess.org";

#[derive(Deserialize)]
struct DumpLine<'a> {
    #[serde(borrow)]
    evals: Vec<Analysis<'a>>,
}

#[derive(Deserialize)]
struct Analysis<'a> {
    /// The best first.
    #[serde(borrow)]
    pvs: Vec<DumpPv<'a>>,
    knodes: Option<u64>,
    depth: Option<u32>,
}

#[derive(Deserialize)]
struct DumpPv<'a> {
    cp: Option<i32>,
    mate: Option<i16>,
    #[serde(borrow, default)]
    line: Cow<'a, str>,
}

pub(super) fn is_dump(head: &[u8]) -> bool {
    memmem::find(head, b"\"pvs\"").is_some()
}

/// Returns true, as every line has an evaluation. Only the FEN of an unwanted one is read.
pub(super) fn read(line: &str, wanted: &mut dyn Wanted) -> Result<bool, RowFault> {
    let fen = line.split('"').skip_while(|&part| part != "fen").nth(2);
    let position = read_fen_in(fen.ok_or(RowFault::Lacks("`fen`"))?, CastlingMode::Standard)?;
    let key = Key::of(&position);
    if !wanted.wants(key) {
        return Ok(true);
    }
    let DumpLine { mut evals } = serde_json::from_str(line.trim_end_matches(','))?;
    evals.sort_by_key(|analysis| std::cmp::Reverse((analysis.depth, analysis.knodes)));
    let mut searches: Vec<StatedSearch> = Vec::new();
    for analysis in &evals {
        let nodes = analysis.knodes.map(|knodes| knodes.saturating_mul(1000));
        let nodes = stated_size(nodes, analysis.depth).unwrap_or(UNSTATED_NODES);
        // A shallower analysis of more moves may have more nodes, and is still the lesser one.
        let nodes = searches.first().map_or(nodes, |deepest| nodes.min(deepest.nodes));
        for variation in &analysis.pvs {
            let search = variation.search(&position, nodes)?;
            if searches.iter().all(|known| known.best != search.best) {
                searches.push(search);
            }
        }
    }
    if searches.is_empty() {
        return Err(RowFault::Lacks("evaluation"));
    }
    wanted.take(Found { key, source: SOURCE, search: searches.remove(0), others: searches });
    Ok(true)
}

impl DumpPv<'_> {
    fn search(&self, position: &Chess, nodes: u64) -> Result<StatedSearch, RowFault> {
        let score = self.mate.map(Score::Mate).or(self.cp.map(Score::clamped));
        let score = score.ok_or(RowFault::Lacks("`cp` or `mate`"))?.seen_by(position.turn());
        let first = self.line.split_ascii_whitespace().next();
        let best = first.map(|word| read_move(position, word.as_bytes())).transpose()?;
        Ok(StatedSearch { score, best: best.map(PackedMove::of), nodes })
    }
}
