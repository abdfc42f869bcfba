//! The replay commands, as lines of text in and out.

use shakmaty::Chess;

use super::traps::{TRAP_LOSS, verdict};
use super::{continuation, find, has_files, preview};
use crate::book::{Book, Library};
use crate::chess::{MoveError, fen, numbered, read_move};
use crate::error::{Error, Result};
use crate::names::{Catalog, Class, Cursor, select};
use crate::play::Player;
use crate::text::{excerpt, printable};
use crate::view::diagram::BoardStyle;
use crate::view::{diagram, table};

pub(crate) const COMMANDS: [&str; 13] =
    ["book", "first", "flip", "goto", "help", "last", "list", "more", "next", "play", "prev", "quit", "replay"];

const HELP: [&str; 11] = [
    "replay QUERY   start a line at ply 0, such as: replay najdorf",
    "next [N]       step forwards",
    "prev [N]       step backwards",
    "first, last    go to an end",
    "goto PLY       go to a ply",
    "more           extend the line along the opening's main line",
    "flip           turn the board",
    "[play] MOVE    leave the line with a move of your own or of the book",
    "list [QUERY]   list lines, or the menu of categories",
    "book           list the book moves here",
    "help           show this",
];

#[derive(Debug, Default)]
pub(crate) struct Replayer {
    cursor: Option<Cursor>,
    /// What the line was opened by.
    query: String,
    style: BoardStyle,
    /// Which meaning of a name was taken, until the front end has shown it.
    note: Option<String>,
}

impl Replayer {
    pub(crate) fn new(has_colors: bool) -> Replayer {
        Replayer { style: BoardStyle { has_colors, is_flipped: false }, ..Replayer::default() }
    }

    pub(crate) fn position(&self) -> Chess {
        self.cursor.as_ref().map(|cursor| cursor.shown().position().clone()).unwrap_or_default()
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.cursor.as_ref().is_some_and(Cursor::is_at_end)
    }

    pub(crate) fn take_note(&mut self) -> Option<String> {
        self.note.take()
    }

    /// The only control characters in the answer are those of the board's colours.
    pub(crate) fn run(&mut self, book: &Book, command: &str) -> Result<Vec<String>> {
        let command = command.trim();
        let (word, argument) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let word = word.to_ascii_lowercase();
        let argument = argument.trim();
        match word.as_str() {
            "" | "help" => Ok(HELP.map(str::to_owned).to_vec()),
            "list" => listing(book.library(), argument).map(all_printable),
            "book" => {
                let line = self.cursor.as_ref().map(|cursor| cursor.shown().clone()).unwrap_or_default();
                Ok(all_printable(table(&Player::new(book), &line, &book.default_probe(&line).checked()?)))
            }
            "replay" => self.open(book, argument, false),
            "more" => self.more(book),
            "flip" => {
                self.style.is_flipped ^= true;
                Ok(view(self.cursor.get_or_insert_default(), book, self.style))
            }
            "play" => self.play(book, argument).map_err(|cause| Error::Usage(cause.to_string())),
            "next" | "prev" | "first" | "last" | "goto" => self.step(book, &word, argument),
            _ => self.play(book, command).map_err(|cause| match cause {
                MoveError::Unreadable(_) => {
                    Error::Usage(format!("unknown command `{}`; `help` lists them", excerpt(&word)))
                }
                cause => Error::Usage(cause.to_string()),
            }),
        }
    }

    fn play(&mut self, book: &Book, typed: &str) -> Result<Vec<String>, MoveError> {
        let mv = read_move(&self.position(), typed.as_bytes())?;
        let cursor = self.cursor.get_or_insert_default();
        cursor.play(mv);
        Ok(view(cursor, book, self.style))
    }

    /// Starts a line at ply 0, perhaps with the opening's main line after it.
    pub(crate) fn open(&mut self, book: &Book, query: &str, goes_on: bool) -> Result<Vec<String>> {
        if query.trim().is_empty() && !has_files(book) {
            return Err(Error::Usage("`replay` needs a query, as in `replay najdorf`".into()));
        }
        let mut found = find(book, query)?;
        if goes_on && let Some(longer) = continuation(book, &found.cursor, Some(query)) {
            found.cursor.extend(longer);
        }
        self.note = found.note;
        self.query = query.to_owned();
        Ok(view(self.cursor.insert(found.cursor), book, self.style))
    }

