//! Writes Polyglot books.

use crate::book::{PackedMove, PolyglotEntry, Record};
use crate::chess::Key;
use crate::error::Result;
use crate::files::Output;

/// Writes positions, which must come in the order of their keys.
pub(crate) struct PolyglotWriter {
    output: Output,
    entries: u64,
}

impl PolyglotWriter {
    pub(crate) fn new(output: Output) -> PolyglotWriter {
        PolyglotWriter { output, entries: 0 }
    }

    /// Weights that would overflow are scaled together, and none that counted becomes 0. `record` has the learn fields.
    pub(crate) fn position(&mut self, key: Key, moves: &mut [(PackedMove, u64)], record: &Record) -> Result<()> {
        moves.sort_unstable_by_key(|&(mv, weight)| (std::cmp::Reverse(weight), mv));
        let limit = u128::from(u16::MAX);
        let largest = moves.first().map_or(0, |&(_, weight)| u128::from(weight)).max(limit);
        for &mut (mv, weight) in moves {
            let scaled = if largest == limit {
                weight as u16
            } else {
                ((u128::from(weight) * limit + largest / 2) / largest) as u16
            };
            let learn = record.edge(mv).map_or(0, |edge| edge.learn);
            self.entry(PolyglotEntry { key, mv, weight: scaled.max((weight > 0).into()), learn })?;
        }
        Ok(())
    }

    pub(crate) fn entry(&mut self, entry: PolyglotEntry) -> Result<()> {
        self.entries += u64::from(!entry.is_header());
        self.output.write(&entry.bytes())
    }

    pub(crate) fn entries(&self) -> u64 {
        self.entries
    }

    /// Puts the book in place.
    pub(crate) fn finish(self) -> Result<()> {
        self.output.commit()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use shakmaty::{Chess, Move};

    use super::*;
    use crate::book::{BookBytes, Edge, PolyglotReader, Source};
    use crate::chess::{Line, line_of, seeded};

    #[test]
    fn castling_is_packed_as_the_specification_says() {
        let line = Line::read("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O").unwrap();
        assert_eq!(PackedMove::of(line.moves()[0]), PackedMove(0x031c));
        assert_eq!(PackedMove::of(line.moves()[6]), PackedMove(0x0107));
    }

    proptest! {
        #![proptest_config(seeded(20))]
        #[test]
        fn what_is_written_is_found(games in prop::collection::vec(prop::collection::vec(any::<u8>(), 1..200), 1..20)) {
            let lines: Vec<Line> = games.iter().map(|choices| line_of(choices)).collect();
            let book: BTreeMap<Key, (Chess, Move)> = lines.iter().flat_map(Line::steps).map(|step| (Key::of(&step.0), step)).collect();
            let folder = tempfile::tempdir()?;
            let path = folder.path().join("book.bin");
            let mut writer = PolyglotWriter::new(Output::new(&path)?);
            for (&key, &(_, mv)) in &book {
                writer.position(key, &mut [(PackedMove::of(mv), 7)], &Record::default())?;
            }
            writer.finish()?;
            let reader = PolyglotReader::open(BookBytes::open(&path)?)?;
            for (&key, (position, mv)) in &book {
                let node = reader.node(key, position)?;
                prop_assert_eq!(node.edges, [Edge { weight: Some(7), ..Edge::new(*mv) }]);
                prop_assert!(reader.record(Key(key.0 ^ 1), position)?.is_empty());
            }
        }
    }
}
