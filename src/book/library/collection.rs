//! One folder's rows with their statistics: the bundled ones, the user's own, or those of `--library`.

use shakmaty::{Chess, Position};

use super::row_index::RowIndex;
use crate::book::tbk::BookNotes;
use crate::book::{Edge, Engine, Evaluation, Name, PackedMove, Record, TbkReader, Value, statistics};
use crate::chess::{Key, KeySet, Results, Score, after};
use crate::error::Result;
use crate::names::Variation;

/// A folder's statistics. Where it is missing, [`statistics::FILE_NAME`] is read.
pub(crate) const BOOK_FILE: &str = "book.tbk";

#[derive(Debug, Default)]
pub(crate) enum Statistics {
    #[default]
    None,
    Book(TbkReader),
    Text(statistics::TextStatistics),
}

#[derive(Debug, Default)]
pub(crate) struct Collection {
    /// `None` where the book of statistics holds the rows too.
    index: Option<RowIndex>,
    statistics: Statistics,
}

impl Collection {
    pub(super) fn of_book(book: TbkReader) -> Collection {
        Collection { index: None, statistics: Statistics::Book(book) }
    }

    pub(crate) fn new(variations: &[Variation], statistics: Statistics) -> Collection {
        Collection { index: Some(RowIndex::new(variations)), statistics }
    }

    pub(crate) fn book(&self) -> Option<&TbkReader> {
        if let Statistics::Book(book) = &self.statistics { Some(book) } else { None }
    }

    /// How the statistics were made; `None` where there are none.
    pub(crate) fn notes(&self) -> Option<BookNotes> {
        match &self.statistics {
            Statistics::None => None,
            Statistics::Book(book) => Some(book.notes().clone()),
            Statistics::Text(text) => Some(BookNotes {
                sources: text.sources.clone(),
                min_games: Some(text.min_games),
                nodes: (text.nodes > 0).then_some(text.nodes),
                ..BookNotes::default()
            }),
        }
    }

    /// The rows' moves and name, with what the statistics know.
    pub(crate) fn record(&self, key: Key, position: &Chess) -> Result<Record> {
        let mut record = match &self.statistics {
            Statistics::None => Record::default(),
            Statistics::Book(book) => book.find(key)?,
            Statistics::Text(text) => self.text_record(text, key, position),
        };
        let Some(index) = &self.index else { return Ok(record) };
        // A move that was there for a row's sake goes with the row.
        let min_games = self.min_games();
        let rows: Vec<Edge<PackedMove>> = index.edges(key).collect();
        record.edges.retain(|edge| {
            edge.rows.is_none() || edge.games() >= min_games || rows.iter().any(|row| row.mv == edge.mv)
        });
        for edge in &mut record.edges {
            edge.rows = None;
        }
        for row in rows {
            record.edge_mut(row.mv).rows = row.rows;
        }
        record.name = index.name(key);
        Ok(record)
    }

    /// The moves that its rows play in a position.
    pub(crate) fn row_moves(&self, key: Key) -> impl Iterator<Item = PackedMove> {
        self.index.iter().flat_map(move |index| index.edges(key)).map(|edge| edge.mv)
    }

    fn min_games(&self) -> u64 {
        let stated = match &self.statistics {
            Statistics::None => None,
            Statistics::Book(book) => book.notes().min_games,
            Statistics::Text(text) => Some(text.min_games),
        };
        stated.unwrap_or(0).max(1)
    }

    /// The text format has no values, so a move's is the evaluation of the position after it.
    fn text_record(&self, text: &statistics::TextStatistics, key: Key, position: &Chess) -> Record {
        let mut record = Record { evaluation: text_evaluation(text, key, position), ..Record::default() };
        record.edges.extend(self.index.iter().flat_map(|index| index.edges(key)));
        for &(mv, results) in text.positions.get(&key).into_iter().flat_map(|figures| &figures.played) {
            let Ok(mv) = mv.to_move(position).map(PackedMove::of) else { continue };
            if results.games() >= text.min_games || record.edge(mv).is_some() {
                record.edge_mut(mv).results = Some(results);
            }
        }
        for edge in &mut record.edges {
            let Some(mv) = edge.mv.legal_in(position) else { continue };
            let next = text.positions.get(&key.after(position, mv));
            let is_mate = after(position, mv).is_checkmate();
            let score = if is_mate { Some(Score::Mate(0)) } else { next.and_then(|next| next.score) };
            edge.value =
                score.map(|score| Value { score: score.seen_by(!position.turn()).before_move(), nodes: text.nodes });
            // A row that was there when the games were counted has a line of its own.
            if !text.sources.is_empty() && (next.is_some() || is_mate) {
                edge.results.get_or_insert(Results::default());
            }
        }
        record
    }

    pub(super) fn name(&self, key: Key) -> Option<Name> {
        match (&self.index, &self.statistics) {
            (Some(index), _) => index.name(key),
            (None, Statistics::Book(book)) => book.find(key).ok()?.name,
            (None, _) => None,
        }
    }

    /// How well a position is known: not at all, or by so many rows and games.
    pub(super) fn familiarity(&self, key: Key) -> Option<u64> {
        let from_rows = self.index.as_ref().and_then(|index| index.row_count(key));
        let from_statistics = match &self.statistics {
            Statistics::None => None,
            Statistics::Book(book) => book.find(key).ok().filter(|record| !record.is_empty()).map(|record| {
                let games: f64 = record.edges.iter().map(Edge::current_games).sum();
                let bundled_rows: u64 = record
                    .edges
                    .iter()
                    .filter(|_| self.index.is_none())
                    .map(|edge| u64::from(edge.rows.unwrap_or(0)))
                    .sum();
                games.ceil() as u64 + bundled_rows
            }),
            Statistics::Text(text) => {
                text.positions.get(&key).map(|figures| figures.played.iter().map(|(_, results)| results.games()).sum())
            }
        };
        from_rows.into_iter().chain(from_statistics).reduce(u64::saturating_add)
    }

    /// The positions that the statistics have.
    pub(super) fn keys(&self) -> Result<KeySet> {
        match &self.statistics {
            Statistics::None => Ok(KeySet::default()),
            Statistics::Book(book) => book.all().map(|found| found.map(|(key, _)| key)).collect(),
            Statistics::Text(text) => Ok(text.positions.keys().copied().collect()),
        }
    }
}

/// A position's evaluation in the text format.
pub(crate) fn text_evaluation(
    text: &statistics::TextStatistics,
    key: Key,
    position: &Chess,
) -> Option<Evaluation<PackedMove>> {
    let figures = text.positions.get(&key)?;
    Some(Evaluation {
        score: figures.score?.seen_by(position.turn()),
        best: figures.best.and_then(|mv| mv.to_move(position).ok()).map(PackedMove::of),
        nodes: text.nodes,
        engine: Engine { name: text.engine.clone(), asked: None, is_imported: false },
    })
}