    /// The cursor stays where it is.
    fn more(&mut self, book: &Book) -> Result<Vec<String>> {
        let cursor = self.cursor.as_mut().ok_or_else(no_line)?;
        let Some(longer) = continuation(book, cursor, Some(&self.query)) else {
            return Ok(vec!["theory ends here; `book` lists any moves that are left".into()]);
        };
        let mut lines = vec![format!("the line goes on with {}", longer.suffix(cursor.line().len()).movetext())];
        cursor.extend(longer);
        lines.extend(view(cursor, book, self.style));
        Ok(lines)
    }

    fn step(&mut self, book: &Book, word: &str, argument: &str) -> Result<Vec<String>> {
        let cursor = self.cursor.as_mut().ok_or_else(no_line)?;
        let has_arrived = match word {
            "next" => cursor.step(number(word, argument)? as isize),
            "prev" => cursor.step(-(number(word, argument)? as isize)),
            "first" => cursor.go_to(0),
            "last" => cursor.go_to(cursor.line().len()),
            _ => cursor.go_to(number(word, argument)?),
        };
        let mut lines = Vec::new();
        let longer = cursor.is_at_end().then(|| continuation(book, cursor, Some(&self.query))).flatten();
        let hint = longer.map(|longer| format!("{}; `more` follows it", preview(cursor.line(), &longer)));
        if !has_arrived {
            lines.push(format!("this is the {} of the line", if cursor.ply() == 0 { "start" } else { "end" }));
        }
        lines.extend(hint);
        lines.extend(view(cursor, book, self.style));
        Ok(lines)
    }
}

/// What ends `replay` and `drill`.
pub(crate) fn is_quit(typed: &str) -> bool {
    matches!(typed, "quit" | "exit" | "q")
}

fn all_printable(lines: Vec<String>) -> Vec<String> {
    lines.iter().map(|line| printable(line).into_owned()).collect()
}

fn no_line() -> Error {
    Error::Usage("no line is open; start one with `replay QUERY`".into())
}

fn number(word: &str, argument: &str) -> Result<usize> {
    if argument.is_empty() && word != "goto" {
        return Ok(1);
    }
    let digits = argument.strip_prefix('+').unwrap_or(argument);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        let command = excerpt(format!("{word} {argument}").trim());
        return Err(Error::Usage(format!("`{command}` needs a whole number, as in `{word} 4`")));
    }
    // More digits than fit can only mean the end of the line.
    Ok(argument.parse().unwrap_or(usize::MAX).min(isize::MAX as usize / 2))
}

/// The name, the ply and move with what the book's author says of it, the board and the FEN.
pub(crate) fn view(cursor: &Cursor, book: &Book, style: BoardStyle) -> Vec<String> {
    let shown = cursor.shown();
    let mut step = format!("ply {}/{}: ", cursor.ply(), cursor.line().len());
    let mut comment = None;
    if let Some(&mv) = shown.moves().last() {
        let earlier = shown.prefix(shown.len() - 1);
        let before = book.default_probe(&earlier);
        let annotation = before.node.edge(mv).map(|edge| edge.annotation.clone()).unwrap_or_default();
        step += &numbered(earlier.position(), mv);
        step += annotation.mark.map_or("", |mark| mark.symbol());
        let is_mistake = book.loss(earlier.key(), earlier.position(), mv).is_some_and(|loss| loss >= TRAP_LOSS);
        let judged = || verdict(book, &earlier, mv).filter(|_| is_mistake).map(|verdict| format!("this {verdict}"));
        comment = annotation.prose().map(|comment| format!("{{{comment}}}")).or_else(judged);
    } else {
        step += "start";
    }
    if let Some(passing) = book.library().name_of(shown.keys()).filter(|name| Some(name) != cursor.label()) {
        step += &format!("  ({passing})");
    }
    let mut lines = vec![cursor.label().map(ToString::to_string).unwrap_or_default(), step];
    lines.extend(comment);
    if let Some(fault) = cursor.fault().filter(|_| cursor.is_at_end()) {
        lines.push(format!("the row is faulty: {fault}"));
    }
    let mut lines = all_printable(lines);
    lines.extend(diagram::write(shown, style));
    lines.push(format!("fen {}", fen(shown.position())));
    lines
}

/// The lines that a query selects; for an empty one, the menu of classes and categories.
pub(crate) fn listing(library: &Library, query: &str) -> Result<Vec<String>> {
    if !query.trim().is_empty() {
        return Ok(select(library, query)?.matches(library).map(|variation| variation.summary()).collect());
    }
    let mut menu = Vec::new();
    for class in Class::ALL {
        menu.push(format!("{} ({})", class.title(), class.code()));
        for category in class.categories() {
            let count = library.variations().iter().filter(|variation| variation.category == category).count();
            menu.push(format!("  {}  {:22} {count:5} lines", category.code(), category.title()));
        }
    }
    Ok(menu)
}
