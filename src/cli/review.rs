//! `tabiya review`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use shakmaty::{Color, Move};

use super::console::{self, Progress, section};
use super::context::Context;
use super::repertoire::Owner;
use super::truncated::Truncated;
use crate::book::Book;
use crate::chess::{Line, Outcome, alternatives, numbered, san, side_name, uci};
use crate::error::{Error, Result};
use crate::formats::{GameFilter, PlayerFilter, check_stdout};
use crate::names::Catalog;
use crate::study::{Departure, LeftBy, Recurrence, Repertoire, Review, Reviewed, review, suggest, verdict};
use crate::text::{counted, excerpt, printable};
use crate::view::{percent, place};

const SUMMARY_LINES: usize = 10;
const LESSONS: usize = 3;

/// Find where each of your games left a repertoire, and who left it
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya review french.pgn lichess_games.pgn --color black --player alice")]
pub(super) struct ReviewGames {
    /// A PGN file of variations, or any other book
    repertoire: PathBuf,
    /// PGN files: plain, gzip, zstd, bzip2 or zip; `-` is standard input
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    #[command(flatten)]
    owner: Owner,
    /// Take only the games in which this player has the colour; repeat it for your other names [default: whoever plays in all of them]
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    #[command(flatten)]
    truncated: Truncated,
    /// Print one JSON object a game
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct GameView<'a> {
    game: u64,
    white: Option<&'a str>,
    black: Option<&'a str>,
    result: &'static str,
    #[serde(flatten)]
    first: DepartureView,
    /// After the game had transposed back.
    later: Vec<DepartureView>,
}

#[derive(Default, Serialize)]
struct DepartureView {
    ply: Option<usize>,
    by: Option<&'static str>,
    played: Option<String>,
    expected: Vec<String>,
    loss: Option<i32>,
}

impl ReviewGames {
    pub(super) fn run(self, context: &Context) -> Result<()> {
        check_stdout(&self.games)?;
        let book = Book::of(context.library()?);
        let repertoire = self.owner.open(std::slice::from_ref(&self.repertoire), book.library())?;
        let filter = GameFilter {
            player: PlayerFilter::new(&self.player, Some(repertoire.color())),
            truncation: self.truncated.handling(),
            ..GameFilter::default()
        };
        let review = review(&repertoire, &self.games, &filter, &mut Progress::default())?;
        let side = side_name(repertoire.color());
        console::note(&review.summary);
        if let Some(name) = &review.inferred_player {
            let games = counted(review.games.len(), "game", "games");
            console::note(format!("all are games of \"{}\", who has {side} in {games}", excerpt(name)));
        }
        if review.games.is_empty() {
            return Err(Error::Unmet(format!("there is no game to review; check that the player has {side} in some")));
        }
        let mut output = BufWriter::new(io::stdout().lock());
        for game in &review.games {
            let text = if self.json {
                json(&repertoire, &book, game)?
            } else {
                printable(&describe(&repertoire, &book, game)).into_owned()
            };
            writeln!(output, "{text}").map_err(console::failed)?;
        }
        output.flush().map_err(console::failed)?;
        if self.json { Ok(()) } else { console::print(summary(&repertoire, &review, &book)) }
    }
}

fn result(game: &Reviewed) -> &'static str {
    match game.outcome {
        Some(Outcome::Win) => "1-0",
        Some(Outcome::Draw) => "1/2-1/2",
        Some(Outcome::Loss) => "0-1",
        None => "*",
    }
}

fn json(repertoire: &Repertoire, book: &Book, game: &Reviewed) -> Result<String> {
    let mut departures = game.departures.iter().map(|departure| DepartureView {
        ply: Some(departure.ply + 1),
        by: match departure.by {
            LeftBy::Us => Some("us"),
            LeftBy::Them => Some("them"),
            LeftBy::Side(_) | LeftBy::Nobody => None,
        },
        played: Some(uci(departure.played).to_string()),
        expected: repertoire.moves(departure.key).map(|mv| uci(mv).to_string()).collect(),
        loss: book.loss(departure.key, game.line_to(departure).position(), departure.played),
    });
    let view = GameView {
        game: game.number,
        white: game.players.white.as_deref(),
        black: game.players.black.as_deref(),
        result: result(game),
        first: departures.next().unwrap_or_default(),
        later: departures.collect(),
    };
    serde_json::to_string(&view).map_err(|cause| console::failed(cause.into()))
}

fn describe(repertoire: &Repertoire, book: &Book, game: &Reviewed) -> String {
    let events = game.departures.iter().map(|departure| event(repertoire, book, &game.line_to(departure), departure));
    let mut story = events.collect::<Vec<_>>().join("; it transposed back, and ");
    if story.is_empty() {
        story = "it ends inside the repertoire".into();
    }
    let name = |player: &Option<String>| player.clone().unwrap_or("?".into());
    format!(
        "game {}, {} - {} {}: {story}",
        game.number,
        name(&game.players.white),
        name(&game.players.black),
        result(game)
    )
}

