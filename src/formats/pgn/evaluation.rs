//! Evaluations as comments hold them.

use memchr::{memchr_iter, memmem, memrchr};

use super::Game;
use crate::chess::Score;
use crate::formats::epd;

pub(super) const EVAL: &str = "[%eval ";
/// A match runner's score stands this near the start of its comment.
const SCORE_REACH: usize = 12;
/// Enough of its comment to tell it from prose.
const REPORT_REACH: usize = 32;

pub(crate) struct Remarked {
    pub(crate) score: Score,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
}

impl Game<'_> {
    /// It does not read the moves, and so is quick.
    pub(crate) fn has_evaluations(&self) -> bool {
        let text = &self.bytes()[self.moves_place()];
        let is_report = |slash: usize| {
            let near = &text[slash.saturating_sub(SCORE_REACH)..text.len().min(slash + REPORT_REACH)];
            let comment = memrchr(b'{', &near[..slash.min(SCORE_REACH)]).map(|brace| &near[brace + 1..]);
            comment.is_some_and(|comment| move_report(&String::from_utf8_lossy(comment)).is_some())
        };
        memchr_iter(b'/', text).any(is_report) || memmem::find(text, EVAL.trim_end().as_bytes()).is_some()
    }
}

pub(super) fn score_comment(score: Score) -> String {
    format!("{{{EVAL}{}]}}", score.to_string().trim_start_matches('+'))
}

/// `[%eval 0.17]`, `[%eval #-4]` or `[%eval 0.17,20]`: White's score after the move, and perhaps a depth.
pub(crate) fn eval_command(comment: &str) -> Option<Remarked> {
    let mut parts = comment.split_once(EVAL)?.1.split(']').next()?.split(',').map(str::trim);
    let value = parts.next()?;
    let depth = parts.next().and_then(|depth| depth.parse().ok());
    let score = match value.strip_prefix('#') {
        Some(moves) => Score::Mate(moves.parse().ok()?),
        // ChessBase writes whole centipawns before its depth.
        None if depth.is_some() && !value.contains('.') => epd::read_score(value.parse().ok()?),
        None => read_pawns(value)?,
    };
    Some(Remarked { score, depth, nodes: None })
}

/// `+1.23/15 0.430s`, as cutechess and fastchess write it: the mover's score before the move, its depth and its time.
/// Other programs write White's score in nearly this way, but without the `s`.
pub(crate) fn move_report(comment: &str) -> Option<Remarked> {
    let mut words = comment.split(|c: char| c.is_whitespace() || c == ',' || c == '}').filter(|word| !word.is_empty());
    let (value, depth) = words.next()?.split_once('/')?;
    words.next()?.strip_suffix('s')?.parse::<f64>().ok()?;
    let score = Score::read_mate_in_plies(value).or_else(|| read_pawns(value))?;
    let nodes = words.find_map(|word| word.strip_prefix("n=")?.parse().ok());
    Some(Remarked { score, depth: Some(depth.parse().ok()?), nodes })
}

fn read_pawns(text: &str) -> Option<Score> {
    let pawns = text.parse::<f64>().ok().filter(|pawns| pawns.is_finite())?;
    Some(Score::clamped((100.0 * pawns).round() as i32))
}
