//! `tabiya report`

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use shakmaty::Color;

use super::console::{self, Progress};
use super::context::Context;
use super::suite_file::SuiteFile;
use super::truncated::Truncated;
use crate::chess::{Results, Score, fen, side_name};
use crate::error::{Error, Result};
use crate::files;
use crate::formats::pgn::Forfeit;
use crate::formats::suite::{SuiteFormat, SuiteOpening};
use crate::formats::{GameFilter, VariantFilter, check_stdout};
use crate::matches::{CostlyLine, Elo, Family, Match, SideRecord, read_match};
use crate::text::counted;
use crate::view::{percent, place};

const MAX_OPPONENTS_NAMED: usize = 3;
/// For each colour.
const LISTED_LINES: usize = 5;

/// Report a match by opening: pairs, Elo, and where an engine loses
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya report match.pgn")]
pub(super) struct ReportMatch {
    /// The PGN of fastchess, Cute Chess or another runner
    #[arg(required = true, value_name = "MATCH.pgn")]
    files: Vec<PathBuf>,
    /// Whose results to give [default: whoever has the most games]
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

impl ReportMatch {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        check_stdout(&self.files)?;
        if self.decisive.as_deref().is_some_and(files::is_standard) {
            return Err(Error::Usage("standard output has the report, so --decisive needs a file".into()));
        }
        let form = |path: &Path| if files::extension(path) == "pgn" { SuiteFormat::Pgn } else { SuiteFormat::Epd };
        let suite =
            self.decisive.as_deref().map(|path| SuiteFile::create(path, form(path), &self.files)).transpose()?;
        let library = context.library()?;
        let filter = GameFilter {
            needs_result: true,
            variant: VariantFilter::Either,
            truncation: self.truncated.handling(),
            ..GameFilter::default()
        };
        let found = read_match(&self.files, self.player.as_deref(), &filter, &library, &mut Progress::default())?;
        console::note(&found.summary);
        console::note_guesses(found.guesses);
        if self.json {
            console::print_json(&match_json(&found))?
        } else {
            console::print(text(&found))?
        }
        let Some(mut suite) = suite else { return Ok(()) };
        for line in found.decisive {
            suite.add(&SuiteOpening { line, score: None }, &library)?;
        }
        suite.finish(1).map(drop)
    }
}

fn forfeits(found: &Match, forfeit: Forfeit) -> u64 {
    found.forfeits.get(&forfeit).map_or(0, |results| results.games())
}

fn describe_forfeits(player: &str, forfeit: Forfeit, results: Results) -> Option<String> {
    let how = match forfeit {
        Forfeit::Time => "on time",
        Forfeit::Abandoned => "by a crash or a lost connection (abandoned)",
        Forfeit::Infraction => "by an illegal move",
    };
    let lost = results.wins + results.losses;
    let games = counted(u64::from(lost), "game was", "games were");
    (lost > 0).then(|| format!("{games} lost {how}, {} of them by {player}", results.losses))
}

fn draw_rate(results: Results) -> f64 {
    f64::from(results.draws) / results.games() as f64
}

fn match_json(found: &Match) -> Value {
    json!({
        "player": found.player,
        "games": found.results.games(),
        "wins": found.results.wins,
        "draws": found.results.draws,
        "losses": found.results.losses,
        "draw_rate": draw_rate(found.results),
        "pairs": found.pairs,
        "drawn_pairs": found.drawn_pairs,
        "unpaired": found.unpaired.games(),
        "white_score": found.white_results.score(),
        "time_forfeits": forfeits(found, Forfeit::Time),
        "abandoned": forfeits(found, Forfeit::Abandoned),
        "infractions": forfeits(found, Forfeit::Infraction),
        "elo": found.elo().map(|elo| elo.difference),
        "margin": found.elo().and_then(|elo| elo.margin),
        "openings": Value::from_iter(found.families.sorted().into_iter().map(family_json)),
        "white": side_json(&found.sides.white),
        "black": side_json(&found.sides.black),
    })
}

