//! Writes a document. Only the moves of changed chapters are laid out anew.

use std::borrow::Cow;

use super::{Document, NodeId};
use crate::chess::Line;
use crate::formats::pgn::Branch;
use crate::formats::pgn::layout::Layout;

const BOM: &[u8] = "\u{feff}".as_bytes();

impl Document {
    pub(crate) fn write(&self, is_changed: impl Fn(usize) -> bool) -> Vec<u8> {
        let mut bytes = if self.has_bom { BOM.to_vec() } else { Vec::new() };
        let empty_line = self.line_end.repeat(2);
        for (index, chapter) in self.chapters.iter().enumerate() {
            if chapter.is_new && self.nodes[chapter.root].children.is_empty() {
                continue;
            }
            if chapter.is_new && index > 0 && !bytes.ends_with(empty_line.as_bytes()) {
                bytes.extend(if bytes.ends_with(b"\n") { self.line_end } else { &empty_line }.as_bytes());
            }
            if !is_changed(index) {
                bytes.extend(&chapter.bytes);
                continue;
            }
            bytes.extend(&chapter.bytes[..chapter.moves.start]);
            let mut layout = Layout::new(&mut bytes, self.line_end, false);
            let first_ply = Line::new(chapter.start.clone().unwrap_or_default()).game_ply();
            layout.tree(chapter.root, first_ply, |node| self.branches(node));
            if chapter.ending.is_empty() {
                layout.finish(chapter.bytes[chapter.moves.end..].trim_ascii_start());
            } else {
                layout.finish(&[&chapter.ending, empty_line.as_bytes()].concat());
            }
        }
        bytes
    }

    /// The file as it is, with more games after it. They are ASCII, and so fit any encoding.
    pub(crate) fn with_games(&self, games: &str) -> Vec<u8> {
        let mut bytes = self.write(|_| false);
        while !bytes.trim_ascii().is_empty() && !bytes.ends_with(self.line_end.repeat(2).as_bytes()) {
            bytes.extend(self.line_end.as_bytes());
        }
        bytes.extend(games.replace('\n', self.line_end).as_bytes());
        bytes
    }

    fn branches(&self, node: NodeId) -> Vec<Branch<'_, NodeId>> {
        let children = self.nodes[node].children.iter();
        children.map(|&to| Branch { written: Cow::Borrowed(&self.nodes[to].written), to }).collect()
    }
}
