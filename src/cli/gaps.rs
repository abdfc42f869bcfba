//! `tabiya gaps`

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use shakmaty::{Move, Position};

use super::console::{self, section};
use super::context::{Context, steering};
use super::repertoire::{Owner, read_moves};
use crate::book::Book;
use crate::bundled::without_own_lines;
use crate::chess::{Line, numbered, uci};
use crate::error::Result;
use crate::names::Catalog;
use crate::play::Steering;
use crate::study::{
    COVERED_MOVES, FEW_GAMES, GapOptions, GapReport, LikelyLine, OwnMistake, Repertoire, suggest, survey,
};
use crate::text::counted;
use crate::view::{one_in, percent};

const DEFAULT_LIMIT: usize = 10;
/// JSON has every gap that a player could ever meet.
const JSON_LIMIT: usize = 1000;
/// That makes more positions than anyone learns.
const MAX_FILL: i64 = 10_000;

/// List the opponent's likely moves that a repertoire does not answer, or answer them
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tabiya gaps french.pgn --color black --moves \"e4 e6\"\n  tabiya gaps white.pgn --color white --book club:1500\n  tabiya gaps --color black --opening caro-kann --book club:1500 --fill 100 -o caro.pgn"
)]
pub(super) struct Gaps {
    /// A PGN file of variations, or any other book; --fill can do without
    #[arg(required_unless_present = "fill")]
    pub(super) repertoire: Option<PathBuf>,
    #[command(flatten)]
    pub(super) owner: Owner,
    /// Look only at games that start with these moves
    #[arg(long, num_args = 1..)]
    pub(super) moves: Vec<String>,
    /// Look only at games of this opening; --fill plays it, so give an opponent's opening as --moves
    #[arg(long, value_name = "QUERY")]
    pub(super) opening: Option<String>,
    /// The opponents play as this book does, such as club:1500 or one from `build --player` [default: masters]
    #[arg(long, value_name = "FILE")]
    pub(super) book: Vec<PathBuf>,
    /// Add an answer in every position that one game in N or more would reach
    #[arg(long, value_name = "N", requires = "output", conflicts_with_all = ["limit", "json"], value_parser = clap::value_parser!(u32).range(1..=MAX_FILL))]
    fill: Option<u32>,
    /// The filled repertoire, which may be the same file
    #[arg(short, long, value_name = "OUT.pgn", requires = "fill")]
    output: Option<PathBuf>,
    /// The longest that each list may be [default: 10; 1000 with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

/// Names positions and suggests moves, as the library does whoever the opponents are.
struct Adviser<'a> {
    repertoire: &'a Repertoire,
    book: Book,
    steering: Option<Steering>,
}

impl Gaps {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        if let Some((one_in, output)) = self.fill.zip(self.output.as_deref()) {
            return self.fill(context, one_in, output);
        }
        let opening = read_moves(&self.moves)?;
        let opponents = without_own_lines(&context.book(&self.book)?, self.opening.as_deref());
        let repertoire = self.owner.open(self.repertoire.as_slice(), opponents.library())?.without_notes();
        let limit = self.limit.unwrap_or(if self.json { JSON_LIMIT } else { DEFAULT_LIMIT });
        let detached = repertoire.detached().iter().filter(|start| start.key() != opening.key()).count();
        if detached > 0 {
            let chapters = counted(detached, "chapter starts", "chapters start");
            console::warn(format!(
                "{chapters} from a FEN that no line leads to; add the moves, or give them to --moves"
            ));
        }
        let book = opponents.library_only();
        let adviser = Adviser { repertoire: &repertoire, steering: steering(&book, self.opening.as_deref())?, book };
        let steering = adviser.steering.as_ref();
        let found =
            survey(&GapOptions { repertoire: &repertoire, opponents: &opponents, opening: &opening, steering, limit })?;
        if self.json {
            console::print_json(&adviser.json(&found))
        } else {
            console::print(adviser.text(&found, &opening))
        }
    }
}

