//! `book.stats`, a library's game counts and evaluations as text. It is converted as it is opened, and never written.
//!
//! ```text
//! tabiya-statistics 1
//! source games.pgn (66 games)
//! min-games 3
//! engine Stockfish 15.1
//! nodes 20000
//! positions 2
//!
//! 823c9b50fd114196 31@42 c7c5!9/12/11 e7e5:4/9/7
//! 830eb9b20758d1de 25 g8f6!
//! ```
//!
//! After the header, each position has a line, in the order of the keys: its Polyglot key; White's evaluation in
//! centipawns, as a mate (`#-3`) or unknown (`?`); an ignored `@42`; and moves with the mover's wins, draws and losses.
//! `!` marks the engine's move. A move is in the book if it has a row or `min-games` games.

use std::sync::Arc;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use super::tbk::BookNotes;
use super::{Collection, Engine, Evaluation, Facts, Graph, MemoryBook, PackedMove, Record, Value};
use crate::chess::{Key, KeyMap, Line, Results, Score, after};
use crate::text::{self, excerpt, printable};

pub(crate) const FILE_NAME: &str = "book.stats";
pub(crate) const MAX_FILE: u64 = 512 << 20;
pub(crate) const MAGIC: &str = "tabiya-statistics";
const VERSION: u64 = 1;
const KEY_DIGITS: usize = 16;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StatisticsError {
    #[error("it does not start with `{MAGIC} {VERSION}`")]
    NoHeader,
    #[error("it has format version {0}, and this Tabiya reads version {VERSION}; upgrade Tabiya")]
    Version(u64),
    #[error("it is cut short in its header")]
    CutHeader,
    #[error("it is cut short: it holds {found} of its {promised} positions")]
    Cut { found: u64, promised: u64 },
    #[error("`{0}` needs a number")]
    NoNumber(String),
    #[error("line {number}: `{text}` is not a position's statistics")]
    BadLine { number: usize, text: String },
}

/// What the file holds for one position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct PositionStatistics {
    /// From White's side.
    score: Option<Score>,
    /// The engine's move.
    best: Option<UciMove>,
    played: Vec<(UciMove, Results)>,
}

#[derive(Debug, Default)]
pub(crate) struct TextStatistics {
    sources: Vec<String>,
    /// The games that make a move a continuation.
    min_games: u64,
    engine: Arc<str>,
    nodes: u64,
    positions: KeyMap<PositionStatistics>,
}

impl TextStatistics {
    /// A whole file, which says how many positions it has.
    pub(crate) fn read(content: &str) -> Result<TextStatistics, StatisticsError> {
        let (statistics, promised) = TextStatistics::read_lines(content)?;
        let found = statistics.positions.len() as u64;
        let has_header_alone = found == 0 && text::lines(content.trim()).count() == 1;
        match promised {
            Some(promised) if promised > found => Err(StatisticsError::Cut { found, promised }),
            None if found == 0 && !has_header_alone => Err(StatisticsError::CutHeader),
            _ => Ok(statistics),
        }
    }

