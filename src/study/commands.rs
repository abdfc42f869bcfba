//! The replay commands, as lines of text in and out.

use shakmaty::Position;

use super::Cursor;
use crate::book::Book;
use crate::chess::{excerpt, fen, numbered};
use crate::error::{Error, Result};
use crate::format::diagram;
use crate::library::{Class, Library, select};

const HELP: [&str; 8] = [
    "replay QUERY   start a line at ply 0, such as: replay najdorf",
    "next [N]       step forwards",
    "prev [N]       step backwards",
    "first, last    go to an end",
    "goto PLY       go to a ply",
    "list [QUERY]   list lines, or the menu of categories",
    "book           list the book moves here",
    "help           show this",
];

#[derive(Debug, Default)]
pub(crate) struct Replayer {
    cursor: Option<Cursor>,
    /// Which meaning of a name `replay` took, until the front end has shown it.
    pub(crate) note: Option<String>,
}

impl Replayer {
    pub(crate) fn run(&mut self, book: &Book, command: &str) -> Result<Vec<String>> {
        let command = command.trim();
        let (word, argument) =
            command.split_once(char::is_whitespace).map_or((command, ""), |(word, rest)| (word, rest.trim()));
        let word = word.to_ascii_lowercase();
        // More digits than fit can only mean the end of the line.
        let number = || match argument.parse::<usize>() {
            _ if argument.is_empty() && word != "goto" => Ok(1),
            Err(_) if argument.is_empty() || !argument.bytes().all(|byte| byte.is_ascii_digit()) => {
                Err(Error::Usage(format!("`{}` needs a whole number, as in `{word} 4`", excerpt(command))))
            }
            parsed => Ok(parsed.unwrap_or(usize::MAX).min(isize::MAX as usize / 2)),
        };
        let (cursor, arrived) = match (word.as_str(), &mut self.cursor) {
            ("" | "help", _) => return Ok(HELP.map(str::to_owned).to_vec()),
            ("list", _) => return listing(&book.library, argument),
            ("book", cursor) => {
                let line = cursor.as_ref().map(|cursor| cursor.shown().clone()).unwrap_or_default();
                return Ok(book.moves(&line).table(&line, &book.library));
            }
            ("replay", _) if argument.is_empty() => {
                return Err(Error::Usage("`replay` needs a query, as in `replay najdorf`".into()));
            }
            ("replay", cursor) => {
                let selection = select(&book.library, argument)?;
                self.note = selection.note();
                (cursor.insert(Cursor::new(selection.best(&book.library))), true)
            }
            ("next" | "prev" | "first" | "last" | "goto", None) => {
                return Err(Error::Usage("no line is open; start one with `replay QUERY`".into()));
            }
            (step @ ("next" | "prev" | "first" | "last" | "goto"), Some(cursor)) => {
                let arrived = match step {
                    "next" => cursor.step(number()? as isize),
                    "prev" => cursor.step(-(number()? as isize)),
                    "first" => cursor.go_to(0),
                    "last" => cursor.go_to(cursor.line().len()),
                    _ => cursor.go_to(number()?),
                };
                (cursor, arrived)
            }
            _ => return Err(Error::Usage(format!("unknown command `{}`; `help` lists them", excerpt(&word)))),
        };
        let edge = if cursor.ply() == 0 { "this is the start of the line" } else { "this is the end of the line" };
        Ok((!arrived).then(|| edge.to_owned()).into_iter().chain(view(cursor, &book.library)).collect())
    }
}

/// The name, the ply and move, the board and the FEN.
pub(crate) fn view(cursor: &Cursor, library: &Library) -> Vec<String> {
    let mv = cursor.last_step().map_or("start".into(), |(position, mv)| numbered(&position, mv));
    let passing = library.name_of(cursor.shown().keys()).filter(|&name| Some(name) != cursor.label());
    let mut lines = vec![
        cursor.label().map(ToString::to_string).unwrap_or_default(),
        format!(
            "ply {}/{}: {mv}{}",
            cursor.ply(),
            cursor.line().len(),
            passing.map(|name| format!("  ({name})")).unwrap_or_default()
        ),
    ];
    lines.extend(
        cursor
            .fault()
            .filter(|_| cursor.ply() == cursor.line().len())
            .map(|fault| format!("the row is faulty: {fault}")),
    );
    lines.extend(diagram::write(cursor.shown().position().board()));
    lines.push(format!("fen {}", fen(cursor.shown().position())));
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
