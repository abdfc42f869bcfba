//! Passes over movetext in which nothing can end a game. There are no branches inside a block, so
//! that the loops compile to SIMD.

use memchr::memrchr;

use super::limits::MAX_TOKEN;

const BLOCK: usize = 32;

/// How far from `from`, in whole blocks, nothing can end a game: no notable bytes but castling's
/// hyphens and plain line ends.
pub(super) fn quiet_length(text: &[u8], from: usize) -> usize {
    let mut at = from;
    while let Some(bytes) = text.get(at.wrapping_sub(1)..).and_then(<[u8]>::first_chunk::<{ BLOCK + 3 }>) {
        let mut hits = 0;
        for index in 0..BLOCK {
            let before = bytes[index];
            let byte = bytes[index + 1];
            let next = bytes[index + 2];
            let second = bytes[index + 3];
            let may_be_move_one = (next == b' ') | (next == b'\t') | ((next == b'1') & (second <= b'.'));
            let starts_line = (byte < b' ') & ((next == b'%') | may_be_move_one);
            let is_bracket_or_star = (byte >= b'{') | (byte == b'[') | (byte.wrapping_sub(b'(') < 3);
            let is_colon_or_semicolon = byte.wrapping_sub(b':') < 2;
            let is_in_result = (byte == b'/') | ((byte == b'-') & (before != b'O'));
            hits |= u8::from(starts_line | is_bracket_or_star | is_colon_or_semicolon | is_in_result);
        }
        if hits != 0 {
            break;
        }
        at += BLOCK;
    }
    at - from
}

/// What [`commented_moves`] found.
pub(super) struct Skimmed {
    /// Just past the last comment that is surely closed.
    pub(super) end: Option<usize>,
    /// How far it looked.
    pub(super) horizon: usize,
}

/// From a `{`, passes moves with plain comments, such as the clocks and evaluations that lichess
/// writes after each. Every byte must be harmless both inside a comment and outside, so that
/// only the braces need counting.
pub(super) fn commented_moves(text: &[u8], from: usize) -> Skimmed {
    /// The bytes before and after one that can tell what it is part of.
    const CONTEXT: usize = 2;
    let mut at = from;
    let mut open = 0isize;
    while at < from + MAX_TOKEN
        && let Some(bytes) =
            text.get(at.wrapping_sub(CONTEXT)..).and_then(<[u8]>::first_chunk::<{ BLOCK + 2 * CONTEXT }>)
    {
        let mut hits = 0;
        let mut opened = 0i8;
        for index in 0..BLOCK {
            let is_digit = |offset: usize| bytes[index + offset].wrapping_sub(b'0') < 10;
            let byte = bytes[index + CONTEXT];
            let is_unusual = !(b' '..=b'}').contains(&byte) | (byte.wrapping_sub(b'(') < 3) | (byte == b';');
            let may_be_tag = (byte == b'[') & (bytes[index + 3] != b'%');
            let follows_digit = is_digit(1) | ((bytes[index + 1] == b' ') & is_digit(0));
            let is_in_clock = is_digit(3) & is_digit(4);
            let may_be_result = (byte == b'/') | ((byte == b'-') & follows_digit) | ((byte == b':') & !is_in_clock);
            hits |= u8::from(is_unusual | may_be_tag | may_be_result);
            opened += i8::from(byte == b'{') - i8::from(byte == b'}');
        }
        if hits != 0 {
            break;
        }
        open += isize::from(opened);
        at += BLOCK;
    }
    let end = memrchr(b'}', &text[from..at]).map(|last| from + last + 1);
    let opened_after = |end: usize| text[end..at].iter().filter(|&&byte| byte == b'{').count() as isize;
    Skimmed { end: end.filter(|&end| open == opened_after(end)), horizon: at + BLOCK }
}
