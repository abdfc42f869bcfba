//! `tabiya probe`

use std::path::PathBuf;

use clap::Args;
use shakmaty::Color;

use super::board;
use super::choosing::Choosing;
use super::console;
use super::context::{Books, Context, side};
use super::variant::VariantFlag;
use crate::chess::{Line, fen};
use crate::error::{Error, Result};
use crate::names::Catalog;
use crate::play::Policy;
use crate::study::position_of;
use crate::view::{position_json, steering_note, table};

/// Name a position and list its book moves
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya probe --moves \"1. e4 c5\"\n  tabiya probe --moves \"1. e4 e5\" --policy practical --against club:1500\n  tabiya probe --book games.tbk --json"
)]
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
    #[arg(long, value_parser = side(), requires = "board")]
    turn: Option<Color>,
    #[command(flatten)]
    books: Books,
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    rules: VariantFlag,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl ProbePosition {
    pub(super) fn run(mut self, context: &Context) -> Result<()> {
        let book = context.book(&self.books.book)?;
        let moves = self.moves.join(" ");
        let mut line = match (&self.fen, &self.board) {
            (Some(fen), _) => Line::new(self.rules.read_fen(fen)?),
            (_, Some(path)) => {
                Line::new(position_of(book.library(), &board::read(path)?, self.turn, Line::words(&moves).next())?)
            }
            _ => Line::default(),
        };
        line.play_text(&moves).map_err(|cause| Error::Data(format!("--moves, {cause}")))?;
        if !self.choosing.against.is_empty() {
            self.choosing.policy.get_or_insert(Policy::Practical);
        }
        let player = self.choosing.player(&book, self.choosing.opponent(&book)?.as_ref())?;
        let probe = player.probe(&line, &[]).checked()?;
        if let Some(note) = steering_note(probe.stage, self.choosing.opening.as_deref().unwrap_or("")) {
            console::note(note);
        }
        if self.json {
            return console::print_json(&position_json(&player, &line, &probe));
        }
        let mut lines = Vec::from_iter(book.library().name_of(line.keys()).map(|label| label.to_string()));
        lines.push(format!("fen {}", fen(line.position())));
        if let Some(index) = probe.book.filter(|_| !self.books.book.is_empty() && !probe.candidates.is_empty()) {
            lines.push(format!("from {}", book.books()[index].name));
        }
        lines.extend(table(&player, &line, &probe));
        console::print(lines)
    }
}
