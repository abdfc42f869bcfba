//! Writes a document. Only the moves of changed chapters are laid out anew.

use super::{Chapter, Document, DocumentNode, NodeId, Remark};
use crate::chess::Line;
use crate::format::pgn::write::MAX_WIDTH;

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
            let width = bytes.iter().rev().take_while(|byte| !b"\r\n".contains(byte)).count();
            let mut layout = Layout { bytes: &mut bytes, line_end: self.line_end, width };
            self.write_moves(chapter, &mut layout);
            if chapter.ending.is_empty() {
                layout.word(chapter.bytes[chapter.moves.end..].trim_ascii_start());
            } else {
                layout.word(&chapter.ending);
                bytes.extend(empty_line.as_bytes());
            }
        }
        bytes
    }

    fn write_moves(&self, chapter: &Chapter, layout: &mut Layout) {
        enum Task {
            /// The moves after a node, the first of which is at this ply of the game.
            Below(NodeId, u64),
            Variation(NodeId, u64),
            Close,
        }
        let first_ply = Line::new(chapter.start.clone().unwrap_or_default()).game_ply();
        let mut tasks = vec![Task::Below(chapter.root, first_ply)];
        // Black's move has a number unless it comes right after White's.
        let mut follows_move = false;
        while let Some(task) = tasks.pop() {
            let (id, ply, is_variation) = match task {
                Task::Close => {
                    layout.close();
                    follows_move = false;
                    continue;
                }
                Task::Variation(id, ply) => {
                    tasks.extend([Task::Close, Task::Below(id, ply + 1)]);
                    (id, ply, true)
                }
                Task::Below(parent, ply) => {
                    let Some((&main, others)) = self.nodes[parent].children.split_first() else { continue };
                    tasks.push(Task::Below(main, ply + 1));
                    tasks.extend(others.iter().rev().map(|&other| Task::Variation(other, ply)));
                    (main, ply, false)
                }
            };
            let node = &self.nodes[id];
            let needs_number = ply.is_multiple_of(2) || is_variation || !follows_move;
            for (index, word) in words(node, needs_number.then_some(ply), is_variation).iter().enumerate() {
                let bracket: &[u8] = if is_variation && index == 0 { b"(" } else { b"" };
                layout.word(&[bracket, word].concat());
                if word.starts_with(b";") {
                    layout.end_line();
                }
            }
            follows_move =
                node.lead.iter().filter(|_| !is_variation).chain(&node.remarks).all(|remark| remark.text().is_none());
        }
    }
}

/// A move and its number are one word, so that no line end parts them.
fn words(node: &DocumentNode, ply: Option<u64>, is_variation: bool) -> Vec<Vec<u8>> {
    let number = ply.map(|ply| format!("{}{} ", ply / 2 + 1, if ply.is_multiple_of(2) { "." } else { "..." }));
    let written = |remark: &Remark| remark.bytes().to_vec();
    let mut words: Vec<Vec<u8>> = node.lead.iter().map(written).collect();
    // Once its variation is the main line, what stood before the move would go to the move before.
    let place = if is_variation { words.len() } else { 0 };
    words.insert(place, [number.unwrap_or_default().as_bytes(), &node.word].concat());
    words.extend(node.remarks.iter().map(written));
    words
}

/// Wraps words into lines. A comment keeps its own line ends.
struct Layout<'a> {
    bytes: &'a mut Vec<u8>,
    line_end: &'static str,
    width: usize,
}

impl Layout<'_> {
    fn word(&mut self, word: &[u8]) {
        let is_in_line = |byte: &&u8| !b"\r\n".contains(byte);
        let first_part = word.iter().take_while(is_in_line).count();
        if self.width > 0 && self.width + 1 + first_part > MAX_WIDTH {
            self.end_line();
        } else if self.width > 0 && !self.bytes.ends_with(b" ") {
            self.bytes.push(b' ');
            self.width += 1;
        }
        self.bytes.extend(word);
        let last_part = word.iter().rev().take_while(is_in_line).count();
        self.width = if last_part == word.len() { self.width + last_part } else { last_part };
    }

    fn close(&mut self) {
        self.bytes.push(b')');
        self.width += 1;
    }

    fn end_line(&mut self) {
        self.bytes.extend(self.line_end.as_bytes());
        self.width = 0;
    }
}
