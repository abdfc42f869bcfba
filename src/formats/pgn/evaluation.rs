//! An evaluation as a comment holds it. Programs differ in small ways from one grammar: a score, a depth, and the rest.
//!
//! The forms are those of lichess, lichess-bot, ChessBase and Scid for analysis, and of cutechess, fastchess, Arena,
//! Banksia, OpenBench, CCRL and TCEC for engines' games.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr_iter, memchr3_iter};

use crate::chess::Score;
use crate::formats::epd;

const EVAL: &str = "[%eval";
/// ChessBase's list of a whole game's scores.
const PROFILE: &str = "[%evp";
const NO_SCORE: i16 = 32_767;
/// TCEC's name for White's score.
const WHITES_VALUE: &str = "wv=";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// White's score of the position in which the comment stands.
    Position,
    /// White's score in the search that chose the move before the comment.
    SearchForWhite,
    /// The same for the mover, as match runners write it unless they are told otherwise.
    SearchForMover,
    /// The same in a form that some programs write for the mover, and others for White.
    SearchForEither,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Remarked {
    pub(super) subject: Subject,
    pub(super) score: Score,
    pub(super) depth: Option<u32>,
    pub(super) nodes: Option<u64>,
}

pub(super) fn score_comment(score: Score) -> String {
    format!("{{{EVAL} {}]}}", score.to_string().trim_start_matches('+'))
}

/// Whether a comment, or any movetext, has something like a score. It is quick, since it reads no move.
pub(super) fn looks_like_score(text: &[u8]) -> bool {
    let is_in_score = |at: usize| match text[at] {
        b'/' => is_decimal(text[..at].iter().rev()) && text.get(at + 1).is_some_and(u8::is_ascii_digit),
        _ => is_decimal(text[at + 1..].iter()) || matches!(text[at + 1..], [b'M', b'0'..=b'9', ..]),
    };
    static MARKERS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["[%ev", WHITES_VALUE].map(Finder::new));
    MARKERS.iter().any(|marker| marker.find(text).is_some()) || memchr3_iter(b'+', b'-', b'/', text).any(is_in_score)
}

/// Whether the bytes start with digits on both sides of a decimal mark.
fn is_decimal<'a>(mut bytes: impl Iterator<Item = &'a u8>) -> bool {
    bytes.next().is_some_and(u8::is_ascii_digit)
        && matches!(bytes.find(|byte| !byte.is_ascii_digit()), Some(b'.' | b','))
        && bytes.next().is_some_and(u8::is_ascii_digit)
}

pub(super) fn read_comment(comment: &str) -> Option<Remarked> {
    match command(comment, EVAL) {
        Some(operand) => read_eval(operand),
        None => read_report(comment).or_else(|| read_fields(comment)).or_else(|| read_analysis(comment)),
    }
}

/// `[%evp 0,2,22,30,68]`: White's centipawns after each ply from 0 to 2.
pub(super) fn read_profile(comment: &str) -> Option<Vec<(usize, Remarked)>> {
    let mut numbers = command(comment, PROFILE)?.split(',').map(|number| number.trim().parse::<i16>().ok());
    let first_ply = usize::try_from(numbers.next()??).ok()?;
    let scores = numbers.skip(1).collect::<Option<Vec<i16>>>()?;
    let given = (first_ply..).zip(scores).filter(|&(_, score)| score != NO_SCORE);
    Some(given.map(|(ply, score)| (ply, of_position(epd::read_score(score), None))).collect())
}

fn of_position(score: Score, depth: Option<u32>) -> Remarked {
    Remarked { subject: Subject::Position, score, depth, nodes: None }
}

/// The operand of a command, whose name may end its line.
fn command<'a>(comment: &'a str, name: &str) -> Option<&'a str> {
    let mut commands = memchr_iter(b'[', comment.as_bytes()).filter_map(|at| comment[at..].strip_prefix(name));
    let rest = commands.find(|rest| rest.starts_with(char::is_whitespace))?;
    Some(rest[..rest.bytes().position(|byte| byte == b']').unwrap_or(rest.len())].trim_ascii())
}