fn event(repertoire: &Repertoire, book: &Book, line: &Line, departure: &Departure) -> String {
    let position = line.position();
    let played = numbered(position, departure.played);
    let expected = || alternatives(position, &Vec::from_iter(repertoire.moves(departure.key)));
    let event = match departure.by {
        LeftBy::Us if expected().is_empty() => format!("you left with {played}, which you marked as bad"),
        LeftBy::Nobody if departure.ply == 0 => "it starts outside the repertoire".into(),
        LeftBy::Us => format!("you left with {played}, in place of {}", expected()),
        LeftBy::Them => format!("they left with {played}, in place of {}", expected()),
        LeftBy::Side(side) if expected().is_empty() => format!("{} left with {played}", side_name(side)),
        LeftBy::Side(side) => format!("{} left with {played}, in place of {}", side_name(side), expected()),
        LeftBy::Nobody => format!("the repertoire ended before {played}"),
    };
    match verdict(book, line, departure.played) {
        Some(verdict) => format!("{event} ({} {verdict})", san(position, departure.played)),
        None => event,
    }
}

/// Its games, the player's score in them, and a line.
fn heading(found: &Recurrence, color: Color, line: &Line) -> String {
    let results = color.fold_wb(found.results, found.results.reversed());
    let score = if results.games() > 0 { percent(results.score()) } else { String::new() };
    format!("  {:10} {score:>4}  {}", counted(found.games, "game", "games"), place(line))
}

fn summary(repertoire: &Repertoire, review: &Review, book: &Book) -> Vec<String> {
    let games = counted(review.games.len(), "game", "games");
    let white = count_left_by(review, LeftBy::Side(Color::White));
    let black = count_left_by(review, LeftBy::Side(Color::Black));
    let you = count_left_by(review, LeftBy::Us);
    let they = count_left_by(review, LeftBy::Them);
    let neither = review.games.len() - white - black - you - they;
    let totals = if white + black > 0 {
        format!("{games}: White left first in {white}, Black did in {black}, and neither in {neither}.")
    } else {
        format!("{games}: you left first in {you}, they did in {they}, and neither in {neither}.")
    };
    let color = repertoire.color();
    let commonest = |by: LeftBy| review.recurrences(by, SUMMARY_LINES).into_iter();
    let forgotten = commonest(LeftBy::Us).flat_map(|found| lapse(repertoire, book, &found));
    let surprises = commonest(LeftBy::Them).map(|found| surprise(color, book, &found));
    let ends = commonest(LeftBy::Nobody).map(|found| heading(&found, color, &found.line));
    let lessons = review.lessons(color, book, LESSONS).into_iter();
    let lessons = lessons.map(|found| lesson(repertoire, book, &found.line, found.games));

    let mut lines = vec![String::new(), totals];
    lines.extend(section("Forgotten most often, with your score:", forgotten));
    lines.extend(section("Surprises met most often, with your score:", surprises));
    lines.extend(section("Lines played to their end, with your score:", ends));
    lines.extend(section("Most worth learning next:", lessons));
    lines
}

fn lapse(repertoire: &Repertoire, book: &Book, found: &Recurrence) -> [String; 2] {
    let position = found.line.position();
    let expected: Vec<Move> = repertoire.moves(found.line.key()).collect();
    let note = |mv| verdict(book, &found.line, mv).map(|verdict| format!(" ({verdict})")).unwrap_or_default();
    let judged = found.played.iter().map(|&mv| numbered(position, mv) + &note(mv));
    let played = Vec::from_iter(judged).join(" or ");
    let advice = match alternatives(position, &expected) {
        expected if expected.is_empty() => format!("avoid {played}"),
        expected => format!("play {expected}, not {played}"),
    };
    [heading(found, repertoire.color(), &found.line), format!("  {:16} {advice}", "")]
}

fn surprise(color: Color, book: &Book, found: &Recurrence) -> String {
    let line = found.line.with(found.played[0]);
    let name = book.library().name_of(line.keys()).map(|label| format!("  {label}")).unwrap_or_default();
    heading(found, color, &line) + &name
}

fn lesson(repertoire: &Repertoire, book: &Book, line: &Line, games: usize) -> String {
    let own = repertoire.moves(line.key()).next();
    let mv = own.or_else(|| Some(suggest(repertoire, book, None, line)?.mv));
    let advice = mv.map(|mv| format!(": play {}", numbered(line.position(), mv))).unwrap_or_default();
    format!("  {:16} {}{advice}", counted(games, "game", "games"), place(line))
}

fn count_left_by(review: &Review, by: LeftBy) -> usize {
    review.games.iter().filter(|game| game.departures.first().is_some_and(|first| first.by == by)).count()
}
