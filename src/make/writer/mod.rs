//! Writes a book's records in the form that its name asks for, and notes what that cannot hold.

mod abk;
mod tree;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use self::abk::{Cut, unfold};
use super::protected::ProtectedData;
use crate::book::tbk::BookNotes;
use crate::book::{Edge, MemoryBook, PackedMove, PolyglotReader, Record, Records};
use crate::chess::{Key, Line};
use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::formats::{Destination, PolyglotWriter, TbkWriter, journal, pgn};
use crate::play::Ranking;

pub(crate) use self::abk::MAX_MOVES;

/// What a book may know besides its moves and weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fact {
    Results,
    Evaluations,
    Weights,
    Marks,
    Comments,
    Learning,
}

impl Fact {
    fn all_in(record: &Record) -> impl Iterator<Item = Fact> {
        let any = |has: fn(&Edge<PackedMove>) -> bool| record.edges.iter().any(has);
        let found = [
            (Fact::Results, any(|edge| edge.games() > 0)),
            (Fact::Evaluations, record.evaluation.is_some() || any(|edge| edge.value.is_some())),
            (Fact::Weights, any(|edge| edge.weight.is_some())),
            (Fact::Marks, any(|edge| edge.annotation.mark.is_some())),
            (Fact::Comments, any(|edge| edge.annotation.comment.is_some())),
            (Fact::Learning, any(|edge| edge.learn != 0)),
        ];
        found.into_iter().filter_map(|(fact, is_there)| is_there.then_some(fact))
    }

    fn fits(self, kind: FileKind) -> bool {
        match kind {
            FileKind::Tbk => self != Fact::Learning,
            FileKind::Polyglot => matches!(self, Fact::Weights | Fact::Learning),
            FileKind::Abk => matches!(self, Fact::Weights | Fact::Results),
            FileKind::Lines => matches!(self, Fact::Weights | Fact::Marks | Fact::Comments),
            _ => false,
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Fact::Results => "results",
            Fact::Evaluations => "evaluations",
            Fact::Weights => "weights",
            Fact::Marks => "marks",
            Fact::Comments => "comments",
            Fact::Learning => "learn fields",
        })
    }
}

#[derive(Debug)]
pub(crate) struct Written {
    pub(crate) kind: FileKind,
    pub(crate) entries: u64,
    /// What the input had and the output cannot hold.
    pub(crate) left_out: BTreeSet<Fact>,
    /// A tree's counts of games stand for the book's weights, somewhere.
    pub(crate) has_scaled_games: bool,
    /// Positions that a tree cannot hold, since no line from the start reaches them.
    pub(crate) unreached: usize,
    pub(crate) cut: Option<Cut>,
    /// A PGN tree is over the size that we read.
    pub(crate) is_oversized: bool,
    /// For the caller to store in a library folder.
    pub(crate) rows: Vec<Line>,
}

/// An unknown extension means Polyglot.
pub(crate) fn kind_for(path: &Path) -> FileKind {
    FileKind::by_extension(path)
        .filter(|kind| matches!(kind, FileKind::Tbk | FileKind::Abk))
        .unwrap_or(FileKind::Polyglot)
}

enum FormatWriter {
    Tbk(Box<TbkWriter>),
    Polyglot(PolyglotWriter),
    /// ABK, PGN and rows can be made only of the whole book.
    Tree(Box<MemoryBook>),
}

/// Takes positions in the order of their keys.
pub(crate) struct BookWriter<'a> {
    /// `None` for rows.
    destination: Option<&'a Destination>,
    kind: FileKind,
    form: FormatWriter,
    title: String,
    weights: Vec<(PackedMove, u64)>,
    left_out: BTreeSet<Fact>,
    protected: Option<ProtectedData<'a>>,
}

impl<'a> BookWriter<'a> {
    pub(crate) fn create(destination: &'a Destination, kind: FileKind) -> Result<BookWriter<'a>> {
        let form = match kind {
            FileKind::Tbk => FormatWriter::Tbk(Box::new(TbkWriter::new(destination.output()?)?)),
            FileKind::Polyglot => FormatWriter::Polyglot(PolyglotWriter::new(destination.output()?)),
            _ => FormatWriter::Tree(Box::default()),
        };
        let protected = if kind == FileKind::Tbk { ProtectedData::at(destination)? } else { None };
        Ok(BookWriter { destination: Some(destination), kind, form, protected, ..BookWriter::for_rows() })
    }

    pub(crate) fn for_rows() -> BookWriter<'a> {
        BookWriter {
            destination: None,
            kind: FileKind::Library,
            form: FormatWriter::Tree(Box::default()),
            title: String::new(),
            weights: Vec::new(),
            left_out: BTreeSet::new(),
            protected: None,
        }
    }

