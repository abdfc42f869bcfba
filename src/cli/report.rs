//! `tabiya report`

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::Context;
use super::console::{self, Progress};
use super::suite_file::SuiteFile;
use super::truncated::Truncated;
use crate::chess::{Results, counted};
use crate::error::{Error, Result};
use crate::format::suite::{Form, Opening};
use crate::format::{file, guard};
use crate::games::{Elo, GameFilter, Variant};
use crate::jobs::naming::Family;
use crate::jobs::pairs::{Match, read_match};
use crate::view::percent;

/// Report a match by opening: pairs, Elo, and where an engine loses
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya report match.pgn --decisive sharp.epd")]
pub(super) struct ReportMatch {
    /// The PGN of fastchess, Cute Chess or another runner
    #[arg(required = true, value_name = "MATCH.pgn")]
    files: Vec<PathBuf>,
    /// Whose results to give [default: the first game's White]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Write the openings whose pair was not tied, as an EPD or PGN suite
    #[arg(long, value_name = "OUT.epd")]
    decisive: Option<PathBuf>,
    #[command(flatten)]
    truncated: Truncated,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct MatchView<'a> {
    player: &'a str,
    #[serde(flatten)]
    results: ResultsView,
    draw_rate: f64,
    pairs: [u64; 5],
    unpaired: u64,
    elo: Option<f64>,
    margin: Option<f64>,
    openings: Vec<FamilyView<'a>>,
}

#[derive(Serialize)]
struct FamilyView<'a> {
    eco: Option<String>,
    name: Option<&'a str>,
    #[serde(flatten)]
    results: ResultsView,
}

#[derive(Serialize)]
struct ResultsView {
    games: u64,
    wins: u32,
    draws: u32,
    losses: u32,
}

impl ReportMatch {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        guard::check_stdout(&self.files)?;
        if self.decisive.as_deref().is_some_and(file::is_standard) {
            return Err(Error::Usage("standard output has the report, so --decisive needs a file".into()));
        }
        let form = |path: &Path| if file::extension(path) == "pgn" { Form::Pgn } else { Form::Epd };
        let suite =
            self.decisive.as_deref().map(|path| SuiteFile::create(path, form(path), &self.files)).transpose()?;
        let library = context.library()?;
        let filter = GameFilter {
            needs_result: true,
            variant: Variant::Either,
            truncation: self.truncated.handling(),
            ..GameFilter::default()
        };
        let found = read_match(&self.files, self.player.as_deref(), &filter, &library, &mut Progress::default())?;
        console::note(&found.summary);
        console::note_guesses(found.guesses);
        if self.json {
            console::print_json(&view(&found))?
        } else {
            console::print(text(&found))?
        }
        let Some(mut suite) = suite else { return Ok(()) };
        for line in found.decisive {
            suite.add(&Opening { line, score: None }, &library)?;
        }
        suite.finish().map(drop)
    }
}

/// By pairs where there are some, since the two games of an opening are not independent.
fn elo(found: &Match) -> Option<Elo> {
    let Results { wins, draws, losses } = found.results;
    if found.pairs == [0; 5] { Elo::of(&[losses, draws, wins].map(u64::from)) } else { Elo::of(&found.pairs) }
}

fn unpaired(found: &Match) -> u64 {
    found.results.games() - 2 * found.pairs.iter().sum::<u64>()
}

fn draw_rate(results: Results) -> f64 {
    f64::from(results.draws) / results.games() as f64
}

fn view(found: &Match) -> MatchView<'_> {
    let results =
        |all @ Results { wins, draws, losses }: Results| ResultsView { games: all.games(), wins, draws, losses };
    let families = found.families.sorted().into_iter().map(|family| FamilyView {
        eco: family.eco().map(|eco| eco.to_string()),
        name: family.name.as_deref(),
        results: results(family.results),
    });
    MatchView {
        player: &found.player,
        results: results(found.results),
        draw_rate: draw_rate(found.results),
        pairs: found.pairs,
        unpaired: unpaired(found),
        elo: elo(found).map(|elo| elo.difference),
        margin: elo(found).and_then(|elo| elo.margin),
        openings: families.collect(),
    }
}

fn text(found: &Match) -> Vec<String> {
    let Results { wins, draws, losses } = found.results;
    let games = counted(found.results.games(), "game", "games");
    let drawn = percent(draw_rate(found.results));
    let mut lines = vec![format!(
        "{} against {}: {games}, +{wins} ={draws} -{losses}, {drawn} drawn",
        found.player,
        found.opponents.join(", ")
    )];
    let pairs: u64 = found.pairs.iter().sum();
    if pairs > 0 {
        let untied = percent((pairs - found.pairs[2]) as f64 / pairs as f64);
        lines.push(format!("Pairs [LL, LD, DD or WL, WD, WW]: {:?}, {untied} not tied", found.pairs));
    }
    if unpaired(found) > 0 {
        lines.push(format!("{} no partner with the same opening", counted(unpaired(found), "game has", "games have")));
    }
    let basis = if pairs > 0 { "pairs" } else { "games" };
    lines.push(match elo(found) {
        Some(Elo { difference, margin: Some(margin) }) => {
            format!("Elo {difference:+.2} ± {margin:.2} (95%, by {basis})")
        }
        Some(Elo { difference, margin: None }) => format!("Elo {difference:+.2}, from too few {basis} for a margin"),
        None => "Elo cannot be told, since one side has every point".into(),
    });
    let mut families = found.families.sorted();
    families.sort_by_key(|family| i64::from(family.results.wins) - i64::from(family.results.losses));
    lines.push(String::new());
    lines.push(format!(
        "{:>6} {:>5} {:>5} {:>5} {:>6}  opening, with the most points lost first",
        "games", "won", "drawn", "lost", "score"
    ));
    lines.extend(families.into_iter().map(row));
    lines
}

fn row(family: &Family) -> String {
    let Results { wins, draws, losses } = family.results;
    let score = 50.0 * family.results.half_points() as f64 / family.count as f64;
    format!(
        "{:6} {wins:5} {draws:5} {losses:5} {score:5.0}%  {}",
        family.count,
        family.name.as_deref().unwrap_or("no name")
    )
}
