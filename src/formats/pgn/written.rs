//! A move as it stands in movetext, with the comments and glyphs around it.

use encoding_rs::Encoding;
use shakmaty::{Chess, Move};
use smallvec::SmallVec;

use super::lexer::Token;
use crate::chess::{Annotation, Mark, commands_in, san};
use crate::text::printable;

#[derive(Clone, Debug, Default)]
pub(crate) struct WrittenMove {
    pub(super) word: SmallVec<[u8; 16]>,
    /// What stands before the first move of a variation.
    pub(super) lead: Vec<Remark>,
    pub(super) remarks: Vec<Remark>,
}

/// A token that goes with a move, with its delimiters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Remark {
    Comment(Vec<u8>),
    Mark(Mark, Vec<u8>),
    /// Any other glyph, such as `$14` or `+-`, or text that is no part of the game.
    Other(Vec<u8>),
}

impl Remark {
    /// `None` for a token that is part of the game's structure.
    pub(super) fn of(token: &Token, written: &[u8]) -> Option<Remark> {
        Some(match *token {
            Token::Comment(_) => Remark::Comment(written.to_vec()),
            Token::Mark(mark) => Remark::Mark(mark, written.to_vec()),
            Token::Sign | Token::Novelty => Remark::Other(written.to_vec()),
            // In braces, a result cannot end the game once its variation is promoted.
            Token::Aside => {
                Remark::Other(braced(&Vec::from_iter(written.iter().copied().filter(|byte| !b"{}".contains(byte)))))
            }
            Token::Number(_) | Token::Move(_) | Token::Null | Token::Open | Token::Close => return None,
        })
    }

    fn glyph(mark: Mark) -> Remark {
        Remark::Mark(mark, format!("${}", mark as u32).into_bytes())
    }

    pub(super) fn bytes(&self) -> &[u8] {
        let (Remark::Comment(bytes) | Remark::Mark(_, bytes) | Remark::Other(bytes)) = self;
        bytes
    }

    /// A comment without its delimiters.
    pub(super) fn text(&self) -> Option<&[u8]> {
        let Remark::Comment(bytes) = self else { return None };
        match &bytes[..] {
            [b'{', inside @ .., b'}'] | [_, inside @ ..] => Some(inside),
            [] => None,
        }
    }

    pub(super) fn add_to(&self, annotation: &mut Annotation, encoding: &'static Encoding) {
        if let Remark::Mark(mark, _) = self {
            annotation.add_mark(*mark);
        } else if let Some(text) = self.text() {
            annotation.add_comment(&encoding.decode_without_bom_handling(text).0);
        }
    }
}

impl WrittenMove {
    pub(crate) fn new(position: &Chess, mv: Move, annotation: &Annotation) -> WrittenMove {
        let mut written = WrittenMove { word: san(position, mv).into_bytes().into(), ..WrittenMove::default() };
        written.remarks.extend(annotation.mark.map(Remark::glyph));
        written.set_comment(as_comment(annotation.comment.as_deref().unwrap_or("")).as_bytes());
        written
    }

    pub(super) fn annotation(&self, encoding: &'static Encoding) -> Annotation {
        let mut annotation = Annotation { mark: Mark::written_in(&self.word), comment: None };
        // A mark before a move judges nothing.
        for remark in self.lead.iter().filter(|remark| remark.text().is_some()).chain(&self.remarks) {
            remark.add_to(&mut annotation, encoding);
        }
        annotation
    }

    /// Replaces the words of the comments with ones in the file's encoding. Commands such as `[%cal Ge2e4]` stay.
    pub(crate) fn set_comment(&mut self, words: &[u8]) {
        let old = self.lead.iter().chain(&self.remarks).filter_map(Remark::text);
        let mut parts: Vec<&[u8]> = old.flat_map(|text| commands_in(text).map(|range| &text[range])).collect();
        if !words.is_empty() {
            parts.push(words);
        }
        let comment = (!parts.is_empty()).then(|| braced(&parts.join(&b' ')));
        self.lead.retain(|remark| remark.text().is_none());
        self.remarks.retain(|remark| remark.text().is_none());
        self.remarks.extend(comment.map(Remark::Comment));
    }

    /// `mv` is this move, and `position` the one that it is played in.
    pub(crate) fn set_mark(&mut self, position: &Chess, mv: Move, mark: Option<Mark>) {
        if Mark::written_in(&self.word).is_some() {
            // What follows the mark is another judgement, as in `e5!+-`.
            let after_mark = self.word.iter().rposition(|byte| b"!?".contains(byte)).map(|at| &self.word[at + 1..]);
            if let Some(sign) = after_mark.filter(|sign| !matches!(*sign, b"" | b"+" | b"#")) {
                self.remarks.insert(0, Remark::Other(sign.to_vec()));
            }
            self.word = san(position, mv).into_bytes().into();
        }
        for remarks in [&mut self.lead, &mut self.remarks] {
            remarks.retain(|remark| !matches!(remark, Remark::Mark(..)));
        }
        self.remarks.splice(..0, mark.map(Remark::glyph));
    }
}

fn braced(text: &[u8]) -> Vec<u8> {
    [b"{", text, b"}"].concat()
}

/// PGN cannot escape a brace, so those become round brackets.
pub(super) fn as_comment(text: &str) -> String {
    printable(text).trim().replace('{', "(").replace('}', ")")
}