/// `0.17`, `#-4`, `0.17,20` or `0,17/20`. ChessBase writes whole centipawns before a depth, as `17,20`.
fn read_eval(operand: &str) -> Option<Remarked> {
    if !operand.bytes().any(|byte| b"/,".contains(&byte) || byte.is_ascii_whitespace()) {
        return Some(of_position(read_score(operand)?, None));
    }
    let parts = operand.split_once('/').or_else(|| operand.rsplit_once(','));
    let (value, depth) = parts.or_else(|| operand.split_once(char::is_whitespace))?;
    let score = value.trim().parse().ok().map(epd::read_score).or_else(|| read_score(value.trim()))?;
    Some(of_position(score, Some(read_depth(depth.trim())?)))
}

/// `+1.23/15 0.4s` or `+1.23 15/21 400`, perhaps with the nodes after the time, and an expected move in brackets first.
fn read_report(comment: &str) -> Option<Remarked> {
    let after_brackets = comment.trim_start().strip_prefix('(').and_then(|rest| Some(rest.split_once(')')?.1));
    let mut words = after_brackets.unwrap_or(comment).split_whitespace().map(|word| word.trim_end_matches([',', ';']));
    let first = words.next()?;
    let (value, depth) = first.split_once('/').or_else(|| Some((first, words.next()?.split_once('/')?.0)))?;
    let has_decimals = value.contains(['.', ',']);
    let score = Score::read_mate_in_plies(value).or_else(|| read_score(value).filter(|_| has_decimals))?;
    let time = words.next().unwrap_or_default();
    let counted = words.clone().next().filter(|_| time.parse::<u64>().is_ok());
    let nodes = words.find_map(|word| word.strip_prefix("n=")).or(counted).and_then(|nodes| nodes.parse().ok());
    let has_seconds = time.strip_suffix('s').is_some_and(|seconds| read_score(seconds).is_some());
    let is_runners = has_seconds || nodes.is_some() || after_brackets.is_some();
    let subject = if is_runners { Subject::SearchForMover } else { Subject::SearchForEither };
    Some(Remarked { subject, score, depth: Some(read_depth(depth)?), nodes })
}

/// TCEC's `d=28, n=90000000, wv=0.42`.
fn read_fields(comment: &str) -> Option<Remarked> {
    let field = |name: &str| comment.split(',').find_map(|field| field.trim().strip_prefix(name));
    let value = field(WHITES_VALUE)?;
    Some(Remarked {
        subject: Subject::SearchForWhite,
        score: Score::read_mate_in_plies(value).or_else(|| read_score(value))?,
        depth: field("d=").and_then(read_depth),
        nodes: field("n=").and_then(|nodes| nodes.parse().ok()),
    })
}

/// Scid's `21:+0.33`, perhaps after the engine's name. Without its sign, it could be a time.
fn read_analysis(comment: &str) -> Option<Remarked> {
    comment.split_whitespace().find_map(|word| {
        let (depth, value) = word.rsplit_once(':').filter(|(_, value)| value.starts_with(['+', '-', 'M']))?;
        Some(of_position(read_score(value)?, Some(depth.rsplit(':').next()?.parse().ok()?)))
    })
}

/// A selective depth may follow it.
fn read_depth(text: &str) -> Option<u32> {
    text.split(['/', ' ']).next()?.parse().ok()
}

/// Pawns with a decimal point or comma, or the moves to a mate.
fn read_score(text: &str) -> Option<Score> {
    if let Some((sign @ ("" | "+" | "-"), moves)) = text.split_once(['#', 'M']) {
        let mate = Score::Mate(moves.parse().ok()?);
        return Some(if sign == "-" { -mate } else { mate });
    }
    let pawns: f64 = text.parse().or_else(|_| text.replace(',', ".").parse()).ok()?;
    pawns.is_finite().then(|| Score::clamped((100.0 * pawns).round() as i32))
}