    /// The file that an interrupted `annotate` left, whose last line may be torn.
    pub(crate) fn read_unfinished(content: &str) -> Option<TextStatistics> {
        let (whole_lines, _) = content.rsplit_once('\n')?;
        TextStatistics::read_lines(whole_lines).ok().map(|(statistics, _)| statistics)
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Its scores are White's, so it takes a walk to tell whose they are in a book. That follows the folder's rows, and
    /// any move to a position of the file.
    pub(crate) fn to_book(&self, rows: &Collection) -> crate::error::Result<MemoryBook> {
        let mut facts = Facts::default();
        let graph = Graph::explore(vec![Line::default()], |_, here, onward| {
            let record = self.record(rows.record(here.key, &here.position)?, here.key, &here.position);
            onward.moves.extend(here.position.legal_moves().into_iter().filter(|&mv| {
                record.edge(PackedMove::of(mv)).is_some()
                    || self.positions.contains_key(&here.key.after(&here.position, mv))
            }));
            facts.set(here.index, &record);
            Ok(())
        })?;
        let nodes = (self.nodes > 0).then_some(self.nodes);
        let notes =
            BookNotes { sources: self.sources.clone(), min_games: Some(self.min_games), nodes, ..BookNotes::default() };
        Ok(MemoryBook { graph, facts, notes, ..MemoryBook::default() })
    }

    /// Adds to the rows' moves. The format has no values, so a move's is the evaluation of the position after it.
    fn record(&self, rows: Record, key: Key, position: &Chess) -> Record {
        let mut record = Record { evaluation: self.evaluation(key, position), ..rows };
        for &(mv, results) in self.positions.get(&key).into_iter().flat_map(|figures| &figures.played) {
            let Ok(mv) = mv.to_move(position).map(PackedMove::of) else { continue };
            if results.games() >= self.min_games || record.edge(mv).is_some() {
                record.edge_mut(mv).results = Some(results);
            }
        }
        for edge in &mut record.edges {
            let Some(mv) = edge.mv.legal_in(position) else { continue };
            let next = self.positions.get(&key.after(position, mv));
            let is_mate = after(position, mv).is_checkmate();
            let score = if is_mate { Some(Score::Mate(0)) } else { next.and_then(|next| next.score) };
            edge.value =
                score.map(|score| Value { score: score.seen_by(!position.turn()).before_move(), nodes: self.nodes });
            // A row that was there when the games were counted has a line of its own.
            if !self.sources.is_empty() && (next.is_some() || is_mate) {
                edge.results.get_or_insert(Results::default());
            }
        }
        record
    }

    pub(crate) fn evaluation(&self, key: Key, position: &Chess) -> Option<Evaluation<PackedMove>> {
        let figures = self.positions.get(&key)?;
        Some(Evaluation {
            score: figures.score?.seen_by(position.turn()),
            best: figures.best.and_then(|mv| mv.to_move(position).ok()).map(PackedMove::of),
            nodes: self.nodes,
            engine: Engine::from(&*self.engine),
        })
    }

    /// Also returns the number of positions in the header.
    fn read_lines(content: &str) -> Result<(TextStatistics, Option<u64>), StatisticsError> {
        let mut statistics = TextStatistics::default();
        let mut promised = None;
        let mut has_version = false;
        for (number, line) in text::lines(content) {
            let line = line.trim();
            let (name, value) = line.split_once([' ', '\t']).map_or((line, ""), |(name, value)| (name, value.trim()));
            let amount = value.parse::<u64>().map_err(|_| StatisticsError::NoNumber(excerpt(line)));
            match name {
                "" => {}
                MAGIC if value.parse() == Ok(VERSION) => has_version = true,
                MAGIC => return Err(StatisticsError::Version(amount?)),
                _ if !has_version => break,
                "source" => statistics.sources.push(printable(value).into_owned()),
                "min-games" => statistics.min_games = amount?,
                "engine" => statistics.engine = printable(value).into(),
                "nodes" => statistics.nodes = amount?,
                "positions" => promised = Some(amount?),
                _ => {
                    let (key, figures) =
                        read_position(line).ok_or_else(|| StatisticsError::BadLine { number, text: excerpt(line) })?;
                    statistics.positions.entry(key).or_insert(figures);
                }
            }
        }
        if has_version { Ok((statistics, promised)) } else { Err(StatisticsError::NoHeader) }
    }
}

fn read_position(line: &str) -> Option<(Key, PositionStatistics)> {
    let mut words = line.split_whitespace();
    let key = u64::from_str_radix(words.next().filter(|word| word.len() == KEY_DIGITS)?, 16).ok()?;
    let mut figures = PositionStatistics::default();
    // What follows an `@` is no longer used.
    let score = words.next()?.split('@').next()?;
    if score != "?" {
        figures.score = Some(match score.strip_prefix('#') {
            Some(moves) => Score::Mate(moves.parse().ok()?),
            None => Score::Centipawns(score.parse().ok()?),
        });
    }
    for word in words {
        let (mv, counts) = word.split_once([':', '!'])?;
        let mv: UciMove = mv.parse().ok()?;
        if word.contains('!') {
            figures.best = Some(mv);
        }
        if !word.ends_with('!') {
            let mut counts = counts.splitn(3, '/').map(|count| count.parse().ok());
            let results = Results { wins: counts.next()??, draws: counts.next()??, losses: counts.next()?? };
            figures.played.push((mv, results));
        }
    }
    Some((Key(key), figures))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "tabiya-statistics 1\nsource a b.pgn (66 games)\nmin-games 3\nengine Fish 1\nnodes 9\npositions 2\n\n\
        463b96181691fc9c #-3 g1f3!\n823c9b50fd114196 31@42 c7c5!9/12/11 e7e5:4/9/7\n";

    #[test]
    fn it_reads_the_same_with_any_line_ends() {
        for end in ["\n", "\r\n", "\r", " \n\n"] {
            let statistics = TextStatistics::read(&FILE.replace('\n', end)).unwrap();
            assert_eq!((&*statistics.engine, statistics.nodes, statistics.min_games), ("Fish 1", 9, 3));
            assert_eq!(statistics.positions[&Key::START].score, Some(Score::Mate(-3)));
            let after_e4 = &statistics.positions[&Key(0x823c9b50fd114196)];
            assert_eq!((after_e4.score, after_e4.best), (Some(Score::Centipawns(31)), "c7c5".parse().ok()));
            assert_eq!(after_e4.played[1], ("e7e5".parse().unwrap(), Results { wins: 4, draws: 9, losses: 7 }));
        }
    }

    #[test]
    fn damage_is_named() {
        let cause = |content| TextStatistics::read(content).unwrap_err().to_string();
        assert!(cause("tabiya-statistics 2\n").contains("version 2"));
        assert!(cause("tabiya-statistics 1\n\n463b96181691fc9c 3 e2e4:1/2\n").starts_with("line 3:"));
        let first_line = FILE.find('\n').unwrap() + 1;
        for cut in first_line + 1..FILE.find("823c").unwrap() + KEY_DIGITS {
            assert!(TextStatistics::read(&FILE[..cut]).is_err(), "{cut}");
        }
    }
}
