//! `tabiya about`

use clap::Args;
use shakmaty::{Color, Position};

use super::console::{self, section};
use super::context::{Books, Context, target};
use crate::book::Book;
use crate::chess::{Eco, Label, Results, side_name};
use crate::error::Result;
use crate::names::{Catalog, Category, select};
use crate::play::Steering;
use crate::study::{Article, MainBranch, Trap, main_branches, punished, traps};
use crate::view::{one_in, or_dash, percent, split};

const WIDTH: usize = 78;
/// For each side.
const TRAPS: usize = 4;
const LEAST_TRAP_REACH: f64 = 0.001;

/// Print an opening's ideas and plans, its main branches in the book, and its traps
#[derive(Args)]
#[command(after_help = "Examples:\n  tabiya about london\n  tabiya about Sil\n  tabiya about najdorf --book club:1500")]
pub(super) struct About {
    /// An opening or a category, as for `list` [default: list the articles]
    category: Vec<String>,
    #[command(flatten)]
    books: Books,
}

impl About {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        let typed = self.category.join(" ");
        if typed.trim().is_empty() {
            let categories = Category::all().map(|category| format!("{}  {}", category.code(), category.title()));
            let openings = Article::openings().map(|(query, article)| format!("{query}  {}", article.title()));
            return console::print(categories.chain(openings));
        }
        let book = context.book(&self.books.book)?;
        let category = Category::all().find(|category| {
            category.code() == typed || (category.is_miscellaneous() && category.title().eq_ignore_ascii_case(&typed))
        });
        let query = category.map_or(typed.as_str(), |category| category.code());
        let steering = Steering::new(&book, target(book.library(), query)?);
        let mut branches = branch_lines(&book, &main_branches(&book, &steering));
        if self.books.book.is_empty() {
            branches.extend([
                String::new(),
                "With --book club:1500, it shows what club players do, and their traps.".into(),
            ]);
        } else {
            branches.extend(trap_lines(&book, &traps(&book, &steering)?));
        }
        let named = select(book.library(), query).ok().map(|selection| selection.best(book.library()));
        let article = match (category, &named) {
            (Some(category), _) => Some(Article::on_category(category)),
            (None, Some(row)) if row.category.is_miscellaneous() => Article::on_opening(&row.label),
            (None, Some(row)) => Some(Article::nearest(Some(&row.label), row.category)),
            (None, None) => None,
        };
        let mut lines = Vec::new();
        if let Some(article) = article {
            lines.extend([article.title().to_owned(), String::new()]);
            lines.extend(article.body(WIDTH).into_iter().map(|line| line.text));
            lines.push(String::new());
        }
        let is_code = query.get(..3).is_some_and(|start| Eco::read(&start.to_ascii_uppercase()).is_some());
        let name = named.filter(|_| !is_code).map(|row| row.label.to_string());
        let title = category.map(|category| category.title().to_owned()).or(name);
        lines.extend([format!("In the book: {}", title.as_deref().unwrap_or(query)), String::new()]);
        console::print(lines.into_iter().chain(branches))
    }
}

fn branch_lines(book: &Book, branches: &[MainBranch]) -> Vec<String> {
    if branches.is_empty() {
        return vec!["the book has no games of it, or too few".into()];
    }
    let mut lines = vec!["share   games white/draw/black      of   eval".to_owned()];
    for branch in branches {
        let results = branch.results.filter(|results| results.games() > 0);
        let sample = results.map(Results::games);
        let figures =
            format!("{:>16} {:>7} {:>6}", or_dash(results.map(split)), or_dash(sample), or_dash(branch.score));
        let name = book.library().name_of(branch.line.keys()).as_ref().map(Label::to_string).unwrap_or_default();
        lines.push(format!("{:>5} {:7} {figures}  {name}", percent(branch.share), branch.games));
        lines.push(format!("      {}", branch.line.movetext()));
    }
    lines
}

fn trap_lines(book: &Book, traps: &[Trap]) -> Vec<String> {
    let mut lines = Vec::new();
    for victim in [Color::Black, Color::White] {
        let listed =
            traps.iter().filter(|trap| trap.line.position().turn() == victim && trap.reach >= LEAST_TRAP_REACH);
        let heading = format!("Traps for {} to set, and {} to avoid:", side_name(!victim), side_name(victim));
        lines.extend(section(&heading, listed.take(TRAPS).flat_map(|trap| describe_trap(book, trap, victim))));
    }
    lines
}

fn describe_trap(book: &Book, trap: &Trap, victim: Color) -> [String; 2] {
    let line = trap.line.with(trap.mistake.mv);
    let answer = punished(book, line.clone(), !victim).suffix(line.len()).movetext();
    let [best, score] = [trap.mistake.best, trap.mistake.score].map(|score| score.seen_by(victim));
    let share = percent(trap.mistake.share);
    [
        format!("  reached in {}, and {share} fall in; {best} becomes {score}", one_in(trap.reach)),
        format!("      {}? {answer}", line.movetext()),
    ]
}
