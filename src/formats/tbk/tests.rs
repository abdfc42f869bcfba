use std::collections::BTreeMap;
use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::book::{BookBytes, Edge, Edit, Engine, Evaluation, KeyedBook, Name, PackedMove, Record, TbkReader, Value};
use crate::chess::{Annotation, Key, Label, Mark, Results, Score, seeded};
use crate::error::Result;
use crate::files::Output;

fn value() -> impl Strategy<Value = Value> {
    let score = prop_oneof![any::<i16>().prop_map(Score::Centipawns), any::<i16>().prop_map(Score::Mate)];
    (score, 0u64..1000, 0u32..12).prop_map(|(score, digits, zeros)| Value { score, nodes: digits * 10u64.pow(zeros) })
}

fn search() -> impl Strategy<Value = Evaluation<PackedMove>> {
    (value(), prop::option::of(1u16..9), "Fish [12]", prop::option::of(1u64..3)).prop_map(
        |(value, best, engine, asked)| Evaluation {
            score: value.score,
            best: best.map(PackedMove),
            nodes: value.nodes,
            engine: Engine { name: engine.into(), asked, is_imported: asked == Some(2) },
        },
    )
}

fn edge() -> impl Strategy<Value = Edge<PackedMove>> {
    let results = prop::option::of(any::<[u32; 3]>().prop_map(|[wins, draws, losses]| Results { wins, draws, losses }));
    let annotation = (0u32..8, prop::option::of("[a-zé{} ]{0,200}"))
        .prop_map(|(glyph, comment)| Annotation { mark: Mark::from_glyph(glyph), comment });
    (1u16..9, results, any::<Option<u32>>(), any::<Option<u64>>(), annotation, prop::option::of(value())).prop_map(
        |(mv, results, rows, weight, annotation, value)| Edge {
            old_games: results.map_or(0, |results| results.draws.into()),
            unfinished: rows.unwrap_or(0) % 3,
            edit: weight.and_then(|weight| [Edit::Weighted, Edit::Removed].get(weight as usize % 8).copied()),
            results,
            rows,
            weight,
            annotation,
            value,
            ..Edge::new(PackedMove(mv))
        },
    )
}

pub(crate) fn record() -> impl Strategy<Value = Record> {
    let name = ("(B90 )?[a-zü]{0,9}", any::<bool>())
        .prop_map(|(text, is_inherited)| Box::new(Name { label: Label::read(&text), is_inherited }));
    let edges = prop::collection::vec(edge(), 1..5);
    (edges, prop::collection::vec(search(), 0..4), prop::option::of(name)).prop_map(|(mut edges, searches, name)| {
        edges.sort_by_key(|edge| edge.mv);
        edges.dedup_by_key(|edge| edge.mv);
        let mut record = Record { edges, name, ..Record::default() };
        for search in searches {
            record.evaluate(search);
        }
        record
    })
}

fn book(most: usize) -> impl Strategy<Value = BTreeMap<Key, Record>> {
    let key = prop_oneof![9 => any::<u64>(), 1 => Just(0), 1 => Just(u64::MAX)];
    prop::collection::btree_map(key.prop_map(Key), record(), 0..most)
}

fn write(path: &Path, book: &BTreeMap<Key, Record>, notes: &BookNotes) -> Result<()> {
    let mut writer = TbkWriter::new(Output::new(path)?)?;
    for (&key, record) in book {
        writer.position(key, &mut record.clone())?;
    }
    writer.finish(notes)?.commit()
}

proptest! {
    #![proptest_config(seeded(12))]
    /// The larger books have more blocks than one window of the index.
    #[test]
    fn what_is_written_is_found(book in book(1500)) {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("book.tbk");
        let notes = BookNotes { sources: vec!["a b.pgn".into()], min_games: Some(3), nodes: Some(7), is_fixed_by_merge: true, was_fixed_by_merge: false, has_club_weights: true };
        write(&path, &book, &notes)?;
        let reader = TbkReader::open(BookBytes::open(&path)?)?;
        prop_assert_eq!(reader.notes(), &notes);
        prop_assert_eq!(reader.totals().positions, book.len() as u64);
        prop_assert_eq!(&reader.all().collect::<Result<BTreeMap<_, _>>>()?, &book);
        for (&key, record) in &book {
            prop_assert_eq!(&reader.find(key)?, record);
            prop_assert!(reader.find(Key(key.0 ^ 1))?.is_empty());
        }
    }
}

proptest! {
    #![proptest_config(seeded(3))]
    #[test]
    fn no_cut_and_no_changed_byte_is_misread(book in book(12)) {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("book.tbk");
        write(&path, &book, &BookNotes::default())?;
        let whole = std::fs::read(&path)?;
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1 << (at % 8);
            for bytes in [&whole[..at], &changed] {
                std::fs::write(&path, bytes)?;
                let refusal = TbkReader::open(BookBytes::open(&path)?).unwrap_err().to_string();
                prop_assert!(refusal.contains("book.tbk"));
                // A book that is too large to check on opening gives the right answer or none.
                if let Ok(reader) = TbkReader::open_unchecked(BookBytes::open(&path)?) {
                    prop_assert!(book.iter().all(|(&key, record)| reader.find(key).ok().is_none_or(|found| found == *record)));
                }
            }
        }
    }
}
