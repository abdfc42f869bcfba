//! `tabiya edit`

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use shakmaty::Chess;

use super::console::{self, Progress};
use super::variant::Rules;
use crate::chess::{Line, counted, excerpt, read_move, san};
use crate::error::{Error, Result};
use crate::format::guard;
use crate::format::kind::Kind;
use crate::format::stored::Stored;
use crate::jobs::edit::{Change, Request, edit};

/// Set or remove moves in one position of a .tbk, .bin or .abk book
#[derive(Args)]
#[command(
    group = ArgGroup::new("changes").required(true).multiple(true),
    after_help = "Example:\n  tabiya edit games.bin --moves \"1. e4 e5 2. Nf3\" --set Nf6=500 --remove f5"
)]
pub(super) struct Edit {
    /// The book, which is changed in place unless -o is given
    #[arg(value_name = "BOOK")]
    book: PathBuf,
    /// The moves to the position: SAN or coordinates, numbered or not [default: none, the start]
    #[arg(long)]
    moves: Option<String>,
    /// Start from this position
    #[arg(long)]
    fen: Option<String>,
    #[command(flatten)]
    rules: Rules,
    /// Give a move, known or new, this weight; 0 keeps it and never plays it
    #[arg(long, value_name = "MOVE=WEIGHT", group = "changes")]
    set: Vec<String>,
    /// Take a move out
    #[arg(long, value_name = "MOVE", group = "changes")]
    remove: Vec<String>,
    /// Write the changed book here, in the same format
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Edit {
    pub(super) fn run(self) -> Result<()> {
        let start = self.fen.as_deref().map(|fen| self.rules.read_fen(fen)).transpose()?;
        let mut line = Line::new(start.unwrap_or_default());
        line.play_text(self.moves.as_deref().unwrap_or(""))
            .map_err(|cause| Error::Data(format!("--moves, {cause}")))?;
        let changes = self.changes(line.position())?;

        let book = Stored::open(&self.book)?;
        let kind = Kind::of_book(&book)?;
        let output = self.output.as_ref().unwrap_or(&self.book);
        if kind.is_book() && (*output != self.book || crate::format::file::is_standard(output)) {
            guard::check(output, kind, std::slice::from_ref(&self.book))?;
        }
        edit(book, kind, &Request { position: line.position(), changes: &changes, output }, &mut Progress::default())?;
        console::note(format!("{} changed in {}", counted(changes.len(), "move", "moves"), output.display()));
        Ok(())
    }

    fn changes(&self, position: &Chess) -> Result<Vec<Change>> {
        let read = |flag: &str, word: &str| {
            read_move(position, word.trim().as_bytes())
                .map_err(|cause| Error::Data(format!("{flag}, {cause}; nothing was changed")))
        };
        let mut changes = Vec::new();
        for setting in &self.set {
            // A promotion has an `=` of its own.
            let parts = setting.rsplit_once('=').and_then(|(word, weight)| Some((word, weight.trim().parse().ok()?)));
            let (word, weight) = parts.ok_or_else(|| {
                Error::Usage(format!(
                    "`--set {}` needs a move and a whole number, as in --set Nf3=50",
                    excerpt(setting)
                ))
            })?;
            changes.push(Change { mv: read("--set", word)?, weight: Some(weight) });
        }
        for word in &self.remove {
            changes.push(Change { mv: read("--remove", word)?, weight: None });
        }
        for (index, change) in changes.iter().enumerate() {
            if changes[..index].iter().any(|earlier| earlier.mv == change.mv) {
                return Err(Error::Usage(format!("{} is named twice; nothing was changed", san(position, change.mv))));
            }
        }
        Ok(changes)
    }
}