    /// For a PGN tree's `Event`.
    pub(crate) fn titled(self, title: String) -> BookWriter<'a> {
        BookWriter { title, ..self }
    }

    /// For a job that brings no searches or edits, so that it is refused before its long part.
    pub(super) fn expect_nothing_protected(&mut self) -> Result<()> {
        self.protected.take().map_or(Ok(()), ProtectedData::finish)
    }

    pub(super) fn position(&mut self, key: Key, record: &mut Record) -> Result<()> {
        if let Some(protected) = &mut self.protected {
            protected.check(key, record)?;
        }
        let mut is_bare = true;
        for fact in Fact::all_in(record).filter(|fact| !fact.fits(self.kind)) {
            self.left_out.insert(fact);
            is_bare = false;
        }
        let ranked = || Ranking::default().rank(record, |_| None).into_iter();
        match &mut self.form {
            FormatWriter::Tbk(writer) => writer.position(key, record),
            // In this order, so that the heaviest way to a position is the first.
            FormatWriter::Tree(book) => book.add(key, record, ranked().map(|candidate| candidate.edge.mv)),
            FormatWriter::Polyglot(writer) => {
                self.weights.clear();
                if is_bare && record.edges.iter().all(|edge| edge.weight.is_some() && edge.edit.is_none()) {
                    // Bare weights go through as they are, those of 0 included.
                    self.weights.extend(record.edges.iter().filter_map(|edge| Some((edge.mv, edge.weight?))));
                } else {
                    let playable = ranked().filter(|candidate| candidate.is_playable());
                    self.weights.extend(playable.map(|candidate| (candidate.edge.mv, candidate.weight)));
                }
                writer.position(key, &mut self.weights, record)
            }
        }
    }

    /// Takes over the header of a Polyglot book, if this is one too. It comes before any position.
    pub(super) fn copy_header(&mut self, source: &PolyglotReader) -> Result<()> {
        let FormatWriter::Polyglot(writer) = &mut self.form else { return Ok(()) };
        source.header()?.into_iter().try_for_each(|entry| writer.entry(entry))
    }

    pub(super) fn all(&mut self, records: Records) -> Result<()> {
        for found in records {
            let (key, mut record) = found?;
            self.position(key, &mut record)?;
        }
        Ok(())
    }

    /// Puts the book in place. An empty one fails, with `advice`.
    pub(super) fn finish(mut self, notes: &BookNotes, advice: impl FnOnce() -> String) -> Result<Written> {
        self.expect_nothing_protected()?;
        let mut unreached = 0;
        let entries = match &mut self.form {
            FormatWriter::Tbk(writer) => writer.totals().moves,
            FormatWriter::Polyglot(writer) => writer.entries(),
            FormatWriter::Tree(book) if book.graph.starts().len() > 1 => {
                let cause = "a tree has only the standard start, so a book with Chess960 needs a .tbk or .bin";
                return Err(Error::invalid(cause));
            }
            FormatWriter::Tree(book) => {
                unreached = book.graph.link_whole()?;
                book.graph.steps().count() as u64
            }
        };
        if entries == 0 {
            let advice = if unreached > 0 { "no move can be reached from the start".into() } else { advice() };
            return Err(Error::Data(format!("the book would be empty, so nothing was written: {advice}")));
        }
        let mut written = Written {
            kind: self.kind,
            entries,
            left_out: self.left_out,
            has_scaled_games: false,
            unreached,
            cut: None,
            is_oversized: false,
            rows: Vec::new(),
        };
        match (self.form, self.destination) {
            (FormatWriter::Tbk(writer), _) => {
                let output = writer.finish(notes)?;
                let path = output.path().to_owned();
                output.commit()?;
                journal::book::remove(&path);
            }
            (FormatWriter::Polyglot(writer), _) => writer.finish()?,
            (FormatWriter::Tree(book), None) => written.rows = tree::rows(&book),
            (FormatWriter::Tree(book), Some(destination)) if self.kind == FileKind::Abk => {
                let unfolded = unfold(&book, destination.path(), MAX_MOVES);
                destination.replace(unfolded.tree.bytes())?;
                written.entries = unfolded.tree.len() as u64;
                written.has_scaled_games = unfolded.has_scaled_games;
                written.cut = unfolded.cut;
            }
            (FormatWriter::Tree(book), Some(destination)) => {
                let text = pgn::with_checksum(&tree::pgn(&book, &self.title));
                destination.replace(text.as_bytes())?;
                written.is_oversized = text.len() > pgn::MAX_GAME;
            }
        }
        Ok(written)
    }
}
