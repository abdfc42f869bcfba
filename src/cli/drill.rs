//! `tabiya drill`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use clap::Args;

use super::console::{self, Progress};
use super::context::{Context, target};
use super::repertoire::Owner;
use crate::book::{Book, Library, OpenBook};
use crate::chess::{Line, fen, read_move, side_name};
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::names::Catalog;
use crate::play::Steering;
use crate::study::{Drill, DrillOptions, Repertoire, Verdict, library, progress};
use crate::tui;

/// Be asked a repertoire's moves, with spaced repetition
///
/// On a terminal it shows a board. On a pipe it reads one move a line; `?` shows the answer, and `quit` ends it.
#[derive(Args)]
#[command(after_help = "Examples:\n  tabiya drill french.pgn --color black\n  tabiya drill najdorf --color black")]
pub(super) struct DrillMoves {
    /// PGN files of variations or any other books, or a query as for `list`
    #[arg(required = true, value_name = "REPERTOIRE|QUERY")]
    subject: Vec<String>,
    #[command(flatten)]
    owner: Owner,
    /// Likely moves come first, by this book [default: masters]
    #[arg(long, value_name = "FILE")]
    book: Vec<PathBuf>,
    /// Positions to learn beside those that are due
    #[arg(long, value_name = "N", default_value_t = 20)]
    new: usize,
    /// Also ask what you know, and is not due
    #[arg(long)]
    all: bool,
}

impl DrillMoves {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let book = context.book(&self.book)?;
        let repertoire = self.repertoire(&book.library)?;
        let path = library::home()?.join(progress::FILE_NAME);
        let history = progress::read(&path, SystemTime::now(), &mut Progress::default())?;
        let plan = DrillOptions { new: self.new, includes_known: self.all };
        let mut drill = Drill::new(repertoire, &book.without_own_lines(None), &history, plan, SystemTime::now())?;
        if drill.is_over() {
            console::print(["nothing is due; --all asks what you know, too"])?;
        } else if io::stdin().is_terminal() && io::stdout().is_terminal() {
            tui::drill(&mut drill, &book.library, &path)?;
        } else {
            ask(&mut drill, &book.library, &path)?;
        }
        console::print([drill.conclusion(SystemTime::now())])
    }

    fn repertoire(&self, library: &Library) -> Result<Repertoire> {
        let subject = self.subject.join(" ");
        let paths: Vec<PathBuf> = self.subject.iter().map(PathBuf::from).collect();
        if paths.iter().any(|path| files::is_standard(path)) {
            return Err(Error::Usage("standard input is for your moves, so the repertoire must be a file".into()));
        }
        // A name with blanks may come without quotes.
        if Path::new(&subject).is_file() {
            return self.owner.open(&[subject.into()], library);
        }
        if paths.iter().all(|path| names_book(path)) || paths.iter().any(|path| FileKind::by_extension(path).is_some())
        {
            return self.owner.open(&paths, library);
        }
        let book = Book::of(library.clone());
        Repertoire::of_opening(&book, &Steering::new(&book, target(library, &subject)?), self.owner.color.color())
    }
}

/// A folder that happens to have an opening's name is meant only with a slash.
fn names_book(path: &Path) -> bool {
    path.is_file()
        || OpenBook::club_rating(path).is_some()
        || (path.is_dir() && path.to_string_lossy().contains(std::path::is_separator))
}

fn ask(drill: &mut Drill, library: &Library, path: &Path) -> Result<()> {
    console::print([drill.introduction()])?;
    while let Some(arrival) = drill.advance()? {
        let line = drill.line();
        let mut lines = Vec::new();
        if arrival.is_new_line {
            lines.push(String::new());
            lines.extend(library.name_of(line.keys()).map(|label| label.to_string()));
        }
        lines.extend((line.len() > 0).then(|| line.movetext()));
        lines.extend(arrival.last_move.and_then(|played| played.comment).map(|comment| format!("{{{comment}}}")));
        lines.push(format!("fen {}", fen(line.position())));
        console::print(lines)?;
        if !ask_until_right(drill, path)? {
            break;
        }
    }
    Ok(())
}

/// Returns false if the student left first.
fn ask_until_right(drill: &mut Drill, path: &Path) -> Result<bool> {
    loop {
        console::print([format!("your move as {}?", side_name(drill.color()))])?;
        let mv = match console::read_typed()?.as_deref() {
            None | Some("quit" | "exit" | "q") => return Ok(false),
            Some("") => continue,
            Some("?") => None,
            Some(typed) => {
                match read_move(drill.line().position(), Line::words(typed).next().unwrap_or(typed).as_bytes()) {
                    Ok(mv) => Some(mv),
                    // A slip of the fingers is no lapse of memory.
                    Err(cause) => {
                        console::print([cause])?;
                        continue;
                    }
                }
            }
        };
        let (verdict, answer) = drill.answer(mv, SystemTime::now())?;
        if let Some(answer) = answer {
            progress::append(path, answer)?;
        }
        match verdict {
            Verdict::Right(played) => return console::print([format!("right: {played}")]).map(|()| true),
            Verdict::Wrong(correction) => console::print([format!("wrong: {correction}")])?,
        }
    }
}
