//! What `tests/fuzz` runs: each parser that we wrote, with the properties that must hold of any input.

use std::io::Write;

use shakmaty::Position;

use crate::book::{Book, Layer};
use crate::chess::Line;
use crate::format::statistics::{self, Statistics};
use crate::format::{board, epd, pgn, polyglot, row, text, tsv};

/// Whatever is read can be written, and reads the same again.
pub fn rows(bytes: &[u8]) {
    let content = text::decode(bytes);
    for (_, read) in row::read_all(&content).filter(|(_, read)| read.fault.is_none()) {
        let written = row::write(&read.line, &read.label);
        let again: Vec<_> = row::read_all(&written).collect();
        assert!(
            matches!(&again[..], [(_, again)] if again.line.moves() == read.line.moves() && again.label == read.label)
        );
    }
    row::departures(bytes);
    tsv::read(&content);
}

/// The parts cover the input, and the quick main line is legal and starts the tree's.
pub fn pgn(mut bytes: &[u8]) {
    let (length, mut covered) = (bytes.len(), 0);
    let outcome = pgn::split("fuzz", &mut bytes, pgn::Truncation::Refuse, &mut 0, &mut |batch| {
        covered += batch.parts().map(|part| part.bytes().len()).sum::<usize>();
        for (game, start) in batch.games().filter_map(|game| Some((game, game.start().ok()?))) {
            let mut line = Line::new(start.clone());
            game.main_line(start.clone(), usize::MAX, |step| {
                assert!(line.position().is_legal(step.mv));
                line.push(step.mv);
            });
            let (tree, _) = game.tree(start);
            let is_main =
                |(branch, fork): (Line, Option<usize>)| fork.is_none() && branch.moves().starts_with(line.moves());
            assert!(line.len() == 0 || tree.branches().any(is_main));
        }
        Ok(())
    });
    assert!(outcome.is_err() || covered == length);
}

/// Any position that the adapter accepts can be searched.
pub fn uci(bytes: &[u8]) {
    let line = String::from_utf8_lossy(bytes).into_owned();
    if let crate::uci::Command::Position(Ok(line)) = crate::uci::parse(&text::Piped::Whole(line)) {
        let task = crate::engine::Task {
            moves: line.position().legal_moves().to_vec(),
            line,
            depth: Some(2),
            nodes: Some(300),
            time: None,
        };
        assert_eq!(crate::engine::search(&task, &Default::default(), |_| {}).is_empty(), task.moves.is_empty());
    }
}

/// A board that is read is written as itself, and gives a position or a refusal.
pub fn board(bytes: &[u8]) {
    let content = text::decode(bytes);
    if let Ok(read) = board::read(&content) {
        assert_eq!(board::read(&board::write(&read)), Ok(read.clone()));
        if let Ok(position) =
            crate::library::position_of(&crate::library::Library::bundled(), &read, None, Some("e2e4"))
        {
            position.legal_moves();
        }
    }
    let _ = epd::each_row(bytes, |row| row.position().map(drop));
}

/// Every record is found by its key, survives writing, and gives only legal moves.
pub fn statistics(bytes: &[u8]) {
    let Ok(read) = Statistics::read(&text::decode(bytes)) else { return };
    let records = read.records().collect();
    let again = Statistics::read(&statistics::write(&read.header, &records)).expect("our own output");
    assert!(records.iter().all(|(&key, record)| again.get(key).as_ref() == Some(record)));
    assert_legal(&Book::of(crate::library::Library::default().with_statistics(read)));
}

/// A file that opens gives only legal moves.
pub fn polyglot(bytes: &[u8]) {
    let mut file = tempfile::NamedTempFile::new().expect("a scratch file");
    file.write_all(bytes).expect("room for it");
    if let Ok(reader) = polyglot::Reader::open(file.path()) {
        let _ = crate::book::check(file.path());
        assert_legal(&Book { layers: vec![Layer::File(reader)], ..Book::default() });
    }
}

fn assert_legal(book: &Book) {
    let (mut line, mut dice) = (Line::default(), crate::book::Dice::seeded(1));
    while let Some(candidate) = crate::book::Policy::Weighted.pick(&book.moves(&line), &mut dice) {
        assert!(line.position().is_legal(candidate.mv));
        line.push(candidate.mv);
    }
}
