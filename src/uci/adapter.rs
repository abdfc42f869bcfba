//! UCI text to and from our own types. This is the only module that uses vampirc-uci.
//!
//! That crate panics on trailing blanks and on numbers over 255, and drops what it cannot read,
//! so it only ever sees one cleaned line. Positions and option values, which it garbles, go
//! straight to shakmaty and the options.

use std::fmt::Write;
use std::time::Duration;

use shakmaty::{ByColor, Chess, Move, Position};
use vampirc_uci::{
    Serializable, UciInfoAttribute, UciMessage, UciMove, UciOptionConfig, UciPiece, UciSquare, UciTimeControl,
    parse_strict,
};

use crate::chess::{Line, Score, excerpt, fen, printable, read_fen, read_move, uci};
use crate::engine::{Clock, Iteration, Limits};
use crate::format::text::{MAX_LINE, Piped};

/// Longer than any legal game.
const MAX_PLIES: usize = 20_000;
const MAX_NUMBER: i64 = 999_999_999_999;

const COMMANDS: [&str; 14] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "genfens",
    "xboard",
    "protover",
];

/// The words of `go` that take a number, with the largest that the crate reads safely.
const NUMBERED: [(&str, i64); 9] = [
    ("wtime", MAX_NUMBER),
    ("btime", MAX_NUMBER),
    ("winc", MAX_NUMBER),
    ("binc", MAX_NUMBER),
    ("movestogo", 255),
    ("depth", 255),
    ("mate", 255),
    ("nodes", MAX_NUMBER),
    ("movetime", MAX_NUMBER),
];

#[derive(Debug)]
pub(crate) enum Command {
    Uci,
    Debug(bool),
    /// The words after `debug`.
    Replay(String),
    IsReady,
    /// The text after `name`.
    SetOption(String),
    NewGame,
    Position(Result<Line, String>),
    Go(Go),
    Stop,
    PonderHit,
    Quit,
    GenFens(String),
    Ignored,
    Refused(String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Go {
    pub(super) limits: Limits,
    /// The limits as the GUI gave them, for the delegate.
    words: Vec<String>,
    pub(super) search_moves: Vec<String>,
    pub(super) perft: Option<u32>,
    /// `stop` came while this was waiting its turn.
    pub(super) stopped: bool,
}

pub(crate) fn parse(line: &Piped) -> Command {
    let (Piped::Whole(text) | Piped::Cut(text)) = line;
    let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}' || c == '\0';
    let mut rest = text.trim_start_matches(is_blank);
    // The protocol says to skip unknown words and try the rest of the line.
    let name = loop {
        let (word, after) = rest.split_once(is_blank).unwrap_or((rest, ""));
        rest = after.trim_start_matches(is_blank);
        match COMMANDS.into_iter().find(|name| name.eq_ignore_ascii_case(word)) {
            None if !rest.is_empty() => {}
            found => break found,
        }
    };
    let too_long = || format!("a line is over the limit of {} MiB", MAX_LINE >> 20);
    match (name, matches!(line, Piped::Cut(_))) {
        (Some("go"), _) => Command::Go(parse_go(rest)),
        (Some("position"), true) => Command::Position(Err(too_long())),
        (_, true) => Command::Refused(too_long()),
        (Some("position"), _) => Command::Position(parse_position(rest)),
        (Some("genfens"), _) => Command::GenFens(rest.to_owned()),
        (Some("setoption"), _) => match rest.split_once(char::is_whitespace) {
            Some((word, setting)) if word.eq_ignore_ascii_case("name") => Command::SetOption(setting.to_owned()),
            _ => Command::Refused("write `setoption name NAME value VALUE`".into()),
        },
        (Some("debug"), _) if !["on", "off"].iter().any(|switch| rest.trim_end().eq_ignore_ascii_case(switch)) => {
            Command::Replay(rest.to_owned())
        }
        (Some(name), _) => {
            match parse_cleaned(if name == "debug" { format!("debug {}", rest.trim_end()) } else { name.to_owned() }) {
                Some(UciMessage::Uci) => Command::Uci,
                Some(UciMessage::Debug(on)) => Command::Debug(on),
                Some(UciMessage::IsReady) => Command::IsReady,
                Some(UciMessage::UciNewGame) => Command::NewGame,
                Some(UciMessage::Stop) => Command::Stop,
                Some(UciMessage::PonderHit) => Command::PonderHit,
                Some(UciMessage::Quit) => Command::Quit,
                // We need no registration, and Arena tries `xboard` before `uci`.
                _ => Command::Ignored,
            }
        }
        (None, _) if text.chars().all(is_blank) => Command::Ignored,
        (None, _) => {
            Command::Refused(format!("unknown command `{}`; try `uci`, `debug help` or `quit`", excerpt(text)))
        }
    }
}

/// Without a line end the crate's grammar reads the line twice.
fn parse_cleaned(line: String) -> Option<UciMessage> {
    parse_strict(&(line + "\n")).ok()?.pop()
}

fn parse_position(text: &str) -> Result<Line, String> {
    let mut words = text.split_whitespace();
    let setup: Vec<&str> = words.by_ref().take_while(|word| !word.eq_ignore_ascii_case("moves")).collect();
    let mut line = match &setup[..] {
        [word] if word.eq_ignore_ascii_case("startpos") => Line::default(),
        [word, fields @ ..] if word.eq_ignore_ascii_case("fen") => Line::new(read_fen(&fields.join(" "))?),
        _ => return Err(format!("`position {}` should have `startpos` or `fen FEN`, then `moves`", excerpt(text))),
    };
    for (ply, word) in (1..).zip(words) {
        let position = line.position();
        if ply > MAX_PLIES {
            return Err(format!("the game is over the limit of {MAX_PLIES} plies"));
        } else if word == "0000" {
            // Nothing repeats across a null move, so the game starts anew after it.
            line =
                Line::new(position.clone().swap_turn().map_err(|_| format!("ply {ply}: a null move is illegal here"))?);
        } else {
            line.push(parse_move(position, word).map_err(|cause| format!("ply {ply}: {cause}"))?);
        }
    }
    Ok(line)
}

pub(super) fn parse_move(position: &Chess, word: &str) -> Result<Move, String> {
    let plain = word.parse::<shakmaty::uci::UciMove>().ok().and_then(|mv| mv.to_move(position).ok());
    plain.map_or_else(|| read_move(position, word.as_bytes()).map_err(|cause| cause.to_string()), Ok)
}

/// A whole number of any size, perhaps with a fraction to drop.
fn whole_number(word: &str) -> Option<&str> {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let digits = whole.strip_prefix(['-', '+']).unwrap_or(whole);
    (!digits.is_empty() && digits.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())).then_some(whole)
}

