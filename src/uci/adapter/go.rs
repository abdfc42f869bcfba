//! `go`: read word by word, since vampirc-uci drops or garbles most of its limits, and written again for the delegate.

use std::time::Duration;

use shakmaty::{CastlingMode, Move, Position};

use super::append_moves;
use crate::chess::{Line, fen};
use crate::engine::Limits;

/// The words of `go` that take a number.
const KEYWORDS: [&str; 9] = ["wtime", "btime", "winc", "binc", "movestogo", "depth", "mate", "nodes", "movetime"];
/// Thirty years in milliseconds, so that no sum of times overflows.
const MAX_NUMBER: u64 = 999_999_999_999;

/// A limit as the GUI wrote it. The delegate gets that, and may understand more than we do.
#[derive(Clone, Debug)]
struct Given {
    keyword: &'static str,
    number: String,
}

impl Given {
    fn add_to(&self, limits: &mut Limits) {
        let number =
            if self.number.starts_with('-') { 0 } else { self.number.parse().unwrap_or(MAX_NUMBER).min(MAX_NUMBER) };
        let time = Duration::from_millis(number);
        let count = Some(u8::try_from(number).unwrap_or(u8::MAX));
        match self.keyword {
            "wtime" => limits.clocks.white.left = Some(time),
            "btime" => limits.clocks.black.left = Some(time),
            "winc" => limits.clocks.white.increment = time,
            "binc" => limits.clocks.black.increment = time,
            "movestogo" => limits.moves_to_go = count,
            "depth" => limits.depth = count,
            "mate" => limits.mate = count,
            "nodes" => limits.nodes = Some(number),
            _ => limits.move_time = Some(time),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Go {
    pub(crate) limits: Limits,
    given: Vec<Given>,
    /// Words, since only the position says which move each is.
    pub(crate) search_moves: Vec<String>,
    pub(crate) perft: Option<u32>,
    /// `stop` came while this was waiting its turn.
    pub(crate) stopped: bool,
}

impl Go {
    /// Skips what it does not know, since every `go` must be answered.
    pub(crate) fn parse(arguments: &str) -> Go {
        let mut go = Go::default();
        let mut in_moves = false;
        let mut words = arguments.split_whitespace().peekable();
        while let Some(written) = words.next() {
            let word = &*written.to_ascii_lowercase();
            if let Some(&keyword) = KEYWORDS.iter().find(|&&keyword| keyword == word) {
                if let Some(number) = words.peek().and_then(|next| whole_number(next)) {
                    go.given.retain(|earlier| earlier.keyword != word);
                    go.given.push(Given { keyword, number: number.to_owned() });
                    words.next();
                }
                continue;
            }
            match word {
                "ponder" => go.limits.ponder = true,
                "infinite" => go.limits.infinite = true,
                "searchmoves" => in_moves = true,
                "perft" => go.perft = words.peek().and_then(|depth| whole_number(depth)?.parse().ok()),
                _ if in_moves => go.search_moves.push(written.to_owned()),
                _ => {}
            }
        }
        for given in &go.given {
            given.add_to(&mut go.limits);
        }
        go
    }

    /// `position` and `go` for the delegate, with `spent` taken off the mover's clock and `movetime`.
    pub(crate) fn request(&self, line: &Line, only: &[Move], mode: CastlingMode, spent: Duration) -> String {
        let mut text = String::from("position ");
        if line.has_standard_start() {
            text += "startpos";
        } else {
            text.extend(["fen ", &fen(&line.start())]);
        }
        append_moves(&mut text, "moves", line.moves(), mode);
        text += "\ngo";
        if self.limits.ponder {
            text += " ponder";
        }
        if self.limits.infinite {
            text += " infinite";
        }
        let mover = line.position().turn();
        for given in &self.given {
            text.extend([" ", given.keyword, " "]);
            let time = match given.keyword {
                "movetime" => self.limits.move_time,
                name if name == mover.fold_wb("wtime", "btime") => self.limits.clocks[mover].left,
                _ => None,
            };
            match time {
                // Some engines take a clock of 0 for no clock.
                Some(left) if !spent.is_zero() => text += &left.saturating_sub(spent).as_millis().max(1).to_string(),
                _ => text += &given.number,
            }
        }
        // Last, since Stockfish reads it to the line's end.
        append_moves(&mut text, "searchmoves", only, mode);
        text
    }
}

/// A whole number of any size, perhaps with a fraction to drop.
fn whole_number(word: &str) -> Option<&str> {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let digits = whole.strip_prefix(['-', '+']).unwrap_or(whole);
    let is_number = !digits.is_empty() && digits.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    is_number.then_some(whole)
}
