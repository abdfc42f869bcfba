//! `tabiya probe`

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::board;
use super::console::{self, Progress};
use super::context::{Books, Context, Side, steering};
use super::variant::VariantFlag;
use crate::book::Book;
use crate::chess::{Line, fen};
use crate::error::{Error, Result};
use crate::matches::Learner;
use crate::names::Catalog;
use crate::play::{Experience, Player, ProbeOptions};
use crate::study::position_of;
use crate::view::{position_json, steering_note, table};

/// Name a position and list its book moves
#[derive(Args)]
#[command(after_help = "Examples:\n  tabiya probe --moves \"1. e4 c5\"\n  tabiya probe --book games.tbk --json")]
pub(super) struct ProbePosition {
    /// Moves to play first: SAN or coordinates, numbered or not
    #[arg(long, num_args = 1..)]
    moves: Vec<String>,
    /// Start from this position
    #[arg(long, conflicts_with = "board")]
    fen: Option<String>,
    /// Start from a text board; `-` is standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// Whose move it is on the text board, where the library cannot tell
    #[arg(long, value_enum, requires = "board")]
    turn: Option<Side>,
    #[command(flatten)]
    books: Books,
    /// Show the shares as the engine plays them when it steers to this opening
    #[arg(long, value_name = "QUERY")]
    opening: Option<String>,
    /// Weigh the moves by the finished games in this PGN file or folder, as the engine's Experience does
    #[arg(long, value_name = "PATH")]
    experience: Vec<PathBuf>,
    #[command(flatten)]
    rules: VariantFlag,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl ProbePosition {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let book = context.book(&self.books.book)?;
        let moves = self.moves.join(" ");
        let mut line = match (&self.fen, &self.board) {
            (Some(fen), _) => Line::new(self.rules.read_fen(fen)?),
            (_, Some(path)) => Line::new(position_of(
                &book.library,
                &board::read(path)?,
                self.turn.map(Side::color),
                Line::words(&moves).next(),
            )?),
            _ => Line::default(),
        };
        line.play_text(&moves).map_err(|cause| Error::Data(format!("--moves, {cause}")))?;
        let experience = self.experience(&book)?;
        let steering = steering(&book, self.opening.as_deref())?;
        let options =
            ProbeOptions { experience: Some(&experience), steering: steering.as_ref(), ..ProbeOptions::default() };
        let probe = book.probe(&line, options).checked()?;
        if let Some(note) = steering_note(probe.stage, self.opening.as_deref().unwrap_or("")) {
            console::note(note);
        }
        if self.json {
            return console::print_json(&position_json(&book, &line, &probe));
        }
        let mut lines = Vec::from_iter(book.library.name_of(line.keys()).map(|label| label.to_string()));
        lines.push(format!("fen {}", fen(line.position())));
        if let Some(index) = probe.book.filter(|_| !self.books.book.is_empty() && !probe.candidates.is_empty()) {
            lines.push(format!("from {}", book.books[index].name));
        }
        lines.extend(table(&book, &line, &probe));
        console::print(lines)
    }

    fn experience(&self, book: &Book) -> Result<Arc<Experience>> {
        for path in &self.experience {
            path.metadata().map_err(Error::read(path))?;
        }
        let mut learner = Learner::new(self.experience.clone(), Player::new(book), u64::MAX);
        learner.catch_up(&mut Progress::default());
        if !self.experience.is_empty() {
            console::note(format!("experience of {}", learner.summary()));
        }
        Ok(learner.experience)
    }
}
