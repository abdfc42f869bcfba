//! Evaluations that others have made, streamed from lichess's dump, scored EPD or PGN comments.

mod games;
mod lichess;
mod rows;

use std::cell::Cell;
use std::io::{BufReader, Read};
use std::path::Path;

use self::games::ScoredGame;
use crate::book::precision::nodes_at_depth;
use crate::book::{Engine, Evaluation, PackedMove};
use crate::chess::{Key, Score};
use crate::error::{Error, Result};
use crate::files::{FileKind, each_text_ahead};
use crate::formats::suite::is_pgn;
use crate::formats::{epd, pgn};
use crate::report::Report;
use crate::threads::cores;

/// A search that states no size is taken for a short one, which an engine's usual search replaces.
const UNSTATED_NODES: u64 = 20_000;
/// A dump's lines are long, and there are hundreds of millions.
const BUFFER: usize = 256 << 10;

/// From the mover's side. Its move is legal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StatedSearch {
    pub(crate) score: Score,
    pub(crate) best: Option<PackedMove>,
    pub(crate) nodes: u64,
}

impl StatedSearch {
    pub(crate) fn by(self, engine: &Engine) -> Evaluation<PackedMove> {
        Evaluation { score: self.score, best: self.best, nodes: self.nodes, engine: engine.clone() }
    }
}

/// One position's evaluation.
pub(crate) struct Found<'a> {
    pub(crate) key: Key,
    /// The site, the engine or else the file.
    pub(crate) source: &'a str,
    pub(crate) search: StatedSearch,
    /// Its scores of other moves than the best.
    pub(crate) others: Vec<StatedSearch>,
}

pub(crate) trait Wanted {
    /// Asked first, since most of a dump is not worth reading.
    fn wants(&self, key: Key) -> bool;
    fn take(&mut self, found: Found);
    /// A comment looks like a score, and was not read. It comes with its place.
    fn pass_over(&mut self, comment: String);
}

/// The size of a search, where its source states one.
fn stated_size(nodes: Option<u64>, depth: Option<u32>) -> Option<u64> {
    nodes.filter(|&nodes| nodes > 0).or(depth.map(nodes_at_depth))
}

/// Returns how many evaluations the file holds. A faulty line is a warning.
pub(crate) fn read(path: &Path, wanted: &mut dyn Wanted, report: &mut dyn Report) -> Result<u64> {
    let consumed = Cell::new(0);
    let mut count = 0;
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    each_text_ahead(path, &consumed, &mut |name, text| {
        let mut head = Vec::new();
        text.take(FileKind::HEAD as u64).read_to_end(&mut head).map_err(|cause| Error::data(path, cause))?;
        let mut text = BufReader::with_capacity(BUFFER, head.as_slice().chain(text));
        let is_dump = lichess::is_dump(&head);
        if !is_dump && is_pgn(name, &head) {
            let work = |(): &mut (), batch: &pgn::Batch| Ok(Vec::from_iter(batch.games().filter_map(ScoredGame::of)));
            let deliver = |games: Vec<ScoredGame>| {
                report.progress(consumed.get());
                count += games.into_iter().map(|game| game.give(&file, wanted, report)).sum::<u64>();
                Ok(())
            };
            let workers = &mut vec![(); cores()];
            return pgn::scan_texts(|read| read(name, &mut text), pgn::Truncation::Refuse, workers, work, deliver);
        }
        let mut reported = 0;
        epd::each_row(name.as_ref(), text, |row| {
            if reported != consumed.get() {
                reported = consumed.get();
                report.progress(reported);
            }
            match if is_dump { lichess::read(row.text, wanted) } else { rows::read(&row, &file, wanted) } {
                Ok(has_evaluation) => count += u64::from(has_evaluation),
                Err(cause) => report.warn(&format!("{name}: line {}: {cause}; it is left out", row.number)),
            }
            Ok(())
        })
    })?;
    Ok(count)
}

/// Why a line gives no evaluation.
#[derive(Debug, thiserror::Error)]
enum RowFault {
    #[error(transparent)]
    Fen(#[from] crate::chess::FenError),
    #[error(transparent)]
    Move(#[from] crate::chess::MoveError),
    #[error("it is not an evaluation as lichess writes them ({0})")]
    Json(#[from] serde_json::Error),
    #[error("it has no {0}")]
    Lacks(&'static str),
    #[error(transparent)]
    Number(#[from] epd::NotANumber),
}
