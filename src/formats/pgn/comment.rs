//! Where a comment in braces ends.

use memchr::{memchr2, memchr2_iter};

use super::limits::MAX_COMMENT;
use super::tags::is_tag;

/// How far past its first `}` a comment may go on, if it has quoted other comments.
const NESTING_REACH: usize = 4096;

pub(super) struct Extent {
    /// Just past the `}`. For an unclosed comment, where the next game starts or the search ended.
    pub(super) end: usize,
    pub(super) is_closed: bool,
    /// More text could change the answer.
    pub(super) wants_more: bool,
}

/// The extent of the comment that opens at `start`.
///
/// A comment may quote tags. It counts as unclosed only if another `{` follows them before any `}`.
#[inline]
pub(super) fn extent(text: &[u8], start: usize) -> Extent {
    let horizon = text.len().min(start + MAX_COMMENT + 1);
    let mut from = start + 1;
    let mut nested = 0;
    loop {
        let brace = memchr2(b'{', b'}', &text[from..horizon]).map(|offset| from + offset);
        if let Some(at) = brace.filter(|&at| text[at] == b'}') {
            if nested > 0 {
                return nested_extent(text, at + 1, nested);
            }
            return Extent { end: at + 1, is_closed: true, wants_more: false };
        }
        let next_game = first_tag_line(text, from, brace.unwrap_or(horizon));
        if let (Some(at), None) = (brace, next_game) {
            from = at + 1;
            nested += 1;
            continue;
        }
        let wants_more = brace.is_none() && horizon == text.len();
        return Extent { end: next_game.unwrap_or(horizon), is_closed: false, wants_more };
    }
}

/// By the standard a comment ends at its first `}`. Where the game has a spare `}` for each `{`
/// inside it, the writer has nested comments instead.
#[cold]
fn nested_extent(text: &[u8], first_end: usize, mut open: usize) -> Extent {
    let reach = text.len().min(first_end + NESTING_REACH);
    let next_game = first_tag_line(text, first_end, reach);
    for offset in memchr2_iter(b'{', b'}', &text[first_end..next_game.unwrap_or(reach)]) {
        if text[first_end + offset] == b'{' {
            open += 1;
        } else {
            open -= 1;
        }
        if open == 0 {
            return Extent { end: first_end + offset + 1, is_closed: true, wants_more: false };
        }
    }
    Extent { end: first_end, is_closed: true, wants_more: next_game.is_none() && reach == text.len() }
}

fn first_tag_line(text: &[u8], from: usize, to: usize) -> Option<usize> {
    let mut line_starts = memchr2_iter(b'\n', b'\r', &text[from..to]).map(|offset| from + offset + 1);
    line_starts.find(|&at| is_tag(&text[at..]))
}
