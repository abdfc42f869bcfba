//! Edits a repertoire by position, so that chapters and transpositions stay in step.

mod file;
mod outline;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use shakmaty::Move;

pub(crate) use self::outline::outline;
use crate::chess::{Annotation, Key, KeyMap, Line, Mark, numbered};
use crate::formats::pgn::{Chapter, Document, DocumentNode, NodeId};
use crate::text::counted;

/// Longer than any line of a real repertoire.
const MAX_PLIES: usize = 400;

/// Why a command changed nothing.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EditRefusal {
    #[error("Step to a move first.")]
    NoMove,
    #[error("That move is not in the repertoire; play it to add it.")]
    NotInRepertoire,
    #[error("This is the main line of its chapter already.")]
    MainLine,
    #[error("There is nothing to undo.")]
    NothingToUndo,
    #[error("The file is in {}, which lacks some of those letters.", .0.name())]
    Encoding(&'static Encoding),
}

/// What one command changed.
#[derive(Debug)]
struct UndoStep {
    /// Tells it from an edit that was undone.
    serial: usize,
    /// Each node as it was before.
    nodes: Vec<(NodeId, DocumentNode)>,
    /// Where the user stood.
    line: Line,
}

#[derive(Debug)]
pub(crate) struct Editor {
    path: PathBuf,
    /// The file as it was read, or last saved.
    stored: Vec<u8>,
    has_backup: bool,
    document: Document,
    /// The nodes at each position, in the file's order.
    places: KeyMap<Vec<NodeId>>,
    history: Vec<UndoStep>,
    edits: usize,
    /// The last edit that the file holds.
    saved: Option<usize>,
}

impl Editor {
    fn new(path: &Path, stored: Vec<u8>, document: Document) -> Editor {
        let mut editor = Editor {
            path: path.to_owned(),
            stored,
            has_backup: false,
            document,
            places: KeyMap::default(),
            history: Vec::new(),
            edits: 0,
            saved: None,
        };
        editor.find_places();
        editor
    }

    fn find_places(&mut self) {
        self.places.clear();
        for id in self.document.chapters().iter().flat_map(|chapter| self.document.below(chapter.root)) {
            if let Some(key) = self.document.node(id).key {
                self.places.entry(key).or_default().push(id);
            }
        }
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.history.last().map(|edit| edit.serial) != self.saved
    }

    fn at(&self, key: Key) -> &[NodeId] {
        self.places.get(&key).map_or(&[], Vec::as_slice)
    }

    /// Every move from a position, once for each place that has it.
    fn steps(&self, key: Key) -> impl Iterator<Item = (NodeId, Move)> {
        let children = self.at(key).iter().flat_map(|&id| &self.document.node(id).children);
        children.filter_map(|&child| Some((child, self.document.node(child).mv?)))
    }

    fn nodes(&self, key: Key, mv: Move) -> impl Iterator<Item = NodeId> {
        self.steps(key).filter(move |&(_, known)| known == mv).map(|(id, _)| id)
    }

    /// The repertoire's moves, the main line first, each with its first node.
    fn branches(&self, key: Key) -> Vec<(NodeId, Move)> {
        let mut branches: Vec<(NodeId, Move)> = Vec::new();
        for (id, mv) in self.steps(key) {
            if branches.iter().all(|&(_, known)| known != mv) {
                branches.push((id, mv));
            }
        }
        branches
    }

    pub(crate) fn moves(&self, key: Key) -> Vec<Move> {
        self.branches(key).into_iter().map(|(_, mv)| mv).collect()
    }

    /// What all chapters say of a move.
    pub(crate) fn annotation(&self, key: Key, mv: Move) -> Annotation {
        let mut whole = Annotation::default();
        for annotation in self.nodes(key, mv).map(|id| self.document.annotation(id)) {
            if let Some(mark) = annotation.mark {
                whole.add_mark(mark);
            }
            let prose = annotation.prose().unwrap_or_default();
            if !whole.comment.as_ref().is_some_and(|known| known.contains(&prose)) {
                whole.add_comment(&prose);
            }
        }
        whole
    }

    /// A line, and the repertoire's main line after it.
    pub(crate) fn continued(&self, mut line: Line) -> Line {
        let end = line.len() + MAX_PLIES;
        while line.len() < end
            && line.occurrences(line.key()) == 1
            && let Some((_, mv)) = self.steps(line.key()).next()
        {
            line.push(mv);
        }
        line
    }

