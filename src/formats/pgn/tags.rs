//! Where a tag's name and value lie.

use std::ops::Range;

use memchr::memchr3_iter;

use super::lexer::byte_table;
use super::limits::LOOKAHEAD;

/// What a word processor makes of a tag's quotes, in UTF-8 and in Windows-1252.
const CURLY_QUOTES: [&[u8]; 6] = ["“".as_bytes(), "”".as_bytes(), "„".as_bytes(), b"\x93", b"\x94", b"\x84"];

const IN_NAME: [bool; 256] = byte_table(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");

pub(super) struct Tag {
    pub(super) whole: Range<usize>,
    pub(super) name: Range<usize>,
    pub(super) value: Range<usize>,
}

impl Tag {
    /// The tag at `[`, and how far it was searched for. It ends at `"]`, so that quotes and brackets
    /// may stand unescaped inside.
    #[inline]
    pub(super) fn read(text: &[u8], start: usize) -> (Tag, usize) {
        let name_start = past(text, start + 1, is_space);
        let name = name_start..past(text, name_start, is_in_name);
        let opening = past(text, name.end, is_space);
        let is_quoted = text.get(opening) == Some(&b'"');
        let from = if is_quoted { opening + 1 } else { opening };
        let tag = |value_end: usize, end: usize| Tag { whole: start..end, name: name.clone(), value: from..value_end };

        // An escaped quote closes the value only if no other on the line does.
        let mut escaped = None;
        let mut line_end = text.len();
        for at in memchr3_iter(b']', b'\n', b'\r', &text[from..]).map(|offset| from + offset) {
            if text[at] != b']' {
                line_end = at;
                break;
            }
            if !is_quoted {
                return (Tag { value: inside_curly_quotes(text, from..at), ..tag(at, at + 1) }, at);
            }
            if let Some(value) = text[from..at].trim_ascii_end().strip_suffix(b"\"") {
                let found = tag(from + value.len(), at + 1);
                if value.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0 {
                    return (found, at);
                }
                escaped = Some(found);
            }
        }
        (escaped.unwrap_or_else(|| tag(line_end, line_end)), line_end)
    }
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn past(text: &[u8], from: usize, wanted: fn(&u8) -> bool) -> usize {
    from + text[from..].iter().take_while(|byte| wanted(byte)).count()
}

#[cold]
fn inside_curly_quotes(text: &[u8], value: Range<usize>) -> Range<usize> {
    let written = text[value.clone()].trim_ascii_end();
    let Some(rest) = CURLY_QUOTES.iter().find_map(|quote| written.strip_prefix(*quote)) else { return value };
    let inside = CURLY_QUOTES.iter().find_map(|quote| rest.strip_suffix(*quote)).unwrap_or(rest);
    let start = value.start + written.len() - rest.len();
    start..start + inside.len()
}

fn is_in_name(byte: &u8) -> bool {
    IN_NAME[usize::from(*byte)]
}

/// One of 64 bits, chosen so that the usual tags' names differ. Case does not matter.
#[inline]
pub(super) fn name_bit(name: &[u8]) -> u64 {
    1 << (name.first().map_or(0, |initial| usize::from(initial.to_ascii_uppercase()) + 7 * name.len()) % 64)
}

/// Whether `text` starts as `[Name "`.
pub(super) fn is_tag(text: &[u8]) -> bool {
    let Some(inside) = text[..text.len().min(LOOKAHEAD)].trim_ascii_start().strip_prefix(b"[") else { return false };
    let inside = inside.trim_ascii_start();
    let (name, rest) = inside.split_at(inside.iter().take_while(|byte| is_in_name(byte)).count());
    let rest = rest.trim_ascii_start();
    !name.is_empty() && (rest.starts_with(b"\"") || CURLY_QUOTES.iter().any(|quote| rest.starts_with(quote)))
}
