//! Library rows from PGN files, one a branch, and from tables of names.

use std::io::Read;
use std::path::Path;

use shakmaty::Chess;

use super::store::fits_a_row;
use crate::book::Library;
use crate::chess::{Annotation, Eco, Key, Label, Line, Tree, numbered};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::pgn::{self, Game};
use crate::formats::{Chapters, GameFilter, Summary, tsv};
use crate::names::Catalog;
use crate::report::Report;

/// A library is loaded whole at every start; a database of games belongs in a book.
const MAX_PLIES: usize = 5_000_000;
/// Enough of a file's start to tell a table from PGN.
const HEAD: u64 = 4096;

#[derive(Default)]
pub(crate) struct Importer {
    /// Whether lines go on through a move marked `?` or `??`.
    keep_mistakes: bool,
    /// More lines from which a game with a `FEN` tag may take its first moves.
    known_lines: Vec<Line>,
    found: ImportedLines,
    plies: usize,
}

#[derive(Default)]
pub(crate) struct ImportedLines {
    pub(crate) lines: Vec<(Line, Label)>,
    /// Games and rows that were cut short or left out for a fault.
    pub(crate) faults: u64,
    pub(crate) dropped: LeftOut,
}

/// What the games have and their lines do not.
#[derive(Default)]
pub(crate) struct LeftOut {
    /// Marked moves that are left out, with what follows them.
    pub(crate) mistakes: usize,
    /// Lines that end early, at a null move.
    pub(crate) null_moves: u64,
    pub(crate) comments: usize,
    pub(crate) marks: usize,
}

impl Importer {
    pub(crate) fn new(keep_mistakes: bool, own: &Library) -> Importer {
        let rows = own.variations().iter().filter(|row| own.is_users(row));
        Importer { keep_mistakes, known_lines: rows.map(|row| Line::clone(&row.line)).collect(), ..Importer::default() }
    }

    pub(crate) fn finish(self) -> ImportedLines {
        self.found
    }

    /// Adds a file's lines, and stores nothing. `library` names the games that have no name of their
    /// own, and finds the way to those that start from a position.
    pub(crate) fn read(&mut self, path: &Path, library: &Library, report: &mut dyn Report) -> Result<()> {
        // The start decides the format, and standard input cannot be read twice.
        let mut head = Vec::new();
        let mut input = files::open(path)?;
        input.by_ref().take(HEAD).read_to_end(&mut head).map_err(Error::read(path))?;
        let mut input = head.as_slice().chain(input);
        if files::extension(path) == "tsv" || tsv::is_table(&files::decode(&head)) {
            return self.table(path, &files::decode(&files::read_open(path, input, files::MAX_TEXT)?), report);
        }
        let filter = GameFilter { chapters: Chapters::Repertoire(None), ..GameFilter::default() };
        let mut summary = Summary::default();
        pgn::each_game(path, &mut input, |game| {
            let mut found = Summary::default();
            if let Some(start) = found.admit(&game, &filter) {
                found.note_faults(self.game(path, &game, start, library)?);
                found.note_null_moves(&game);
            }
            summary.absorb(found, report);
            Ok(())
        })?;
        if summary.has_skipped_games() {
            report.warn(&format!("{}: {summary}", path.display()));
        }
        self.found.dropped.null_moves += summary.null_moves();
        self.found.faults += summary.faulty();
        Ok(())
    }

    /// Adds a line for each branch, and returns the faults.
    fn game(&mut self, path: &Path, game: &Game, start: Chess, library: &Library) -> Result<Vec<String>> {
        let (mut tree, mut faults) = game.tree(start);
        if !self.keep_mistakes {
            self.found.dropped.mistakes += tree.prune(|_, note| note.is_bad());
            if let Some(student) = game.student(None) {
                self.found.dropped.mistakes += tree.prune_variations_of(student);
            }
        }
        if tree.notes().next().is_none() {
            return Ok(faults);
        }
        let Some(way) = self.way_to(tree.start(), library) else {
            faults.push(game.message(
                "not stored: no known line reaches its FEN, and a row starts at move 1; \
                 add the moves that lead there, or import such a line first",
            ));
            return Ok(faults);
        };
        self.count_annotations(&tree);
        let title = game.title();
        for (branch, fork) in tree.branches() {
            let line = way.clone().followed_by(branch.moves());
            let label = match &title {
                Some(title) => label(game, title, &line, fork.map(|ply| way.len() + ply)),
                None => library.name_of(line.keys()).unwrap_or_default(),
            };
            let fault = self.add(path, line, label)?.map(|cause| game.message(&cause));
            faults.extend(fault.filter(|fault| faults.last() != Some(fault)));
        }
        Ok(faults)
    }

    /// The moves from the standard start to a position: by the latest of the user's lines that
    /// reaches it, or else by the library's shortest way.
    fn way_to(&self, position: &Chess, library: &Library) -> Option<Line> {
        let key = Key::of(position);
        if key == Key::START {
            return Some(Line::default());
        }
        let own = self.known_lines.iter().chain(self.found.lines.iter().map(|(line, _)| line));
        own.rev()
            .find_map(|line| Some(line.prefix(line.keys().iter().position(|&passed| passed == key)?)))
            .or_else(|| library.line_to(key))
    }

    fn count_annotations(&mut self, tree: &Tree<Annotation>) {
        self.found.dropped.comments += tree.notes().filter(|note| note.comment.is_some()).count();
        self.found.dropped.marks += tree.notes().filter(|note| note.mark.is_some()).count();
    }

    fn table(&mut self, path: &Path, content: &str, report: &mut dyn Report) -> Result<()> {
        for (number, row) in tsv::read(content) {
            let fault = match row {
                Ok((line, label)) => self.add(path, line, label)?,
                Err(cause) => Some(cause.to_string()),
            };
            if let Some(cause) = fault {
                report.warn(&format!("{}:{number}: {cause}", path.display()));
                self.found.faults += 1;
            }
        }
        Ok(())
    }

    /// Returns what is wrong with the line, if anything.
    fn add(&mut self, path: &Path, line: Line, label: Label) -> Result<Option<String>> {
        self.plies += line.len();
        if self.plies > MAX_PLIES {
            return Err(Error::data(
                path,
                format!("the import is over the limit of {MAX_PLIES} plies; make a book of it with `tabiya build`"),
            ));
        }
        if let Err(cause) = fits_a_row(&line, &label) {
            return Ok(Some(format!("not stored: {cause}")));
        }
        self.found.lines.push((line, label));
        Ok(None)
    }
}

/// A side line adds the move with which it parts from the rest.
fn label(game: &Game, title: &str, line: &Line, fork: Option<usize>) -> Label {
    match fork.and_then(|ply| line.steps().nth(ply)) {
        Some((position, mv)) => Label::read(&format!("{title}, {}", numbered(&position, mv))),
        None => Label::with_code(game.tag("ECO").and_then(|code| Eco::read(&code)), title),
    }
}