    /// The moves by which the file first comes to a position.
    pub(crate) fn line_to(&self, key: Key) -> Option<Line> {
        self.at(key).first().map(|&id| self.document.line(id))
    }

    pub(crate) fn line_of(&self, id: NodeId) -> Line {
        self.document.line(id)
    }

    /// The node that stands for a line: the one where the repertoire goes on, and of those the one in its move order.
    fn place_of(&self, line: &Line) -> Option<NodeId> {
        self.at(line.key())
            .iter()
            .copied()
            .rev()
            .max_by_key(|&id| (!self.document.node(id).children.is_empty(), has_move_order(&self.document, line, id)))
    }

    pub(crate) fn chapter_of(&self, line: &Line) -> Option<&Chapter> {
        self.document.chapters().get(self.document.node(self.place_of(line)?).chapter)
    }

    /// The end of each chapter's main line, with the chapter's title.
    pub(crate) fn chapters(&self) -> impl Iterator<Item = (NodeId, Option<&str>)> {
        self.document.chapters().iter().filter_map(|chapter| {
            let first_child = |&id: &NodeId| self.document.node(id).children.first().copied();
            let main_line = std::iter::successors(first_child(&chapter.root), first_child);
            let end = main_line.take_while(|&id| self.document.node(id).mv.is_some()).last()?;
            Some((end, chapter.title.as_deref()))
        })
    }

    /// Runs one command, which names each node to `touch` before it changes it.
    fn edit(&mut self, line: &Line, change: impl FnOnce(&mut Editor)) {
        self.edits += 1;
        self.history.push(UndoStep { serial: self.edits, nodes: Vec::new(), line: line.clone() });
        change(self);
        self.history.pop_if(|edit| edit.nodes.is_empty());
        self.find_places();
    }

    fn touch(&mut self, id: NodeId) -> &mut DocumentNode {
        if let Some(edit) = self.history.last_mut() {
            edit.nodes.push((id, self.document.node(id).clone()));
        }
        self.document.node_mut(id)
    }

    /// Adds the moves that the repertoire lacks of a line, after the last position that it has. Returns how many.
    pub(crate) fn add(&mut self, line: &Line) -> usize {
        if !matches!(self.last_nodes(line), Err(EditRefusal::NotInRepertoire)) {
            return 0;
        }
        let known = (0..line.len()).rev().find(|&ply| !self.at(line.keys()[ply]).is_empty()).unwrap_or(0);
        self.edit(&line.prefix(line.len() - 1), |editor| {
            let mut id =
                editor.place_of(&line.prefix(known)).unwrap_or_else(|| editor.document.add_chapter(&line.start()));
            editor.touch(id);
            for (position, mv) in line.steps().skip(known) {
                id = editor.document.add_move(id, &position, mv);
            }
        });
        line.len() - known
    }

    /// The nodes of a line's last move, in every chapter.
    fn last_nodes(&self, line: &Line) -> Result<Vec<NodeId>, EditRefusal> {
        let ply = line.len().checked_sub(1).ok_or(EditRefusal::NoMove)?;
        let nodes: Vec<NodeId> = self.nodes(line.keys()[ply], line.moves()[ply]).collect();
        if nodes.is_empty() { Err(EditRefusal::NotInRepertoire) } else { Ok(nodes) }
    }

    /// Deletes a line's last move with all that follows it. Each command says what it did, or why not.
    pub(crate) fn delete(&mut self, line: &Line) -> Result<String, EditRefusal> {
        let nodes = self.last_nodes(line)?;
        let size = |editor: &Editor| editor.places.values().map(Vec::len).sum::<usize>();
        let before = size(self);
        self.edit(line, |editor| {
            for &id in &nodes {
                let parent = editor.document.node(id).parent.unwrap_or(id);
                editor.touch(parent).children.retain(|&child| child != id);
            }
            while editor.rescue(&nodes) {}
        });
        let places = if nodes.len() > 1 { format!(" in {} places", nodes.len()) } else { String::new() };
        Ok(format!("Deleted {}{places}; u brings them back.", counted(before - size(self), "move", "moves")))
    }