impl Adviser<'_> {
    fn json(&self, found: &GapReport) -> Value {
        json!({
            "coverage": found.coverage,
            "gaps": Value::from_iter(found.gaps.iter().map(|gap| self.gap_json(gap))),
            "ends": Value::from_iter(found.ends.iter().map(|end| self.gap_json(end))),
            "mistakes": Value::from_iter(found.mistakes.iter().map(|mistake| self.mistake_json(mistake))),
            "unchecked": found.unchecked,
        })
    }

    fn gap_json(&self, place: &LikelyLine) -> Value {
        let suggestion = suggest(self.repertoire, &self.book, self.steering.as_ref(), &place.line);
        self.place_json(place, suggestion.map(|suggestion| suggestion.mv))
    }

    fn mistake_json(&self, mistake: &OwnMistake) -> Value {
        let mut object = self.place_json(&mistake.place, mistake.better);
        object["eval"] = mistake.score.centipawns().into();
        object["best_eval"] = mistake.best.centipawns().into();
        object
    }

    fn place_json(&self, place: &LikelyLine, suggestion: Option<Move>) -> Value {
        let label = self.book.library().name_of(place.line.keys()).unwrap_or_default();
        json!({
            "moves": place.line.uci_moves(),
            "reach": place.reach,
            "games": place.games,
            "eco": label.eco.map(|eco| eco.to_string()),
            "name": label.name(),
            "suggestion": suggestion.map(|mv| uci(mv).to_string()),
        })
    }

    fn text(&self, found: &GapReport, opening: &Line) -> Vec<String> {
        let after = if opening.len() == 0 { String::new() } else { format!(" after {}", opening.movetext()) };
        let within = if self.steering.is_some() { " in which the opponent allows the opening" } else { "" };
        let mut lines = vec![format!(
            "The repertoire covers {} of your first {COVERED_MOVES} moves{after}, in an average game{within}.",
            percent(found.coverage)
        )];
        let gaps = found.gaps.iter().flat_map(|gap| self.describe(gap, self.advice(&gap.line)));
        lines.extend(section("Moves without an answer:", gaps));
        let ends = found.ends.iter().flat_map(|end| self.describe(end, self.advice(&end.line)));
        lines.extend(section("Lines that end where few games go on:", ends));
        let mistakes = found.mistakes.iter().flat_map(|mistake| self.describe_mistake(mistake));
        lines.extend(section("Your moves that the book takes for mistakes:", mistakes));
        if found.unchecked > 0 {
            let moves = counted(found.unchecked, "move", "moves");
            lines.extend([
                String::new(),
                format!("Not checked for mistakes, as the book has no value: {moves} of yours."),
            ]);
        }
        lines
    }

    fn describe_mistake(&self, OwnMistake { place, score, best, better }: &OwnMistake) -> [String; 2] {
        let before = place.line.prefix(place.line.len() - 1);
        let better = better.map_or("the best".into(), |mv| numbered(before.position(), mv));
        self.describe(place, Some(format!("{score}, where {better} is {best}")))
    }

    fn advice(&self, line: &Line) -> Option<String> {
        let Some(suggestion) = suggest(self.repertoire, &self.book, self.steering.as_ref(), line) else {
            return (line.position().turn() == self.repertoire.color()).then(|| "the book has no move".into());
        };
        let reason = if suggestion.leads_back { ", which leads back to your lines" } else { "" };
        Some(format!("try {}{reason}", numbered(line.position(), suggestion.mv)))
    }

    fn describe(&self, place: &LikelyLine, advice: Option<String>) -> [String; 2] {
        let name = self.book.library().name_of(place.line.keys()).map(|label| label.to_string());
        let count = place
            .games
            .filter(|&games| games < FEW_GAMES)
            .map(|games| format!("from only {}", counted(games, "game", "games")));
        let remarks: Vec<String> = count.into_iter().chain(name).chain(advice).collect();
        [
            format!("  {:16} {}", one_in(place.reach), place.line.movetext()),
            format!("  {:16} {}", "", remarks.join("; ")),
        ]
    }
}
