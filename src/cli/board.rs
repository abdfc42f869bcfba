//! `tabiya board`

use std::path::Path;

use clap::{Args, Subcommand};
use shakmaty::{Color, Position};

use super::console;
use super::context::{Context, side};
use crate::chess::{Line, uci};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::board;
use crate::study::position_of;

/// Filters over the text board, in which upper case is Black
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya board init | tabiya board move e2e4 c7c5 | tabiya board moves")]
pub(super) struct BoardFilters {
    #[command(subcommand)]
    filter: Filter,
    /// Whose move it is, where neither the library nor the move can tell
    #[arg(long, value_parser = side(), global = true)]
    turn: Option<Color>,
}

#[derive(Subcommand)]
enum Filter {
    /// Print the starting board
    #[command(after_help = "Example:\n  tabiya board init")]
    Init,
    /// Read a board and print its legal moves
    #[command(after_help = "Example:\n  chess-init | tabiya board moves")]
    Moves,
    /// Read a board, play moves and print the result
    #[command(after_help = "Example:\n  chess-init | tabiya board move e2e4 c5")]
    Move {
        /// SAN or coordinates
        #[arg(required = true, value_name = "MOVE")]
        moves: Vec<String>,
    },
}

impl BoardFilters {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let position =
            |first_move: Option<&str>| position_of(&context.library()?, &read(Path::new("-"))?, self.turn, first_move);
        match &self.filter {
            Filter::Init => init(),
            Filter::Moves => {
                let mut moves: Vec<String> =
                    position(None)?.legal_moves().into_iter().map(|mv| uci(mv).to_string()).collect();
                moves.sort();
                console::print(moves)
            }
            Filter::Move { moves } => {
                let moves = moves.join(" ");
                let mut line = Line::new(position(Line::words(&moves).next())?);
                line.play_text(&moves).map_err(Error::invalid)?;
                console::write(board::write(line.position().board()).as_bytes())
            }
        }
    }
}

pub(super) fn init() -> Result<()> {
    console::write(board::write(&shakmaty::Board::new()).as_bytes())
}

pub(super) fn read(path: &Path) -> Result<shakmaty::Board> {
    let name = if files::is_standard(path) { Path::new("standard input") } else { path };
    board::read(&files::read_text(path, board::MAX_FILE)?).map_err(|cause| Error::data(name, cause))
}
