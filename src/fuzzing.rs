//! What `tests/fuzz` runs: each parser that we wrote, with the properties that must hold of any input.

use std::io::Write;

use shakmaty::Position;

use crate::book::{Book, Library, MemoryBook, all_records, back_up, statistics};
use crate::chess::Line;
use crate::formats::{board, epd, pgn, tsv};
use crate::names::row;
use crate::play::{Policy, Rng};
use crate::study::library;
use crate::{bundled, files, formats};

/// Whatever is read can be written, and reads the same again.
pub fn rows(bytes: &[u8]) {
    let content = files::decode(bytes);
    for (_, read) in row::read_all(&content).filter(|(_, read)| read.fault.is_none()) {
        let written = row::write(&read.line, &read.label);
        let again: Vec<_> = row::read_all(&written).collect();
        assert!(
            matches!(&again[..], [(_, again)] if again.line.moves() == read.line.moves() && again.label == read.label)
        );
    }
    formats::library::departures(bytes);
    tsv::read(&content);
}

/// The parts cover the input, and the quick main line is legal and starts the tree's.
pub fn pgn(mut bytes: &[u8]) {
    let length = bytes.len();
    let mut covered = 0;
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

/// A repertoire keeps its bytes, and its moves and comments when its chapters are written anew.
pub fn document(bytes: &[u8]) {
    let read = |bytes: &[u8]| pgn::Document::read("fuzz".as_ref(), bytes).ok().filter(|read| read.faults().is_empty());
    let Some(document) = read(bytes).filter(|_| bytes.is_ascii()) else { return };
    assert!(document.write(|_| false) == bytes);
    let moves = |document: &pgn::Document| -> Vec<_> {
        let nodes = document.chapters().iter().flat_map(|chapter| document.below(chapter.root));
        nodes.filter_map(|id| Some((document.node(id).mv?, document.annotation(id)))).collect()
    };
    let has_moves = |chapter: usize| !document.node(document.chapters()[chapter].root).children.is_empty();
    if let Some(again) = read(&document.write(has_moves)) {
        assert_eq!(moves(&again), moves(&document));
    }
}

/// Any position that the adapter accepts can be searched.
pub fn uci(bytes: &[u8]) {
    use crate::uci::adapter::{Command, parse, parse_position};
    let line = String::from_utf8_lossy(bytes).into_owned();
    if let Command::Position(Ok(words)) = parse(&files::Piped::Whole(line))
        && let Ok(line) = parse_position(&words, shakmaty::CastlingMode::Chess960)
    {
        let plain = crate::engine::SearchTask::new(&line, line.position().legal_moves().to_vec(), 2);
        let task = crate::engine::SearchTask { multi_pv: 2, nodes: Some(300), ..plain };
        assert_eq!(crate::engine::search(&task, &Default::default(), |_| {}).is_empty(), task.moves.is_empty());
    }
}

/// A board that is read is written as itself, and gives a position or a refusal.
pub fn board(bytes: &[u8]) {
    let content = files::decode(bytes);
    if let Ok(read) = board::read(&content) {
        assert_eq!(board::read(&board::write(&read)), Ok(read.clone()));
        if let Ok(position) = crate::study::position_of(&bundled::library(), &read, None, Some("e2e4")) {
            position.legal_moves();
        }
    }
    let _ = epd::each_row("fuzz".as_ref(), bytes, |row| Ok(_ = row.fields(shakmaty::CastlingMode::Standard)));
}

/// Statistics that load give only legal moves.
pub fn statistics(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    std::fs::write(folder.path().join("Ope"), "e2e4e7e5,x\n").expect("room for it");
    std::fs::write(folder.path().join(statistics::FILE_NAME), bytes).expect("room for it");
    assert_legal(&Book::of(
        library::load(Some(folder.path()), &mut Vec::new()).expect("a folder loads with its faults"),
    ));
}

/// A file of any kind that opens gives only legal moves, and can be checked, copied and valued.
pub fn book(bytes: &[u8]) {
    let mut file = tempfile::NamedTempFile::new().expect("a scratch file");
    file.write_all(bytes).expect("room for it");
    examine(file.path());
}

fn examine(path: &std::path::Path) {
    let Ok(opened) = formats::open(path, &Library::default(), &mut Vec::new()) else { return };
    let _ = crate::make::check(path, &Library::default());
    if let Ok(mut book) = all_records(&*opened.source).and_then(MemoryBook::of) {
        book.graph.link_whole().expect("a small book is within the limit");
        back_up(&mut book);
    }
    assert_legal(&Book::new(Default::default(), vec![opened]));
}

/// Checksums would turn away nearly every input, so here the bytes are one record of a sound `.tbk`.
pub fn record(bytes: &[u8]) {
    let Some(mut record) = crate::book::tbk::read_record(bytes) else { return };
    let output = crate::files::Output::scratch("book".as_ref()).expect("a scratch file");
    let mut writer = formats::TbkWriter::new(output).expect("room for it");
    writer.position(crate::chess::Key::START, &mut record).expect("room for it");
    let stored = writer.finish(&Default::default()).and_then(|output| output.into_stored()).expect("room for it");
    book(&stored.head(usize::MAX).expect("our own output"));
}

/// The bytes are the rules and the records of an ABK book.
pub fn abk(bytes: &[u8]) {
    let Some((rules, records)) = bytes.split_first_chunk::<34>() else { return };
    let mut file = crate::formats::AbkTree::new(std::path::Path::new("")).bytes().to_vec();
    file[222..256].copy_from_slice(rules);
    file.extend(records);
    book(&file);
}

/// The bytes are the index files and the first page of a CTG book.
pub fn ctg(bytes: &[u8]) {
    let Some((indexes, page)) = bytes.split_first_chunk::<40>() else { return };
    let folder = tempfile::tempdir().expect("a scratch folder");
    let mut pages = vec![0; 4096];
    pages[19] = 1;
    pages.extend(page);
    pages.resize(8192, 0);
    for (name, content) in [("b.ctb", &indexes[..12]), ("b.cto", &indexes[12..]), ("b.ctg", &pages)] {
        std::fs::write(folder.path().join(name), content).expect("room for it");
    }
    examine(&folder.path().join("b.ctg"));
}

fn assert_legal(book: &Book) {
    let mut line = Line::default();
    let mut rng = Rng::seeded(1);
    while let Some(candidate) = Policy::Weighted.pick(book.default_probe(&line).playable(), 0, &mut rng).cloned() {
        assert!(line.position().is_legal(candidate.edge.mv));
        crate::view::table(&crate::Player::new(book), &line, &book.default_probe(&line));
        line.push(candidate.edge.mv);
    }
}
