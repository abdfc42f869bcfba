//! Library rows from PGN files, one a branch, and from tables of names.

use std::io::Read;
use std::path::Path;

use crate::chess::{Eco, Label, Line, numbered};
use crate::error::{Error, Result};
use crate::format::pgn::{self, Game};
use crate::format::{file, text, tsv};
use crate::games::GameFilter;
use crate::games::Summary;
use crate::library::{Library, fits_a_row};
use crate::report::Report;

/// A library is loaded whole at every start; a database of games belongs in a book.
const MAX_PLIES: usize = 5_000_000;

#[derive(Default)]
pub(crate) struct Imported {
    pub(crate) lines: Vec<(Line, Label)>,
    /// Lines that were cut short or left out.
    pub(crate) faults: u64,
    plies: usize,
}

impl Imported {
    /// `names` names the games that have no name of their own.
    pub(crate) fn read(&mut self, path: &Path, names: &Library, report: &mut dyn Report) -> Result<()> {
        // The start decides the format, and standard input cannot be read twice.
        let mut head = Vec::new();
        let mut input = file::open(path)?;
        input.by_ref().take(4096).read_to_end(&mut head).map_err(Error::read(path))?;
        let mut input = head.as_slice().chain(input);
        if file::extension(path) == "tsv" || tsv::is_table(&text::decode(&head)) {
            return self.table(path, &text::decode(&file::read_open(path, input, file::MAX_TEXT)?), report);
        }
        let mut summary = Summary::default();
        pgn::each_game(path, &mut input, |game| {
            let mut found = Summary::default();
            if let Some(start) = found.admit(&game, &GameFilter::default()) {
                let (tree, mut faults) = game.tree(start);
                for (line, fork) in tree.branches() {
                    let label = label(&game, &line, fork, names);
                    let fault = self.add(path, line, label)?.map(|cause| game.message(&cause));
                    faults.extend(fault.filter(|fault| faults.last() != Some(fault)));
                }
                found.note_faults(faults);
            }
            summary.absorb(found, report);
            Ok(())
        })?;
        if summary.used() < summary.games {
            report.warn(&format!("{}: {summary}", path.display()));
        }
        self.faults += summary.faulty;
        Ok(())
    }

    fn table(&mut self, path: &Path, content: &str, report: &mut dyn Report) -> Result<()> {
        for (number, row) in tsv::read(content) {
            let fault = match row {
                Ok((line, label)) => self.add(path, line, label)?,
                Err(cause) => Some(cause),
            };
            if let Some(cause) = fault {
                report.warn(&format!("{}:{number}: {cause}", path.display()));
                self.faults += 1;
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
        let is_spoiled = label.name().is_some_and(text::is_spoiled);
        self.lines.push((line, label));
        Ok(is_spoiled.then(|| {
            "the name has bytes that are not UTF-8, and is stored without them; save the file as UTF-8".into()
        }))
    }
}

/// The game's own name, and for a side line the move with which it parts from the rest.
fn label(game: &Game, line: &Line, fork: Option<usize>, names: &Library) -> Label {
    let joined = |tags: &[&str], between: &str| {
        Some(tags.iter().filter_map(|name| game.tag(name)).collect::<Vec<_>>().join(between))
            .filter(|name| !name.is_empty())
    };
    let chapter = ["ChapterName", "ChapterTitle", "Title"].into_iter().find_map(|name| game.tag(name));
    let name = chapter
        .or_else(|| joined(&["Opening", "Variation"], ": "))
        .or_else(|| game.tag("Event"))
        .or_else(|| joined(&["White", "Black"], " - "));
    let Some(name) = name else { return names.name_of(line.keys()).cloned().unwrap_or_default() };
    match fork.and_then(|ply| line.steps().nth(ply)) {
        Some((position, mv)) => Label::read(&format!("{name}, {}", numbered(&position, mv))),
        None => Label::with_code(game.tag("ECO").and_then(|code| Eco::read(&code)), &name),
    }
}
