//! `tabiya edit`

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use shakmaty::{Chess, Move};

use super::console::{self, Progress};
use super::variant::VariantFlag;
use crate::book::PackedMove;
use crate::chess::{Line, read_move, san};
use crate::error::{Error, Result};
use crate::files::{self, FileKind};
use crate::formats::Destination;
use crate::make::{EditOptions, MoveChange, MoveShare, edit};
use crate::text::{counted, excerpt};

/// Set or remove moves in one position of a .tbk, .bin or .abk book
#[derive(Args)]
#[command(
    group = ArgGroup::new("changes").required(true).multiple(true),
    after_help = "Example:\n  tabiya edit games.bin --moves \"1. e4 e5 2. Nf3\" --set Nf6=50% --remove f5"
)]
pub(super) struct EditBook {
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
    rules: VariantFlag,
    /// Give a move, known or new, a share such as 50%, or a weight as in `probe --json`; 0 keeps it and never plays it
    #[arg(long, value_name = "MOVE=WEIGHT", group = "changes")]
    set: Vec<String>,
    /// Take a move out, also an illegal one as `check` prints it
    #[arg(long, value_name = "MOVE", group = "changes")]
    remove: Vec<String>,
    /// Undo the position's earlier edits in a .tbk, so that its games and values decide again
    #[arg(long, group = "changes")]
    release: bool,
    /// Write the changed book here, in the same format
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

struct Changes {
    changes: Vec<MoveChange>,
    shares: Vec<MoveShare>,
}

/// A move as `check` names it, where it is illegal.
fn illegal_move(position: &Chess, word: &str) -> Option<PackedMove> {
    PackedMove::read(word.trim()).filter(|_| read_move(position, word.trim().as_bytes()).is_err())
}

impl EditBook {
    pub(super) fn run(self) -> Result<()> {
        let start = self.fen.as_deref().map(|fen| self.rules.read_fen(fen)).transpose()?;
        let mut line = Line::new(start.unwrap_or_default());
        line.play_text(self.moves.as_deref().unwrap_or(""))
            .map_err(|cause| Error::Data(format!("--moves, {cause}")))?;
        let position = line.position();
        let Changes { changes, shares } = self.changes(position)?;
        let illegal: Vec<PackedMove> = self.remove.iter().filter_map(|word| illegal_move(position, word)).collect();
        let output = self.output.as_ref().unwrap_or(&self.book);
        // A missing book is the fault to name, and not a folder in which no lock can be made.
        let is_in_place = files::is_same_file(&self.book, output);
        let in_place = is_in_place.then(|| Destination::in_place(output)).transpose()?;
        let book = files::open_book_bytes(&self.book)?;
        let kind = FileKind::of_book(&book)?;
        let destination = match in_place {
            Some(destination) => destination,
            None => Destination::claim(output, kind, std::slice::from_ref(&self.book))?,
        };
        let request = EditOptions {
            position,
            changes: &changes,
            shares: &shares,
            releases: self.release,
            illegal: &illegal,
            output: &destination,
        };
        edit(book, kind, &request, &mut Progress::default())?;
        let count = changes.len() + shares.len() + illegal.len();
        let done =
            if count > 0 { counted(count, "move", "moves") + " changed" } else { "the position is released".into() };
        console::note(format!("{done} in {}", output.display()));
        Ok(())
    }

    fn changes(&self, position: &Chess) -> Result<Changes> {
        let mut changes = Vec::new();
        let mut shares = Vec::new();
        for setting in &self.set {
            let misread = || {
                let setting = excerpt(setting);
                Error::Usage(format!(
                    "`--set {setting}` needs a move and a share or a whole number, as in --set Nf3=50%"
                ))
            };
            // A promotion has an `=` of its own.
            let (word, amount) = setting.rsplit_once('=').ok_or_else(misread)?;
            if let Some(percent) = amount.trim().strip_suffix('%') {
                let percent: f64 = percent.trim().replace(',', ".").parse().map_err(|_| misread())?;
                if !(0.0..=100.0).contains(&percent) {
                    return Err(Error::Usage(format!("`--set {}`: a share is from 0% to 100%", excerpt(setting))));
                }
                shares.push(MoveShare { mv: read_flag_move(position, "--set", word)?, share: percent / 100.0 });
            } else {
                let weight = amount.trim().parse().map_err(|_| misread())?;
                changes.push(MoveChange { mv: read_flag_move(position, "--set", word)?, weight: Some(weight) });
            }
        }
        if !shares.is_empty() && changes.iter().any(|change| change.weight > Some(0)) {
            return Err(Error::Usage("give --set either shares or weights, not both; nothing was changed".into()));
        }
        for word in self.remove.iter().filter(|word| illegal_move(position, word).is_none()) {
            changes.push(MoveChange { mv: read_flag_move(position, "--remove", word)?, weight: None });
        }
        let moves = Vec::from_iter(changes.iter().map(|change| change.mv).chain(shares.iter().map(|given| given.mv)));
        for (index, mv) in moves.iter().enumerate() {
            if moves[..index].contains(mv) {
                return Err(Error::Usage(format!("{} is named twice; nothing was changed", san(position, *mv))));
            }
        }
        Ok(Changes { changes, shares })
    }
}

fn read_flag_move(position: &Chess, flag: &str, word: &str) -> Result<Move> {
    read_move(position, word.trim().as_bytes())
        .map_err(|cause| Error::Data(format!("{flag}, {cause}; nothing was changed")))
}
