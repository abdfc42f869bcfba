//! `go`: cleaned word by word, read by vampirc-uci, and written again for the delegate.

use std::time::Duration;

use shakmaty::{CastlingMode, Move, Position};
use vampirc_uci::{UciMessage, UciTimeControl, parse_one};

use super::append_moves;
use crate::chess::{Line, fen};
use crate::engine::{Clock, Limits};

/// The crate rejects a longer number.
const MAX_NUMBER: &str = "999999999999";
/// The crate panics on a larger count of moves or plies.
const MAX_COUNT: &str = "255";

/// A word of `go` that takes a number.
#[derive(Clone, Copy, Debug)]
struct Keyword {
    name: &'static str,
    max: &'static str,
}

const KEYWORDS: [Keyword; 9] = [
    Keyword { name: "wtime", max: MAX_NUMBER },
    Keyword { name: "btime", max: MAX_NUMBER },
    Keyword { name: "winc", max: MAX_NUMBER },
    Keyword { name: "binc", max: MAX_NUMBER },
    Keyword { name: "movestogo", max: MAX_COUNT },
    Keyword { name: "depth", max: MAX_COUNT },
    Keyword { name: "mate", max: MAX_COUNT },
    Keyword { name: "nodes", max: MAX_NUMBER },
    Keyword { name: "movetime", max: MAX_NUMBER },
];

/// A limit as the GUI wrote it. The delegate gets that, and may understand more than we do.
#[derive(Clone, Debug)]
struct Given {
    keyword: Keyword,
    number: String,
}

impl Given {
    /// The nearest number that the crate reads safely.
    fn safe_number(&self) -> &str {
        let max = self.keyword.max;
        let digits = self.number.trim_start_matches(['+', '0']);
        if digits.is_empty() || digits.starts_with('-') {
            "0"
        } else if digits.len() > max.len() || (digits.len() == max.len() && digits > max) {
            max
        } else {
            digits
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
            if let Some(&keyword) = KEYWORDS.iter().find(|keyword| keyword.name == word) {
                if let Some(number) = words.peek().and_then(|next| whole_number(next)) {
                    go.given.retain(|earlier| earlier.keyword.name != word);
                    go.given.push(Given { keyword, number: number.to_owned() });
                    words.next();
                }
                continue;
            }
            match word {
                // The crate drops these two if any time is given.
                "ponder" => go.limits.ponder = true,
                "infinite" => go.limits.infinite = true,
                "searchmoves" => in_moves = true,
                "perft" => go.perft = words.peek().and_then(|depth| whole_number(depth)?.parse().ok()),
                _ if in_moves => go.search_moves.push(written.to_owned()),
                _ => {}
            }
        }
        go.read_numbers();
        go
    }

    fn read_numbers(&mut self) {
        let mut cleaned = String::from("go");
        for given in &self.given {
            // The crate drops this one if a clock is given.
            if given.keyword.name == "movetime" {
                self.limits.move_time = given.safe_number().parse().ok().map(Duration::from_millis);
            } else {
                cleaned.extend([" ", given.keyword.name, " ", given.safe_number()]);
            }
        }
        if cleaned != "go" {
            // It drops what it cannot read, but nothing of that is left, and it is faster than `parse_strict`.
            add_limits(parse_one(&cleaned), &mut self.limits);
        }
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
            text.extend([" ", given.keyword.name, " "]);
            let time = match given.keyword.name {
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

fn add_limits(message: UciMessage, limits: &mut Limits) {
    let UciMessage::Go { time_control, search_control } = message else { return };
    if let Some(UciTimeControl::TimeLeft { white_time, black_time, white_increment, black_increment, moves_to_go }) =
        time_control
    {
        limits.clocks.white = clock(white_time, white_increment);
        limits.clocks.black = clock(black_time, black_increment);
        limits.moves_to_go = moves_to_go;
    }
    if let Some(search) = search_control {
        limits.depth = search.depth;
        limits.mate = search.mate;
        limits.nodes = search.nodes;
    }
}

fn clock(left: Option<vampirc_uci::Duration>, increment: Option<vampirc_uci::Duration>) -> Clock {
    Clock { left: duration(left), increment: duration(increment).unwrap_or_default() }
}

fn duration(time: Option<vampirc_uci::Duration>) -> Option<Duration> {
    time?.to_std().ok()
}
