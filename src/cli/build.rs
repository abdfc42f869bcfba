//! `tabiya build`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use shakmaty::{ByColor, Color};

use super::console::{self, Progress};
use super::context::Machine;
use super::truncated::Truncated;
use super::variant::VariantFlag;
use crate::error::Result;
use crate::files::{FileKind, scratch_folder};
use crate::formats::{Destination, GameFilter, Period, PlayerFilter, TimeControl, VariantFilter};
use crate::make::{BuildInput, BuildOptions, build, kind_for};
use crate::text::counted;

const DEFAULT_MAX_PLY: usize = 30;

/// Make a book from games, or from a repertoire
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya build games.pgn.zst -o games.tbk --min-elo 2200\n  tabiya build french.pgn -o french.bin --repertoire black"
)]
pub(super) struct Build {
    /// PGN files: plain, gzip, zstd, bzip2 or zip; `-` is standard input
    #[arg(required = true, value_name = "PGN")]
    files: Vec<PathBuf>,
    /// The book to write: a .tbk, which keeps the results, an .abk, or else Polyglot
    #[arg(short, long, value_name = "OUT.bin")]
    output: PathBuf,
    /// Plies to take from each game [default: 30; all of a repertoire]
    #[arg(long, value_name = "N")]
    max_ply: Option<usize>,
    /// Keep a move only if it was played this often
    #[arg(long, value_name = "N", default_value_t = 3, conflicts_with = "repertoire")]
    min_games: u64,
    /// Keep only this side's moves; with --player, take that player's games in this colour
    #[arg(long, visible_alias = "colour", value_enum, default_value = "both", conflicts_with = "repertoire")]
    color: Sides,
    /// Read every variation as this side's repertoire, whatever the results
    #[arg(long, value_enum, value_name = "COLOR")]
    repertoire: Option<Sides>,
    /// Keep the repertoire's moves that are marked ? or ??
    #[arg(long, requires = "repertoire")]
    keep_mistakes: bool,
    /// Use only games in which both players have this rating or more
    #[arg(long, value_name = "ELO")]
    min_elo: Option<u32>,
    /// Use only games in which both players have this rating or less
    #[arg(long, value_name = "ELO")]
    max_elo: Option<u32>,
    /// Use only this player's games, with both sides' moves; repeat it for the player's other names
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Use only games from this year, month or day on
    #[arg(long, value_name = "DATE")]
    since: Option<Period>,
    /// Use only games up to and including this year, month or day
    #[arg(long, value_name = "DATE")]
    until: Option<Period>,
    /// Use only these: bullet, blitz, rapid, classical, correspondence, or a tag's value such as 600+5
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    time_control: Vec<TimeControl>,
    #[command(flatten)]
    rules: VariantFlag,
    #[command(flatten)]
    truncated: Truncated,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Sides {
    White,
    Black,
    Both,
}

impl Build {
    pub(super) fn run(self) -> Result<()> {
        let destination = Destination::claim(&self.output, kind_for(&self.output), &self.files)?;
        let player_color = match self.color {
            Sides::White => Some(Color::White),
            Sides::Black => Some(Color::Black),
            Sides::Both => None,
        };
        let player = PlayerFilter::new(&self.player, player_color);
        let sides = self.repertoire.unwrap_or(if player.is_some() { Sides::Both } else { self.color });
        let (material, max_ply) = match self.repertoire {
            Some(_) => (BuildInput::Repertoire { keep_mistakes: self.keep_mistakes }, usize::MAX),
            None => (BuildInput::Games { min_games: self.min_games }, DEFAULT_MAX_PLY),
        };
        let options = BuildOptions {
            material,
            sides: ByColor { white: sides != Sides::Black, black: sides != Sides::White },
            max_ply: self.max_ply.unwrap_or(max_ply),
            filter: GameFilter {
                min_elo: self.min_elo,
                max_elo: self.max_elo,
                player,
                since: self.since,
                until: self.until,
                time_controls: self.time_control,
                variant: if self.rules.mode().is_standard() {
                    VariantFilter::Standard
                } else {
                    VariantFilter::Chess960
                },
                truncation: self.truncated.handling(),
                ..GameFilter::default()
            },
        };
        let folder = scratch_folder(&self.output);
        let resources = self.machine.resources(&folder);
        let built = build(&self.files, &destination, &options, resources, &mut Progress::default())?;
        console::note_written(Some(&built.summary), &built.written, &self.output);
        if built.evaluated_games > 0 {
            let games = counted(built.evaluated_games.min(built.summary.used()), "game holds", "games hold");
            let advice = if kind_for(&self.output) == FileKind::Tbk { "" } else { " into a .tbk" };
            console::note(format!("{games} evaluations; `tabiya grow BOOK.tbk --evals PGN` takes them{advice}"));
        }
        Ok(())
    }
}
