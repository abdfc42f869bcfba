//! Rows keyed by position, so that transpositions share moves and names.

use super::Variation;
use crate::chess::{Edge, Key, KeyMap, Label, Name};
use crate::format::polyglot::Packed;

#[derive(Debug)]
struct RowMove {
    mv: Packed,
    rows: u32,
    /// A row that repeats a position counts once.
    last_row: u32,
}

#[derive(Debug)]
struct Place {
    moves: Vec<RowMove>,
    /// The last name on the way of the first row that comes here.
    passed: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    places: KeyMap<Place>,
    /// The label of the first named row that ends in each position.
    names: KeyMap<u32>,
    labels: Vec<Label>,
}

impl Graph {
    pub(super) fn new(variations: &[Variation]) -> Graph {
        let mut graph = Graph::default();
        for variation in variations {
            // A faulty row's name does not belong to its legal beginning.
            let is_named = variation.fault.is_none() && variation.label != Label::default();
            if is_named && !graph.names.contains_key(&variation.line.key()) {
                graph.names.insert(variation.line.key(), graph.labels.len() as u32);
                graph.labels.push(variation.label.clone());
            }
        }
        for (row, variation) in (0..).zip(variations) {
            let mut passed = None;
            for (ply, key) in variation.line.keys().iter().enumerate() {
                passed = graph.names.get(key).copied().or(passed);
                let place = graph.places.entry(*key).or_insert(Place { moves: Vec::new(), passed });
                if let Some(&mv) = variation.line.moves().get(ply) {
                    place.count(Packed::of(mv), row);
                }
            }
        }
        graph
    }

    pub(super) fn edges(&self, key: Key) -> impl Iterator<Item = Edge<Packed>> {
        let moves = self.places.get(&key).into_iter().flat_map(|place| &place.moves);
        moves.map(|known| Edge { rows: Some(known.rows), ..Edge::new(known.mv) })
    }

    pub(super) fn name(&self, key: Key) -> Option<Name> {
        let own = self.names.get(&key).copied();
        let label = own.or_else(|| self.places.get(&key)?.passed)?;
        Some(Name { label: self.labels[label as usize].clone(), is_passed: own.is_none() })
    }

    /// The rows that go on from a position; `None` where no row comes.
    pub(super) fn row_count(&self, key: Key) -> Option<u64> {
        Some(self.places.get(&key)?.moves.iter().map(|known| u64::from(known.rows)).sum())
    }
}

impl Place {
    fn count(&mut self, mv: Packed, row: u32) {
        match self.moves.iter_mut().find(|known| known.mv == mv) {
            Some(known) if known.last_row == row => {}
            Some(known) => {
                known.rows += 1;
                known.last_row = row;
            }
            None => {
                self.moves.reserve_exact(1);
                self.moves.push(RowMove { mv, rows: 1, last_row: row });
            }
        }
    }
}
