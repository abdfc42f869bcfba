//! `tabiya probe`

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::context::{Books, Side};
use super::{Context, board, console};
use crate::book::{self, Candidate};
use crate::chess::{Label, Line, Score, fen, read_fen, san, uci};
use crate::error::{Error, Result};
use crate::library::position_of;

/// Name a position and list its book moves
#[derive(Args)]
#[command(after_help = "Examples:\n  tabiya probe --moves \"1. e4 c5\"\n  tabiya probe --book games.bin --json")]
pub(super) struct Probe {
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
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

impl Probe {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let (book, moves) = (context.book(&self.books)?, self.moves.join(" "));
        let mut line = match (&self.fen, &self.board) {
            (Some(fen), _) => Line::new(read_fen(fen).map_err(Error::Data)?),
            (_, Some(path)) => Line::new(position_of(
                &book.library,
                &board::read(path)?,
                self.turn.map(Side::color),
                Line::words(&moves).next(),
            )?),
            _ => Line::default(),
        };
        line.play_text(&moves).map_err(|cause| Error::Data(format!("--moves, {cause}")))?;
        let (label, probe) = (book.library.name_of(line.keys()), book.moves(&line));
        if self.json {
            let moves: Value = probe
                .candidates
                .iter()
                .filter(|candidate| candidate.weight > 0)
                .map(|candidate| object(&line, &probe, candidate))
                .collect();
            let (eco, name) =
                (label.and_then(|label| label.eco).map(|eco| eco.to_string()), label.and_then(Label::name));
            return console::print([json!({"fen": fen(line.position()), "eco": eco, "name": name, "moves": moves})]);
        }
        let source = probe
            .layer
            .filter(|_| !self.books.book.is_empty())
            .map(|layer| format!("from {}", book.layers[layer].name()));
        let heading =
            label.map(ToString::to_string).into_iter().chain([format!("fen {}", fen(line.position()))]).chain(source);
        console::print(heading.chain(probe.table(&line, &book.library)))
    }
}

fn object(line: &Line, probe: &book::Probe, candidate: &Candidate) -> Value {
    let (centipawns, mate) = match candidate.score {
        Some(Score::Centipawns(cp)) => (Some(cp), None),
        Some(Score::Mate(moves)) => (None, Some(moves)),
        None => (None, None),
    };
    json!({
        "uci": uci(candidate.mv).to_string(),
        "san": san(line.position(), candidate.mv),
        "weight": candidate.weight,
        "share": (probe.share(candidate) * 1e4).round() / 1e4,
        "playable": candidate.is_playable(),
        "source": candidate.origin.code(),
        "games": candidate.results.map(|results| results.games()),
        "wins": candidate.results.map(|results| results.wins),
        "draws": candidate.results.map(|results| results.draws),
        "losses": candidate.results.map(|results| results.losses),
        "eval": centipawns,
        "mate": mate,
    })
}
