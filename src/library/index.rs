//! The library in memory: its rows, their graph and its statistics, with the user's own beside them.

use std::path::Path;
use std::sync::OnceLock;

use super::graph::{Graph, RowMove};
use super::variation::{self, Variation};
use super::{Category, bundled};
use crate::chess::{Key, KeySet, Label, Line, Score};
use crate::format::statistics::Statistics;

#[derive(Debug, Default)]
pub(crate) struct Library {
    graph: Graph,
    own_graph: Graph,
    /// Playing needs only the graphs, so the bundled rows are read when first asked for.
    variations: OnceLock<Vec<Variation>>,
    is_bundled: bool,
    own: Vec<Variation>,
    /// The library's own file first, then the user's.
    statistics: Vec<Statistics>,
    /// Each name as queries see it, worked out at the first query.
    pub(super) folded_names: OnceLock<super::query::Names>,
}

fn graph_of(variations: &[Variation]) -> Graph {
    Graph::new(variations.iter().map(|row| (&row.line, row.fault.is_none().then_some(&row.label))))
}

impl Library {
    /// The bundled lines without the user's.
    pub(crate) fn bundled() -> Library {
        Library {
            graph: bundled::graph(),
            is_bundled: true,
            statistics: Vec::from_iter(Statistics::trusted(bundled::STATISTICS)),
            ..Library::default()
        }
    }

    pub(super) fn new(variations: Vec<Variation>, statistics: Option<Statistics>) -> Library {
        Library {
            graph: graph_of(&variations),
            variations: variations.into(),
            statistics: Vec::from_iter(statistics),
            ..Library::default()
        }
    }

    /// The bundled lines, and the user's after them.
    pub(super) fn joined(mut own: Vec<Variation>, statistics: Option<Statistics>) -> Library {
        own.iter_mut().for_each(|variation| variation.own = true);
        let mut library = Library { own_graph: graph_of(&own), own, ..Library::bundled() };
        library.statistics.extend(statistics);
        library
    }

    /// The same rows with other statistics.
    pub(crate) fn with_statistics(self, statistics: Statistics) -> Library {
        Library { statistics: vec![statistics], ..self }
    }

    pub(crate) fn variations(&self) -> &[Variation] {
        self.variations.get_or_init(|| {
            let mut files: Vec<_> = bundled::ROWS
                .iter()
                .filter(|_| self.is_bundled)
                .map(|(name, bytes)| (Path::new(name), bytes))
                .collect();
            files.sort_by_cached_key(|(path, _)| variation::file_order(path));
            let rows = files.into_iter().flat_map(|(path, bytes)| {
                variation::read_file(path, bytes, false, |line, label| self.category_for(line, label)).0
            });
            rows.chain(self.own.iter().cloned()).collect()
        })
    }

    pub(crate) fn statistics(&self) -> &[Statistics] {
        &self.statistics
    }

    pub(crate) fn row_moves(&self, key: Key) -> &[RowMove] {
        self.graph.moves(key).unwrap_or_default()
    }

    pub(crate) fn has_row_through(&self, key: Key) -> bool {
        self.graphs().any(|graph| graph.moves(key).is_some())
    }

    /// The moves of the user's lines, where those are joined to the bundled ones.
    pub(crate) fn own_moves(&self, key: Key) -> &[RowMove] {
        self.own_graph.moves(key).unwrap_or_default()
    }

    /// A position's evaluation, from White's side.
    pub(crate) fn score(&self, key: Key) -> Option<Score> {
        self.assessment(key).map(|(score, _)| score)
    }

    /// A position's evaluation from White's side, with its balance.
    pub(crate) fn assessment(&self, key: Key) -> Option<(Score, Option<u8>)> {
        self.statistics.iter().find_map(|statistics| statistics.assessment(key))
    }

    /// How well a position is known: not at all, or by so many rows and games.
    pub(crate) fn familiarity(&self, key: Key) -> Option<u64> {
        let rows = self
            .graphs()
            .filter_map(|graph| graph.moves(key))
            .map(|moves| moves.iter().map(|known| u64::from(known.rows)).sum());
        let record = self.statistics.iter().find_map(|statistics| statistics.get(key));
        let games = record.map(|record| record.played.iter().map(|(_, results)| results.games()).sum::<u64>());
        rows.chain(games).reduce(|rows, games| rows + games)
    }

    /// Every position of the rows, and perhaps of their continuations too.
    pub(crate) fn positions(&self, with_continuations: bool) -> KeySet {
        let continuations = self.statistics.iter().filter(|_| with_continuations).flat_map(Statistics::keys);
        self.graphs().flat_map(|graph| graph.nodes.iter().map(|node| node.key)).chain(continuations).collect()
    }

    /// The name of exactly this position.
    pub(crate) fn name_at(&self, key: Key) -> Option<&Label> {
        self.graphs().find_map(|graph| graph.name_at(key))
    }

    /// The last named position on the way. A game from a FEN borrows the way of a row through it.
    pub(crate) fn name_of(&self, keys: &[Key]) -> Option<&Label> {
        let on_the_way = || self.graphs().find_map(|graph| graph.name_on_the_way(*keys.first()?));
        keys.iter().rev().find_map(|&key| self.name_at(key)).or_else(on_the_way)
    }

    /// Where a new line belongs. One without an ECO code goes by the opening that it plays.
    pub(crate) fn category_for(&self, line: &Line, label: &Label) -> Category {
        let played = line.keys().iter().rev().filter_map(|&key| self.name_at(key)).find(|label| label.eco.is_some());
        Category::of(line, if label.eco.is_some() { label } else { played.unwrap_or(label) })
    }

    fn graphs(&self) -> impl Iterator<Item = &Graph> {
        [&self.graph, &self.own_graph].into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_compiled_graph_is_that_of_the_bundled_rows() {
        let library = Library::bundled();
        let read = graph_of(library.variations());
        assert_eq!(read.nodes.len(), library.graph.nodes.len());
        for key in read.nodes.iter().map(|node| node.key) {
            let (expected, found) = (read.moves(key).unwrap(), library.row_moves(key));
            assert!(expected.len() == found.len() && expected.iter().all(|mv| found.contains(mv)));
            assert_eq!(read.name_at(key).is_some(), library.name_at(key).is_some());
        }
    }
}
