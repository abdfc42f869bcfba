//! The one reader of what another engine prints.
//!
//! vampirc-uci cannot do this job: it panics on `seldepth 256`, reads nothing after `wdl`, and
//! rejects `bestmove (none)` and most string options.

use std::ops::RangeInclusive;
use std::str::SplitWhitespace;

use crate::chess::Score;

/// Scores are cut to this, which no real evaluation or distance to mate reaches.
const MAX_SCORE: i64 = 30_000;
const OPTION_TYPES: [&str; 5] = ["check", "spin", "combo", "button", "string"];

/// One line from an engine. Moves stay text, since only the caller knows the position.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum EngineLine<'a> {
    /// `id name`.
    Name(&'a str),
    Option(DeclaredOption),
    UciOk,
    ReadyOk,
    /// `info string`, which may come at any time.
    Remark,
    /// Any other `info`.
    Progress {
        /// Searched so far; 0 where the line does not say.
        nodes: u64,
        scored: Option<Scored<'a>>,
    },
    /// `best` is empty where the engine named no move.
    BestMove {
        best: &'a str,
        ponder: Option<&'a str>,
    },
    /// UCI that we have no use for, or an empty line.
    Other,
    /// Not UCI.
    Junk,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct DeclaredOption {
    pub(crate) name: String,
    pub(crate) is_button: bool,
    /// Of a number.
    pub(crate) range: Option<RangeInclusive<i64>>,
    pub(crate) default: Option<i64>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Scored<'a> {
    /// From the mover's side.
    pub(crate) score: Score,
    /// A `lowerbound` or an `upperbound`, which is no evaluation.
    pub(crate) is_bound: bool,
    /// `multipv`, from 1.
    pub(crate) rank: usize,
    pub(crate) first_move: Option<&'a str>,
}

impl EngineLine<'_> {
    pub(crate) fn read(line: &str) -> EngineLine<'_> {
        let mut words = line.split_whitespace();
        match words.next().unwrap_or_default() {
            "info" => read_info(words),
            "bestmove" => read_best_move(words),
            "readyok" => EngineLine::ReadyOk,
            "uciok" => EngineLine::UciOk,
            "option" => read_option(words).map_or(EngineLine::Other, EngineLine::Option),
            "id" if words.next() == Some("name") => {
                EngineLine::Name(line.split_once("name").unwrap_or_default().1.trim())
            }
            "" | "id" | "copyprotection" | "registration" => EngineLine::Other,
            _ => EngineLine::Junk,
        }
    }
}

fn read_best_move(mut words: SplitWhitespace<'_>) -> EngineLine<'_> {
    let best = words.next().unwrap_or_default();
    let ponder = if words.next() == Some("ponder") { words.next() } else { None };
    EngineLine::BestMove { best, ponder }
}

fn read_info(mut words: SplitWhitespace<'_>) -> EngineLine<'_> {
    if words.clone().next() == Some("string") {
        return EngineLine::Remark;
    }
    let mut score = None;
    let mut is_bound = false;
    let mut rank = 1;
    let mut first_move = None;
    let mut nodes = 0;
    while let Some(word) = words.next() {
        match word {
            "cp" => score = read_score(words.next()).map(Score::Centipawns),
            "mate" => score = read_score(words.next()).map(Score::Mate),
            "lowerbound" | "upperbound" => is_bound = true,
            "multipv" => rank = words.next().and_then(|word| word.parse().ok()).unwrap_or(rank),
            "nodes" => nodes = words.next().and_then(|word| word.parse().ok()).unwrap_or(nodes),
            "pv" => first_move = words.next(),
            "string" => break,
            _ => {}
        }
    }
    EngineLine::Progress { nodes, scored: score.map(|score| Scored { score, is_bound, rank, first_move }) }
}

fn read_score(word: Option<&str>) -> Option<i16> {
    let number: i64 = word?.parse().ok()?;
    i16::try_from(number.clamp(-MAX_SCORE, MAX_SCORE)).ok()
}

/// The name may itself hold the word `type`.
fn read_option(words: SplitWhitespace<'_>) -> Option<DeclaredOption> {
    let words: Vec<&str> = words.collect();
    let words = words.strip_prefix(&["name"])?;
    let length = words.windows(2).position(|pair| pair[0] == "type" && OPTION_TYPES.contains(&pair[1]))?;
    if length == 0 {
        return None;
    }
    let (name, rest) = words.split_at(length);
    let number = |label: &str| rest.windows(2).find(|pair| pair[0] == label)?[1].parse().ok();
    let range = number("min").zip(number("max")).filter(|_| rest[1] == "spin").map(|(min, max)| min..=max);
    Some(DeclaredOption { name: name.join(" "), is_button: rest[1] == "button", range, default: number("default") })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scored(score: Score, is_bound: bool, rank: usize, first_move: Option<&str>) -> EngineLine<'_> {
        EngineLine::Progress { nodes: 0, scored: Some(Scored { score, is_bound, rank, first_move }) }
    }

    fn option(name: &str, is_button: bool) -> EngineLine<'_> {
        EngineLine::Option(DeclaredOption { name: name.into(), is_button, range: None, default: None })
    }

    #[test]
    fn reads_what_real_engines_print() {
        for (line, expected) in [
            (
                "info seldepth 256 multipv 2 score cp +30 wdl 1 2 997  pv e2e4 e7e5",
                scored(Score::Centipawns(30), false, 2, Some("e2e4")),
            ),
            ("info pv e2e4 score mate -130", scored(Score::Mate(-130), false, 1, Some("e2e4"))),
            ("info score cp 99999 lowerbound", scored(Score::Centipawns(30_000), true, 1, None)),
            ("info nodes 5 string score cp 3", EngineLine::Progress { nodes: 5, scored: None }),
            ("info string score cp 3", EngineLine::Remark),
            ("bestmove e2e4 ponder (none)", EngineLine::BestMove { best: "e2e4", ponder: Some("(none)") }),
            ("bestmove", EngineLine::BestMove { best: "", ponder: None }),
            ("option name Debug Log File type string default ", option("Debug Log File", false)),
            ("option name Book type type combo default minimal var minimal", option("Book type", false)),
            ("option name Clear  Hash type button", option("Clear Hash", true)),
            ("option name type spin", EngineLine::Other),
            (" id\tname A name 1.0 ", EngineLine::Name("A name 1.0")),
            ("id author name", EngineLine::Other),
            ("uciok ", EngineLine::UciOk),
            ("No such option: x", EngineLine::Junk),
        ] {
            assert_eq!(EngineLine::read(line), expected, "{line}");
        }
    }
}
