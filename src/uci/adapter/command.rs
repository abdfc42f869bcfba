//! A line from the GUI as a command.

use shakmaty::{CastlingMode, Position};
use vampirc_uci::{UciMessage, parse_strict};

use super::Go;
use crate::chess::{FenError, Line, LineError, allowed, read_fen_in, read_move};
use crate::files::{MAX_LINE, Piped};
use crate::text::excerpt;

/// Longer than any legal game.
const MAX_PLIES: usize = 20_000;
/// How many unknown words may come before a command. The crate is asked about each.
const MAX_SKIPPED: usize = 64;

#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error("a line is over the limit of {} MiB", MAX_LINE >> 20)]
    LongLine,
    #[error("unknown command `{0}`; try `uci`, `debug help` or `quit`")]
    Unknown(String),
    #[error("write `setoption name NAME value VALUE`")]
    NoOptionName,
    #[error("`position {0}` should have `startpos` or `fen FEN`, then `moves`")]
    NoStart(String),
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("{0}; set UCI_Chess960")]
    Chess960(FenError),
    #[error(transparent)]
    Move(#[from] LineError),
    #[error("ply {0}: a null move is illegal here")]
    NullMove(usize),
    #[error("the game is over the limit of {MAX_PLIES} plies")]
    LongGame,
}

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
    /// The words after `position`, or why they are refused. [`parse_position`] reads them when their turn comes,
    /// since an option before them may switch Chess960 on.
    Position(Result<String, CommandError>),
    Go(Go),
    Stop,
    PonderHit,
    Quit,
    GenFens(String),
    Ignored,
    Refused(CommandError),
}

pub(crate) fn parse(line: &Piped) -> Command {
    match line {
        Piped::Whole(text) => parse_text(text),
        Piped::Cut(text) => match parse_text(text) {
            // Every `go` is answered, and never for the position before.
            go @ Command::Go(_) => go,
            Command::Position(_) => Command::Position(Err(CommandError::LongLine)),
            _ => Command::Refused(CommandError::LongLine),
        },
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\0'
}

/// The protocol says to skip unknown words and try the rest of the line.
fn parse_text(text: &str) -> Command {
    let mut rest = text.trim_start_matches(is_blank);
    if rest.is_empty() {
        return Command::Ignored;
    }
    for _ in 0..=MAX_SKIPPED {
        let (word, after) = rest.split_once(is_blank).unwrap_or((rest, ""));
        rest = after.trim_start_matches(is_blank);
        if let Some(command) = parse_command(word, rest) {
            return command;
        }
        if rest.is_empty() {
            break;
        }
    }
    Command::Refused(CommandError::Unknown(excerpt(text)))
}

/// Named here are our extensions, and the commands whose arguments the crate garbles.
fn parse_command(word: &str, arguments: &str) -> Option<Command> {
    match word.to_ascii_lowercase().as_str() {
        "position" => Some(Command::Position(Ok(arguments.to_owned()))),
        "go" => Some(Command::Go(Go::parse(arguments))),
        "setoption" => Some(parse_setting(arguments)),
        "debug" => Some(parse_debug(arguments)),
        "genfens" => Some(Command::GenFens(arguments.to_owned())),
        // We need no registration, and Arena tries `xboard` before `uci`.
        "register" | "xboard" | "protover" => Some(Command::Ignored),
        _ => ask_crate(word),
    }
}

/// `line` must hold no line end, behind which could stand something that makes the crate panic.
fn ask_crate(line: &str) -> Option<Command> {
    // Without a line end the crate's grammar reads the line twice.
    match parse_strict(&format!("{line}\n")).ok()?.pop()? {
        UciMessage::Uci => Some(Command::Uci),
        UciMessage::Debug(on) => Some(Command::Debug(on)),
        UciMessage::IsReady => Some(Command::IsReady),
        UciMessage::UciNewGame => Some(Command::NewGame),
        UciMessage::Stop => Some(Command::Stop),
        UciMessage::PonderHit => Some(Command::PonderHit),
        UciMessage::Quit => Some(Command::Quit),
        _ => None,
    }
}

fn parse_debug(arguments: &str) -> Command {
    let word = arguments.trim_end();
    if !word.contains(is_blank)
        && let Some(switch) = ask_crate(&format!("debug {word}"))
    {
        return switch;
    }
    Command::Replay(arguments.to_owned())
}

/// Where the name ends depends on the options that are declared, which only the session knows.
fn parse_setting(arguments: &str) -> Command {
    match arguments.split_once(char::is_whitespace) {
        Some((word, setting)) if word.eq_ignore_ascii_case("name") => Command::SetOption(setting.to_owned()),
        _ => Command::Refused(CommandError::NoOptionName),
    }
}

/// shakmaty has to read the FEN and the moves to validate them, so the crate could only read them twice.
pub(crate) fn parse_position(text: &str, mode: CastlingMode) -> Result<Line, CommandError> {
    let mut words = text.split_whitespace();
    let setup: Vec<&str> = words.by_ref().take_while(|word| !word.eq_ignore_ascii_case("moves")).collect();
    let mut line = match &setup[..] {
        [word] if word.eq_ignore_ascii_case("startpos") => Line::default(),
        [word, fields @ ..] if word.eq_ignore_ascii_case("fen") => {
            let start = read_fen_in(&fields.join(" "), mode)?;
            Line::new(allowed(start, mode).map_err(CommandError::Chess960)?)
        }
        _ => return Err(CommandError::NoStart(excerpt(text))),
    };
    for (ply, word) in (1..).zip(words) {
        if ply > MAX_PLIES {
            return Err(CommandError::LongGame);
        }
        if word == "0000" {
            // Nothing repeats across a null move, so the game starts anew after it.
            let passed = line.position().clone().swap_turn();
            line = Line::new(passed.map_err(|_| CommandError::NullMove(ply))?);
        } else {
            let mv = read_move(line.position(), word.as_bytes()).map_err(|cause| LineError { ply, cause })?;
            line.push(mv);
        }
    }
    Ok(line)
}
