//! Movetext as tokens. Whatever is not punctuation, a number or a comment is offered as a move,
//! so nothing is passed over unseen.

use memchr::{memchr_iter, memchr2};
use shakmaty::Chess;

use super::comment;
use super::fault::LineFault;
use super::result::result;
use crate::chess::{Mark, Markup, MoveError, is_annotation, is_null_move, read_move};
use crate::text::excerpt;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Number(MoveNumber),
    Move(&'a [u8]),
    Null,
    /// A mark on its own, such as `?!` or `$6`.
    Mark(Mark),
    /// Any other glyph, such as `+-` or `$14`.
    Sign,
    /// An `N` on its own. See [`Lexer::check_novelty`].
    Novelty,
    Comment(&'a [u8]),
    /// Text that is no part of the game: a `%` line, or a result that ends a variation.
    Aside,
    Open,
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MoveNumber {
    pub(super) value: u32,
    /// An ellipsis follows it.
    pub(super) is_blacks: bool,
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    pub(super) at: usize,
    /// Where the last token started.
    start: usize,
}

/// Bytes that surely continue a word.
const IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = (byte as u8).is_ascii_graphic()
            && !matches!(byte as u8, b'(' | b')' | b'{' | b';' | b'$' | b',' | b'*' | b'<' | b'[' | b'`');
        byte += 1;
    }
    table
};

/// A table, so that a line end costs no more than a space.
const PLAIN_GAP: [bool; 256] = byte_table(b" \n\r.");

pub(super) const fn byte_table(bytes: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    let mut index = 0;
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
}

/// The length of the blank that `text` starts with, or 0. Markup and the marks left by joining files count.
pub(super) fn blank(text: &[u8]) -> usize {
    match text {
        [b' ' | b'\t'..=b'\r' | 0x1a | 0xa0, ..] => 1,
        [0xc2, 0xa0, ..] => 2,
        [0xef, 0xbb, 0xbf, ..] | [0xe2, 0x80, 0x80..=0x8b | 0xaf, ..] | [0xe3, 0x80, 0x80, ..] => 3,
        [b'<' | b'[' | b'`', ..] => Markup::read(text).map_or(0, |markup| markup.length),
        _ => 0,
    }
}

/// As [`blank`], and the punctuation between moves, such as an ellipsis in UTF-8 or Windows-1252.
fn gap(text: &[u8]) -> usize {
    match text {
        [b'.' | b',' | b'*' | 0x85, ..] => 1,
        [0xe2, 0x80, 0xa6, ..] => 3,
        _ => blank(text),
    }
}

pub(super) fn line_end(text: &[u8], from: usize) -> usize {
    memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |length| from + length)
}

pub(super) fn count_lines(text: &[u8]) -> u64 {
    match memchr_iter(b'\n', text).count() {
        0 => memchr_iter(b'\r', text).filter(|&at| at + 1 < text.len()).count() as u64,
        feeds => feeds as u64,
    }
}

