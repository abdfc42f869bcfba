//! EPD with the standard's opcodes, or with chessdb.cn's remark. Both score for the side to move.

use shakmaty::CastlingMode;

use super::{Found, RowFault, StatedSearch, UNSTATED_NODES, Wanted, stated_size};
use crate::book::PackedMove;
use crate::chess::{Key, Score, read_move};
use crate::formats::epd::{EpdRow, read_score};

const CHESSDB: &str = "chessdb.cn";
const CHESSDB_REMARK: &str = "cdb eval:";
/// It states no size, but its scores are backed up from many searches.
const CHESSDB_NODES: u64 = 1_000_000;
/// It puts any position that it thinks drawn within this of 0, which says less than an engine's search of it.
const CHESSDB_DRAWN: i32 = 1;

/// Returns whether the row has an evaluation.
pub(super) fn read(row: &EpdRow, file: &str, wanted: &mut dyn Wanted) -> Result<bool, RowFault> {
    let fields = row.fields(CastlingMode::Standard)?;
    // chessdb.cn's tools repeat any `moves` after the position, but do not play them.
    let position = &fields.position;
    let (source, search) = if let Some(score) = fields.number("ce")?.map(read_score) {
        let best = fields.operand("bm").or(fields.operand("pv")).map(|word| read_move(position, word.as_bytes()));
        let nodes = stated_size(fields.number("acn")?, fields.number("acd")?).unwrap_or(UNSTATED_NODES);
        (file, StatedSearch { score, best: best.transpose()?.map(PackedMove::of), nodes })
    } else if let Some(score) = chessdb_score(row.text) {
        let nodes = if score.value().abs() > CHESSDB_DRAWN { CHESSDB_NODES } else { UNSTATED_NODES };
        // Among moves that it thinks drawn, its line is no recommendation.
        (CHESSDB, StatedSearch { score, best: None, nodes })
    } else {
        return Ok(false);
    };
    let key = Key::of(position);
    if wanted.wants(key) {
        wanted.take(Found { key, source, search, others: Vec::new() });
    }
    Ok(true)
}

/// `None` also for a position that it does not know. It counts a mate in plies.
fn chessdb_score(row: &str) -> Option<Score> {
    let word = row.split_once(CHESSDB_REMARK)?.1.trim_start().split([' ', ',', ';', '"']).next()?;
    Score::read_mate_in_plies(word).or_else(|| word.parse().ok().map(Score::clamped))
}
