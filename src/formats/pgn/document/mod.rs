//! A PGN file as its author wrote it, for an editor that must lose nothing.
//!
//! Each move keeps its own bytes and those of its comments and glyphs, in whatever encoding they
//! are. A chapter that was not changed is written back byte for byte, and so are all tags.

mod read;
#[cfg(test)]
mod tests;
mod write;

use std::ops::Range;

use encoding_rs::Encoding;
use shakmaty::{Chess, Color, Move};

use super::WrittenMove;
use super::written::as_comment;
use crate::chess::{Annotation, Key, Line, fen};

/// A node's place in its document, which no edit changes.
pub(crate) type NodeId = usize;

#[derive(Debug)]
pub(crate) struct Document {
    chapters: Vec<Chapter>,
    /// Nodes are only ever added, so a deleted one can be linked in again.
    nodes: Vec<DocumentNode>,
    /// For new text, so that the file stays in one encoding.
    encoding: &'static Encoding,
    has_bom: bool,
    line_end: &'static str,
    /// What could not be read, or could not be written back as it is meant.
    faults: Vec<String>,
}

/// A game, or the text between two.
#[derive(Debug)]
pub(crate) struct Chapter {
    bytes: Vec<u8>,
    /// The part of `bytes` that the nodes stand for.
    moves: Range<usize>,
    /// What ends the moves, where `bytes` has no result.
    ending: Vec<u8>,
    /// It is not in the file, and is written only if it has moves.
    is_new: bool,
    pub(crate) title: Option<String>,
    pub(crate) orientation: Option<Color>,
    /// The comments before its first move.
    pub(crate) introduction: Annotation,
    /// `None` where there is no standard chess to read.
    start: Option<Chess>,
    pub(crate) root: NodeId,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DocumentNode {
    pub(crate) chapter: usize,
    pub(crate) parent: Option<NodeId>,
    /// `None` for a root, a null move, an illegal move and all that follows them.
    pub(crate) mv: Option<Move>,
    /// Of the position after the move, where that is known.
    pub(crate) key: Option<Key>,
    /// The main line comes first.
    pub(crate) children: Vec<NodeId>,
    pub(crate) written: WrittenMove,
}

impl Document {
    pub(crate) fn chapters(&self) -> &[Chapter] {
        &self.chapters
    }

    pub(crate) fn faults(&self) -> &[String] {
        &self.faults
    }

    /// For a document that now stands for another file than the one that it was read from.
    pub(crate) fn forget_faults(&mut self) {
        self.faults.clear();
    }

    pub(crate) fn node(&self, id: NodeId) -> &DocumentNode {
        &self.nodes[id]
    }

    pub(crate) fn annotation(&self, id: NodeId) -> Annotation {
        self.nodes[id].written.annotation(self.encoding)
    }

    pub(crate) fn node_mut(&mut self, id: NodeId) -> &mut DocumentNode {
        &mut self.nodes[id]
    }

    /// A node and all that follows it, each before its own continuations.
    pub(crate) fn below(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let mut waiting = vec![id];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(self.nodes[next].children.iter().rev());
            Some(next)
        })
    }

    /// A node and those that lead to it, with its chapter's root last.
    pub(crate) fn way_back(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self.nodes[id].parent)
    }

    /// The moves to a node whose position is known.
    pub(crate) fn line(&self, id: NodeId) -> Line {
        let start = self.chapters[self.nodes[id].chapter].start.clone().unwrap_or_default();
        Line::new(start).followed_by_reverse(self.way_back(id).filter_map(|id| self.nodes[id].mv))
    }

    /// Adds a legal move in `position`, which is the parent's, after the moves that are there.
    pub(crate) fn add_move(&mut self, parent: NodeId, position: &Chess, mv: Move) -> NodeId {
        self.add_node(parent, Some((position, mv)), WrittenMove::new(position, mv, &Annotation::default()))
    }

    fn add_node(&mut self, parent: NodeId, legal: Option<(&Chess, Move)>, written: WrittenMove) -> NodeId {
        let id = self.nodes.len();
        self.nodes.push(DocumentNode {
            chapter: self.nodes[parent].chapter,
            parent: Some(parent),
            mv: legal.map(|(_, mv)| mv),
            key: legal.zip(self.nodes[parent].key).map(|((position, mv), key)| key.after(position, mv)),
            children: Vec::new(),
            written,
        });
        self.nodes[parent].children.push(id);
        id
    }

    /// Adds an empty chapter at the end, and returns its root.
    pub(crate) fn add_chapter(&mut self, start: &Chess) -> NodeId {
        let bytes = (super::write::header("?", None, start) + "\n").replace('\n', self.line_end).into_bytes();
        let root = self.add_root(Some(start));
        self.chapters.push(Chapter {
            moves: bytes.len()..bytes.len(),
            bytes,
            ending: b"*".to_vec(),
            is_new: true,
            title: (*start != Chess::default()).then(|| fen(start)),
            orientation: None,
            introduction: Annotation::default(),
            start: Some(start.clone()),
            root,
        });
        root
    }

    /// For the chapter that is added next.
    fn add_root(&mut self, start: Option<&Chess>) -> NodeId {
        self.nodes.push(DocumentNode {
            chapter: self.chapters.len(),
            key: start.map(Key::of),
            ..DocumentNode::default()
        });
        self.nodes.len() - 1
    }

    /// Text as it can stand in one of this file's comments. The error is the encoding, which lacks some letter.
    pub(crate) fn encode_comment(&self, text: &str) -> Result<Vec<u8>, &'static Encoding> {
        match self.encoding.encode(&as_comment(text)) {
            (words, _, false) => Ok(words.into_owned()),
            _ => Err(self.encoding),
        }
    }
}