/// Whether the text after a number is an ellipsis, with or without the number's own dot.
#[inline(always)]
fn is_ellipsis(text: &[u8]) -> bool {
    // The usual case: one dot, and a move close behind it.
    if let [b'.', b'A'..=b'z', ..] | [b'.', b' ', b'A'..=b'z', ..] = text {
        return false;
    }
    let text = text.strip_prefix(b". ").or(text.strip_prefix(b" ")).unwrap_or(text);
    matches!(text, [b'.', b'.', ..] | [0xe2, 0x80, 0xa6, ..] | [b'.', 0xe2, 0x80, 0xa6, ..] | [0x85, ..])
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a [u8], at: usize) -> Lexer<'a> {
        Lexer { text, at, start: at }
    }

    /// The last token as it stands in the text.
    pub(super) fn written(&self) -> &'a [u8] {
        &self.text[self.start..self.at]
    }

    /// Where its text ends.
    pub(super) fn end(&self) -> usize {
        self.text.len()
    }

    fn number(&mut self) -> u32 {
        let mut number = 0u32;
        while let Some(digit @ b'0'..=b'9') = self.text.get(self.at) {
            number = number.saturating_mul(10).saturating_add((digit - b'0').into());
            self.at += 1;
        }
        number
    }

    #[inline(always)]
    fn move_number(&mut self) -> MoveNumber {
        let value = self.number();
        MoveNumber { value, is_blacks: is_ellipsis(&self.text[self.at..]) }
    }

    fn word(&mut self) -> &'a [u8] {
        let start = self.at;
        loop {
            self.at += self.text[self.at..].iter().take_while(|&&byte| IN_WORD[usize::from(byte)]).count();
            let rest = &self.text[self.at..];
            if rest.is_empty() || (self.at > start && (rest[0].is_ascii() || gap(rest) > 0)) {
                return &self.text[start..self.at];
            }
            // A whole character at a time, since its later bytes can look like blanks.
            let character =
                rest[..rest.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
            self.at += character.map_or(1, char::len_utf8);
        }
    }

    /// Passes blanks, comments and a move number such as `12.` or `12...`, and returns that number.
    #[inline(always)]
    pub(super) fn plain_number(&mut self) -> Option<MoveNumber> {
        let skip = |lexer: &mut Lexer| {
            while lexer.text.get(lexer.at).is_some_and(|&byte| PLAIN_GAP[usize::from(byte)]) {
                lexer.at += 1;
            }
        };
        skip(self);
        while self.text.get(self.at) == Some(&b'{') {
            self.at = comment::extent(self.text, self.at).end;
            skip(self);
        }
        let number = matches!(self.text.get(self.at), Some(b'1'..=b'9')).then(|| self.move_number())?;
        skip(self);
        Some(number)
    }

    /// The bytes up to the next blank as a number, and how many they are, if they are under eight.
    #[inline]
    pub(super) fn short_word(&self) -> Option<(u64, usize)> {
        const ONES: u64 = u64::MAX / 0xff;
        let bytes = u64::from_le_bytes(*self.text.get(self.at..)?.first_chunk()?);
        // The lowest set bit is in the first byte that is a blank or below.
        let length = (bytes.wrapping_sub(0x21 * ONES) & !bytes & (0x80 * ONES)).trailing_zeros() as usize / 8;
        (2..8).contains(&length).then(|| (bytes & ((1 << (8 * length)) - 1), length))
    }

    /// One dash is a sign after a move. Right after a number, it is what a word processor has made of `--`.
    fn is_numbered_dash(&self, word: &[u8]) -> bool {
        let follows_number = matches!(self.text[..self.start].trim_ascii_end(), [.., b'0'..=b'9', b'.']);
        follows_number && [&b"-"[..], b"\x96", "–".as_bytes()].contains(&word)
    }

    fn worded(&mut self) -> Token<'a> {
        match self.word() {
            b"N" => Token::Novelty,
            word @ [b'a'..=b'h' | b'A'..=b'Z', b'a'..=b'h' | b'1'..=b'8' | b'x', ..] => Token::Move(word),
            word if is_null_move(&String::from_utf8_lossy(word)) || self.is_numbered_dash(word) => Token::Null,
            word if is_annotation(&String::from_utf8_lossy(word)) => {
                Mark::written_in(word).map_or(Token::Sign, Token::Mark)
            }
            word => Token::Move(word),
        }
    }

    /// After a lone `N`: it marks a novelty, unless it could be the knight of a move with a stray blank.
    #[cold]
    pub(super) fn check_novelty(&self, position: &Chess) -> Result<(), LineFault> {
        let Some(Token::Move(next)) = self.clone().find(|token| *token != Token::Aside) else { return Ok(()) };
        match read_move(position, &[b"N", next].concat()) {
            Ok(_) | Err(MoveError::Ambiguous(..)) => {
                Err(LineFault::KnightOrNovelty(excerpt(&String::from_utf8_lossy(next))))
            }
            Err(_) => Ok(()),
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.start = self.at;
            let rest = &self.text[self.at..];
            // The scanner ends the text before the game's result, so this one ends a variation.
            if let Some(result) = result(rest) {
                self.at += result.length;
                return Some(Token::Aside);
            }
            match *rest.first()? {
                b' ' | b'\n' | b'.' => self.at += 1,
                b'1'..=b'9' => return Some(Token::Number(self.move_number())),
                b'0' if matches!(rest.get(1), Some(b'.' | b' ')) => return Some(Token::Number(self.move_number())),
                b'{' => {
                    let end = comment::extent(rest, 0).end;
                    self.at += end;
                    let inside = &rest[1..end];
                    return Some(Token::Comment(inside.strip_suffix(b"}").unwrap_or(inside)));
                }
                b';' => {
                    let end = line_end(rest, 0);
                    self.at += end;
                    return Some(Token::Comment(&rest[1..end]));
                }
                b'%' if self.at == 0 || matches!(self.text[self.at - 1], b'\n' | b'\r') => {
                    self.at = line_end(self.text, self.at);
                    return Some(Token::Aside);
                }
                bracket @ (b'(' | b')') => {
                    self.at += 1;
                    return Some(if bracket == b'(' { Token::Open } else { Token::Close });
                }
                b'$' => {
                    self.at += 1;
                    return Some(Mark::from_glyph(self.number()).map_or(Token::Sign, Token::Mark));
                }
                _ if gap(rest) > 0 => self.at += gap(rest),
                _ => return Some(self.worded()),
            }
        }
    }
}
