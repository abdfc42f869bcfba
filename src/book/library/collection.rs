//! One folder's rows with their statistics: the bundled ones, the user's own, or those of `--library`.

use std::sync::Arc;

use shakmaty::Chess;

use super::row_index::RowIndex;
use crate::book::{Edge, KeyedBook, Name, PackedMove, Record, TbkReader};
use crate::chess::Key;
use crate::error::Result;
use crate::names::Variation;

/// A folder's statistics.
pub(crate) const BOOK_FILE: &str = "book.tbk";

#[derive(Debug, Default)]
pub(crate) struct Collection {
    /// `None` where the book of statistics holds the rows too.
    index: Option<RowIndex>,
    statistics: Option<Arc<dyn KeyedBook>>,
}

impl Collection {
    pub(super) fn of_book(book: Arc<dyn KeyedBook>) -> Collection {
        Collection { index: None, statistics: Some(book) }
    }

    pub(crate) fn new(variations: &[Variation], statistics: Option<TbkReader>) -> Collection {
        Collection { index: Some(RowIndex::new(variations)), statistics: statistics.map(|book| Arc::new(book) as _) }
    }

    pub(crate) fn book(&self) -> Option<&dyn KeyedBook> {
        self.statistics.as_deref()
    }

    /// The rows' moves and name, with what the statistics know.
    pub(crate) fn record(&self, key: Key, position: &Chess) -> Result<Record> {
        let mut record = self.book().map(|book| book.record(key, position)).transpose()?.unwrap_or_default();
        let Some(index) = &self.index else { return Ok(record) };
        // A move that was there for a row's sake goes with the row.
        let min_games = self.book().and_then(|book| book.notes()?.min_games).unwrap_or(0).max(1);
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
        record.name = index.name(key).map(Box::new);
        Ok(record)
    }

    /// The moves that its rows play in a position.
    pub(crate) fn row_moves(&self, key: Key) -> impl Iterator<Item = PackedMove> {
        self.index.iter().flat_map(move |index| index.edges(key)).map(|edge| edge.mv)
    }

    pub(super) fn name(&self, key: Key) -> Option<Name> {
        match &self.index {
            Some(index) => index.name(key),
            None => self.book()?.find(key).ok()?.name.map(|name| *name),
        }
    }

    /// How well a position is known: not at all, or by so many rows and games.
    pub(super) fn familiarity(&self, key: Key) -> Option<u64> {
        let from_rows = self.index.as_ref().and_then(|index| index.row_count(key));
        let record = self.book().and_then(|book| book.find(key).ok()).filter(|record| !record.is_empty());
        let from_statistics = record.map(|record| {
            let games: f64 = record.edges.iter().map(Edge::current_games).sum();
            let bundled_rows = record.edges.iter().filter(|_| self.index.is_none()).filter_map(|edge| edge.rows);
            games.ceil() as u64 + bundled_rows.map(u64::from).sum::<u64>()
        });
        from_rows.into_iter().chain(from_statistics).reduce(u64::saturating_add)
    }
}
