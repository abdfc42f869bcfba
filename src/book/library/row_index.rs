//! Rows keyed by position, so that transpositions share moves and names.
//!
//! A library of imported games has millions of plies. So it is one sorted list, not a map of lists.

use crate::book::{Edge, Name, PackedMove};
use crate::chess::{Key, KeyMap, Label};
use crate::names::Variation;

/// Stands for the move where a row ends. It sorts after every real one.
const END: PackedMove = PackedMove(u16::MAX);

/// A row in a position, with the move that it plays there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct RowMove {
    key: Key,
    mv: PackedMove,
    row: u32,
    ply: u16,
}

/// A row in a position that has a name.
#[derive(Debug)]
struct NamedPly {
    row: u32,
    ply: u16,
    label: u32,
}

#[derive(Debug, Default)]
pub(super) struct RowIndex {
    /// Sorted. A row that plays a move twice in one position is there once.
    row_moves: Vec<RowMove>,
    /// By row and ply.
    named_plies: Vec<NamedPly>,
    /// The label of the first named row that ends in each position.
    names: KeyMap<u32>,
    labels: Vec<Label>,
}

impl RowIndex {
    pub(super) fn new(variations: &[Variation]) -> RowIndex {
        let mut index = RowIndex::default();
        for variation in variations {
            // A faulty row's name does not belong to its legal beginning.
            let is_named = variation.fault.is_none() && variation.label != Label::default();
            if is_named && !index.names.contains_key(&variation.line.key()) {
                index.names.insert(variation.line.key(), index.labels.len() as u32);
                index.labels.push(variation.label.clone());
            }
        }
        index.row_moves.reserve_exact(variations.iter().map(|variation| variation.line.keys().len()).sum());
        for (row, variation) in (0..).zip(variations) {
            for (ply, &key) in (0..).zip(variation.line.keys()) {
                let mv = variation.line.moves().get(usize::from(ply)).map_or(END, |&mv| PackedMove::of(mv));
                index.row_moves.push(RowMove { key, mv, row, ply });
                if let Some(&label) = index.names.get(&key) {
                    index.named_plies.push(NamedPly { row, ply, label });
                }
            }
        }
        // Keys alone compare much faster, and most positions have one row.
        index.row_moves.sort_unstable_by_key(|row_move| row_move.key);
        for position in index.row_moves.chunk_by_mut(|one, other| one.key == other.key) {
            position.sort_unstable();
        }
        index.row_moves.dedup_by_key(|row_move| (row_move.key, row_move.mv, row_move.row));
        index
    }

    /// In the order of the first rows that play them.
    pub(super) fn edges(&self, key: Key) -> impl Iterator<Item = Edge<PackedMove>> {
        let mut moves: Vec<&[RowMove]> = self.by_move(key).filter(|rows| rows[0].mv != END).collect();
        moves.sort_by_key(|rows| (rows[0].row, rows[0].ply));
        moves.into_iter().map(|rows| Edge { rows: Some(rows.len() as u32), ..Edge::new(rows[0].mv) })
    }

    /// Its own, or else the last on the way of the first row that comes here.
    pub(super) fn name(&self, key: Key) -> Option<Name> {
        let own = self.names.get(&key).copied();
        let label = own.or_else(|| {
            let (row, ply) = self.by_move(key).map(|rows| (rows[0].row, rows[0].ply)).min()?;
            let before = self.named_plies.partition_point(|naming| (naming.row, naming.ply) < (row, ply));
            self.named_plies[..before].last().filter(|naming| naming.row == row).map(|naming| naming.label)
        })?;
        Some(Name { label: self.labels[label as usize].clone(), is_inherited: own.is_none() })
    }

    /// The rows that go on from a position; `None` where no row comes.
    pub(super) fn row_count(&self, key: Key) -> Option<u64> {
        self.by_move(key)
            .map(|rows| if rows[0].mv == END { 0 } else { rows.len() as u64 })
            .reduce(|sum, rows| sum + rows)
    }

    /// A position's passages, in one group for each move. No group is empty.
    fn by_move(&self, key: Key) -> impl Iterator<Item = &[RowMove]> {
        let mut rest = &self.row_moves[self.row_moves.partition_point(|row_move| row_move.key < key)..];
        std::iter::from_fn(move || {
            let first = rest.first().filter(|first| first.key == key)?;
            rest.split_off(..rest.partition_point(|row_move| row_move.key == key && row_move.mv == first.mv))
        })
    }
}
