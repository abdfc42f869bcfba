//! UCI text to and from our own types. This is the only module that uses vampirc-uci.
//!
//! That crate panics on trailing blanks and on numbers over 255, and drops what it cannot read,
//! so it only ever sees cleaned words. Positions and option values, which it garbles, go straight
//! to shakmaty and the options.

mod command;
mod go;

use shakmaty::{CastlingMode, Move};
use vampirc_uci::{Serializable, UciInfoAttribute, UciMessage, UciOptionConfig};

pub(crate) use self::command::{Command, parse, parse_position};
pub(super) use self::go::{Go, search_request};
use crate::chess::{Results, Score};
use crate::engine::Iteration;
use crate::text::printable;
pub(crate) use command::CommandError;

/// Option names are short; the bound keeps a line of nothing but `value` linear.
const MAX_NAME_WORDS: usize = 32;

/// Adds `keyword` and the moves, if there are any. The crate would allocate for each move.
fn append_moves(text: &mut String, keyword: &str, moves: &[Move], mode: CastlingMode) {
    if moves.is_empty() {
        return;
    }
    text.reserve(" a7a8q".len() * (moves.len() + 2));
    text.extend([" ", keyword]);
    for &mv in moves {
        text.push(' ');
        mv.to_uci(mode).append_to_string(text);
    }
}

fn crate_score(score: Score) -> UciInfoAttribute {
    match score {
        Score::Centipawns(cp) => UciInfoAttribute::from_centipawns(cp.into()),
        Score::Mate(moves) => UciInfoAttribute::from_mate(moves.clamp(-127, 127) as i8),
    }
}

pub(super) fn info_string(text: &str) -> String {
    UciMessage::info_string(printable(text).into_owned()).serialize()
}

/// For a position without a legal move.
pub(super) fn ending_info(score: Score) -> String {
    UciMessage::Info(vec![UciInfoAttribute::Depth(0), crate_score(score)]).serialize()
}

/// A move with what the book knows of it, from the mover's side.
#[derive(Debug)]
pub(super) struct BookLine {
    pub(super) score: Score,
    pub(super) games: u64,
    /// In thousandths.
    pub(super) wdl: Option<Results>,
    /// Never empty.
    pub(super) pv: Vec<Move>,
}

/// GUIs hide a line of depth 0, and Lucas Chess one of 0 nodes. The games stand for the nodes.
pub(super) fn book_info(line: &BookLine, rank: u16, shows_wdl: bool, mode: CastlingMode) -> String {
    let mut attributes = vec![UciInfoAttribute::Depth(1), UciInfoAttribute::MultiPv(rank), crate_score(line.score)];
    if let Some(Results { wins, draws, losses }) = line.wdl.filter(|_| shows_wdl) {
        attributes.push(UciInfoAttribute::Any("wdl".into(), format!("{wins} {draws} {losses}")));
    }
    attributes.extend((line.games > 0).then_some(UciInfoAttribute::Nodes(line.games)));
    line_info(attributes, &line.pv, mode)
}

pub(super) fn search_info(iteration: &Iteration, shows_rank: bool, mode: CastlingMode) -> String {
    let mut attributes = vec![UciInfoAttribute::Depth(iteration.depth)];
    attributes.extend(shows_rank.then_some(UciInfoAttribute::MultiPv(iteration.rank)));
    attributes.extend([
        crate_score(iteration.score),
        UciInfoAttribute::Nodes(iteration.nodes),
        UciInfoAttribute::Nps((iteration.nodes as f64 / iteration.time.as_secs_f64().max(1e-6)) as u64),
        UciInfoAttribute::Time(vampirc_uci::Duration::from_std(iteration.time).unwrap_or_default()),
    ]);
    line_info(attributes, &iteration.pv, mode)
}

fn line_info(attributes: Vec<UciInfoAttribute>, pv: &[Move], mode: CastlingMode) -> String {
    let mut text = UciMessage::Info(attributes).serialize();
    append_moves(&mut text, "pv", pv, mode);
    text
}

/// The first move, with the second to ponder on. With none, the null move.
pub(super) fn best_move(pv: &[Move], mode: CastlingMode) -> String {
    match pv {
        [] => "bestmove 0000".into(),
        [best] => format!("bestmove {}", best.to_uci(mode)),
        [best, reply, ..] => format!("bestmove {} ponder {}", best.to_uci(mode), reply.to_uci(mode)),
    }
}

pub(super) fn identity() -> [String; 2] {
    [UciMessage::id_name(concat!("Tabiya ", env!("CARGO_PKG_VERSION"))), UciMessage::id_author("the Tabiya developers")]
        .map(|message| message.serialize())
}

pub(super) fn uci_ok() -> String {
    UciMessage::UciOk.serialize()
}

pub(super) fn ready_ok() -> String {
    UciMessage::ReadyOk.serialize()
}

/// An option's type, default and range.
#[derive(Clone, Copy, Debug)]
pub(super) enum OptionType {
    Check(bool),
    Spin {
        default: i64,
        min: i64,
        max: i64,
    },
    /// The first choice is the default.
    Combo(&'static [&'static str]),
    Text,
}

pub(super) fn declaration(name: &str, kind: OptionType) -> String {
    let name = name.to_owned();
    UciMessage::Option(match kind {
        OptionType::Check(default) => UciOptionConfig::Check { name, default: Some(default) },
        OptionType::Spin { default, min, max } => {
            UciOptionConfig::Spin { name, default: Some(default), min: Some(min), max: Some(max) }
        }
        OptionType::Combo(choices) => {
            let var: Vec<String> = choices.iter().map(|&choice| choice.to_owned()).collect();
            UciOptionConfig::Combo { name, default: var.first().cloned(), var }
        }
        OptionType::Text => UciOptionConfig::String { name, default: Some("<empty>".into()) },
    })
    .serialize()
}

/// The name and value of a `setoption`. Either may hold the word `value`, so the longest name that
/// is declared wins.
pub(super) fn split_setting(text: &str, is_declared: impl Fn(&str) -> bool) -> (String, Option<&str>) {
    let words: Vec<&str> = text.split_whitespace().take(MAX_NAME_WORDS).collect();
    let whole = words.join(" ");
    if is_declared(&whole) {
        return (whole, None);
    }
    let mut marks = (1..words.len()).filter(|&at| words[at].eq_ignore_ascii_case("value"));
    let declared = marks.clone().rfind(|&at| is_declared(&words[..at].join(" ")));
    // In a name that we do not know, the word is likely to have a capital.
    let Some(at) = declared.or_else(|| marks.find(|&at| words[at] == "value")) else { return (whole, None) };
    let mark_end = words[at].as_ptr().addr() - text.as_ptr().addr() + words[at].len();
    (words[..at].join(" "), Some(text[mark_end..].trim()))
}
