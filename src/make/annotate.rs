//! Gives a library folder its statistics: it counts games along the rows as `build` does, and `grow` does the rest.

use std::fs;
use std::path::{Path, PathBuf};

use shakmaty::{ByColor, Chess};

use super::count::{self, MainLines, each_position};
use super::grow::{GrowOptions, Grown, grow_in_memory};
use super::writer::BookWriter;
use super::{Resources, SearchOptions};
use crate::book::statistics::{self, TextStatistics};
use crate::book::{
    BOOK_FILE, Collection, Counting, Edge, Facts, Graph, Library, MemoryBook, PackedMove, Record, Source, join,
};
use crate::bundled;
use crate::chess::{Key, KeyMap, Line, Results};
use crate::engine::EnginePool;
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats::pgn::Truncation;
use crate::formats::{Destination, GameFilter, LibraryLoader, Summary};
use crate::names::Catalog;
use crate::report::Report;
use crate::text::counted;

/// Where a run that wrote [`statistics::FILE_NAME`] kept its evaluations until it had finished.
const TEXT_JOURNAL: &str = ".annotating";

struct CountedGames {
    counts: KeyMap<Vec<(PackedMove, Results)>>,
    summary: Summary,
}

#[derive(Debug)]
pub(crate) struct AnnotateOptions<'a> {
    pub(crate) folder: &'a Path,
    /// None keeps the counts that are there.
    pub(crate) games: &'a [PathBuf],
    pub(crate) min_games: u64,
    pub(crate) max_ply: usize,
    pub(crate) truncation: Truncation,
    /// Add continuations only where the rows have no move.
    pub(crate) only_ends: bool,
    /// `None` keeps the evaluations that are there.
    pub(crate) search: Option<SearchOptions>,
}

/// Also tells what became of the games, if there are any.
pub(crate) fn annotate(
    options: &AnnotateOptions,
    resources: Resources,
    report: &mut dyn Report,
) -> Result<(Grown, Option<Summary>)> {
    let path = options.folder.join(BOOK_FILE);
    // The lock comes first, so that no other job changes the book once it has been read.
    fs::read_dir(options.folder).map_err(Error::read(options.folder))?;
    let destination = Destination::in_place(&path)?;
    let library = load(options.folder, report)?;
    let folder = library.base();
    // A wrong path should fail before the games are counted.
    if let Some(search) = options.search.as_ref().filter(|_| !options.games.is_empty()) {
        EnginePool::start(&search.engine, 1)?;
    }

    let mut notes = library.stack().notes().cloned().unwrap_or_default();
    let games = (!options.games.is_empty()).then(|| count_games(folder, options, resources, report)).transpose()?;
    if let Some(CountedGames { summary, .. }) = &games {
        let names =
            Vec::from_iter(options.games.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()));
        notes.sources = vec![format!("{} ({})", names.join(", "), counted(summary.used(), "game", "games"))];
        notes.min_games = Some(options.min_games);
    }
    let drops_weights = games.is_some() && std::mem::take(&mut notes.has_club_weights);
    let unfinished = read_text_journal(options.folder);
    notes.nodes = unfinished.as_ref().map(|text| text.nodes()).or(notes.nodes);
    let mut book = follow_rows(options.only_ends, |key, position| {
        let mut record = folder.record(key, position)?;
        for edge in record.edges.iter_mut().filter(|edge| drops_weights && edge.edit.is_none()) {
            edge.weight = None;
        }
        if let Some(CountedGames { counts, .. }) = &games {
            recount(&mut record, counts.get(&key).map_or(&[], Vec::as_slice), options.min_games);
        }
        if let Some(search) = unfinished.as_ref().and_then(|text| text.evaluation(key, position)) {
            record.evaluate(search);
        }
        Ok(record)
    })?;
    // Only a run that does nothing else is meant to clean up.
    if !options.games.is_empty() || options.search.is_some() || options.only_ends {
        keep_unreached(folder, &mut book)?;
    }
    // Its book is the file that is replaced.
    drop(library);
    let request = GrowOptions {
        book: &path,
        evaluations: &[],
        opponents: &[],
        search: options.search.clone(),
        adds_moves: false,
        searches: None,
        time: None,
        library: &Library::default(),
        target: None,
    };
    let book = MemoryBook { notes, ..MemoryBook::of(book.into_records())? };
    let grown = grow_in_memory(book, destination, games.is_some() || !path.exists(), &request, report)?;
    if unfinished.is_some() {
        let _ = fs::remove_file(options.folder.join(TEXT_JOURNAL));
    }
    Ok((grown, games.map(|games| games.summary)))
}

/// Gives an exported folder what `source` knows of its rows, unless it has figures of its own.
pub(crate) fn copy_statistics(source: &Library, folder: &Path, only_ends: bool) -> Result<()> {
    let Some(notes) = source.stack().notes() else { return Ok(()) };
    let destination = Destination::claim(&folder.join(BOOK_FILE), FileKind::Tbk, &[]);
    let library = LibraryLoader::new(source).load(folder, &mut Vec::new())?;
    let target = library.base();
    if unreadable_statistics(folder, target).is_some() {
        return Ok(());
    }
    let mut has_own_figures = false;
    let mut book = follow_rows(only_ends, |key, position| {
        let present = target.record(key, position)?;
        let mut record = source.stack().record(key, position)?;
        // Counts of other games would be on another scale.
        let is_copied =
            |edge: &Edge<PackedMove>| record.edge(edge.mv).is_some_and(|known| known.results == edge.results);
        has_own_figures |= present.edges.iter().any(|edge| edge.games() > 0 && !is_copied(edge));
        // The source's other rows are no part of this folder, unless their moves have games.
        record.edges.retain(|edge| edge.rows.is_none() || edge.games() > 0 || present.edge(edge.mv).is_some());
        for edge in &mut record.edges {
            edge.rows = None;
        }
        record.name = None;
        let mut joined = present;
        join(&mut joined, record, Counting::Once);
        Ok(joined)
    })?;
    if has_own_figures {
        return Ok(());
    }
    keep_unreached(target, &mut book)?;
    drop(library);
    let destination = destination?;
    let mut writer = BookWriter::create(&destination, FileKind::Tbk)?;
    match writer.all(book.into_records()).and_then(|()| writer.finish(notes, String::new)) {
        // The folder's searches and edits are figures of its own too.
        Ok(_) | Err(Error::Usage(_)) => Ok(()),
        Err(error) => Err(error),
    }
}

