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
use shakmaty::{Chess, Move};

use super::write::as_comment;
use crate::chess::{Annotation, Key, Line, Mark, commands_in, fen, san};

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
    pub(crate) faults: Vec<String>,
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
    /// The comments before its first move.
    pub(crate) introduction: Annotation,
    /// `None` where there is no standard chess to read.
    pub(crate) start: Option<Chess>,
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
    word: Vec<u8>,
    /// What stands before the first move of a variation.
    lead: Vec<Remark>,
    remarks: Vec<Remark>,
}

/// A token beside a move, with its delimiters.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Remark {
    Comment(Vec<u8>),
    Mark(Mark, Vec<u8>),
    /// Any other glyph, such as `$14` or `+-`.
    Sign(Vec<u8>),
}

impl Remark {
    fn bytes(&self) -> &[u8] {
        let (Remark::Comment(bytes) | Remark::Mark(_, bytes) | Remark::Sign(bytes)) = self;
        bytes
    }

    /// A comment without its delimiters.
    fn text(&self) -> Option<&[u8]> {
        let Remark::Comment(bytes) = self else { return None };
        match &bytes[..] {
            [b'{', inside @ .., b'}'] | [_, inside @ ..] => Some(inside),
            [] => None,
        }
    }
}

impl DocumentNode {
    /// Replaces the words of the comments with [encoded](Document::encode_comment) ones. Commands such as `[%cal Ge2e4]` stay.
    pub(crate) fn set_comment(&mut self, words: &[u8]) {
        let old = self.lead.iter().chain(&self.remarks).filter_map(Remark::text);
        let mut parts: Vec<&[u8]> = old.flat_map(|text| commands_in(text).map(|range| &text[range])).collect();
        if !words.is_empty() {
            parts.push(words);
        }
        let comment = (!parts.is_empty()).then(|| [b"{", &parts.join(&b' ')[..], b"}"].concat());
        self.lead.retain(|remark| remark.text().is_none());
        self.remarks.retain(|remark| remark.text().is_none());
        self.remarks.extend(comment.map(Remark::Comment));
    }

    /// `position` is the one that the move is played in.
    pub(crate) fn set_mark(&mut self, position: &Chess, mark: Option<Mark>) {
        if let Some(mv) = self.mv.filter(|_| Mark::written_in(&self.word).is_some()) {
            // What follows the mark is another judgement, as in `e5!+-`.
            let after_mark = self.word.iter().rposition(|byte| b"!?".contains(byte)).map(|at| &self.word[at + 1..]);
            if let Some(sign) = after_mark.filter(|sign| !matches!(*sign, b"" | b"+" | b"#")) {
                self.remarks.insert(0, Remark::Sign(sign.to_vec()));
            }
            self.word = san(position, mv).into_bytes();
        }
        for remarks in [&mut self.lead, &mut self.remarks] {
            remarks.retain(|remark| !matches!(remark, Remark::Mark(..)));
        }
        if let Some(mark) = mark {
            self.remarks.insert(0, Remark::Mark(mark, format!("${}", mark as u32).into_bytes()));
        }
    }
}

impl Document {
    pub(crate) fn chapters(&self) -> &[Chapter] {
        &self.chapters
    }

    pub(crate) fn node(&self, id: NodeId) -> &DocumentNode {
        &self.nodes[id]
    }

    pub(crate) fn annotation(&self, id: NodeId) -> Annotation {
        let node = &self.nodes[id];
        let mut annotation = Annotation { mark: Mark::written_in(&node.word), comment: None };
        for remark in node.lead.iter().chain(&node.remarks) {
            if let Remark::Mark(mark, _) = remark {
                annotation.add_mark(*mark);
            } else if let Some(text) = remark.text() {
                annotation.add_comment(&self.encoding.decode_without_bom_handling(text).0);
            }
        }
        annotation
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
        let moves: Vec<Move> = self.way_back(id).filter_map(|id| self.nodes[id].mv).collect();
        let mut line = Line::new(self.chapters[self.nodes[id].chapter].start.clone().unwrap_or_default());
        for mv in moves.into_iter().rev() {
            line.push(mv);
        }
        line
    }

    /// Adds a legal move in `position`, which is the parent's, after the moves that are there.
    pub(crate) fn add_move(&mut self, parent: NodeId, position: &Chess, mv: Move) -> NodeId {
        let key = self.nodes[parent].key.map(|key| key.after(position, mv));
        self.add_node(
            parent,
            DocumentNode { mv: Some(mv), key, word: san(position, mv).into_bytes(), ..DocumentNode::default() },
        )
    }

    fn add_node(&mut self, parent: NodeId, node: DocumentNode) -> NodeId {
        let id = self.nodes.len();
        self.nodes.push(DocumentNode { chapter: self.nodes[parent].chapter, parent: Some(parent), ..node });
        self.nodes[parent].children.push(id);
        id
    }

    /// Adds an empty chapter at the end, and returns its root.
    pub(crate) fn add_chapter(&mut self, start: &Chess) -> NodeId {
        let bytes = super::write::header("?", None, start).replace('\n', self.line_end).into_bytes();
        let root = self.add_root(Some(start));
        self.chapters.push(Chapter {
            moves: bytes.len()..bytes.len(),
            bytes,
            ending: b"*".to_vec(),
            is_new: true,
            title: (*start != Chess::default()).then(|| fen(start)),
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

    /// Text as it can stand in one of this file's comments.
    pub(crate) fn encode_comment(&self, text: &str) -> Result<Vec<u8>, String> {
        let text = as_comment(text);
        match self.encoding.encode(text.trim()) {
            (words, _, false) => Ok(words.into_owned()),
            _ => Err(format!("The file is in {}, which lacks some of those letters.", self.encoding.name())),
        }
    }
}
