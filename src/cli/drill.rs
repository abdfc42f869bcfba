//! `tabiya drill`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use clap::Args;

use super::console::{self, Progress};
use super::context::{Context, target};
use super::repertoire::{Owner, read_moves};
use crate::book::{Book, Library, OpenBook};
use crate::bundled::without_own_lines;
use crate::chess::{KeySet, Line, fen, read_move, side_name};
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats::{GameFilter, PlayerFilter};
use crate::names::Catalog;
use crate::play::Steering;
use crate::study::{Drill, DrillOptions, DrillVerdict, LeftBy, Repertoire, is_quit, review};
use crate::text::counted;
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
    /// Ask only what follows these moves
    #[arg(long, num_args = 1..)]
    moves: Vec<String>,
    /// First ask what you forgot in these games, as `review` finds it
    #[arg(long, value_name = "FILE")]
    games: Vec<PathBuf>,
    /// Your name in those games; repeat it for your other names [default: whoever plays in all of them]
    #[arg(long, value_name = "NAME", requires = "games")]
    player: Vec<String>,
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
        let branch = read_moves(&self.moves)?;
        let repertoire = self.repertoire(book.library(), &branch)?;
        let forgotten = self.forgotten(&repertoire)?;
        let plan = DrillOptions { branch, forgotten, new: self.new, includes_known: self.all };
        let opponents = without_own_lines(&book, None);
        let mut drill = Drill::new(repertoire, &opponents, plan, SystemTime::now(), &mut Progress::default())?;
        if drill.is_over() {
            console::print(["nothing is due; --all asks what you know, too"])?;
        } else if io::stdin().is_terminal() && io::stdout().is_terminal() {
            tui::drill(&mut drill, book.library())?;
        } else {
            ask(&mut drill, book.library())?;
        }
        console::print([drill.conclusion(SystemTime::now())])
    }

    fn forgotten(&self, repertoire: &Repertoire) -> Result<KeySet> {
        if self.games.is_empty() {
            return Ok(KeySet::default());
        }
        if self.games.iter().any(|path| files::is_standard(path)) {
            return Err(Error::Usage("standard input is for your moves, so the games must be a file".into()));
        }
        let filter =
            GameFilter { player: PlayerFilter::new(&self.player, Some(repertoire.color())), ..GameFilter::default() };
        let review = review(repertoire, &self.games, &filter, &mut Progress::default())?;
        let forgotten = review.recurrences(LeftBy::Us, usize::MAX);
        let games = counted(review.games.len(), "game", "games");
        console::note(format!("you forgot {} in {games}", counted(forgotten.len(), "position", "positions")));
        Ok(forgotten.iter().map(|recurrence| recurrence.line.key()).collect())
    }

    fn repertoire(&self, library: &Library, branch: &Line) -> Result<Repertoire> {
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
        Repertoire::of_opening(&book, &Steering::new(&book, target(library, &subject)?), branch, self.owner.color(&[])?)
    }
}

/// A folder that happens to have an opening's name is meant only with a slash.
fn names_book(path: &Path) -> bool {
    path.is_file()
        || OpenBook::club_rating(path).is_some()
        || (path.is_dir() && path.to_string_lossy().contains(std::path::is_separator))
}

fn ask(drill: &mut Drill, library: &Library) -> Result<()> {
    console::print([drill.introduction()])?;
    while let Some(approach) = drill.advance()? {
        let line = drill.line();
        let mut lines = Vec::new();
        if approach.is_new_line {
            lines.push(String::new());
            lines.extend(library.name_of(line.keys()).map(|label| label.to_string()));
        }
        lines.extend((line.len() > 0).then(|| line.movetext()));
        lines.push(format!("fen {}", fen(line.position())));
        console::print(lines)?;
        if !ask_until_right(drill)? {
            break;
        }
    }
    Ok(())
}

/// Returns false if the student left first.
fn ask_until_right(drill: &mut Drill) -> Result<bool> {
    loop {
        console::print([format!("your move as {}?", side_name(drill.color()))])?;
        let mv = match console::read_typed()?.as_deref() {
            None => return Ok(false),
            Some(typed) if is_quit(typed) => return Ok(false),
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
        match drill.answer(mv, SystemTime::now())? {
            DrillVerdict::Right { played, before } => {
                let before = before.map(|before| format!("after {before}"));
                return console::print([format!("right: {played}")].into_iter().chain(before)).map(|()| true);
            }
            DrillVerdict::Wrong { correction, .. } => console::print([format!("wrong: {correction}")])?,
        }
    }
}
