//! The library in memory, keyed by position so that transpositions share moves and names.

use std::sync::OnceLock;

use shakmaty::Move;

use super::{Category, Variation};
use crate::chess::{Key, KeyMap, KeySet, Label, Line, Score};
use crate::format::statistics::Statistics;

/// A move that rows play, and how many do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowMove {
    pub(crate) mv: Move,
    pub(crate) rows: u32,
    pub(crate) own_rows: u32,
    /// A row that repeats a position counts once.
    last_row: usize,
}

#[derive(Debug)]
struct Node {
    moves: Vec<RowMove>,
    /// The first named row that ends here.
    name: Option<usize>,
    /// The first row that comes here.
    via: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Library {
    variations: Vec<Variation>,
    nodes: KeyMap<Node>,
    /// The library's own file first, then the user's.
    statistics: Vec<Statistics>,
    /// Each name as queries see it, worked out at the first query.
    pub(super) folded_names: OnceLock<Vec<String>>,
}

impl Library {
    pub(super) fn add(&mut self, variation: Variation) {
        let row = self.variations.len();
        for (ply, &key) in variation.line.keys().iter().enumerate() {
            let node = self.nodes.entry(key).or_insert(Node { moves: Vec::new(), name: None, via: row });
            let Some(&mv) = variation.line.moves().get(ply) else {
                // A faulty row's name belongs to a position that it never reaches.
                if variation.fault.is_none() && variation.label != Label::default() {
                    node.name.get_or_insert(row);
                }
                break;
            };
            let (rows, own_rows) = (u32::from(!variation.own), u32::from(variation.own));
            match node.moves.iter_mut().find(|known| known.mv == mv) {
                Some(known) if known.last_row == row => {}
                Some(known) => {
                    *known = RowMove { mv, rows: known.rows + rows, own_rows: known.own_rows + own_rows, last_row: row }
                }
                None => node.moves.push(RowMove { mv, rows, own_rows, last_row: row }),
            }
        }
        self.variations.push(variation);
    }

    pub(super) fn add_statistics(&mut self, statistics: Statistics) {
        self.statistics.push(statistics);
    }

    pub(crate) fn variations(&self) -> &[Variation] {
        &self.variations
    }

    pub(crate) fn statistics(&self) -> &[Statistics] {
        &self.statistics
    }

    pub(crate) fn row_moves(&self, key: Key) -> &[RowMove] {
        self.nodes.get(&key).map_or(&[], |node| &node.moves)
    }

    /// A position's evaluation, from White's side.
    pub(crate) fn score(&self, key: Key) -> Option<Score> {
        self.assessment(key).map(|(score, _)| score)
    }

    /// A position's evaluation from White's side, with its balance.
    pub(crate) fn assessment(&self, key: Key) -> Option<(Score, Option<u8>)> {
        self.statistics.iter().find_map(|statistics| statistics.assessment(key))
    }

    /// The same rows with other statistics.
    pub(crate) fn with_statistics(self, statistics: Statistics) -> Library {
        Library { statistics: vec![statistics], ..self }
    }

    /// How well a position is known: not at all, or by so many rows and games.
    pub(crate) fn familiarity(&self, key: Key) -> Option<u64> {
        let rows = self
            .nodes
            .get(&key)
            .map(|node| node.moves.iter().map(|known| u64::from(known.rows + known.own_rows)).sum::<u64>());
        let record = self.statistics.iter().find_map(|statistics| statistics.get(key));
        let games = record.map(|record| record.played.iter().map(|(_, results)| results.games()).sum::<u64>());
        rows.into_iter().chain(games).reduce(|rows, games| rows + games)
    }

    /// Every position of the rows and their continuations.
    pub(crate) fn positions(&self) -> KeySet {
        self.nodes.keys().copied().chain(self.statistics.iter().flat_map(Statistics::keys)).collect()
    }

    /// The name of exactly this position.
    pub(crate) fn name_at(&self, key: Key) -> Option<&Label> {
        Some(&self.variations[self.nodes.get(&key)?.name?].label)
    }

    /// The last named position on the way. A game from a FEN borrows the way of a row through it.
    pub(crate) fn name_of(&self, keys: &[Key]) -> Option<&Label> {
        let last_named = |keys: &[Key]| keys.iter().rev().find_map(|&key| self.name_at(key));
        last_named(keys).or_else(|| {
            let first = keys.first()?;
            let row = self.variations[self.nodes.get(first)?.via].line.keys();
            last_named(&row[..row.iter().position(|key| key == first)?])
        })
    }

    /// Where a new line belongs. One without an ECO code goes by the opening that it plays.
    pub(crate) fn category_for(&self, line: &Line, label: &Label) -> Category {
        let played = line.keys().iter().rev().filter_map(|&key| self.name_at(key)).find(|label| label.eco.is_some());
        Category::of(line, if label.eco.is_some() { label } else { played.unwrap_or(label) })
    }
}
