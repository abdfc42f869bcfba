//! Writes a book's records in the form that its name asks for, and notes what that cannot hold.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use super::MAX_MOVES;
use super::abk_tree::{Cut, unfold};
use super::protected::ProtectedData;
use crate::book::tbk::BookNotes;
use crate::book::{Draft, Edge, Node, PackedMove, PolyglotReader, Record, Records, Source};
use crate::chess::Key;
use crate::error::{Error, Result};
use crate::files::FileKind;
use crate::formats::{Destination, PolyglotWriter, TbkWriter, journal};
use crate::play::Ranking;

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
    pub(super) fn all_in<M>(node: &Node<M>) -> impl Iterator<Item = Fact> {
        let any = |has: fn(&Edge<M>) -> bool| node.edges.iter().any(has);
        let found = [
            (Fact::Results, any(|edge| edge.games() > 0)),
            (Fact::Evaluations, node.evaluation.is_some() || any(|edge| edge.value.is_some())),
            (Fact::Weights, any(|edge| edge.weight.is_some())),
            (Fact::Marks, any(|edge| edge.annotation.mark.is_some())),
            (Fact::Comments, any(|edge| edge.annotation.comment.is_some())),
            (Fact::Learning, any(|edge| edge.learn != 0)),
        ];
        found.into_iter().filter_map(|(fact, is_there)| is_there.then_some(fact))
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

#[derive(Debug, Default)]
pub(crate) struct Written {
    pub(crate) entries: u64,
    /// What the input had and the output cannot hold.
    pub(crate) left_out: BTreeSet<Fact>,
    /// A tree's counts of games stand for the book's weights, somewhere.
    pub(crate) has_scaled_games: bool,
    /// Positions that a tree cannot hold, since no line from the start reaches them.
    pub(crate) unreached: usize,
    pub(crate) cut: Option<Cut>,
}

/// An unknown extension means Polyglot.
pub(crate) fn kind_for(path: &Path) -> FileKind {
    FileKind::by_extension(path)
        .filter(|kind| matches!(kind, FileKind::Tbk | FileKind::Abk))
        .unwrap_or(FileKind::Polyglot)
}

fn is_in_polyglot(fact: Fact) -> bool {
    matches!(fact, Fact::Weights | Fact::Learning)
}

enum FormatWriter {
    Tbk(Box<TbkWriter>),
    Polyglot(PolyglotWriter),
    /// A tree can be made only of the whole book.
    Abk(Box<Draft>),
}

/// Takes positions in the order of their keys.
pub(super) struct BookWriter<'a> {
    destination: &'a Destination,
    form: FormatWriter,
    weights: Vec<(PackedMove, u64)>,
    left_out: BTreeSet<Fact>,
    protected: Option<ProtectedData<'a>>,
}

impl<'a> BookWriter<'a> {
    pub(super) fn create(destination: &'a Destination, kind: FileKind) -> Result<BookWriter<'a>> {
        let form = match kind {
            FileKind::Tbk => FormatWriter::Tbk(Box::new(TbkWriter::new(destination.output()?)?)),
            FileKind::Abk => FormatWriter::Abk(Box::default()),
            _ => FormatWriter::Polyglot(PolyglotWriter::new(destination.output()?)),
        };
        let protected = if kind == FileKind::Tbk { ProtectedData::at(destination)? } else { None };
        Ok(BookWriter { destination, form, weights: Vec::new(), left_out: BTreeSet::new(), protected })
    }

    /// For a job that brings no searches or edits, so that it is refused before its long part.
    pub(super) fn expect_nothing_protected(&mut self) -> Result<()> {
        self.protected.take().map_or(Ok(()), ProtectedData::finish)
    }

    pub(super) fn position(&mut self, key: Key, record: &mut Record) -> Result<()> {
        if let Some(protected) = &mut self.protected {
            protected.check(key, record)?;
        }
        let writer = match &mut self.form {
            FormatWriter::Tbk(writer) => {
                self.left_out.extend(record.edges.iter().any(|edge| edge.learn != 0).then_some(Fact::Learning));
                return writer.position(key, record);
            }
            FormatWriter::Abk(draft) => {
                self.left_out
                    .extend(Fact::all_in(record).filter(|fact| !matches!(fact, Fact::Weights | Fact::Results)));
                return draft.insert(key, record.clone());
            }
            FormatWriter::Polyglot(writer) => writer,
        };
        self.weights.clear();
        if Fact::all_in(record).all(is_in_polyglot)
            && record.edges.iter().all(|edge| edge.weight.is_some() && edge.edit.is_none())
        {
            // Bare weights go through as they are, those of 0 included.
            self.weights.extend(record.edges.iter().filter_map(|edge| Some((edge.mv, edge.weight?))));
        } else {
            self.left_out.extend(Fact::all_in(record).filter(|&fact| !is_in_polyglot(fact)));
            let playable = Ranking::default().rank(record, |_| None).into_iter().filter(|ranked| ranked.is_playable());
            self.weights.extend(playable.map(|candidate| (candidate.edge.mv, candidate.weight)));
        }
        writer.position(key, &mut self.weights, record)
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
        let mut written = Written { left_out: self.left_out, ..Written::default() };
        let count = |entries: u64| match entries {
            0 => Err(Error::Data(format!("the book would be empty, so nothing was written: {}", advice()))),
            _ => Ok(entries),
        };
        match self.form {
            FormatWriter::Tbk(writer) => {
                written.entries = count(writer.totals().moves)?;
                writer.finish(notes)?.commit()?;
                journal::remove(self.destination.path());
            }
            FormatWriter::Polyglot(writer) => {
                written.entries = count(writer.entries())?;
                writer.finish()?;
            }
            FormatWriter::Abk(draft) => {
                let unfolded = unfold(&draft, draft.keys()?, self.destination.path(), MAX_MOVES)?;
                written.entries = count(unfolded.tree.len() as u64)?;
                self.destination.replace(unfolded.tree.bytes())?;
                written.has_scaled_games = unfolded.has_scaled_games;
                written.unreached = unfolded.unreached;
                written.cut = unfolded.cut;
            }
        }
        Ok(written)
    }
}