fn parse_go(text: &str) -> Go {
    let (mut go, mut numbers, mut in_moves) = (Go::default(), [None; NUMBERED.len()], false);
    let text = text.to_ascii_lowercase();
    let mut words = text.split_whitespace().peekable();
    while let Some(word) = words.next() {
        let slot = NUMBERED.iter().position(|(name, _)| *name == word);
        match (word, slot, words.peek().and_then(|next| whole_number(next))) {
            ("searchmoves", ..) => in_moves = true,
            ("perft", _, depth) => go.perft = depth.and_then(|depth| depth.parse().ok()),
            ("ponder" | "infinite", ..) => {
                *if word == "ponder" { &mut go.limits.ponder } else { &mut go.limits.infinite } = true;
                go.words.push(word.to_owned());
            }
            (_, Some(slot), Some(number)) => {
                let beyond = if number.starts_with('-') { 0 } else { i64::MAX };
                numbers[slot] = Some(number.parse().unwrap_or(beyond).clamp(0, NUMBERED[slot].1));
                go.words.push(format!("{word} {number}"));
                words.next();
            }
            (_, None, _) if in_moves => go.search_moves.push(word.to_owned()),
            _ => {}
        }
    }
    // The crate reads the clocks. Beside them it would lose `movetime`, `ponder` and `infinite`.
    let [clocks @ .., depth, mate, nodes, move_time] = numbers;
    (go.limits.depth, go.limits.mate) = (depth.map(|plies| plies as u8), mate.map(|moves| moves as u8));
    (go.limits.nodes, go.limits.move_time) =
        (nodes.map(i64::unsigned_abs), move_time.map(|millis| Duration::from_millis(millis.unsigned_abs())));
    let given: String =
        NUMBERED.iter().zip(clocks).filter_map(|((name, _), number)| Some(format!(" {name} {}", number?))).collect();
    if !given.is_empty()
        && let Some(UciMessage::Go { time_control: Some(control), .. }) = parse_cleaned(format!("go{given}"))
        && let UciTimeControl::TimeLeft { white_time, black_time, white_increment, black_increment, moves_to_go } =
            control
    {
        let duration = |time: Option<vampirc_uci::Duration>| time?.to_std().ok();
        let clock =
            |left, increment| Clock { left: duration(left), increment: duration(increment).unwrap_or_default() };
        go.limits.clocks =
            ByColor { white: clock(white_time, white_increment), black: clock(black_time, black_increment) };
        go.limits.moves_to_go = moves_to_go;
    }
    go
}