    /// Hands the continuations in deleted lines to other move orders that rely on them. Returns whether it found any.
    fn rescue(&mut self, deleted: &[NodeId]) -> bool {
        self.find_places();
        let mut has_rescued = false;
        let mut waiting = deleted.to_vec();
        while let Some(id) = waiting.pop() {
            let DocumentNode { key, children, .. } = self.document.node(id).clone();
            let heir = key.and_then(|key| Some((key, *self.at(key).first()?)));
            for child in children {
                let mv = self.document.node(child).mv;
                match heir.zip(mv) {
                    Some(((key, heir), mv)) if self.nodes(key, mv).next().is_none() => {
                        self.touch(id).children.retain(|&other| other != child);
                        self.adopt(heir, child);
                        has_rescued = true;
                    }
                    _ => waiting.push(child),
                }
            }
        }
        has_rescued
    }

    fn adopt(&mut self, parent: NodeId, child: NodeId) {
        self.touch(parent).children.push(child);
        self.touch(child).parent = Some(parent);
        let chapter = self.document.node(parent).chapter;
        for id in Vec::from_iter(self.document.below(child)) {
            self.touch(id).chapter = chapter;
        }
    }

    /// Makes the variation that a line is in the main line of the position where it branches.
    pub(crate) fn promote(&mut self, line: &Line) -> Result<String, EditRefusal> {
        self.last_nodes(line)?;
        let parent = |id: NodeId| self.document.node(id).parent.unwrap_or(id);
        let variations = |ply: usize| {
            self.nodes(line.keys()[ply], line.moves()[ply])
                .filter(|&id| self.document.node(parent(id)).children.first() != Some(&id))
        };
        let ply = (0..line.len()).rev().find(|&ply| variations(ply).next().is_some());
        let ply = ply.ok_or(EditRefusal::MainLine)?;
        let forks: Vec<(NodeId, NodeId)> = variations(ply).map(|id| (parent(id), id)).collect();
        self.edit(line, |editor| {
            for (parent, id) in forks {
                editor.touch(parent).children.sort_by_key(|&child| child != id);
            }
        });
        Ok(format!("{} is now the main line.", numbered(line.prefix(ply).position(), line.moves()[ply])))
    }

    /// In every chapter, since a warning in one would hold for all.
    pub(crate) fn set_mark(&mut self, line: &Line, mark: Option<Mark>) -> Result<(), EditRefusal> {
        let nodes = self.last_nodes(line)?;
        let before = line.prefix(line.len() - 1);
        self.edit(line, |editor| {
            for id in nodes {
                editor.touch(id).written.set_mark(before.position(), line.moves()[before.len()], mark);
            }
        });
        Ok(())
    }

    /// Of the places that have a line's last move, the one whose comment is to be edited.
    fn commented_node(&self, line: &Line) -> Result<NodeId, EditRefusal> {
        let here = self.place_of(line);
        self.last_nodes(line)?
            .into_iter()
            .rev()
            .max_by_key(|&id| (self.document.annotation(id).prose().is_some(), Some(id) == here))
            .ok_or(EditRefusal::NotInRepertoire)
    }

    pub(crate) fn comment(&self, line: &Line) -> Result<String, EditRefusal> {
        Ok(self.document.annotation(self.commented_node(line)?).prose().unwrap_or_default())
    }

    pub(crate) fn set_comment(&mut self, line: &Line, text: &str) -> Result<(), EditRefusal> {
        let id = self.commented_node(line)?;
        if self.comment(line)? != text.trim() {
            let comment = self.document.encode_comment(text).map_err(EditRefusal::Encoding)?;
            self.edit(line, |editor| editor.touch(id).written.set_comment(&comment));
        }
        Ok(())
    }

    /// Takes back the last command, and returns where the user stood before it.
    pub(crate) fn undo(&mut self) -> Option<Line> {
        let edit = self.history.pop()?;
        for (id, node) in edit.nodes.into_iter().rev() {
            *self.document.node_mut(id) = node;
        }
        self.find_places();
        Some(edit.line)
    }
}

fn has_move_order(document: &Document, line: &Line, id: NodeId) -> bool {
    document.way_back(id).filter_map(|id| document.node(id).mv).eq(line.moves().iter().rev().copied())
}
