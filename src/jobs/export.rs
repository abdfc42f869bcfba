//! A book in another form: a Polyglot file, one tree of variations, or rows.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use shakmaty::{Chess, Position};

use crate::book::{Book, Course, Filter, Layer, Steering};
use crate::chess::{Annotation, Key, KeySet, Label, Line, Tree};
use crate::error::{Error, Result};
use crate::format::polyglot::{Packed, Writer};

/// The tree is held in memory.
const MAX_ENTRIES: u64 = 5_000_000;
const NOTHING: &str = "no move can be reached from the start; check --library, --book and --opening";

/// Every position of a book that play can reach, once each, by its shortest way.
pub(crate) struct Survey {
    /// Each move's note is a PGN comment.
    pub(crate) tree: Tree<Annotation>,
    weights: BTreeMap<Key, Vec<(Packed, u64)>>,
    /// Positions of the files that no line reaches.
    pub(crate) unreached: usize,
}

impl Survey {
    pub(crate) fn of(book: &Book, steering: Option<&Steering>) -> Result<Survey> {
        let mut unreached = file_positions(book)?;
        let mut survey = Survey { tree: Tree::new(Chess::default()), weights: BTreeMap::new(), unreached: 0 };
        let mut seen = KeySet::from_iter([Line::default().key()]);
        let (mut waiting, mut open) = (VecDeque::from([Tree::<Annotation>::ROOT]), VecDeque::new());
        loop {
            while let Some(node) = waiting.pop_front() {
                let line = survey.tree.line(node);
                let probe = book.probe(&line, &Filter::default(), steering);
                unreached.remove(&line.key());
                // A move that is never played still leads to the answers to it.
                for candidate in &probe.candidates {
                    let is_new = seen.insert(line.key().after(line.position(), candidate.mv));
                    let note = format!("weight {}{}", candidate.weight, if is_new { "" } else { ", transposes" });
                    let child = survey.tree.add(node, candidate.mv, Annotation { mark: None, comment: Some(note) });
                    waiting.extend(is_new.then_some(child));
                }
                survey.weights.insert(
                    line.key(),
                    probe.playable().iter().map(|played| (Packed::of(played.mv), played.weight)).collect(),
                );
                open.extend((probe.course != Course::Approaching && !unreached.is_empty()).then_some(node));
            }
            // A one-colour book leaves out the opponent's moves, so they are found by trying them all.
            let Some(node) = open.pop_front().filter(|_| !unreached.is_empty()) else { break };
            let line = survey.tree.line(node);
            for mv in line.position().legal_moves() {
                let key = line.key().after(line.position(), mv);
                if unreached.contains(&key) && seen.insert(key) {
                    waiting.push_back(survey.tree.add(node, mv, Annotation::default()));
                }
            }
        }
        if survey.tree.children(Tree::<Annotation>::ROOT).next().is_none() {
            return Err(Error::Data(NOTHING.into()));
        }
        Ok(Survey { unreached: unreached.len(), ..survey })
    }

    /// Writes the playable moves, and counts them.
    pub(crate) fn write_book(self, output: &Path) -> Result<u64> {
        let mut writer = Writer::create(output)?;
        self.weights.into_iter().try_for_each(|(key, mut moves)| writer.position(key, &mut moves))?;
        writer.finish(|| NOTHING.into())
    }

    /// One row for each branch, named by the library.
    pub(crate) fn rows(&self, book: &Book) -> Vec<(Line, Label)> {
        let name = |line: &Line| book.library.name_of(line.keys()).cloned().unwrap_or_default();
        self.tree.branches().map(|(line, _)| (line.clone(), name(&line))).collect()
    }
}

fn file_positions(book: &Book) -> Result<KeySet> {
    let mut keys = KeySet::default();
    for layer in &book.layers {
        let Layer::File(reader) = layer else { continue };
        if reader.len() > MAX_ENTRIES {
            return Err(Error::data(
                reader.path(),
                format!(
                    "it is over the limit of {MAX_ENTRIES} entries for an export; look into it with `tabiya probe`"
                ),
            ));
        }
        for entry in reader.all() {
            keys.extend(Some(entry?).filter(|entry| !entry.is_header()).map(|entry| entry.key));
        }
    }
    Ok(keys)
}