fn load(folder: &Path, report: &mut dyn Report) -> Result<Library> {
    // The journal is read later, when its searches can be counted.
    let library = LibraryLoader::new(&bundled::library()).without_journal().load(folder, report)?;
    if let Some(path) = unreadable_statistics(folder, library.base()) {
        return Err(Error::data(
            &path,
            "it cannot be read, and is left as it is; restore it, or delete it to start afresh",
        ));
    }
    if library.variations().is_empty() {
        return Err(Error::data(folder, "there are no rows to annotate; name a library folder with --library"));
    }
    Ok(library)
}

/// Keeps the searches and edits of the positions that no line leads to any more.
fn keep_unreached(folder: &Collection, book: &mut MemoryBook) -> Result<()> {
    for found in folder.book().and_then(|book| book.records()).into_iter().flatten() {
        let (key, mut record) = found?;
        if book.graph.index(key).is_none() {
            record.name = None;
            record.edges.retain(|edge| edge.edit.is_some());
            book.add(key, &record, [])?;
        }
    }
    Ok(())
}

fn unreadable_statistics(folder: &Path, loaded: &Collection) -> Option<PathBuf> {
    let mut files = [BOOK_FILE, statistics::FILE_NAME].into_iter().map(|name| folder.join(name));
    files.find(|path| path.exists()).filter(|_| loaded.book().is_none())
}

fn read_text_journal(folder: &Path) -> Option<TextStatistics> {
    let content = files::read_text(&folder.join(TEXT_JOURNAL), statistics::MAX_FILE).ok()?;
    TextStatistics::read_unfinished(&content).filter(|text| text.nodes() > 0)
}

/// Keeps the counts that can matter: those in the rows' positions, and frequent moves anywhere.
fn count_games(
    folder: &Collection,
    options: &AnnotateOptions,
    resources: Resources,
    report: &mut dyn Report,
) -> Result<CountedGames> {
    let filter = GameFilter { needs_result: true, truncation: options.truncation, ..GameFilter::default() };
    let lines = MainLines { max_ply: options.max_ply, sides: ByColor::new_with(|_| true), counts_repeats: false };
    let (tallies, summary) =
        count::tally(options.games, &filter, resources, report, |game, start, tally| lines.count(game, start, tally))?;
    if summary.used() == 0 {
        return Err(Error::Data(format!(
            "{summary}, so nothing was written; give --games a PGN file of finished games"
        )));
    }
    let mut counts = KeyMap::default();
    let matters =
        |key, results: Results| results.games() >= options.min_games || folder.row_moves(key).next().is_some();
    each_position(tallies, true, matters, |key, moves| {
        counts.insert(key, moves.to_vec());
        Ok(())
    })?;
    Ok(CountedGames { counts, summary })
}

/// Puts new counts in place of the old. A move that was there for its games alone goes with them.
fn recount(record: &mut Record, counts: &[(PackedMove, Results)], min_games: u64) {
    let is_frequent = |mv: PackedMove| played(counts, mv).is_some_and(|results| results.games() >= min_games);
    record.edges.retain(|edge| {
        edge.rows.is_some()
            || edge.weight.is_some()
            || edge.edit.is_some()
            || edge.results.is_none()
            || is_frequent(edge.mv)
    });
    for &(mv, _) in counts.iter().filter(|&&(mv, _)| is_frequent(mv)) {
        record.edge_mut(mv);
    }
    for edge in &mut record.edges {
        edge.results = played(counts, edge.mv).or(edge.rows.map(|_| Results::default()));
        edge.unfinished = 0;
        edge.old_games = 0;
    }
}

fn played(counts: &[(PackedMove, Results)], mv: PackedMove) -> Option<Results> {
    counts.iter().find(|(counted, _)| *counted == mv).map(|&(_, results)| results)
}

/// The book of the rows and their continuations.
fn follow_rows(only_ends: bool, mut record_of: impl FnMut(Key, &Chess) -> Result<Record>) -> Result<MemoryBook> {
    let mut facts = Facts::default();
    let graph = Graph::explore(vec![Line::default()], |_, here, onward| {
        let mut record = record_of(here.key, &here.position)?;
        if only_ends && record.edges.iter().any(|edge| edge.rows.is_some()) {
            record.edges.retain(|edge| edge.rows.is_some() || edge.edit.is_some());
        }
        record.edges.sort_unstable_by_key(|edge| edge.mv);
        onward.moves.extend(record.edges.iter().filter_map(|edge| edge.mv.legal_in(&here.position)));
        facts.set(here.index, &record);
        Ok(())
    })?;
    Ok(MemoryBook { graph, facts, ..MemoryBook::default() })
}