/// `position` and `go` for the delegate. `searchmoves` comes last, since Stockfish reads it to the line's end.
pub(super) fn search_request(line: &Line, go: &Go, only: &[Move]) -> String {
    let mut text = String::with_capacity(200 + 6 * line.len());
    if line.has_standard_start() {
        text += "position startpos"
    } else {
        text += &format!("position fen {}", fen(&line.start()))
    }
    let list = |text: &mut String, word: &str, moves: &[Move]| {
        *text += if moves.is_empty() { "" } else { word };
        for &mv in moves {
            text.push(' ');
            uci(mv).append_to_string(text);
        }
    };
    list(&mut text, " moves", line.moves());
    text += "\ngo";
    go.words.iter().filter(|word| go.limits.ponder || *word != "ponder").for_each(|word| _ = write!(text, " {word}"));
    list(&mut text, " searchmoves", only);
    text
}

fn crate_move(mv: Move) -> UciMove {
    let square = |square: Option<shakmaty::Square>| {
        square.map_or(UciSquare::from('0', 0), |square| {
            UciSquare::from(square.file().char(), square.rank().to_u32() as u8 + 1)
        })
    };
    let promotion = mv.promotion().and_then(|role| role.char().to_string().parse::<UciPiece>().ok());
    UciMove { from: square(uci(mv).from()), to: square(uci(mv).to()), promotion }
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

/// Depth 0 tells runners that nothing was searched.
pub(super) fn book_info(score: Score, pv: &[Move]) -> String {
    let pv = (!pv.is_empty()).then(|| UciInfoAttribute::Pv(pv.iter().copied().map(crate_move).collect()));
    UciMessage::Info([UciInfoAttribute::Depth(0), crate_score(score)].into_iter().chain(pv).collect()).serialize()
}

pub(super) fn search_info(iteration: &Iteration) -> String {
    UciMessage::Info(vec![
        UciInfoAttribute::Depth(iteration.depth),
        crate_score(iteration.score),
        UciInfoAttribute::Nodes(iteration.nodes),
        UciInfoAttribute::Nps((iteration.nodes as f64 / iteration.time.as_secs_f64().max(1e-6)) as u64),
        UciInfoAttribute::Time(vampirc_uci::Duration::from_std(iteration.time).unwrap_or_default()),
        UciInfoAttribute::Pv(iteration.pv.iter().copied().map(crate_move).collect()),
    ])
    .serialize()
}

/// The first move, with the second to ponder on. With none, the null move.
pub(super) fn best_move(pv: &[Move]) -> String {
    let null = UciMove::from_to(UciSquare::from('0', 0), UciSquare::from('0', 0));
    UciMessage::BestMove {
        best_move: pv.first().map_or(null, |&mv| crate_move(mv)),
        ponder: pv.get(1).map(|&mv| crate_move(mv)),
    }
    .serialize()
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
pub(super) enum Kind {
    Check(bool),
    Spin {
        default: i64,
        max: i64,
    },
    /// The first choice is the default.
    Combo(&'static [&'static str]),
    Text,
}

pub(super) fn declaration(name: &str, kind: Kind) -> String {
    let name = name.to_owned();
    UciMessage::Option(match kind {
        Kind::Check(default) => UciOptionConfig::Check { name, default: Some(default) },
        Kind::Spin { default, max } => {
            UciOptionConfig::Spin { name, default: Some(default), min: Some(0), max: Some(max) }
        }
        Kind::Combo(choices) => {
            let var: Vec<String> = choices.iter().map(|&choice| choice.to_owned()).collect();
            UciOptionConfig::Combo { name, default: var.first().cloned(), var }
        }
        Kind::Text => UciOptionConfig::String { name, default: Some("<empty>".into()) },
    })
    .serialize()
}

/// The name and value of a `setoption`. Either may hold the word `value`, so the longest name that
/// is declared wins.
pub(super) fn split_setting(text: &str, is_declared: impl Fn(&str) -> bool) -> (String, Option<&str>) {
    let words = || text.split_whitespace();
    let name = |length: usize| words().take(length).collect::<Vec<_>>().join(" ");
    // Option names are short; the bound keeps a line of nothing but `value` linear.
    let marks = words().enumerate().take(32).skip(1).filter(|(_, word)| word.eq_ignore_ascii_case("value"));
    let value_after = |word: &str| text[word.as_ptr().addr() - text.as_ptr().addr() + word.len()..].trim();
    let mut readings: Vec<_> =
        marks.map(|(length, word)| (name(length), Some(value_after(word)), word == "value")).collect();
    readings.push((name(32), None, true));
    let chosen =
        readings.iter().rposition(|(name, ..)| is_declared(name)).or(readings.iter().position(|reading| reading.2));
    let (name, value, _) = readings.swap_remove(chosen.unwrap_or(0));
    (name, value)
}