fn side_json(side: &SideRecord) -> Value {
    let openings = Value::from_iter(side.families.sorted().into_iter().map(family_json));
    let lines = Value::from_iter(side.lines.iter().map(line_json));
    with_results(json!({"openings": openings, "lines": lines}), side.results)
}

fn line_json(known: &CostlyLine) -> Value {
    let score = known.score.and_then(Score::centipawns);
    with_results(
        json!({"moves": known.line.uci_moves(), "fen": fen(known.line.position()), "eval": score}),
        known.results,
    )
}

fn with_results(mut object: Value, results: Results) -> Value {
    object["games"] = results.games().into();
    object["wins"] = results.wins.into();
    object["draws"] = results.draws.into();
    object["losses"] = results.losses.into();
    object
}

fn family_json(family: &Family) -> Value {
    with_results(json!({"eco": family.eco().map(|eco| eco.to_string()), "name": family.name}), family.results)
}

fn text(found: &Match) -> Vec<String> {
    let Results { wins, draws, losses } = found.results;
    let games = counted(found.results.games(), "game", "games");
    let drawn = percent(draw_rate(found.results));
    let opponents = match found.opponents.len() {
        0..=MAX_OPPONENTS_NAMED => Vec::from_iter(found.opponents.iter().map(String::as_str)).join(", "),
        count => format!("{count} opponents"),
    };
    let mut lines =
        vec![format!("{} against {opponents}: {games}, +{wins} ={draws} -{losses}, {drawn} drawn", found.player)];
    let pairs: u64 = found.pairs.iter().sum();
    if pairs > 0 {
        let untied = percent((pairs - found.pairs[2]) as f64 / pairs as f64);
        lines.push(format!("Pairs [LL, LD, DD or WL, WD, WW]: {:?}, {untied} not tied", found.pairs));
    }
    let mut balance = format!("White scored {}", percent(found.white_results.score()));
    if found.pairs[2] > 0 {
        balance +=
            &format!("; of the tied pairs, {} DD and {} WL", found.drawn_pairs, found.pairs[2] - found.drawn_pairs);
    }
    lines.push(balance);
    if found.unpaired.games() > 0 {
        let games = counted(found.unpaired.games(), "game has", "games have");
        lines.push(format!("{games} no partner with the same opening"));
    }
    lines.extend(found.forfeits.iter().filter_map(|(&how, &results)| describe_forfeits(&found.player, how, results)));
    let basis = if found.is_paired() { "pairs" } else { "games" };
    lines.push(match found.elo() {
        Some(Elo { difference, margin: Some(margin) }) => {
            format!("Elo {difference:+.2} ± {margin:.2} (95%, by {basis})")
        }
        Some(Elo { difference, margin: None }) => format!("Elo {difference:+.2}, from too few {basis} for a margin"),
        None => "Elo cannot be told, since one side has every point".into(),
    });
    for color in Color::ALL.into_iter().filter(|&color| found.sides[color].results.games() > 0) {
        lines.extend(side_text(&found.sides[color], color));
    }
    lines
}

fn side_text(side: &SideRecord, color: Color) -> Vec<String> {
    let mut families = side.families.sorted();
    families.sort_by_key(|family| i64::from(family.results.wins) - i64::from(family.results.losses));
    let heading = format!(" games   won drawn  lost  score  as {}, with the most points lost first", side_name(color));
    let mut lines = vec![String::new(), heading, row(side.results, "all openings")];
    lines.extend(families.iter().map(|family| row(family.results, family.name.as_deref().unwrap_or("no name"))));
    if !side.lines.is_empty() {
        lines.push(format!("{:33}the lines that cost most, to the book's end, and the score there", ""));
    }
    for known in side.lines.iter().take(LISTED_LINES) {
        let score = known.score.map(|score| format!("  {score}")).unwrap_or_default();
        lines.push(row(known.results, &(place(&known.line) + &score)));
    }
    lines
}

fn row(results: Results, subject: &str) -> String {
    let Results { wins, draws, losses } = results;
    format!("{:6} {wins:5} {draws:5} {losses:5} {:5.0}%  {subject}", results.games(), 100.0 * results.score())
}
