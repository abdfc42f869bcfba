//! `go`: read word by word, since vampirc-uci drops or garbles most of its limits, and written again for the delegate.

use std::time::Duration;

use shakmaty::{CastlingMode, Position};

use super::append_moves;
use crate::chess::{Line, fen};
use crate::engine::Limits;

/// Thirty years in milliseconds, so that no sum of times overflows.
const MAX_NUMBER: u64 = 999_999_999_999;

#[derive(Clone, Debug, Default)]
pub(crate) struct Go {
    pub(crate) limits: Limits,
    /// Words, since only the position says which move each is.
    pub(crate) search_moves: Vec<String>,
    pub(crate) perft: Option<u64>,
    /// `stop` came while this was waiting its turn.
    pub(crate) stopped: bool,
}

impl Go {
    /// Skips what it does not know, since every `go` must be answered.
    pub(crate) fn parse(arguments: &str) -> Go {
        let mut go = Go::default();
        let mut in_moves = false;
        let mut words = arguments.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let mut number = || words.next_if_map(|next| whole_number(next).ok_or(next));
            match word.to_ascii_lowercase().as_str() {
                "wtime" => go.limits.clocks.white.left = number().map(Duration::from_millis),
                "btime" => go.limits.clocks.black.left = number().map(Duration::from_millis),
                "winc" => go.limits.clocks.white.increment = number().map(Duration::from_millis),
                "binc" => go.limits.clocks.black.increment = number().map(Duration::from_millis),
                "movestogo" => go.limits.moves_to_go = number(),
                "depth" => go.limits.depth = number(),
                "mate" => go.limits.mate = number(),
                "nodes" => go.limits.nodes = number(),
                "movetime" => go.limits.move_time = number().map(Duration::from_millis),
                "ponder" => go.limits.ponder = true,
                "infinite" => go.limits.infinite = true,
                "perft" => go.perft = number(),
                "searchmoves" => in_moves = true,
                _ if in_moves => go.search_moves.push(word.to_owned()),
                _ => {}
            }
        }
        go
    }
}

/// `position` and `go` for the delegate, with `spent` taken off the mover's clock and `movetime`.
pub(crate) fn search_request(line: &Line, limits: &Limits, mode: CastlingMode, spent: Duration) -> String {
    let mut text = String::from("position ");
    if line.has_standard_start() {
        text += "startpos";
    } else {
        text.extend(["fen ", &fen(&line.start())]);
    }
    append_moves(&mut text, "moves", line.moves(), mode);
    text += "\ngo";
    if limits.ponder {
        text += " ponder";
    }
    if limits.infinite {
        text += " infinite";
    }
    let mut clocks = limits.clocks;
    let mover = &mut clocks[line.position().turn()];
    mover.left = mover.left.map(|left| left.saturating_sub(spent));
    let millis = |time: Duration| time.as_millis() as u64;
    // Some engines take a time of 0 for no limit.
    let time_left = |time: Duration| millis(time).max(1);
    for (keyword, number) in [
        ("wtime", clocks.white.left.map(time_left)),
        ("btime", clocks.black.left.map(time_left)),
        ("winc", clocks.white.increment.map(millis)),
        ("binc", clocks.black.increment.map(millis)),
        ("movestogo", limits.moves_to_go),
        ("depth", limits.depth),
        ("mate", limits.mate),
        ("nodes", limits.nodes),
        ("movetime", limits.move_time.map(|time| time_left(time.saturating_sub(spent)))),
    ] {
        text.extend(number.map(|number| format!(" {keyword} {number}")));
    }
    // Last, since Stockfish reads it to the line's end.
    append_moves(&mut text, "searchmoves", &limits.only, mode);
    text
}

/// A whole number of any size, perhaps with a fraction to drop. A negative one is 0.
fn whole_number(word: &str) -> Option<u64> {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let digits = whole.strip_prefix(['-', '+']).unwrap_or(whole);
    let is_number = !digits.is_empty() && digits.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    is_number.then(|| if whole.starts_with('-') { 0 } else { digits.parse().unwrap_or(MAX_NUMBER).min(MAX_NUMBER) })
}
