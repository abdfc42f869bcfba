//! A game's result, however it is spelled: `1-0`, `1 - 0`, `1:0`, `½–½`, `0.5-0.5`.

use crate::chess::Outcome;

/// How far before its dash a result can start, as in `0.5 - 0.5`.
pub(super) const MAX_LEAD: usize = 5;

pub(super) struct WrittenResult {
    /// White's. An arbiter's `1-1` or `½-0` has none.
    pub(super) outcome: Option<Outcome>,
    pub(super) length: usize,
}

/// The result that `text` starts with. `0-0` is none, since it is also castling.
#[inline]
pub(super) fn result(text: &[u8]) -> Option<WrittenResult> {
    let (white, rest) = score(text)?;
    let is_lone_half = text.starts_with(b"1/2") || text.starts_with("½".as_bytes());
    let white_length = text.len() - rest.len();
    let Some((black, after)) = past_dash(past_space(rest)).and_then(|rest| score(past_space(rest))) else {
        return is_lone_half.then_some(WrittenResult { outcome: Some(Outcome::Draw), length: white_length });
    };
    let written = &text[..text.len() - after.len()];
    let is_castling = written.starts_with(b"1.0") && !written.ends_with(b".0");
    let runs_on = matches!(after, [b'0'..=b'9' | b'-', ..] | [b'.', b'0'..=b'9', ..]);
    // Joined files put `1.` right after `1-0`, but a looser spelling has to stand alone.
    if is_castling || (runs_on && (written.contains(&b' ') || written.contains(&b':'))) {
        return None;
    }
    let outcome = match (white, black) {
        (Outcome::Loss, Outcome::Loss) => return None,
        (Outcome::Win, Outcome::Loss) | (Outcome::Loss, Outcome::Win) | (Outcome::Draw, Outcome::Draw) => Some(white),
        _ => None,
    };
    Some(WrittenResult { outcome, length: written.len() })
}

/// One side's points, and the text after them. `½` is in UTF-8 or Latin-1.
#[inline]
fn score(text: &[u8]) -> Option<(Outcome, &[u8])> {
    match text {
        [b'1', b'/', b'2', rest @ ..] | [b'0', b'.' | b',', b'5', rest @ ..] => Some((Outcome::Draw, rest)),
        [0xc2, 0xbd, rest @ ..] | [0xbd, rest @ ..] => Some((Outcome::Draw, rest)),
        [b'1', b'.', b'0', rest @ ..] | [b'1', rest @ ..] => Some((Outcome::Win, rest)),
        [b'0', b'.', b'0', rest @ ..] | [b'0', rest @ ..] => Some((Outcome::Loss, rest)),
        _ => None,
    }
}

fn past_space(text: &[u8]) -> &[u8] {
    text.strip_prefix(b" ").unwrap_or(text)
}

/// Passes a colon, a hyphen, or a typographer's dash or minus in Windows-1252 or UTF-8.
fn past_dash(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'-' | b':' | 0x96 | 0x97, rest @ ..] => Some(rest),
        [0xe2, 0x80, 0x90..=0x95, rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] => Some(rest),
        _ => None,
    }
}
