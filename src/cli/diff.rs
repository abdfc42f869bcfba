//! `tabiya diff`

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::console;
use super::context::Context;
use crate::book::{Library, PackedMove};
use crate::chess::{Line, fen, san, uci_in};
use crate::error::{Error, Result};
use crate::make::{ComparedMove, Comparison, Difference, diff};
use crate::names::Catalog;
use crate::text::counted;
use crate::view::{one_in, percent, place};

const DEFAULT_LIMIT: usize = 10;
/// For each position in the text.
const MAX_MOVES: usize = 5;

/// Compare two books of any kind; exit status 1 if they play differently
#[derive(Args)]
#[command(after_help = "Examples:\n  tabiya diff old.bin new.tbk\n  tabiya diff repertoire.pgn library --json")]
pub(super) struct Diff {
    /// A book, as for --book
    #[arg(value_name = "FIRST")]
    first: PathBuf,
    /// The book to compare it with
    #[arg(value_name = "SECOND")]
    second: PathBuf,
    /// Show this many positions, those that differ most [default: 10; all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print a JSON array of the positions
    #[arg(long)]
    json: bool,
}

impl Diff {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let first = context.book(std::slice::from_ref(&self.first))?;
        let second = context.book(std::slice::from_ref(&self.second))?;
        let mut comparison = diff(&*first.books()[0].source, &*second.books()[0].source)?;
        let limit = self.limit.unwrap_or(if self.json { usize::MAX } else { DEFAULT_LIMIT });
        if self.json {
            console::print_json_array(comparison.largest(limit).map(difference_json))?;
        } else {
            console::print(self.summary(&comparison))?;
            for difference in comparison.largest(limit) {
                console::print(describe(difference, first.library()))?;
            }
        }
        match comparison.len() {
            0 => Ok(()),
            count => Err(Error::Unmet(format!("the books differ in {}", counted(count, "position", "positions")))),
        }
    }

    fn summary(&self, comparison: &Comparison) -> [String; 3] {
        let overlap = comparison.overlap();
        let unlike = comparison.len() - overlap.only_first - overlap.only_second;
        [
            format!(
                "{} in both books, {unlike} of them with other moves or shares",
                counted(overlap.shared, "position", "positions")
            ),
            format!("{} only in {}", overlap.only_first, self.first.display()),
            format!("{} only in {}", overlap.only_second, self.second.display()),
        ]
    }
}

fn difference_json(difference: Difference) -> Value {
    let line = difference.line.as_ref();
    let by_name = |book: usize| {
        let played = difference.moves.iter().filter(|known| known.shares[book] > 0.0);
        BTreeMap::from_iter(played.map(|known| (coordinates(line, known.mv), known.shares[book])))
    };
    let mut object = json!({
        "fen": line.map(|line| fen(line.position())),
        "moves": line.map(Line::uci_moves).unwrap_or_default(),
        "reach": difference.reach,
        "first": by_name(0),
        "second": by_name(1),
    });
    // In place of the FEN, where no line leads to the position.
    if line.is_none() {
        object["key"] = format!("{:016x}", difference.key.0).into();
    }
    object
}

fn coordinates(line: Option<&Line>, mv: PackedMove) -> String {
    let legal = line.and_then(|line| Some(uci_in(line.position(), mv.legal_in(line.position())?)));
    legal.map_or_else(|| mv.to_string(), |mv| mv.to_string())
}

fn move_name(line: Option<&Line>, mv: PackedMove) -> String {
    let legal = line.and_then(|line| Some(san(line.position(), mv.legal_in(line.position())?)));
    legal.unwrap_or_else(|| mv.to_string())
}

fn heading(line: Option<&Line>, difference: &Difference, library: &Library) -> String {
    let Some(line) = line else {
        return format!("the position with key {:016x}  (no line of either book leads to it)", difference.key.0);
    };
    let name = library.name_of(line.keys()).map(|label| format!("  {label}")).unwrap_or_default();
    format!("{}  ({}){name}", place(line), one_in(difference.reach))
}

fn describe(mut difference: Difference, library: &Library) -> Vec<String> {
    let gap = |known: &ComparedMove| (known.shares[0] - known.shares[1]).abs();
    difference
        .moves
        .sort_by(|one, other| gap(other).total_cmp(&gap(one)).then(one.mv.to_string().cmp(&other.mv.to_string())));
    let line = difference.line.as_ref();
    let mut lines = vec![String::new(), heading(line, &difference, library)];
    for known in difference.moves.iter().take(MAX_MOVES) {
        let [first, second] = known.shares.map(|share| if share > 0.0 { percent(share) } else { "-".into() });
        lines.push(format!("  {:7} {first:>6} -> {second}", move_name(line, known.mv)));
    }
    lines
}
