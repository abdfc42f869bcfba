//! Lays out movetext, with its variations, in lines of under 80 characters.

use std::borrow::Cow;

use memchr::memrchr2;

use super::WrittenMove;
use super::lexer::line_end;
use super::written::Remark;

const MAX_WIDTH: usize = 79;

/// A move in a tree, and the node that it leads to.
pub(crate) struct Branch<'a, N> {
    pub(crate) written: Cow<'a, WrittenMove>,
    pub(crate) to: N,
}

enum Pending<'a, N> {
    /// The moves after a node, the first of which is at this ply of the game.
    Below(N, u64),
    Variation(Branch<'a, N>, u64),
    Close,
}

pub(super) struct Layout<'a> {
    bytes: &'a mut Vec<u8>,
    line_end: &'static str,
    /// An author's comment keeps its own line ends.
    wraps_comments: bool,
    /// It is placed only once its closing brackets are known.
    last_word: Vec<u8>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(bytes: &'a mut Vec<u8>, line_end: &'static str, wraps_comments: bool) -> Layout<'a> {
        Layout { bytes, line_end, wraps_comments, last_word: Vec::new() }
    }

    /// `branches` gives a node's moves, the main line first.
    pub(super) fn tree<'b, N>(&mut self, root: N, first_ply: u64, branches: impl Fn(N) -> Vec<Branch<'b, N>>) {
        let mut pending = vec![Pending::Below(root, first_ply)];
        // Black's move has a number unless it comes right after White's.
        let mut follows_move = false;
        while let Some(next) = pending.pop() {
            match next {
                Pending::Close => {
                    self.last_word.push(b')');
                    follows_move = false;
                }
                Pending::Variation(branch, ply) => {
                    follows_move = self.add_move(&branch.written, Some(ply), true);
                    pending.extend([Pending::Close, Pending::Below(branch.to, ply + 1)]);
                }
                Pending::Below(node, ply) => {
                    let mut moves = branches(node).into_iter();
                    let Some(main) = moves.next() else { continue };
                    let needs_number = ply.is_multiple_of(2) || !follows_move;
                    follows_move = self.add_move(&main.written, needs_number.then_some(ply), false);
                    pending.push(Pending::Below(main.to, ply + 1));
                    pending.extend(moves.rev().map(|other| Pending::Variation(other, ply)));
                }
            }
        }
    }

    /// Returns whether no comment follows the move.
    fn add_move(&mut self, written: &WrittenMove, ply: Option<u64>, opens_variation: bool) -> bool {
        // Once its variation is the main line, what stood before the move would be read as the previous move's.
        let (before, after) = written.lead.split_at(if opens_variation { written.lead.len() } else { 0 });
        let mut bracket = if opens_variation { "(" } else { "" };
        for remark in before {
            self.add_remark(std::mem::take(&mut bracket), remark);
        }
        let number = ply.map(|ply| format!("{}{} ", ply / 2 + 1, if ply.is_multiple_of(2) { "." } else { "..." }));
        // A move and its number are one word, so that no line end parts them.
        self.word(&[bracket.as_bytes(), number.unwrap_or_default().as_bytes(), &written.word].concat());
        for remark in after.iter().chain(&written.remarks) {
            self.add_remark("", remark);
        }
        after.iter().chain(&written.remarks).all(|remark| !matches!(remark.bytes(), [b'{' | b';', ..]))
    }

    fn add_remark(&mut self, bracket: &str, remark: &Remark) {
        let text = [bracket.as_bytes(), remark.bytes()].concat();
        if self.wraps_comments {
            self.words(&text)
        } else {
            self.word(&text)
        }
        if remark.bytes().starts_with(b";") {
            self.place_last_word();
            self.bytes.extend(self.line_end.as_bytes());
        }
    }

    pub(super) fn words(&mut self, text: &[u8]) {
        for word in text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
            // At the start of a line, readers would take these for an escape or a tag, even in a comment.
            if matches!(word, [b'%' | b'[', ..]) || self.last_word.ends_with(b"[%eval") {
                self.last_word.push(b' ');
                self.last_word.extend(word);
            } else {
                self.word(word);
            }
        }
    }

    fn word(&mut self, word: &[u8]) {
        self.place_last_word();
        self.last_word.extend(word);
    }

    /// Adds the result, and whatever follows it.
    pub(super) fn finish(mut self, ending: &[u8]) {
        self.word(ending);
        self.place_last_word();
    }

    fn place_last_word(&mut self) {
        if self.last_word.is_empty() {
            return;
        }
        let width = self.bytes.len() - memrchr2(b'\n', b'\r', self.bytes).map_or(0, |end| end + 1);
        if width > 0 && width + 1 + line_end(&self.last_word, 0) > MAX_WIDTH {
            self.bytes.extend(self.line_end.as_bytes());
        } else if width > 0 && !self.bytes.ends_with(b" ") {
            self.bytes.push(b' ');
        }
        self.bytes.append(&mut self.last_word);
    }
}
